package scene

import (
	"slices"

	"github.com/byrokit/byrokit/ecs"
	"github.com/byrokit/byrokit/esm"
)

// SpawnOptions say where a model goes. The zero value puts it at the origin, under its own name.
type SpawnOptions struct {
	Name   string
	Parent ecs.Entity
	At     Transform // relative to Parent; the zero value means [Identity]
	Flags  Flags
}

// Spawn makes an entity for the model, which it returns, and below it one for each node. The transaction must be
// exclusive. Global transforms are set at once, and bounds by the next [World.Step].
func (w *World) Spawn(tx *ecs.Tx, model *Model, options SpawnOptions) (root ecs.Entity) {
	if options.At == (Transform{}) {
		options.At = Identity()
	}
	w.build(tx, func(b *builder) { root = b.instance(model, options) })
	return root
}

// builder holds every store that spawning fills, so that a cell's models are spawned under one set of locks.
type builder struct {
	hierarchy
	world   *World
	tx      *ecs.Tx
	cell    esm.FormID // that the new entities belong to, or 0
	spawned int        // entities so far

	transforms ecs.Writer[Transform]
	globals    ecs.Writer[GlobalTransform]
	bounds     ecs.Writer[WorldBound]
	flags      ecs.Writer[Flags]
	names      ecs.Writer[Name]
	inCell     ecs.Writer[InCell]
	animators  ecs.Writer[*Animator]
}

func (w *World) build(tx *ecs.Tx, body func(*builder)) {
	tx.Scope(func() {
		tx.Lock(w.content)
		body(&builder{
			hierarchy: hierarchy{w.Parents.Write(tx), w.Children.Write(tx)}, world: w, tx: tx,
			transforms: w.Transforms.Write(tx), globals: w.Globals.Write(tx), bounds: w.WorldBounds.Write(tx),
			flags: w.Flags.Write(tx), names: w.Names.Write(tx),
			inCell: w.InCell.Write(tx), animators: w.Animators.Write(tx),
		})
	})
}

// entity spawns an entity with a place in the hierarchy and nothing to show.
func (b *builder) entity(o SpawnOptions) ecs.Entity {
	e := b.tx.Spawn()
	b.spawned++
	global := GlobalTransform{Transform: o.At}
	if above, ok := b.globals.Get(o.Parent); ok {
		global = GlobalTransform{Transform: above.Mul(o.At), parent: o.Parent}
	}
	b.transforms.Insert(e, o.At)
	b.globals.Insert(e, global)
	b.bounds.Insert(e, WorldBound{})
	b.flags.Insert(e, o.Flags)
	if o.Parent != ecs.None {
		b.link(e, o.Parent)
	}
	if o.Name != "" {
		b.names.Insert(e, Name(o.Name))
	}
	if b.cell != 0 {
		b.inCell.Insert(e, InCell{b.cell})
	}
	return e
}

func (b *builder) instance(model *Model, options SpawnOptions) ecs.Entity {
	if options.Name == "" {
		options.Name = model.Name
	}
	root := b.entity(options)
	in := Instance{Model: model, first: root + 1}
	b.world.Instances.Insert(b.tx, root, in)
	b.world.Spawned.Insert(b.tx, root, Spawned{})
	for i := range model.Nodes {
		node, parent := &model.Nodes[i], root
		if node.Parent >= 0 && node.Parent < i {
			parent = in.Node(node.Parent)
		}
		b.attach(b.entity(SpawnOptions{Name: node.Name, Parent: parent, At: node.Local, Flags: node.Flags}), node, in)
	}
	if model.animated() {
		b.world.animate(b.animators, root, model)
	}
	return root
}

// attach gives an entity what its node carries.
func (b *builder) attach(e ecs.Entity, node *Node, in Instance) {
	w, tx := b.world, b.tx
	if node.Mesh != nil {
		w.Meshes.Insert(tx, e, node.Mesh)
		w.Materials.Insert(tx, e, node.Material)
		if len(node.Mesh.Positions) > 0 {
			w.LocalBounds.Insert(tx, e, LocalBound(node.Mesh.Bound))
		}
	}
	if node.Skin != nil {
		bones := make([]ecs.Entity, len(node.Skin.Bones))
		for i, bone := range node.Skin.Bones {
			bones[i] = in.Node(bone.Node)
		}
		w.Skins.Insert(tx, e, Skinned{Skin: node.Skin, Bones: bones})
	}
	if node.MorphWeights != nil {
		w.MorphWeights.Insert(tx, e, slices.Clone(node.MorphWeights))
	}
	if node.Light != nil {
		w.Lights.Insert(tx, e, node.Light)
	}
	if node.Emitter != nil {
		w.Emitters.Insert(tx, e, node.Emitter)
	}
	if node.Billboard != NoBillboard {
		w.Billboards.Insert(tx, e, Billboard{Mode: node.Billboard})
	}
	if node.Billboard == BillboardTree {
		w.Sways.Insert(tx, e, Sway{Response: 1})
	}
}
