package esm

import (
	"iter"
	"maps"
	"math"
	"slices"
)

// Grid is the place of an exterior cell in its worldspace. X grows to the east, and Y to the north.
type Grid struct {
	X int32 `json:"x"`
	Y int32 `json:"y"`
}

// GridAt returns the exterior cell's place that holds a position.
func (o *LoadOrder) GridAt(x, y float32) Grid {
	size := float64(o.game.Plugins().CellSize)
	square := func(v float32) int32 {
		if n := math.Floor(float64(v) / size); math.Abs(n) <= math.MaxInt32 {
			return int32(n)
		}
		return math.MinInt32
	}
	return Grid{square(x), square(y)}
}

func (o *LoadOrder) indexPlaces() {
	for _, c := range o.chunks {
		for n, s := range c.spans {
			if s.cell != 0 {
				o.lazy.byCell = append(o.lazy.byCell, newKeyed(uint32(s.cell), c.position(n)))
			} else {
				o.lazy.byWorld = append(o.lazy.byWorld, newKeyed(uint32(s.world), c.position(n)))
			}
		}
	}
	slices.Sort(o.lazy.byCell)
	slices.Sort(o.lazy.byWorld)
}

// children returns the winning, undeleted records that lie directly under a cell or a world, in load order.
func (o *LoadOrder) children(spans *[]keyed, parent FormID) iter.Seq[Form] {
	o.lazy.placesOnce.Do(o.indexPlaces)
	return func(yield func(Form) bool) {
		for _, k := range withKey(*spans, uint32(parent)) {
			c, n := o.locate(k.position())
			for i := int(c.spans[n].first); i < int(c.spans[n].end); i++ {
				if c.wins(i) && c.entries[i].flags&FlagDeleted == 0 && !yield(c.form(i)) {
					return
				}
			}
		}
	}
}

// Children returns the records of every type whose winning version lies in a cell and is not deleted.
// The order is that of the winners' plugins, then file order.
func (o *LoadOrder) Children(cell FormID) iter.Seq[Form] { return o.children(&o.lazy.byCell, cell) }

// References returns the REFR, ACHR and ACRE records among a cell's [LoadOrder.Children]. A worldspace keeps its
// persistent references apart from its grid; see [LoadOrder.PersistentReferences].
func (o *LoadOrder) References(cell FormID) []Form {
	var forms []Form
	for f := range o.Children(cell) {
		if f.Type.IsReference() {
			forms = append(forms, f)
		}
	}
	return forms
}

// Land returns the LAND record of an exterior cell. Of several, it is the last loaded.
func (o *LoadOrder) Land(cell FormID) (land Form, found bool) {
	for f := range o.Children(cell) {
		if f.Type == "LAND" {
			land, found = f, true
		}
	}
	return land, found
}

// WorldCells returns the winning, undeleted cells of a worldspace, its persistent cell included.
func (o *LoadOrder) WorldCells(world FormID) iter.Seq[Form] {
	return func(yield func(Form) bool) {
		for f := range o.children(&o.lazy.byWorld, world) {
			if f.Type == "CELL" && !yield(f) {
				return
			}
		}
	}
}

// IsPersistentCell reports whether the form is the cell that holds a worldspace's persistent references.
func (f Form) IsPersistentCell() bool {
	return f.Type == "CELL" && f.place().group == GroupWorldChildren
}

// PersistentReferences returns the references that a worldspace keeps in its persistent cell, wherever they stand.
// [LoadOrder.GridAt] tells which exterior cell a position is in.
func (o *LoadOrder) PersistentReferences(world FormID) []Form {
	var forms []Form
	for cell := range o.WorldCells(world) {
		if cell.IsPersistentCell() {
			forms = append(forms, o.References(cell.ID)...)
		}
	}
	return forms
}

// CellAt returns the exterior cell at a place in a worldspace. The first call for a worldspace reads all its cells.
func (o *LoadOrder) CellAt(world FormID, at Grid) (cell Form, found bool, err error) {
	grid, err := o.grid(world)
	if id, ok := grid[at]; ok {
		cell, found = o.Winner(id)
	}
	return cell, found, err
}

// WorldGrid returns the exterior cells of a worldspace by their places.
func (o *LoadOrder) WorldGrid(world FormID) (map[Grid]FormID, error) {
	grid, err := o.grid(world)
	return maps.Clone(grid), err
}

func (o *LoadOrder) grid(world FormID) (map[Grid]FormID, error) {
	o.lazy.mutex.Lock()
	defer o.lazy.mutex.Unlock()
	if grid, ok := o.lazy.grids[world]; ok {
		return grid, nil
	}
	grid := map[Grid]FormID{}
	var reader formReader
	for cell := range o.WorldCells(world) {
		if cell.IsPersistentCell() {
			continue
		}
		source := cell.whole()
		record, err := reader.read(source)
		if err != nil {
			return nil, err
		}
		reader.fields.begin(source.Plugin, record)
		if at := reader.fields.grid(); at != nil {
			grid[*at] = cell.ID
		}
	}
	if o.lazy.grids == nil {
		o.lazy.grids = map[FormID]map[Grid]FormID{}
	}
	o.lazy.grids[world] = grid
	return grid, nil
}

// whole returns the version that gives the record its fields: f itself, unless f is partial and has one before it.
func (f Form) whole() Form {
	o := f.Plugin.order
	if f.Flags&FlagPartial == 0 || !canBePartial(o.game, f.Type) {
		return f
	}
	versions := withKey(o.byID, uint32(f.ID))
	n, _ := slices.BinarySearch(versions, newKeyed(uint32(f.ID), f.at))
	for _, k := range slices.Backward(versions[max(n-maxPartialRun, 0):n]) {
		if earlier := o.formAt(k.position()); earlier.Type == f.Type && earlier.Flags&FlagPartial == 0 {
			return earlier
		}
	}
	return f
}
