package cli

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/ecs"
	"github.com/byrokit/byrokit/scene"
)

// poseWorld applies --anim and --time, if either is given.
func (a *app) poseWorld(world *scene.World, after *time.Duration, source clipSource) error {
	if source.name != "" {
		after = cmp.Or(after, new(time.Duration))
		if err := a.playOnActors(world, source); err != nil {
			return err
		}
	}
	if after != nil {
		world.Step(*after)
	}
	return nil
}

// playOnActors has each actor of a world play a file's Idle, or else its first clip. An actor whose Havok skeleton is
// not found is named and goes on as it was; if that is so of all, it is an error.
func (a *app) playOnActors(world *scene.World, source clipSource) error {
	actors := actorsOf(world)
	if len(actors) == 0 {
		a.notef("the cell has no actors, so --anim changes nothing")
		return nil
	}
	handles := map[string]anim.Handle{} // by skeleton
	var unplayed []error
	for _, actor := range actors {
		source.skeleton = actor.model.Skeleton
		if _, known := handles[source.skeleton]; known {
			continue
		}
		handles[source.skeleton] = 0
		clips, err := source.read()
		if errors.Is(err, scene.ErrNeedsSkeleton) {
			unplayed = append(unplayed, err)
			continue
		} else if err != nil {
			return err
		}
		a.noteWarnings(actor.model.WithClips(clips).Warnings)
		first := slices.Concat(clips.Sequences, clips.Ambient)[0]
		handles[source.skeleton] = world.Clips.Add("", cmp.Or(clips.Sequence(scene.IdleSequence), first))
	}
	if len(unplayed) == len(handles) {
		return unplayed[0]
	}
	for _, err := range unplayed {
		a.notef("%v; going on without it", err)
	}
	world.ECS.Do(func(tx *ecs.Tx) {
		for _, actor := range actors {
			if handle := handles[actor.model.Skeleton]; handle != 0 {
				world.Animate(tx, actor.root).Stack.Play(handle, 0)
			}
		}
	})
	return nil
}

type placedActor struct {
	root  ecs.Entity
	model *scene.Model
}

func actorsOf(world *scene.World) (actors []placedActor) {
	world.ECS.Do(func(tx *ecs.Tx) {
		inventories, instances := ecs.ReadBoth(tx, world.Inventories, world.Instances)
		for root := range inventories.All() {
			if instance, ok := instances.Get(root); ok {
				actors = append(actors, placedActor{root, instance.Model})
			}
		}
	})
	return actors
}
