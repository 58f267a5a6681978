package cli

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

func (a *app) listCells(
	ctx context.Context, install *datadir.Install, order *esm.LoadOrder, worldName string,
) (err error) {
	var world esm.Form
	if worldName != "" {
		world, err = order.Find(ctx, worldName, "WRLD")
		if err != nil {
			return err
		}
	}
	list, err := datadir.Cells(ctx, order, world.ID)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, a.noteErrors(list.Errors)) }()
	cells := list.Cells
	if a.json {
		return printItems(a, slices.Values(cells), func() any {
			return struct {
				Cells  int      `json:"cells"`
				Errors []string `json:"errors"`
				installJSON
			}{len(cells), errorTexts(list.Errors), aboutInstall(install)}
		})
	}
	columns := []string{"id", "editor id", "name", "place", "references", "winner"}
	printRows(a, slices.Values(cells), columns, func(cell datadir.CellInfo) []any {
		return []any{idCell(cell.ID), cell.EditorID, cell.Name, cellPlace(cell), cell.References, cell.Plugin}
	})
	a.linef("%s", text.Count(len(cells), "cell"))
	return nil
}

type placedJSON struct {
	ID       esm.FormID     `json:"id"`
	Key      esm.FormKey    `json:"key"`
	Type     esm.Type       `json:"type"`
	EditorID string         `json:"editor_id"`
	Plugin   string         `json:"plugin"`
	Flags    []string       `json:"flags"`
	Enabled  bool           `json:"enabled"`
	Base     *datadir.Label `json:"base"`
	Model    string         `json:"model"`
	Position [3]text.Float  `json:"position"`
	Rotation [3]text.Float  `json:"rotation"`
	Scale    text.Float     `json:"scale"`
}

func placedRows(g game.Game, items []datadir.Placed) iter.Seq[placedJSON] {
	floats := func(v [3]float32) [3]text.Float {
		return [3]text.Float{text.Float(v[0]), text.Float(v[1]), text.Float(v[2])}
	}
	return func(yield func(placedJSON) bool) {
		for _, p := range items {
			if !yield(placedJSON{
				p.ID, p.Key(), p.Type, p.EditorID, p.Plugin.Name, orEmpty(p.Flags.Names(g, p.Type)), p.Enabled,
				p.BaseLabel, p.BaseModel, floats(p.Position), floats(p.Rotation), text.Float(p.Scale),
			}) {
				return
			}
		}
	}
}

func (a *app) listCell(
	ctx context.Context, install *datadir.Install, order *esm.LoadOrder, cell *esm.Cell,
) (err error) {
	contents, err := datadir.ListCell(ctx, order, cell)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, a.noteErrors(contents.Errors)) }()
	if a.json {
		return printItems(a, placedRows(order.Game(), contents.Items), func() any {
			return struct {
				References  int              `json:"references"`
				MissingBase int              `json:"missing_base"`
				Cell        datadir.CellInfo `json:"cell"`
				FromWorld   []placedJSON     `json:"from_world"`
				Errors      []string         `json:"errors"`
				installJSON
			}{
				len(contents.Items), contents.MissingBase, contents.Cell,
				orEmpty(slices.Collect(placedRows(order.Game(), contents.FromWorld))),
				errorTexts(contents.Errors), aboutInstall(install),
			}
		})
	}
	a.linef("%s: %s", heading(contents.Cell.Label), cellPlace(contents.Cell))
	columns := []string{"id", "type", "base", "model", "position", "rotation (degrees)", "scale", "winner", "notes"}
	all := slices.Concat(contents.Items, contents.FromWorld)
	isUnnamed := func(flag string) bool { return strings.HasPrefix(flag, "0x") }
	printRows(a, slices.Values(all), columns, func(p datadir.Placed) []any {
		notes := slices.DeleteFunc(p.Flags.Names(order.Game(), p.Type), isUnnamed)
		if !p.Enabled && p.EnableParent != 0 {
			notes = append(notes, "disabled by its parent")
		}
		return []any{
			idCell(p.ID), p.Type, mention(p.BaseLabel), p.BaseModel,
			triple(p.Position, 1), triple(p.Rotation, 180/math.Pi),
			fmt.Sprintf("%.2f", p.Scale), p.Plugin.Name, joined(notes),
		}
	})
	a.linef("%s, %d with a missing base", text.Count(len(contents.Items), "reference"), contents.MissingBase)
	if n := len(contents.FromWorld); n > 0 {
		a.linef("and %d from the worldspace's persistent cell", n)
	}
	return nil
}

func triple(v [3]float32, factor float64) string {
	// Adding zero turns a negative zero into a plain one.
	round := func(x float32) float64 { return math.Round(float64(x)*factor*10)/10 + 0 }
	return fmt.Sprintf("%.8g, %.8g, %.8g", round(v[0]), round(v[1]), round(v[2]))
}
