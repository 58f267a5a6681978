package describe

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/source"
)

// maxRecordTypes bounds the types of record that are counted. A game has about 200.
const maxRecordTypes = 1 << 16

type pluginFacts struct {
	Flags          uint32         `json:"flags"`
	HeaderVersion  factFloat      `json:"header_version,omitzero"`
	Masters        []string       `json:"masters"`
	RecordCount    int            `json:"record_count"`
	GroupCount     int            `json:"group_count"`
	SubrecordCount int            `json:"subrecord_count"`
	Records        map[string]int `json:"records"`
	DataSHA256     string         `json:"data_sha256"`

	Billboards map[esm.FormID]BillboardFacts `json:"billboards,omitempty"`
}

// Plugin describes a plugin by its header, its counts and a hash of its records.
func Plugin(ctx context.Context, f *source.File) (any, error) {
	plugin, err := f.Plugin()
	if err != nil {
		return nil, err
	}
	h := &plugin.Header
	facts := pluginFacts{
		Flags: uint32(h.Flags), HeaderVersion: factFloat(h.Version), Masters: []string{}, Records: map[string]int{},
	}
	for _, master := range h.Masters {
		facts.Masters = append(facts.Masters, Text(master))
	}
	facts.Billboards = map[esm.FormID]BillboardFacts{}
	counts, sum := map[esm.Type]int{}, sha256.New()
	var head []byte
	w := plugin.Walk()
	for ctx.Err() == nil && w.Next() {
		if _, isGroup := w.Group(); isGroup {
			facts.GroupCount++
			continue
		}
		record, err := f.Record(w)
		if err != nil {
			return nil, err
		}
		counts[record.Type]++
		if len(counts) > maxRecordTypes {
			return nil, diag.Corruptf(record.Offset, "record "+record.Type.String(),
				"there are more than %d types of record", maxRecordTypes)
		}
		for range record.Subrecords() {
			facts.SubrecordCount++
		}
		if tree, ok := TreeRecord(record); ok {
			facts.Billboards[record.FormID] = Billboard(nil, tree)
		}
		head = binary.LittleEndian.AppendUint32(append(head[:0], record.Type...), uint32(record.FormID))
		sum.Write(head)
		sum.Write(record.Data)
	}
	for kind, n := range counts {
		facts.Records[Text(string(kind))] = n
		facts.RecordCount += n
	}
	facts.DataSHA256 = hex.EncodeToString(sum.Sum(nil))
	return facts, w.Err()
}

// OrderFacts describes a load order.
type OrderFacts struct {
	Game        game.Game                `json:"game"`
	RecordCount int                      `json:"record_count"`
	Plugins     map[string]SlotFacts     `json:"plugins"`
	Cells       map[esm.FormID]CellFacts `json:"cells"`
}

// SlotFacts describes a plugin in a load order.
type SlotFacts struct {
	Slot          esm.Slot `json:"slot"`
	FormIDsSHA256 string   `json:"form_ids_sha256"`
	// FormIDs gives the runtime ID for each stored one that differs from it.
	FormIDs map[esm.FormID]esm.FormID `json:"form_ids,omitempty"`
}

// CellFacts describes a cell in a load order.
type CellFacts struct {
	References int `json:"references"`
}

// Slot describes a plugin that has a slot, and whose stored IDs resolve turns into runtime ones.
func Slot(plugin *esm.Plugin, slot esm.Slot, resolve func(esm.FormID) esm.FormID) (SlotFacts, error) {
	facts := SlotFacts{Slot: slot, FormIDsSHA256: Hash(nil), FormIDs: map[esm.FormID]esm.FormID{}}
	if plugin.StandIn() {
		return facts, nil
	}
	var ids []byte
	w := plugin.File.Walk()
	for w.Next() {
		header, isRecord := w.Header()
		if !isRecord {
			continue
		}
		id := resolve(header.FormID)
		ids = binary.LittleEndian.AppendUint32(ids, uint32(id))
		if id != header.FormID {
			facts.FormIDs[header.FormID] = id
		}
	}
	facts.FormIDsSHA256 = Hash(ids)
	return facts, w.Err()
}
