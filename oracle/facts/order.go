package facts

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/describe"
)

// OfOrder returns the facts of an install's load order, under the base name of its plugin list.
func OfOrder(ctx context.Context, install *datadir.Install) Facts {
	name := filepath.Base(cmp.Or(install.PluginList(), "plugins.txt"))
	order, err := install.Order(ctx)
	if err != nil {
		return New(name, format.Order, nil, err)
	}
	facts := describe.OrderFacts{
		Game: order.Game(), RecordCount: order.Len(), Plugins: map[string]describe.SlotFacts{},
		Cells: map[esm.FormID]describe.CellFacts{},
	}
	for _, plugin := range order.Plugins() {
		facts.Plugins[plugin.Name], err = describe.Slot(plugin, plugin.Slot, plugin.Resolve)
		if err != nil {
			return New(name, format.Order, nil, err)
		}
	}
	for cell := range order.Forms("CELL") {
		facts.Cells[cell.ID] = describe.CellFacts{References: datadir.CountReferences(order, cell.ID)}
	}
	return New(name, format.Order, facts, nil)
}
