package oracle

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/internal/inflate"
)

func checkPlugin(ctx context.Context, f *file) ([]diag.Warning, error) {
	plugin, err := esm.NewFile(f.r, f.size)
	if err != nil {
		return nil, err
	}
	options := esm.VerifyOptions{Workers: len(f.workers)}
	if f.entry == "" {
		options.Progress = func(done int64) {
			f.sweep.advance(done - f.counted)
			f.counted = done
		}
	}
	contents, err := plugin.Verify(ctx, options)
	return contents.Warnings, err
}

func checkStrings(_ context.Context, f *file) ([]diag.Warning, error) {
	data, err := f.bytes()
	if err == nil {
		kind, _ := esm.TableKindOf(f.name())
		_, err = esm.ParseStringTable(data, kind)
	}
	return nil, err
}

func mayBeLarge(h esm.RecordHeader) bool {
	return h.Size > maxKeptBuffer || h.Flags&esm.FlagCompressed != 0 && inflate.MaxSize(int64(h.Size)) > maxKeptBuffer
}

// record reads the record that w stands at. A large one waits its turn.
func (f *file) record(w *esm.Walker) (esm.Record, error) {
	if h, _ := w.Header(); mayBeLarge(h) && !f.holding {
		f.sweep.large.Lock()
		f.holding = true
	}
	return w.Record()
}

type pluginFacts struct {
	Flags          uint32         `json:"flags"`
	HeaderVersion  factFloat      `json:"header_version,omitzero"`
	Masters        []string       `json:"masters"`
	RecordCount    int            `json:"record_count"`
	GroupCount     int            `json:"group_count"`
	SubrecordCount int            `json:"subrecord_count"`
	Records        map[string]int `json:"records"`
	DataSHA256     string         `json:"data_sha256"`
}

func describePlugin(ctx context.Context, f *file) (any, error) {
	plugin, err := esm.NewFile(f.r, f.size)
	if err != nil {
		return nil, err
	}
	h := &plugin.Header
	facts := pluginFacts{Flags: uint32(h.Flags), HeaderVersion: factFloat(h.Version), Masters: []string{}, Records: map[string]int{}}
	for _, master := range h.Masters {
		facts.Masters = append(facts.Masters, factText(master))
	}
	counts, sum := map[esm.Type]int{}, sha256.New()
	var head []byte
	w := plugin.Walk()
	for ctx.Err() == nil && w.Next() {
		if _, isGroup := w.Group(); isGroup {
			facts.GroupCount++
			continue
		}
		record, err := f.record(w)
		if err != nil {
			return nil, err
		}
		if counts[record.Type]++; len(counts) > maxRecordTypes {
			return nil, diag.Corruptf(record.Offset, "record "+record.Type.String(), "there are more than %d types of record", maxRecordTypes)
		}
		for range record.Subrecords() {
			facts.SubrecordCount++
		}
		head = binary.LittleEndian.AppendUint32(append(head[:0], record.Type...), uint32(record.FormID))
		sum.Write(head)
		sum.Write(record.Data)
	}
	for kind, n := range counts {
		facts.Records[factText(string(kind))] = n
		facts.RecordCount += n
	}
	facts.DataSHA256 = hex.EncodeToString(sum.Sum(nil))
	return facts, w.Err()
}
