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
	})
	job.evict()
}

// fits counts n more entities, unless they would pass the limit.
func (job *load) fits(n int) bool {
	if job.report.Entities+n > maxLoadEntities {
		job.tooLarge()
		return false
	}
	job.report.Entities += n
	return true
}

func (job *load) spawnCell(b *builder, plan *cellPlan) {
	record := plan.record
	cell := &loadedCell{record: record, assets: map[assetKey]bool{}}
	job.cells[record.ID], b.cell = cell, record.ID
	job.report.Cells++
	job.report.Entities++
	root := b.entity(SpawnOptions{Name: cmp.Or(record.EditorID, record.ID.String()), At: Identity()})
	job.world.Cells.Insert(b.tx, root, Cell{record})
	if plan.terrain != nil && job.fits(1+len(plan.terrain.Nodes)) {
		b.instance(plan.terrain, SpawnOptions{Parent: root, At: cornerOf(*record.Grid)})
		job.report.Terrain++
	}
	slices.SortFunc(plan.references, func(p, q placing) int { return cmp.Compare(p.ID, q.ID) })
	for _, p := range plan.references {
		// A persistent reference is reached both from its square and from the worldspace's persistent cell.
		if !job.references[p.ID] {
			job.references[p.ID], cell.references = true, append(cell.references, p.ID)
			job.spawnReference(b, p, cell)
		}
	}
}

func (job *load) spawnReference(b *builder, p placing, cell *loadedCell) {
	job.report.References++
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
	model := job.modelOf(p, cell)
	switch {
	case model != nil:
		root = b.instance(model, options)
	case job.fits(1):
		root = b.entity(options)
	default:
		return
	}
	job.world.References.Insert(b.tx, root, Reference{ID: p.ID, Base: p.Base, Type: p.Type})
	if p.base != nil {
		if light, ok := p.base.record.(*esm.Light); ok {
			job.spawnLight(b, root, model, light, p.Radius)
		} else if p.base.figure != nil {
			job.equip(b, root, p.base.figure)
		}
	}
}

// modelOf returns the model that a reference shows, with its entities counted, or nil. It tallies the outcome.
func (job *load) modelOf(p placing, cell *loadedCell) *Model {
	switch b := p.base; {
	case b == nil:
		job.report.MissingBase++
		job.absent[p.Base]++
	case b.err != nil:
		job.report.MissingBase++
		job.damaged(b.record.Common().Form, b.err, 1)
	case b.actor || p.Type != "REFR":
		job.report.Actors++
		return job.actorModel(b.figure, cell)
	case b.model == assetKey{}:
		job.report.NoModel++
	default:
		if model := job.use(b, cell); model != nil {
			job.report.Placed++
			return model
		}
		job.report.MissingModel++
	}
	return nil
}

// use keeps a base's model in the cache for a cell, and returns it as the base shows it, or nil.
func (job *load) use(b *base, cell *loadedCell) *Model {
	a := job.fetched[b.model]
	if a == nil || a.model != nil && !job.admit(a.model) {
		noteFailure(job.missing, b.path, errTooLarge, 1)
		return nil
	}
	job.hold(b, a, cell, job.missing)
	if a.model == nil {
		return nil
	}
	if b.model.tree != 0 {
		job.report.Trees++
	}
	for i := range a.model.Nodes {
		if a.model.Nodes[i].Light != nil {
			job.report.Lights++
		}
		if a.model.Nodes[i].Emitter != nil {
			job.report.Emitters++
		}
	}
	if b.placed == nil {
		b.placed = job.retextured(a.model, b.record.Common().AlternateTextures)
	}
	return b.placed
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
		job.warnf(WarnBadPlacement, "%s %s has position %v, rotation %v and scale %v", r.Type, r.Key(), r.Position, r.Rotation, r.Scale)
	}
	return t
}

// spawnLight puts a light record's light at the model's AttachLight node, or else at the reference.
func (job *load) spawnLight(b *builder, root ecs.Entity, model *Model, record *esm.Light, extraRadius float32) {
	if !job.fits(1) {
		return
	}
	options := SpawnOptions{Name: "Light", Parent: root, At: Identity()}
	if model != nil {
		if i := slices.IndexFunc(model.Nodes, func(n Node) bool { return strings.EqualFold(n.Name, "AttachLight") }); i >= 0 {
			in, _ := job.world.Instances.Get(b.tx, root)
			options.Parent = in.Node(i)
		}
	}
	// Neither glTF nor the rasteriser has lights that darken.
	if record.OffByDefault || record.Negative {
		options.Flags = Hidden
	}
	light := &Light{
		Color:     mgl32.Vec3{float32(record.Color[0]) / 255, float32(record.Color[1]) / 255, float32(record.Color[2]) / 255},
		Intensity: within(record.Fade, farthest),
		Radius:    within(cmp.Or(within(record.Radius+extraRadius, farthest), record.Radius), farthest),
	}
	if angle := within(mgl32.DegToRad(record.FOV/2), math.Pi/2); record.Spot && angle > 0 {
		light.Kind, light.Angle = SpotLight, angle
	}
	job.world.Lights.Insert(b.tx, b.entity(options), light)
	job.report.Lights++
}
