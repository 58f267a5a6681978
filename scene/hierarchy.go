package scene

import (
	"errors"
	"slices"

	"github.com/byrokit/byrokit/ecs"
)

// hierarchy is the two stores that link entities, held for writing.
type hierarchy struct {
	parents  ecs.Writer[Parent]
	children ecs.Writer[Children]
}

func (h hierarchy) link(child, parent ecs.Entity) {
	h.parents.Insert(child, Parent{parent})
	if siblings := h.children.Edit(parent); siblings != nil {
		*siblings = append(*siblings, child)
	} else {
		h.children.Insert(parent, Children{child})
	}
}

// removeChildren takes from a parent's list the children that match, and takes the list if that empties it.
func (h hierarchy) removeChildren(parent ecs.Entity, match func(ecs.Entity) bool) {
	if siblings := h.children.Edit(parent); siblings != nil {
		*siblings = slices.DeleteFunc(*siblings, match)
		if len(*siblings) == 0 {
			h.children.Remove(parent)
		}
	}
}

// descends reports whether e is ancestor or lies below it. No chain without a cycle is longer than the store.
func descends(parents ecs.Reader[Parent], e, ancestor ecs.Entity) bool {
	for steps := parents.Len(); e != ancestor; steps-- {
		parent, ok := parents.Get(e)
		if !ok || steps == 0 {
			return false
		}
		e = parent.Entity
	}
	return true
}

// SetParent moves an entity below another, or with [ecs.None] makes it a root. Its Transform is kept, and so becomes
// relative to the new parent. It fails if either is not alive or if the move would make a cycle.
func (w *World) SetParent(tx *ecs.Tx, child, parent ecs.Entity) (err error) {
	if !tx.Alive(child) || parent != ecs.None && !tx.Alive(parent) {
		return errors.New("scene: cannot link an entity that is not alive")
	}
	tx.Scope(func() {
		var h hierarchy
		h.parents, h.children = ecs.WriteBoth(tx, w.Parents, w.Children)
		if descends(h.parents.Reader, parent, child) {
			err = errors.New("scene: an entity cannot lie below itself")
			return
		}
		if old, ok := h.parents.Get(child); ok {
			h.removeChildren(old.Entity, func(e ecs.Entity) bool { return e == child })
		}
		if parent == ecs.None {
			h.parents.Remove(child)
		} else {
			h.link(child, parent)
		}
	})
	return err
}

// Subtree returns root and every entity below it, each once and parents first, even if the links form a cycle.
func (w *World) Subtree(tx *ecs.Tx, root ecs.Entity) (all []ecs.Entity) {
	tx.Scope(func() {
		children, seen := w.Children.Read(tx), map[ecs.Entity]bool{root: true}
		all = []ecs.Entity{root}
		for i := 0; i < len(all); i++ {
			below, _ := children.Get(all[i])
			for _, child := range below {
				if !seen[child] {
					seen[child] = true
					all = append(all, child)
				}
			}
		}
	})
	return slices.DeleteFunc(all, func(e ecs.Entity) bool { return !tx.Alive(e) })
}

// Despawn destroys entities and mends the hierarchy around them: parents that survive forget them, and children that
// survive become roots where they stand. The transaction must be exclusive. [World.Subtree] gives a whole model.
func (w *World) Despawn(tx *ecs.Tx, entities []ecs.Entity) {
	victims := slices.Clone(entities)
	slices.Sort(victims)
	isVictim := func(e ecs.Entity) bool {
		_, found := slices.BinarySearch(victims, e)
		return found
	}
	w.build(tx, func(b *builder) {
		var survivingParents []ecs.Entity
		for _, e := range victims {
			if parent, ok := b.parents.Get(e); ok && !isVictim(parent.Entity) {
				survivingParents = append(survivingParents, parent.Entity)
			}
			children, _ := b.children.Get(e)
			for _, child := range children {
				if parent, _ := b.parents.Get(child); parent.Entity == e && !isVictim(child) {
					b.makeRoot(child)
				}
			}
		}
		slices.Sort(survivingParents)
		for _, parent := range slices.Compact(survivingParents) {
			b.removeChildren(parent, isVictim)
		}
	})
	tx.DespawnBatch(victims)
	tx.Scope(func() { w.releaseClips(w.Animators.Write(tx)) })
}

// makeRoot makes an entity a root at the place that the last frame gave it.
func (b *builder) makeRoot(e ecs.Entity) {
	b.parents.Remove(e)
	if global, ok := b.globals.Get(e); ok && b.transforms.Has(e) {
		*b.transforms.Edit(e) = global.Transform
	}
}
