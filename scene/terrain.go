package scene

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
)

const (
	cellSize       = 4096 // game units along the side of a cell that has LAND
	landStep       = cellSize / (esm.LandSide - 1)
	quadrantSteps  = esm.QuadrantSide - 1
	textureRepeats = 6 // across a quadrant
)

// defaultGround is the texture that each game shows where a LAND names none.
var defaultGround = map[game.Game]string{
	game.Oblivion:  `landscape\terrainhddirt01.dds`,
	game.Fallout3:  `landscape\dirtwasteland01.dds`,
	game.FalloutNV: `landscape\dirtwasteland01.dds`,
	game.Skyrim:    `landscape\dirt02.dds`,
	game.SkyrimSE:  `landscape\dirt02.dds`,
	game.Fallout4:  `landscape\ground\commonwealthdefault01_d.dds`,
}

var quadrantNames = [...]string{
	esm.SouthWest: "SouthWest", esm.SouthEast: "SouthEast", esm.NorthWest: "NorthWest", esm.NorthEast: "NorthEast",
}

// cornerOf returns the move to a cell's south-west corner.
func cornerOf(at esm.Grid) Transform {
	t := Identity()
	t.Translation = mgl32.Vec3{float32(at.X) * cellSize, float32(at.Y) * cellSize, 0}
	return t
}

// worldAndParents returns a worldspace and then its parents, as far as they can be read.
func (job *load) worldAndParents(id esm.FormID) (worlds []*esm.World) {
	for range maxWorldParents {
		world, ok := read[*esm.World](job, id)
		if !ok {
			break
		}
		worlds = append(worlds, world)
		id = world.Parent
	}
	return worlds
}

// findLand returns the LAND of a cell, which a child worldspace can take from its parent, and the height of land
// that gives none.
func (job *load) findLand(cell *esm.Cell) (form esm.Form, level float32, found bool) {
	form, found = job.order.Land(cell.ID)
	for i, world := range job.worlds {
		level = world.LandHeight
		if i > 0 {
			if theirs, ok, err := job.order.CellAt(world.ID, *cell.Grid); err != nil {
				job.damaged(world.Form, err, 0)
			} else if land, has := job.order.Land(theirs.ID); ok && has {
				form, found = land, true
			}
		}
		if !world.UsesParentLand {
			break
		}
	}
	return form, level, found
}

// terrain returns a cell's land as one shape for each quadrant, measured from its south-west corner, or nil.
func (job *load) terrain(cell *esm.Cell) *Model {
	form, level, found := job.findLand(cell)
	if !found {
		return nil
	}
	land, ok := read[*esm.Land](job, form.ID)
	if !ok {
		return nil
	}
	model := &Model{Name: "Terrain"}
	for q, name := range quadrantNames {
		material := DefaultMaterial()
		material.Name = "Terrain"
		material.VertexColors = land.Colors != nil
		material.SpecularStrength = 0
		material.Terrain = job.layers(land, esm.Quadrant(q))
		node := Node{
			Name: name, Parent: NoNode, Block: -1, Local: Identity(),
			Mesh: quadrantMesh(land, q, level), Material: &material,
		}
		node.Mesh.Name = name
		if cell.HiddenLand>>q&1 != 0 {
			node.Flags = Hidden
		}
		model.Nodes = append(model.Nodes, node)
	}
	if !job.afford(model) || !job.admit(model) {
		return nil
	}
	return model
}

// quadrantMesh returns a quarter of the land, with north at the top of its textures.
func quadrantMesh(land *esm.Land, quadrant int, level float32) *Mesh {
	const side = esm.QuadrantSide
	m := &Mesh{
		Positions: make([]mgl32.Vec3, side*side), UVs: make([]mgl32.Vec2, side*side),
		Triangles: make([][3]uint32, 0, 2*quadrantSteps*quadrantSteps),
	}
	if land.Normals != nil {
		m.Normals = make([]mgl32.Vec3, side*side)
	}
	if land.Colors != nil {
		m.Colors = make([][4]uint8, side*side)
	}
	for i := range side * side {
		column, row := i%side, i/side
		x, y := quadrant%2*quadrantSteps+column, quadrant/2*quadrantSteps+row
		m.Positions[i] = mgl32.Vec3{float32(x * landStep), float32(y * landStep), level}
		m.UVs[i] = mgl32.Vec2{float32(column) / quadrantSteps, 1 - float32(row)/quadrantSteps}
		if land.Heights != nil {
			m.Positions[i][2] = land.Heights[y][x]
		}
		if land.Normals != nil {
			n := land.Normals[y][x]
			m.Normals[i] = mgl32.Vec3{float32(n[0]), float32(n[1]), float32(n[2])}
		}
		if land.Colors != nil {
			c := land.Colors[y][x]
			m.Colors[i] = [4]uint8{c[0], c[1], c[2], 255}
		}
		if column == quadrantSteps || row == quadrantSteps {
			continue
		}
		// The diagonals alternate, so that slopes have no grain.
		sw, se, nw, ne := uint32(i), uint32(i+1), uint32(i+side), uint32(i+side+1)
		if (column+row)%2 == 0 {
			m.Triangles = append(m.Triangles, [3]uint32{sw, se, ne}, [3]uint32{sw, ne, nw})
		} else {
			m.Triangles = append(m.Triangles, [3]uint32{sw, se, nw}, [3]uint32{se, ne, nw})
		}
	}
	m.tidy()
	return m
}

// layers returns the textures of a quadrant: the base, and then the others from the lowest.
func (job *load) layers(land *esm.Land, quadrant esm.Quadrant) *Terrain {
	terrain := &Terrain{
		Repeat: textureRepeats, Side: esm.QuadrantSide, Layers: []TerrainLayer{{Texture: job.groundTexture(0)}},
	}
	layers := slices.DeleteFunc(slices.Clone(land.Layers), func(l esm.LandLayer) bool { return l.Quadrant != quadrant })
	slices.SortStableFunc(layers, func(a, b esm.LandLayer) int { return cmp.Compare(a.Index, b.Index) })
	for _, layer := range layers {
		if layer.Opacity == nil {
			terrain.Layers[0].Texture = job.groundTexture(layer.Texture)
			continue
		}
		if len(terrain.Layers) == maxLandLayers {
			job.warnf(WarnTooLarge, "LAND %s has more than %d layers on a quadrant", land.Key(), maxLandLayers)
			break
		}
		weights := make([]float32, 0, esm.QuadrantSide*esm.QuadrantSide)
		for _, row := range slices.Backward(layer.Opacity[:]) {
			for _, opacity := range row {
				weights = append(weights, within(opacity, 1))
			}
		}
		job.spend(4 * len(weights))
		terrain.Layers = append(terrain.Layers, TerrainLayer{
			Texture: job.groundTexture(layer.Texture), Weights: weights,
		})
	}
	return terrain
}

// groundTexture returns the colour texture of an LTEX record, or "" if the order lacks it.
func (job *load) groundTexture(id esm.FormID) string {
	if id == 0 {
		return defaultGround[job.order.Game()]
	}
	name, known := job.ground[id]
	if known {
		return name
	}
	if record, ok := read[*esm.LandTexture](job, id); !ok {
		job.warnf(WarnMissingLandTexture, "no plugin holds the land texture %s",
			cmp.Or(job.order.Key(id).String(), id.String()))
	} else if record.Texture != "" {
		name = `landscape\` + record.Texture
	} else if set, ok := read[*esm.TextureSet](job, record.TextureSet); ok {
		name = set.Textures[0]
	} else if record.TextureSet != 0 {
		job.warnf(WarnMissingLandTexture, "no plugin holds the texture set %s of %s",
			job.order.Key(record.TextureSet), record.Key())
	}
	job.ground[id] = name
	return name
}
