package scene

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/ecs"
	"github.com/byrokit/byrokit/esm"
)

// commit changes the world. Nothing in it can fail.
func (job *load) commit(tx *ecs.Tx) {
	job.keepQuads(tx)
	job.unload(tx, slices.DeleteFunc(job.Cells(), func(id esm.FormID) bool { return job.staying[id] != nil }))
	job.world.build(tx, func(b *builder) {
		for _, plan := range job.plans {
			job.spawnCell(b, plan)
		}
		job.spawnQuads(b)
		job.report.Entities = b.spawned
	})
	job.evict()
}

func (job *load) spawnCell(b *builder, plan *cellPlan) {
	record := plan.record
	cell := &loadedCell{record: record, assets: map[assetKey]bool{}}
	job.cells[record.ID], b.cell = cell, record.ID
	job.report.Cells++
	root := b.entity(SpawnOptions{Name: cmp.Or(record.EditorID, record.ID.String()), At: Identity()})
	job.world.Cells.Insert(b.tx, root, Cell{record})
	if plan.terrain != nil {
		b.instance(plan.terrain, SpawnOptions{Parent: root, At: cornerOf(*record.Grid)})
		job.report.Terrain++
	}
	for _, p := range plan.references {
		switch {
		case job.references[p.ID]:
			// A persistent reference is reached both from its square and from the worldspace's persistent cell.
		case p.leftOut:
			job.report.LeftOut++
		default:
			job.references[p.ID] = true
			cell.references = append(cell.references, p.ID)
			job.spawnReference(b, p, cell)
		}
	}
}

func (job *load) spawnReference(b *builder, p plannedRef, cell *loadedCell) {
	job.tally(p, cell)
	if p.persistent {
		job.report.Persistent++
	}
	options := SpawnOptions{Name: p.EditorID, At: job.placement(p.Reference)}
	if !p.enabled {
		options.Flags |= Disabled
		job.report.Disabled++
	}
	if p.base != nil {
		options.Name = cmp.Or(options.Name, p.base.record.Common().EditorID)
		if p.base.marker {
			options.Flags |= EditorMarker
		}
	}
	options.Name = cmp.Or(options.Name, p.ID.String())

	var root ecs.Entity
	if p.model != nil {
		root = b.instance(p.model, options)
	} else {
		root = b.entity(options)
	}
	job.world.References.Insert(b.tx, root, Reference{ID: p.ID, Base: p.Base, Type: p.Type})
	if light := p.light(); light != nil {
		job.spawnLight(b, root, p.model, light, p.Radius)
	} else if p.base != nil && p.base.figure != nil {
		job.equip(b, root, p.base.figure)
	}
}

// tally counts a reference in the report, and keeps its files in the cache for a cell.
func (job *load) tally(p plannedRef, cell *loadedCell) {
	r := &job.report
	switch b := p.base; {
	case b == nil:
		r.MissingBase++
		job.absent[p.Base]++
	case b.err != nil:
		job.damaged(b.record.Common().Form, b.err, 1)
		if errors.Is(b.err, errors.ErrUnsupported) {
			r.LeftOut++
			return
		}
		r.MissingBase++
	case b.actor || p.Type != "REFR":
		r.Actors++
		if b.figure != nil {
			job.holdFiles(b.figure, cell)
		}
	case b.model == assetKey{}:
		r.NoModel++
	default:
		a := job.fetched[b.model]
		job.hold(b, a, cell, job.missing)
		switch {
		case a.model != nil:
			job.tallyPlaced(b, a.model)
		case errors.Is(a.err, errors.ErrUnsupported):
			r.LeftOut++
			return
		default:
			r.MissingModel++
		}
	}
	r.References++
}

func (job *load) tallyPlaced(b *base, model *Model) {
	job.report.Placed++
	if b.model.tree != 0 {
		job.report.Trees++
	}
	for i := range model.Nodes {
		if model.Nodes[i].Light != nil {
			job.report.Lights++
		}
		if model.Nodes[i].Emitter != nil {
			job.report.Emitters++
		}
	}
}

// hold keeps an asset in the cache for a cell, and names it if it is missing or broken.
func (job *load) hold(b *base, a *asset, cell *loadedCell, missing map[string]*FailedAsset) {
	if !cell.assets[b.model] {
		cell.assets[b.model], job.assets[b.model] = true, a
		a.users++
	}
	if errors.Is(a.err, errNoFile) {
		noteFailure(missing, b.path, a.err, 1)
	} else if a.err != nil {
		noteFailure(job.broken, b.path, a.err, 1)
	}
}

// placement returns a reference's transform. Its angles are clockwise, and the turn about Z is applied first.
func (job *load) placement(r *esm.Reference) Transform {
	t, sound := Identity(), isSane(r.Position[:]...)
	if sound {
		t.Translation = r.Position
	}
	if isSane(r.Rotation[:]...) {
		for axis, angle := range r.Rotation {
			var about mgl32.Vec3
			about[axis] = 1
			t.Rotation = t.Rotation.Mul(mgl32.QuatRotate(-angle, about))
		}
	} else {
		sound = false
	}
	if r.Scale >= 0 && r.Scale <= maxReferenceScale {
		t.Scale = r.Scale
	} else {
		sound = false
	}
	if !sound {
		job.warnf(WarnBadPlacement, "%s %s has position %v, rotation %v and scale %v",
			r.Type, r.Key(), r.Position, r.Rotation, r.Scale)
	}
	unit := unitOf(job.order.Game())
	t.Translation, t.Scale = t.Translation.Mul(unit), t.Scale*unit
	return t
}

// spawnLight puts a light record's light at the model's AttachLight node, or else at the reference.
func (job *load) spawnLight(b *builder, root ecs.Entity, model *Model, record *esm.Light, extraRadius float32) {
	options := SpawnOptions{Name: "Light", Parent: root, At: Identity()}
	if model != nil {
		i := slices.IndexFunc(model.Nodes, func(n Node) bool { return strings.EqualFold(n.Name, "AttachLight") })
		if i >= 0 {
			in, _ := job.world.Instances.Get(b.tx, root)
			options.Parent = in.Node(i)
		}
	}
	// Neither glTF nor the rasteriser has lights that darken.
	if record.OffByDefault || record.Negative {
		options.Flags = Hidden
	}
	light := &Light{
		Color: mgl32.Vec3{
			float32(record.Color[0]) / 255, float32(record.Color[1]) / 255, float32(record.Color[2]) / 255,
		},
		Intensity: within(record.Fade, farthest),
		Radius:    within(cmp.Or(within(record.Radius+extraRadius, farthest), record.Radius), farthest),
	}
	if angle := within(mgl32.DegToRad(record.FOV/2), math.Pi/2); record.Spot && angle > 0 {
		light.Kind, light.Angle = SpotLight, angle
	}
	job.world.Lights.Insert(b.tx, b.entity(options), light)
	job.report.Lights++
}
