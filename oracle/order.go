package oracle

import (
	"cmp"
	"context"
	"encoding/binary"
	"path/filepath"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
)

type orderFacts struct {
	Game        game.Game                `json:"game"`
	RecordCount int                      `json:"record_count"`
	Plugins     map[string]slotFacts     `json:"plugins"`
	Cells       map[esm.FormID]cellFacts `json:"cells"`
}

type slotFacts struct {
	Slot          esm.Slot `json:"slot"`
	FormIDsSHA256 string   `json:"form_ids_sha256"`
}

type cellFacts struct {
	References int `json:"references"`
}

// describeOrder returns the facts of an install's load order, under the base name of its plugin list.
func describeOrder(ctx context.Context, install *datadir.Install) Facts {
	name := filepath.Base(cmp.Or(install.PluginList(), "plugins.txt"))
	order, err := install.Order(ctx)
	if err != nil {
		return newFacts(name, FormatOrder, nil, err)
	}
	facts := orderFacts{Game: order.Game(), RecordCount: order.Len(), Plugins: map[string]slotFacts{}, Cells: map[esm.FormID]cellFacts{}}
	for _, plugin := range order.Plugins() {
		var ids []byte
		for form := range plugin.Forms() {
			ids = binary.LittleEndian.AppendUint32(ids, uint32(form.ID))
		}
		facts.Plugins[plugin.Name] = slotFacts{Slot: plugin.Slot, FormIDsSHA256: hashBytes(ids)}
	}
	for cell := range order.Forms("CELL") {
		facts.Cells[cell.ID] = cellFacts{References: datadir.CountReferences(order, cell.ID)}
	}
	return newFacts(name, FormatOrder, facts, nil)
}
