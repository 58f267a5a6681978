package datadir

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
)

// CellChoice names a cell, by ID or by its place in a worldspace. Records are named as for [esm.LoadOrder.Find].
type CellChoice struct {
	ID    string
	World string
	Grid  esm.Grid
}

// FindCell returns the chosen cell. The error matches [esm.ErrNotFound] if there is none or it is deleted.
func FindCell(ctx context.Context, order *esm.LoadOrder, choice CellChoice) (*esm.Cell, error) {
	if choice.ID != "" || choice.World == "" {
		form, err := order.Find(ctx, choice.ID, "CELL")
		if err != nil {
			return nil, err
		}
		return esm.Get[*esm.Cell](order, form.ID)
	}
	world, err := order.Find(ctx, choice.World, "WRLD")
	if err != nil {
		return nil, err
	}
	form, found, err := order.CellAt(world.ID, choice.Grid)
	if err != nil {
		return nil, err
	} else if !found {
		return nil,
			fmt.Errorf("%w: %s has no cell at %d,%d", esm.ErrNotFound, choice.World, choice.Grid.X, choice.Grid.Y)
	}
	return esm.Get[*esm.Cell](order, form.ID)
}

// CellInfo describes a cell.
type CellInfo struct {
	Label
	Interior bool      `json:"interior"`
	World    *Label    `json:"world,omitempty"`
	Grid     *esm.Grid `json:"grid,omitempty"`
	// Persistent is set for the cell that holds a worldspace's persistent references.
	Persistent bool `json:"persistent"`
	// References counts the references whose winning version lies in the cell and is not deleted.
	References int `json:"references"`
}

// CellList is the result of [Cells].
type CellList struct {
	Cells []CellInfo // in the order of their IDs
	// Errors tells of the first few damaged records. A damaged cell is left out.
	Errors []error
}

// Cells returns the cells that are not deleted: all, or with a world those of that one.
func Cells(ctx context.Context, order *esm.LoadOrder, world esm.FormID) (*CellList, error) {
	forms := order.Forms("CELL")
	if world != 0 {
		forms = order.WorldCells(world)
	}
	cells, labels := []CellInfo{}, newLabeller(order)
	for decoded, err := range order.DecodeAll(forms) {
		labels.err = err
		if cell, ok := decoded.(*esm.Cell); ok && err == nil && !cell.Deleted() {
			cells = append(cells, labels.cell(cell))
		}
		labels.passOver()
		if err := cmp.Or(labels.err, context.Cause(ctx)); err != nil {
			return nil, err
		}
		if len(cells) > maxCells {
			return nil, diag.Unsupportedf("a list of more than %d cells", maxCells)
		}
	}
	slices.SortFunc(cells, func(a, b CellInfo) int { return cmp.Compare(a.ID, b.ID) })
	return &CellList{Cells: cells, Errors: labels.passed}, nil
}

// DescribeCell returns the description of one cell.
func DescribeCell(order *esm.LoadOrder, cell *esm.Cell) (CellInfo, error) {
	labels := newLabeller(order)
	info := labels.cell(cell)
	return info, labels.err
}

// CountReferences returns the number of references whose winning version lies in a cell and is not deleted.
func CountReferences(order *esm.LoadOrder, cell esm.FormID) int {
	count := 0
	for form := range order.Children(cell) {
		if form.Type.IsReference() {
			count++
		}
	}
	return count
}

func (l *labeller) cell(cell *esm.Cell) CellInfo {
	info := CellInfo{
		Label: labelOf(&cell.Summary), Interior: cell.Interior, Persistent: cell.IsPersistentCell(),
		References: CountReferences(l.order, cell.ID),
	}
	if world := cell.World(); world != 0 {
		info.World, info.Grid = &l.get(world).Label, cell.Grid
	}
	return info
}

// Placed is a reference with what it places.
type Placed struct {
	*esm.Reference
	// BaseLabel is missing or deleted if the base cannot be resolved, and then names the plugin that should hold it.
	BaseLabel *Label
	BaseModel string // as the base spells it
	Enabled   bool   // when a game begins
}

// Unresolved reports whether no plugin gives the reference a base. That is so for the game's built-in forms.
func (p Placed) Unresolved() bool { return p.BaseLabel.Missing || p.BaseLabel.Deleted }

// CellContents is what stands in a cell after overrides and deletions.
type CellContents struct {
	Cell  CellInfo
	Items []Placed // in the order of their IDs
	// MissingBase counts the Items that are unresolved.
	MissingBase int
	// FromWorld holds the references that stand in an exterior cell but are kept in its worldspace's persistent cell.
	FromWorld []Placed
	// Errors tells of the first few damaged records. A damaged reference is left out.
	Errors []error
}

// ListCell returns a cell's references. It opens no mesh.
func ListCell(ctx context.Context, order *esm.LoadOrder, cell *esm.Cell) (*CellContents, error) {
	labels := newLabeller(order)
	contents := &CellContents{Cell: labels.cell(cell)}
	labels.passOver()
	contents.Items = labels.place(ctx, cell.ID, func(*esm.Reference) bool { return true })
	for _, item := range contents.Items {
		if item.Unresolved() {
			contents.MissingBase++
		}
	}
	if cell.Grid != nil && cell.World() != 0 && !cell.IsPersistentCell() {
		for other := range order.WorldCells(cell.World()) {
			if other.IsPersistentCell() {
				contents.FromWorld = append(contents.FromWorld,
					labels.place(ctx, other.ID, func(r *esm.Reference) bool {
						return order.GridAt(r.Position[0], r.Position[1]) == *cell.Grid
					})...)
			}
		}
	}
	if labels.err != nil {
		return nil, labels.err
	}
	contents.Errors = labels.passed
	return contents, nil
}

func (l *labeller) place(ctx context.Context, cell esm.FormID, keep func(*esm.Reference) bool) []Placed {
	references := func(yield func(esm.Form) bool) {
		for form := range l.order.Children(cell) {
			if form.Type.IsReference() && !yield(form) {
				return
			}
		}
	}
	var items []Placed
	for decoded, err := range l.order.DecodeAll(references) {
		l.err = cmp.Or(l.err, context.Cause(ctx), err)
		if r, ok := decoded.(*esm.Reference); ok && l.err == nil && keep(r) {
			l.placed++
			if l.placed > maxReferences {
				l.err = diag.Unsupportedf("a cell with more than %d references", maxReferences)
			}
			base := l.get(r.Base)
			item := Placed{Reference: r, BaseLabel: &base.Label, BaseModel: base.model}
			item.Enabled, err = l.order.StartsEnabled(r)
			items, l.err = append(items, item), cmp.Or(l.err, err)
		}
		l.passOver()
		if l.err != nil {
			return nil
		}
	}
	slices.SortFunc(items, func(a, b Placed) int { return cmp.Compare(a.ID, b.ID) })
	return items
}
