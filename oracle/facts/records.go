package facts

import (
	"cmp"
	"context"
	"iter"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/format"
)

// Record is the line about one record of a plugin. Its keys follow from the master index alone; see
// [esm.Decoder.ByIndex].
type Record struct {
	File   string      `json:"file"`
	Record esm.FormKey `json:"record"`
	Type   string      `json:"type"`
	// Links holds the other records that this one uses, sorted and each once.
	Links []esm.FormKey `json:"links"`
	// Undecoded counts the bytes of the subrecords' data that no layout explains.
	Undecoded int `json:"undecoded"`
	// HasLayout is false if only the subrecords that all types share are decoded.
	HasLayout bool `json:"-"`
}

// Records yields a line for each record of a plugin but its header, in the file's order. It yields an error for each
// record that cannot be read, and goes on as far as the groups allow. If the game cannot be told, it yields only
// [esm.ErrUnknownGame].
func Records(ctx context.Context, f *format.File) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		plugin, err := esm.NewFile(f, f.Size())
		if err == nil {
			err = yieldRecords(ctx, f, plugin, yield)
		}
		if err != nil {
			yield(Record{}, err)
		}
	}
}

func yieldRecords(ctx context.Context, f *format.File, plugin *esm.File, yield func(Record, error) bool) error {
	decoder, err := esm.NewDecoder(&plugin.Header, f.DecodeOptions())
	if err != nil {
		return err
	}
	decoder = decoder.ByIndex()
	var decoded schema.Record
	w := plugin.Walk()
	for ctx.Err() == nil && w.Next() {
		if _, isRecord := w.Header(); !isRecord {
			continue
		}
		record, err := w.Record()
		var line Record
		if err == nil {
			decoder.Decode(record, &decoded)
			line = Record{
				File: f.Name(), Record: decoder.Key(record.FormID), Type: record.Type.String(),
				Links: decoder.Links(record.FormID, &decoded), Undecoded: decoded.Undecoded(),
				HasLayout: decoded.HasLayout(),
			}
		}
		if !yield(line, err) {
			return nil
		}
	}
	return cmp.Or(w.Err(), ctx.Err())
}
