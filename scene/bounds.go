package scene

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/ecs"
)

// bounding keeps each WorldBound around the entity's own geometry and its children's bounds. It is the one consumer of
// the dirty set of the global transforms.
type bounding struct {
	parents  ecs.Reader[Parent]
	children ecs.Writer[Children]
	globals  ecs.Writer[GlobalTransform]
	locals   ecs.Writer[LocalBound]
	bounds   ecs.Writer[WorldBound]
	stale    ecs.Writer[stale]

	removals        counter
	changed, marked []ecs.Entity
	path            []visit
}

// visit is an entity whose children before next are done.
type visit struct {
	entity ecs.Entity
	next   int
}

func boundSystem(w *World) ecs.System {
	var b bounding
	access := ecs.Reads(w.Parents).Writes(w.Children, w.Globals, w.LocalBounds, w.WorldBounds, w.stale)
	return exclusive(lockingSystem("bounds", ecs.PostUpdate, access, func(tx *ecs.Tx) {
		b.parents = w.Parents.Read(tx)
		b.children = w.Children.Write(tx)
		b.globals = w.Globals.Write(tx)
		b.locals = w.LocalBounds.Write(tx)
		b.bounds = w.WorldBounds.Write(tx)
		b.stale = w.stale.Write(tx)
		b.markAncestors()
		for _, e := range b.marked {
			b.settle(e)
		}
	}))
}

// markAncestors marks each changed entity and all above it, each once, since their bounds hold its own.
func (b *bounding) markAncestors() {
	b.changed = b.globals.DrainDirty(b.changed[:0])
	b.changed = b.locals.DrainDirty(b.changed)
	b.changed = b.children.DrainDirty(b.changed)
	if b.removals.moved(b.globals.Removals() + b.locals.Removals() + b.children.Removals()) {
		// Nothing says whose geometry or child has gone.
		for e := range b.bounds.Reader.All() {
			b.changed = append(b.changed, e)
		}
	}
	b.marked = b.marked[:0]
	for _, e := range b.changed {
		for !b.stale.Has(e) && b.globals.Has(e) {
			b.stale.Insert(e, stale{})
			b.marked = append(b.marked, e)
			parent, _ := b.parents.Get(e)
			e = parent.Entity
		}
	}
}

// settle works out a marked entity after its marked descendants.
func (b *bounding) settle(e ecs.Entity) {
	b.enter(e)
	for len(b.path) > 0 {
		top := &b.path[len(b.path)-1]
		children, _ := b.children.Get(top.entity)
		if top.next < len(children) {
			top.next++
			b.enter(children[top.next-1])
			continue
		}
		b.measure(top.entity, children)
		b.path = b.path[:len(b.path)-1]
	}
}

func (b *bounding) enter(e ecs.Entity) {
	if _, marked := b.stale.Remove(e); marked {
		b.path = append(b.path, visit{entity: e})
	}
}

func (b *bounding) measure(e ecs.Entity, children Children) {
	var bound WorldBound
	if local, ok := b.locals.Get(e); ok {
		global, _ := b.globals.Get(e)
		bound = WorldBound{Sphere{global.Point(local.Center), local.Radius * mgl32.Abs(global.Scale)}, true}
	}
	for _, child := range children {
		below, _ := b.bounds.Get(child)
		bound = bound.union(below)
	}
	if known := b.bounds.Edit(e); known != nil {
		*known = bound
	} else {
		b.bounds.Insert(e, bound)
	}
}

// union returns the least sphere around both.
func (a WorldBound) union(b WorldBound) WorldBound {
	between := b.Center.Sub(a.Center)
	distance := between.Len()
	switch {
	case !b.Valid || a.Valid && distance+b.Radius <= a.Radius:
		return a
	case !a.Valid || distance+a.Radius <= b.Radius:
		return b
	}
	radius := (distance + a.Radius + b.Radius) / 2
	return WorldBound{Sphere{a.Center.Add(between.Mul((radius - a.Radius) / distance)), radius}, true}
}
