package scene

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/facegen"
)

// load is one call of Loader.Load. It plans from the records, fetches the models, and only then changes the world.
type load struct {
	*Loader
	notes
	centre *esm.Cell
	worlds []*esm.World // the centre's worldspace and its parents, if it is a square of one
	asked  LoadOptions

	staying   map[esm.FormID]*esm.Cell // the cells that are loaded afterwards
	plans     []*cellPlan              // those of them that are new, nearest first
	bases     map[esm.FormID]*base
	fetched   map[assetKey]*asset
	wanted    []*base // for each model, the first base that names it
	ground    map[esm.FormID]string
	faceFiles map[string]*facegen.File // nil for one that cannot be had
	ring      []quadPlan
	spent     int // bytes of geometry
}

type cellPlan struct {
	record     *esm.Cell
	references []placing
	terrain    *Model
}

// placing is a reference with its base, which is nil if that is missing.
type placing struct {
	*esm.Reference
	base       *base
	enabled    bool
	persistent bool
}

// base is what a base record gives its references.
type base struct {
	record esm.Decoded
	err    error    // why the record cannot be read
	model  assetKey // zero if it has none
	path   string   // of the model
	marker bool
	actor  bool
	figure *figure // of an actor that could be worked out
	placed *Model  // the model as this base shows it; made on first use
}

func newLoad(l *Loader, centre *esm.Cell, options LoadOptions) *load {
	return &load{
		Loader: l, centre: centre, asked: options,
		notes: notes{
			absent: map[esm.FormID]int{}, missing: map[string]*FailedAsset{}, broken: map[string]*FailedAsset{}, warned: map[diag.Code]int{},
			missingParts: map[string]*FailedAsset{},
		},
		staying: map[esm.FormID]*esm.Cell{}, bases: map[esm.FormID]*base{}, fetched: map[assetKey]*asset{}, ground: map[esm.FormID]string{},
		faceFiles: map[string]*facegen.File{},
	}
}

// onGrid reports whether a cell is a square of a worldspace.
func onGrid(cell *esm.Cell) bool {
	return cell.Grid != nil && cell.World() != 0 && !cell.IsPersistentCell()
}

// steps returns the greater of the distances in X and in Y.
func steps(a, b esm.Grid) int64 {
	dx, dy := int64(a.X)-int64(b.X), int64(a.Y)-int64(b.Y)
	return max(dx, -dx, dy, -dy)
}

func (job *load) plan(ctx context.Context) error {
	if onGrid(job.centre) {
		job.worlds = job.lineage(job.centre.World())
	}
	if !job.asked.Replace {
		for id, cell := range job.cells {
			job.staying[id] = cell.record
		}
	}
	for _, cell := range job.neighbourhood() {
		if job.staying[cell.ID] = cell; job.cells[cell.ID] == nil {
			job.plans = append(job.plans, &cellPlan{record: cell})
		}
	}
	squares := map[esm.Grid]*cellPlan{}
	for _, plan := range job.plans {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		job.gather(job.order.References(plan.record.ID), false, func(*esm.Reference) *cellPlan { return plan })
		if onGrid(plan.record) {
			squares[*plan.record.Grid], plan.terrain = plan, job.terrain(plan.record)
		}
	}
	if len(squares) > 0 {
		job.gather(job.order.PersistentReferences(job.centre.World()), true, func(r *esm.Reference) *cellPlan {
			return squares[job.order.GridAt(r.Position[0], r.Position[1])]
		})
	}
	if job.asked.LOD {
		job.planRing()
	}
	return context.Cause(ctx)
}

// neighbourhood returns the cells within the radius, nearest first.
func (job *load) neighbourhood() []*esm.Cell {
	cells := []*esm.Cell{job.centre}
	if job.asked.Radius == 0 || !onGrid(job.centre) {
		return cells
	}
	grid, err := job.order.WorldGrid(job.centre.World())
	if world, ok := job.order.Winner(job.centre.World()); ok && err != nil {
		job.damaged(world, err, 0)
	}
	middle := *job.centre.Grid
	near := slices.DeleteFunc(slices.Collect(maps.Keys(grid)), func(at esm.Grid) bool {
		return at == middle || steps(at, middle) > int64(job.asked.Radius)
	})
	slices.SortFunc(near, func(a, b esm.Grid) int {
		return cmp.Or(cmp.Compare(steps(a, middle), steps(b, middle)), cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X))
	})
	for _, at := range near {
		if cell, ok := read[*esm.Cell](job, grid[at]); ok {
			cells = append(cells, cell)
		}
	}
	return cells
}

// read decodes a record that the load can do without, and notes it if it is damaged.
func read[T esm.Decoded](job *load, id esm.FormID) (T, bool) {
	record, err := esm.Get[T](job.order, id)
	if form, ok := job.order.Winner(id); ok && err != nil && !errors.Is(err, esm.ErrNotFound) {
		job.damaged(form, err, 0)
	}
	return record, err == nil
}

// gather adds each reference to the plan that home gives for it, if any.
func (job *load) gather(forms []esm.Form, persistent bool, home func(*esm.Reference) *cellPlan) {
	for decoded, err := range job.order.DecodeAll(slices.Values(forms)) {
		r, ok := decoded.(*esm.Reference)
		if err != nil || !ok {
			job.damaged(decoded.Common().Form, cmp.Or(err, errors.New("it is no reference")), 1)
			// Where a damaged persistent reference stands is not known.
			if !persistent {
				job.report.References++
				job.report.MissingBase++
			}
		} else if plan := home(r); plan != nil {
			enabled, err := job.order.StartsEnabled(r)
			if err != nil {
				job.damaged(r.Form, err, 1)
				enabled = r.Flags&esm.FlagInitiallyDisabled == 0
			}
			plan.references = append(plan.references, placing{r, job.base(r.Base), enabled, persistent})
		}
	}
}

// base returns what a record gives its references, or nil if the order lacks it.
func (job *load) base(id esm.FormID) *base {
	b, known := job.bases[id]
	if known {
		return b
	}
	if form, ok := job.order.Winner(id); ok && !form.Deleted() {
		b = &base{actor: slices.Contains([]esm.Type{"NPC_", "CREA", "LVLN", "LVLC"}, form.Type)}
		if b.record, b.err = form.Decode(); b.err != nil {
			b.record = &esm.Summary{Form: form}
		} else if b.actor {
			job.wantActor(b)
		} else {
			job.want(b)
		}
	}
	job.bases[id] = b
	return b
}
