package scene

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/ecs"
	"github.com/byrokit/byrokit/esm"
)

// LoaderOptions hold the settings of [NewLoader].
type LoaderOptions struct {
	CodePage codepage.CodePage // of the names in meshes
	Workers  int               // goroutines that parse models; zero means one for each processor
}

// Loader loads an install's cells into a world and unloads them. It keeps each model for as long as a loaded cell
// uses it. Its methods are called between frames, by the goroutine that drives the world.
type Loader struct {
	world   *World
	order   *esm.LoadOrder
	files   *datadir.FS
	options LoaderOptions

	cells      map[esm.FormID]*loadedCell
	references map[esm.FormID]bool // that the loaded cells have spawned
	assets     map[assetKey]*asset
	quads      map[quad]ecs.Entity
	quadOwner  esm.FormID // the cell to which the quads belong
}

// loadedCell is what must be given back when a cell is unloaded, beside its entities.
type loadedCell struct {
	record     *esm.Cell
	references []esm.FormID
	assets     map[assetKey]bool
}

// NewLoader returns a loader that has loaded nothing. The order and the files must stay open while it is used.
func NewLoader(world *World, order *esm.LoadOrder, files *datadir.FS, options LoaderOptions) *Loader {
	return &Loader{
		world: world, order: order, files: files, options: options,
		cells: map[esm.FormID]*loadedCell{}, references: map[esm.FormID]bool{},
		assets: map[assetKey]*asset{}, quads: map[quad]ecs.Entity{},
	}
}

// LoadOptions say how much to load around a cell. Radius and LOD mean nothing to an interior.
type LoadOptions struct {
	// Radius adds the cells up to so many steps away in X and in Y.
	Radius int
	// LOD adds the distant terrain and objects of the cells that are not loaded, out to 16 steps. They belong to the
	// cell in the middle, and the next Load replaces them, keeping those that it shares.
	LOD bool
	// Replace unloads every other cell, as when a player walks on. Models that both use are not parsed again.
	Replace bool
	// Boxes puts a box in the place of each model that is missing or cannot be read, if its record gives its bounds.
	Boxes bool
}

// Load loads a cell, passing over whatever is loaded already. An asset or a record that is missing or broken is named
// in the report and does not stop it. It fails, having changed nothing, if the cell itself cannot be read or ctx ends.
// Past the limits on one load, the nearest cells are loaded and the report counts the rest as left out.
func (l *Loader) Load(ctx context.Context, cell esm.FormID, options LoadOptions) (*LoadReport, error) {
	if options.Radius < 0 {
		return nil, fmt.Errorf("the radius is %d, and cannot be negative", options.Radius)
	}
	centre, err := esm.Get[*esm.Cell](l.order, cell)
	if err != nil {
		return nil, err
	}
	job := newLoad(l, centre, options)
	if err := job.plan(ctx); err != nil {
		return nil, err
	}
	l.world.ECS.Do(job.commit)
	return job.finish(), nil
}

// Cells returns the IDs of the loaded cells, in order.
func (l *Loader) Cells() []esm.FormID { return slices.Sorted(maps.Keys(l.cells)) }

// Models returns the number of entries in the model cache, which also remembers the files that failed.
func (l *Loader) Models() int { return len(l.assets) }

// Unload despawns the entities of cells, as [World.Despawn] does, and drops the models that no other cell uses.
// It passes over cells that are not loaded.
func (l *Loader) Unload(cells ...esm.FormID) {
	l.world.ECS.Do(func(tx *ecs.Tx) { l.unload(tx, cells) })
	l.evict()
}

func (l *Loader) unload(tx *ecs.Tx, cells []esm.FormID) {
	leaving := map[esm.FormID]bool{}
	for _, id := range cells {
		cell := l.cells[id]
		if cell == nil {
			continue
		}
		leaving[id] = true
		delete(l.cells, id)
		for _, reference := range cell.references {
			delete(l.references, reference)
		}
		for key := range cell.assets {
			l.assets[key].users--
		}
	}
	if len(leaving) == 0 {
		return
	}
	if leaving[l.quadOwner] {
		clear(l.quads)
	}
	var victims []ecs.Entity
	tx.Scope(func() {
		for e, in := range l.world.InCell.Read(tx).All() {
			if leaving[in.ID] {
				victims = append(victims, e)
			}
		}
	})
	l.world.Despawn(tx, victims)
}

func (l *Loader) evict() {
	maps.DeleteFunc(l.assets, func(_ assetKey, a *asset) bool { return a.users == 0 })
}
