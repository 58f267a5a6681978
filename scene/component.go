package scene

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/ecs"
	"github.com/byrokit/byrokit/esm"
)

// GlobalTransform is an entity's place in the world. Propagation writes it; to move an entity, write its [Transform].
type GlobalTransform struct {
	Transform

	// What it was worked out from, so that the loss of a parent or of a billboard's components is noticed.
	parent ecs.Entity
	posed  bool
}

// LocalBound is a sphere around an entity's own geometry, in its own space.
type LocalBound Sphere

// WorldBound is a sphere around the geometry of an entity and of everything below it, in world space.
type WorldBound struct {
	Sphere
	Valid bool // false if there is no geometry
}

// Parent is the entity to which an entity's Transform is relative. [World.SetParent] keeps it in step with [Children].
type Parent struct{ Entity ecs.Entity }

// Children lists the entities whose [Parent] is this one.
type Children []ecs.Entity

// Name is the name of a node, or the editor ID of a reference or a cell. Names are not unique.
type Name string

// Skinned binds an entity's mesh to bones.
type Skinned struct {
	Skin  *Skin
	Bones []ecs.Entity // one for each of Skin.Bones
}

// MorphWeights has a weight for each of the morphs of an entity's mesh.
type MorphWeights []float32

// Billboard turns an entity towards the [Camera]. The turn shows in its GlobalTransform, not in its Transform.
type Billboard struct {
	Mode BillboardMode

	aimed  bool
	target mgl32.Vec3
}

// Sway bends an entity downwind about its origin. Like a billboard's turn, it shows in its GlobalTransform.
type Sway struct {
	Response  float32 // multiplies the bend; clamped to 0 to 4
	Stiffness float32 // the share of the bend that is resisted; clamped to 0 to 1

	axis  mgl32.Vec3
	angle float32
}

// Instance marks the entity below which a model was spawned.
type Instance struct {
	Model *Model
	first ecs.Entity
}

// Node returns the entity that was made from Model.Nodes[i].
func (in Instance) Node(i int) ecs.Entity { return in.first + ecs.Entity(i) }

// Spawned marks an [Instance] until the end of the first frame that sees it.
type Spawned struct{}

// Reference marks the entity that stands for a placed object or actor. Its model, if any, lies below it.
type Reference struct {
	ID, Base esm.FormID
	Type     esm.Type // REFR, ACHR or ACRE
}

// Cell marks the entity that stands for a loaded cell. Its terrain lies below it; its references do not.
type Cell struct{ Record *esm.Cell }

// InCell names the cell that spawned an entity, and whose unloading despawns it.
type InCell struct{ ID esm.FormID }

// Distant marks the entity below which a quad of distant terrain or objects lies.
type Distant struct {
	Corner  esm.Grid // the cell at its south-west corner
	Objects bool     // a .bto file and not a .btr
}
