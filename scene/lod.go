package scene

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"strings"

	"github.com/byrokit/byrokit/ecs"
	"github.com/byrokit/byrokit/esm"
)

const (
	quadCells = 4  // along the side of the finest distant quad
	lodReach  = 16 // cells from the middle one
)

// quadPaths are the patterns of the names of distant terrain and of distant objects.
var quadPaths = []string{"meshes/terrain/%s/%[1]s.%d.%d.%d.btr", "meshes/terrain/%s/objects/%[1]s.%d.%d.%d.bto"}

// quad is a file of distant terrain or objects, less the parts over cells that are loaded in full.
type quad struct {
	Distant
	path  string
	holes uint16 // a bit for each cell, in rows from the south-west
}

// quadPlan is a quad that a load needs. One that is in the world already is not read.
type quadPlan struct {
	quad
	kept  bool
	asset *asset
}

// planRing finds the quads around the middle cell. A child worldspace without any takes its parent's.
func (job *load) planRing() {
	for _, world := range job.worlds {
		if job.planQuads(world.EditorID) {
			return
		}
	}
	if len(job.worlds) == 0 {
		job.warnf(WarnNoLOD, "only the squares of a worldspace have distant quads")
	} else {
		job.warnf(WarnNoLOD, "meshes/terrain/%s has no level-%d quad within %d cells",
			job.worlds[0].EditorID, quadCells, lodReach)
	}
}

// quadOrigin returns a cell at which a quad starts. The worldspace's LOD settings begin with one.
func (job *load) quadOrigin(world string) (x, y int64) {
	data, err := job.readFile("lodsettings/" + world + ".lod")
	if err != nil || len(data) < 4 {
		return 0, 0
	}
	return int64(int16(binary.LittleEndian.Uint16(data))), int64(int16(binary.LittleEndian.Uint16(data[2:])))
}

// planQuads plans the quads that are named after a worldspace, and reports whether there are any.
func (job *load) planQuads(world string) (found bool) {
	loaded := map[esm.Grid]bool{}
	for _, cell := range job.staying {
		if onGrid(cell) && cell.World() == job.centre.World() {
			loaded[*cell.Grid] = true
		}
	}
	originX, originY := job.quadOrigin(world)
	middleX, middleY := int64(job.centre.Grid.X), int64(job.centre.Grid.Y)
	// first returns where the quad starts that holds the lowest cell in reach.
	first := func(middle, origin int64) int64 { return (middle-lodReach-origin)&^(quadCells-1) + origin }
	for y := first(middleY, originY); y <= middleY+lodReach; y += quadCells {
		for x := first(middleX, originX); x <= middleX+lodReach; x += quadCells {
			q := quad{Distant: Distant{Corner: esm.Grid{X: int32(x), Y: int32(y)}}}
			for i := range int32(quadCells * quadCells) {
				if loaded[esm.Grid{X: q.Corner.X + i%quadCells, Y: q.Corner.Y + i/quadCells}] {
					q.holes |= 1 << i
				}
			}
			for i, pattern := range quadPaths {
				q.path = fmt.Sprintf(pattern, world, quadCells, x, y)
				q.Objects = i == 1
				if !job.files.Has(q.path) {
					continue
				}
				found = true
				if q.holes != math.MaxUint16 {
					job.ring = append(job.ring, quadPlan{quad: q, kept: job.quads[q] != ecs.None})
				}
			}
		}
	}
	return found
}

// at returns where a quad's model goes: objects are in world space, and terrain is measured from the quad's corner.
func (q quad) at() Transform {
	if q.Objects {
		return Identity()
	}
	return cornerOf(q.Corner)
}

func (l *Loader) readQuad(q quad, kept bool) *asset {
	if kept {
		return &asset{}
	}
	a := l.readMesh(q.path)
	if a.model == nil {
		return a
	}
	spare := maxCutVertices
	for i, global := range a.model.Globals() {
		node := &a.model.Nodes[i]
		// Loaded cells have no water, so the sheet in a .btr would end in the air.
		if !q.Objects && strings.EqualFold(node.Name, "water") {
			node.Flags |= Hidden
		}
		if node.Mesh != nil && q.holes != 0 {
			node.Mesh, node.Skin, node.MorphWeights = q.cut(node.Mesh, global, &spare), nil, nil
		}
	}
	return a
}

// keepQuads despawns the quads that this load does not share, and gives the others to its middle cell.
func (job *load) keepQuads(tx *ecs.Tx) {
	needed := map[quad]bool{}
	for _, plan := range job.ring {
		needed[plan.quad] = true
	}
	var victims []ecs.Entity
	for q, root := range job.quads {
		for _, e := range job.world.Subtree(tx, root) {
			if in, _ := job.world.InCell.Get(tx, e); in.ID != job.quadOwner {
				continue
			}
			if needed[q] {
				job.world.InCell.Insert(tx, e, InCell{job.centre.ID})
			} else {
				victims = append(victims, e)
			}
		}
	}
	maps.DeleteFunc(job.quads, func(q quad, _ ecs.Entity) bool { return !needed[q] })
	job.quadOwner = job.centre.ID
	job.world.Despawn(tx, victims)
}

func (job *load) spawnQuads(b *builder) {
	b.cell = job.centre.ID
	for _, plan := range job.ring {
		switch a := plan.asset; {
		case a == nil:
		case a.err != nil:
			noteFailure(job.broken, plan.path, a.err, 0)
		case a.model != nil:
			root := b.instance(a.model, SpawnOptions{At: plan.at()})
			job.world.Distant.Insert(b.tx, root, plan.Distant)
			job.quads[plan.quad] = root
			job.report.LODQuads++
		}
	}
}
