package scene

import (
	"math"
	"slices"
	"time"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/ecs"
)

// World is an ECS world with the stores, resources and systems of a scene. Like its ECS it is driven by one goroutine
// at a time. Methods that take a transaction lock what they need for the call alone, so none of that may be held.
type World struct {
	ECS *ecs.World
	// Clips holds the clips of the placed models for as long as they are placed, and any that are added to it.
	Clips *anim.Registry

	// Packed: every entity of a model has these four.
	Transforms  *ecs.Store[Transform]
	Globals     *ecs.Store[GlobalTransform]
	WorldBounds *ecs.Store[WorldBound]
	Flags       *ecs.Store[Flags]

	Parents     *ecs.Store[Parent]
	Children    *ecs.Store[Children]
	Names       *ecs.Store[Name]
	LocalBounds *ecs.Store[LocalBound]
	// What these four point to is shared with the model. To change one, insert a changed copy.
	Meshes    *ecs.Store[*Mesh]
	Materials *ecs.Store[*Material]
	Lights    *ecs.Store[*Light]
	Emitters  *ecs.Store[*Emitter]

	Skins        *ecs.Store[Skinned]
	MorphWeights *ecs.Store[MorphWeights]
	Billboards   *ecs.Store[Billboard]
	Sways        *ecs.Store[Sway]
	Instances    *ecs.Store[Instance]
	Spawned      *ecs.Store[Spawned]
	References   *ecs.Store[Reference]
	Cells        *ecs.Store[Cell]
	InCell       *ecs.Store[InCell]
	Distant      *ecs.Store[Distant]
	Animators    *ecs.Store[*Animator]
	TextKeys     *ecs.Store[TextKeys]
	RootMotions  *ecs.Store[RootMotion]
	Inventories  *ecs.Store[Inventory]
	Equipment    *ecs.Store[EquipmentSlots]

	Camera    *ecs.Resource[Camera] // empty at first, and billboards then rest
	Wind      *ecs.Resource[Wind]   // calm at first
	NameIndex *ecs.Resource[*NameIndex]
	// Clock is what a system declares that it reads in order to call [World.Time].
	Clock ecs.Lockable

	clock     *ecs.Resource[clock]
	stale     *ecs.Store[stale]
	content   *ecs.Access // writes every store that spawning fills
	systems   []ecs.System
	markers   []func(*ecs.Tx)
	scheduler *ecs.Scheduler
	tick      func(*ecs.Tx)
	delta     time.Duration
	measured  *ecs.Store[measured]

	// The lock of Animators covers these.
	clipsByModel     map[*Model]*sharedClips
	animatorRemovals counter
}

// Time is the world's clock.
type Time struct {
	Frame uint64        // 1 during the first frame
	Delta time.Duration // since the frame before
	Total time.Duration
}

// clock is the resource that holds the Time. Its type is private so that only Step can write it.
type clock Time

// NewWorld returns an empty scene.
func NewWorld(options ecs.Options) *World {
	e := ecs.NewWorld(options)
	w := &World{
		ECS: e,
		// Locks rank in the order of registration, and a system usually takes these before any store.
		Camera:       ecs.RegisterResource[Camera](e),
		Wind:         ecs.RegisterResource[Wind](e),
		NameIndex:    ecs.RegisterResource[*NameIndex](e),
		Transforms:   ecs.Register[Transform](e, ecs.Packed, ecs.Tracked),
		Globals:      ecs.Register[GlobalTransform](e, ecs.Packed, ecs.Tracked),
		WorldBounds:  ecs.Register[WorldBound](e, ecs.Packed),
		Flags:        ecs.Register[Flags](e, ecs.Packed),
		Parents:      ecs.Register[Parent](e, ecs.Tracked),
		Children:     ecs.Register[Children](e, ecs.Tracked),
		Names:        ecs.Register[Name](e, ecs.Tracked),
		LocalBounds:  ecs.Register[LocalBound](e, ecs.Tracked),
		Meshes:       ecs.Register[*Mesh](e),
		Materials:    ecs.Register[*Material](e),
		Lights:       ecs.Register[*Light](e),
		Emitters:     ecs.Register[*Emitter](e),
		Skins:        ecs.Register[Skinned](e),
		MorphWeights: ecs.Register[MorphWeights](e),
		Billboards:   ecs.Register[Billboard](e, ecs.Tracked),
		Sways:        ecs.Register[Sway](e, ecs.Tracked),
		Instances:    ecs.Register[Instance](e),
		Spawned:      ecs.Register[Spawned](e),
		References:   ecs.Register[Reference](e),
		Cells:        ecs.Register[Cell](e),
		InCell:       ecs.Register[InCell](e),
		Distant:      ecs.Register[Distant](e),
		Animators:    ecs.Register[*Animator](e),
		TextKeys:     ecs.Register[TextKeys](e),
		RootMotions:  ecs.Register[RootMotion](e),
		Inventories:  ecs.Register[Inventory](e),
		Equipment:    ecs.Register[EquipmentSlots](e),
		Clips:        new(anim.Registry),
		clipsByModel: map[*Model]*sharedClips{},
		measured:     ecs.Register[measured](e),
		stale:        ecs.Register[stale](e),
		clock:        ecs.RegisterResource[clock](e),
	}
	w.Clock, w.tick = w.clock, w.advanceClock
	w.content = ecs.Writes(
		w.Transforms, w.Globals, w.WorldBounds, w.Flags, w.Parents, w.Children, w.Names, w.LocalBounds,
		w.Meshes, w.Materials, w.Lights, w.Emitters, w.Skins, w.MorphWeights, w.Billboards, w.Sways,
		w.Instances, w.Spawned, w.References, w.Cells, w.InCell, w.Distant, w.Animators, w.Inventories, w.Equipment,
	)
	e.Do(func(tx *ecs.Tx) {
		w.clock.Insert(tx, clock{})
		w.Wind.Insert(tx, Wind{})
		w.NameIndex.Insert(tx, &NameIndex{first: map[uint64]int32{}})
	})
	ClearEachFrame(w, w.Spawned)
	ClearEachFrame(w, w.TextKeys)
	ClearEachFrame(w, w.RootMotions)
	if err := w.AddSystems(w.ownSystems()...); err != nil {
		panic(err) // the list is fixed
	}
	return w
}

// ownSystems is the schedule of a new world. Whatever moves entities belongs in Update, before the transforms.
func (w *World) ownSystems() []ecs.System {
	return []ecs.System{
		nameSystem(w), animationSystem(w), billboardSystem(w), windSystem(w),
		transformSystem(w), deformSystem(w), boundSystem(w),
	}
}

// AddSystems adds systems to the frame, all or none, and restarts the timings.
// The system that clears markers stays last.
func (w *World) AddSystems(systems ...ecs.System) error {
	all := slices.Concat(w.systems, systems)
	last := ecs.System{Name: "markers", Stage: ecs.Late, Exclusive: true, Run: w.clearMarkers}
	scheduler := ecs.NewScheduler(w.ECS)
	for _, system := range append(slices.Clip(all), last) {
		if err := scheduler.Add(system); err != nil {
			return err
		}
	}
	w.systems, w.scheduler = all, scheduler
	return nil
}

// ClearEachFrame makes a store one of markers that last a frame: the frame's last system empties it.
func ClearEachFrame[T any](w *World, store *ecs.Store[T]) {
	w.markers = append(w.markers, func(tx *ecs.Tx) { tx.Scope(func() { store.Write(tx).Clear() }) })
}

func (w *World) clearMarkers(tx *ecs.Tx) {
	for _, clearStore := range w.markers {
		clearStore(tx)
	}
}

// Step advances the clock and runs one frame. A negative delta counts as zero.
func (w *World) Step(delta time.Duration) {
	w.delta = max(delta, 0)
	w.ECS.Do(w.tick)
	w.scheduler.Run()
}

func (w *World) advanceClock(tx *ecs.Tx) {
	now := w.clock.Write(tx)
	*now = clock{Frame: now.Frame + 1, Delta: w.delta, Total: now.Total + min(w.delta, math.MaxInt64-now.Total)}
}

// Time returns the clock, which only [World.Step] changes.
func (w *World) Time(tx *ecs.Tx) Time {
	now, _ := w.clock.Get(tx)
	return Time(now)
}

// Schedule analyses the frame's systems.
func (w *World) Schedule() ecs.Report { return w.scheduler.Report() }

// Timings returns the time that each system has taken.
func (w *World) Timings() []ecs.Timing { return w.scheduler.Timings() }

// lockingSystem returns a system that takes all its locks first, so that it can ask for its views in any order.
func lockingSystem(name string, stage ecs.Stage, access *ecs.Access, run func(*ecs.Tx)) ecs.System {
	return ecs.System{Name: name, Stage: stage, Access: access, Run: func(tx *ecs.Tx) {
		tx.Lock(access)
		run(tx)
	}}
}

// exclusive returns the system as one that runs after its stage's parallel batch.
func exclusive(system ecs.System) ecs.System {
	system.Exclusive = true
	return system
}

// counter notices when a count that only rises, such as a store's generation, has moved.
type counter uint64

func (c *counter) moved(now uint64) bool {
	was := *c
	*c = counter(now)
	return was != *c
}
