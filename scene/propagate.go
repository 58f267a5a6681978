package scene

import "github.com/byrokit/byrokit/ecs"

// stale marks the entities that the running system has yet to work out. An entity is visited only while it has the
// mark, and loses it on the visit, so every walk ends whatever the links are.
type stale struct{}

// propagation keeps each GlobalTransform equal to the parent's times the entity's own Transform.
type propagation struct {
	hierarchy
	transforms ecs.Writer[Transform]
	globals    ecs.Writer[GlobalTransform]
	billboards ecs.Writer[Billboard]
	sways      ecs.Writer[Sway]
	stale      ecs.Writer[stale]

	removals        counter
	changed, marked []ecs.Entity
}

func transformSystem(w *World) ecs.System {
	var p propagation
	// Draining a dirty set is a write.
	access := ecs.Writes(w.Transforms, w.Globals, w.Parents, w.Children, w.Billboards, w.Sways, w.stale)
	return exclusive(lockingSystem("transforms", ecs.PostUpdate, access, func(tx *ecs.Tx) {
		p.hierarchy = hierarchy{w.Parents.Write(tx), w.Children.Write(tx)}
		p.transforms = w.Transforms.Write(tx)
		p.globals = w.Globals.Write(tx)
		p.stale = w.stale.Write(tx)
		p.billboards, p.sways = w.Billboards.Write(tx), w.Sways.Write(tx)
		p.findChanges()
		p.markSubtrees()
		p.settle()
	}))
}

// findChanges lists the entities whose place may differ from the last frame's. A removal leaves no dirty mark, so after
// one every entity is compared with what its place was worked out from.
func (p *propagation) findChanges() {
	p.changed = p.transforms.DrainDirty(p.changed[:0])
	p.changed = p.parents.DrainDirty(p.changed)
	p.changed = p.billboards.DrainDirty(p.changed)
	p.changed = p.sways.DrainDirty(p.changed)
	removals := p.transforms.Removals() + p.parents.Removals() + p.billboards.Removals() + p.sways.Removals()
	if !p.removals.moved(removals) {
		return
	}
	for e, global := range p.globals.Reader.All() {
		if global.parent != p.parentOf(e) || global.posed && (!p.billboards.Has(e) || !p.sways.Has(e)) {
			p.changed = append(p.changed, e)
		}
	}
}

// parentOf returns the entity's parent if that has a place in the world, and otherwise None.
func (p *propagation) parentOf(e ecs.Entity) ecs.Entity {
	if parent, ok := p.parents.Get(e); ok && p.transforms.Has(parent.Entity) {
		return parent.Entity
	}
	return ecs.None
}

func (p *propagation) mark(e ecs.Entity) {
	if !p.stale.Has(e) && p.transforms.Has(e) {
		p.stale.Insert(e, stale{})
		p.marked = append(p.marked, e)
	}
}

func (p *propagation) markSubtrees() {
	p.marked = p.marked[:0]
	for _, e := range p.changed {
		p.mark(e)
	}
	for i := 0; i < len(p.marked); i++ {
		children, _ := p.children.Get(p.marked[i])
		for _, child := range children {
			p.mark(child)
		}
	}
}

// settle works out each marked entity once, after its marked ancestors.
func (p *propagation) settle() {
	for _, e := range p.marked {
		chain := p.changed[:0]
		for ; p.stale.Has(e); e = p.parentOf(e) {
			p.stale.Remove(e)
			chain = append(chain, e)
		}
		for i := len(chain) - 1; i >= 0; i-- {
			p.place(chain[i])
		}
		p.changed = chain
	}
}

func (p *propagation) place(e ecs.Entity) {
	global := GlobalTransform{parent: p.parentOf(e)}
	global.Transform, _ = p.transforms.Get(e)
	if above, ok := p.globals.Get(global.parent); ok {
		global.Transform = above.Mul(global.Transform)
	}
	if billboard, ok := p.billboards.Get(e); ok && billboard.aimed {
		global.Rotation = billboard.Mode.Turn(global.Rotation, billboard.target.Sub(global.Translation))
		global.posed = true
	}
	if sway, ok := p.sways.Get(e); ok && sway.angle != 0 {
		global.Rotation, global.posed = sway.lean().Mul(global.Rotation), true
	}
	if known := p.globals.Edit(e); known != nil {
		*known = global
	} else {
		p.globals.Insert(e, global)
	}
}
