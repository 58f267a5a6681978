package scene

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/facegen"
)

// load is one call of Loader.Load. It plans from the records, fetches the models, and only then changes the world.
type load struct {
	*Loader
	notes
	budget
	centre *esm.Cell
	worlds []*esm.World // the centre's worldspace and its parents, if it is a square of one
	asked  LoadOptions

	staying   map[esm.FormID]*esm.Cell // the cells that are loaded afterwards
	plans     []*cellPlan              // those of them that are new, nearest first
	bases     map[esm.FormID]*base
	fetched   map[assetKey]*asset
	wanted    []*base // for each model that is yet to be read, the first base that names it
	ground    map[esm.FormID]string
	faceFiles map[string]*facegen.File // nil for one that cannot be had
	ring      []quadPlan
	variants  variants
}

type cellPlan struct {
	record     *esm.Cell
	references []plannedRef
	terrain    *Model
}

// plannedRef is a reference with its base, which is nil if that is missing.
type plannedRef struct {
	*esm.Reference
	base       *base
	enabled    bool
	persistent bool
	model      *Model // what it shows, or nil
	leftOut    bool   // it is past a limit
}

// base is what a base record gives its references.
type base struct {
	record  esm.Decoded
	err     error    // why the record cannot be read
	model   assetKey // zero if it has none
	path    string   // of the model
	marker  bool
	actor   bool
	figure  *figure // of an actor that could be worked out
	leftOut bool    // an actor that was not worked out, since the budget was spent
	shown   *Model  // its model with its own textures, or a box in place of it; made on first use
}

func newLoad(l *Loader, centre *esm.Cell, options LoadOptions) *load {
	return &load{
		Loader: l, centre: centre, asked: options,
		notes: notes{
			absent:       map[esm.FormID]int{},
			missing:      map[string]*FailedAsset{},
			missingParts: map[string]*FailedAsset{},
			broken:       map[string]*FailedAsset{},
		},
		variants:  variants{map[modelVariant]*Model{}, map[materialVariant]*Material{}},
		staying:   map[esm.FormID]*esm.Cell{},
		bases:     map[esm.FormID]*base{},
		fetched:   map[assetKey]*asset{},
		ground:    map[esm.FormID]string{},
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

// plan decides all that the load will spawn, and reads its models. It changes neither the world nor the loader.
func (job *load) plan(ctx context.Context) error {
	if onGrid(job.centre) {
		job.worlds = job.worldAndParents(job.centre.World())
	}
	if !job.asked.Replace {
		for id, cell := range job.cells {
			job.staying[id] = cell.record
		}
	}
	for _, plan := range job.newCells() {
		if err := job.planOrLeaveOut(ctx, plan); err != nil {
			return err
		}
	}
	if job.asked.LOD {
		job.planRing()
	}
	read := func(i int) *asset { return job.readQuad(job.ring[i].quad, job.ring[i].kept) }
	err := job.readAssets(ctx, len(job.ring), read, func(i int, a *asset) {
		if a.model == nil || job.reserve(1+len(a.model.Nodes)) {
			job.ring[i].asset = a
		}
	})
	return cmp.Or(err, context.Cause(ctx))
}

// newCells returns a plan for each cell within the radius that is not loaded yet, nearest first. The plans hold the
// references that the worldspace's persistent cell keeps for them.
func (job *load) newCells() (plans []*cellPlan) {
	squares := map[esm.Grid]*cellPlan{}
	for _, cell := range job.neighbourhood() {
		if job.cells[cell.ID] != nil {
			job.staying[cell.ID] = cell
			continue
		}
		plan := &cellPlan{record: cell}
		plans = append(plans, plan)
		if onGrid(cell) {
			squares[*cell.Grid] = plan
		}
	}
	if len(squares) > 0 {
		job.addReferences(job.order.PersistentReferences(job.centre.World()), true, func(r *esm.Reference) *cellPlan {
			return squares[job.order.GridAt(r.Position[0], r.Position[1])]
		})
	}
	return plans
}

// planOrLeaveOut adds a cell to the load if the whole of it fits. The cell that was asked for is always added, with
// as much as fits. Once one cell has not fitted no other is tried, so those that are loaded are the nearest.
func (job *load) planOrLeaveOut(ctx context.Context, plan *cellPlan) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	own := job.order.References(plan.record.ID)
	references := len(own) + len(plan.references)
	before := job.report
	if !job.full {
		job.addReferences(own, false, func(*esm.Reference) *cellPlan { return plan })
		if err := job.planCell(ctx, plan); err != nil {
			return err
		}
	}
	if job.full && plan.record.ID != job.centre.ID {
		job.report.References, job.report.MissingBase = before.References, before.MissingBase // of damaged records
		job.report.CellsLeftOut++
		job.report.LeftOut += references
		return nil
	}
	job.staying[plan.record.ID] = plan.record
	job.plans = append(job.plans, plan)
	return nil
}

// planCell makes a cell's terrain, reads its models, and chooses what each of its references shows.
func (job *load) planCell(ctx context.Context, plan *cellPlan) error {
	job.reserve(1)
	if onGrid(plan.record) {
		plan.terrain = job.terrain(plan.record)
	}
	slices.SortFunc(plan.references, func(p, q plannedRef) int { return cmp.Compare(p.ID, q.ID) })
	for i := range plan.references {
		p := &plan.references[i]
		p.base = job.base(p.Base)
	}
	if err := job.fetch(ctx); err != nil {
		return err
	}
	for i := range plan.references {
		p := &plan.references[i]
		p.leftOut = !job.planReference(p)
	}
	return nil
}

// planReference gives a reference its model and counts its entities. It reports whether they fit.
func (job *load) planReference(p *plannedRef) bool {
	fits := true
	switch b := p.base; {
	case b == nil || b.err != nil:
	case b.actor || p.Type != "REFR":
		p.model, fits = job.actorModel(b)
	case b.model != assetKey{}:
		p.model, fits = job.objectModel(b)
	}
	if !fits || p.light() != nil && !job.reserve(1) {
		return false
	}
	if p.model == nil {
		return job.reserve(1)
	}
	return job.admit(p.model)
}

// light returns the reference's base if that is a light, and otherwise nil.
func (p *plannedRef) light() *esm.Light {
	if p.base == nil {
		return nil
	}
	light, _ := p.base.record.(*esm.Light)
	return light
}

// objectModel returns what the references of a base show, which can be nothing, and whether that fits the budget.
func (job *load) objectModel(b *base) (model *Model, fits bool) {
	switch a := job.fetched[b.model]; {
	case a == nil:
		return nil, false
	case b.shown != nil:
	case a.model != nil:
		b.shown = job.retextured(a.model, b.record.Common().AlternateTextures)
		return b.shown, b.shown != nil
	case job.asked.Boxes:
		box := boxModel(b.record.Common())
		if box != nil && !job.afford(box) {
			return nil, false
		}
		b.shown = box
	}
	return b.shown, true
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

// addReferences adds each reference to the plan that home gives for it, if any.
func (job *load) addReferences(forms []esm.Form, persistent bool, home func(*esm.Reference) *cellPlan) {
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
			plan.references = append(plan.references, plannedRef{
				Reference: r, enabled: enabled, persistent: persistent,
			})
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
		b.record, b.err = form.Decode()
		switch {
		case b.err != nil:
			b.record = &esm.Summary{Form: form}
		case b.actor:
			job.wantActor(b)
		default:
			job.wantModel(b)
		}
	}
	job.bases[id] = b
	return b
}
