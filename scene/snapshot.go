package scene

import (
	"slices"

	"github.com/byrokit/byrokit/ecs"
)

// Snapshot returns every entity that has a Transform as one model, which package export can write or draw. Meshes and
// materials are shared with the world, and later changes to the world do not show. Billboards are at rest. A cycle of
// parents is cut, and a skin that has lost a bone is left off its mesh.
func (w *World) Snapshot(name string) *Model {
	model := &Model{Name: name}
	w.ECS.Do(func(tx *ecs.Tx) {
		var entities []ecs.Entity
		var places map[ecs.Entity]int
		tx.Scope(func() { entities, places = parentsFirst(ecs.ReadBoth(tx, w.Transforms, w.Parents)) })
		model.Nodes = make([]Node, len(entities))
		for i, e := range entities {
			node := w.nodeOf(tx, e)
			parent, _ := w.Parents.Get(tx, e)
			if place, ok := places[parent.Entity]; ok && place < i {
				node.Parent = place
			}
			if skinned, ok := w.Skins.Get(tx, e); ok {
				node.Skin = skinned.renumbered(places)
			}
			model.Nodes[i] = node
		}
		w.copyAnimated(tx, model.Nodes, places)
	})
	return model
}

// parentsFirst lists the entities that have a Transform, each after its parent, and gives their places in the list.
func parentsFirst(transforms ecs.Reader[Transform], parents ecs.Reader[Parent]) ([]ecs.Entity, map[ecs.Entity]int) {
	entities := make([]ecs.Entity, 0, transforms.Len())
	places := make(map[ecs.Entity]int, transforms.Len())
	for e := range transforms.All() {
		start := len(entities)
		// Walk up to an entity that is listed already, which also ends a cycle, and then turn the walk around.
		for transforms.Has(e) {
			if _, listed := places[e]; listed {
				break
			}
			places[e] = len(entities)
			entities = append(entities, e)
			parent, _ := parents.Get(e)
			e = parent.Entity
		}
		slices.Reverse(entities[start:])
		for i := start; i < len(entities); i++ {
			places[entities[i]] = i
		}
	}
	return entities, places
}

func (w *World) nodeOf(tx *ecs.Tx, e ecs.Entity) Node {
	name, _ := w.Names.Get(tx, e)
	billboard, _ := w.Billboards.Get(tx, e)
	weights, _ := w.MorphWeights.Get(tx, e)
	node := Node{
		Name: string(name), Parent: NoNode, Block: -1, Billboard: billboard.Mode, MorphWeights: slices.Clone(weights),
	}
	node.Local, _ = w.Transforms.Get(tx, e)
	node.Flags, _ = w.Flags.Get(tx, e)
	node.Mesh, _ = w.Meshes.Get(tx, e)
	node.Light, _ = w.Lights.Get(tx, e)
	node.Emitter, _ = w.Emitters.Get(tx, e)
	node.Material, _ = w.Materials.Get(tx, e)
	if node.Mesh != nil && node.Material == nil {
		node.Material = new(DefaultMaterial())
	}
	return node
}

// renumbered returns the skin with its bones at the given places, or nil if one has none.
func (s Skinned) renumbered(places map[ecs.Entity]int) *Skin {
	if s.Skin == nil || len(s.Bones) != len(s.Skin.Bones) {
		return nil
	}
	skin := &Skin{Bones: slices.Clone(s.Skin.Bones)}
	for i, e := range s.Bones {
		place, ok := places[e]
		if !ok {
			return nil
		}
		skin.Bones[i].Node = place
	}
	return skin
}
