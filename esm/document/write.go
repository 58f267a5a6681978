package document

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/internal/safefile"
)

// Save writes the plugin under a temporary name and then renames it. It replaces a file only if force is set.
func (d *Document) Save(ctx context.Context, name string, force bool) error {
	data, err := d.Bytes()
	if err != nil {
		return err
	}
	return safefile.WriteBytes(ctx, name, force, data)
}

// Bytes returns the plugin as a file.
func (d *Document) Bytes() ([]byte, error) {
	err := d.Recount()
	if err != nil {
		return nil, err
	}
	out, err := d.appendItems(nil, append([]Item{{Record: d.Header}}, d.Items...))
	if err == nil && int64(len(out)) > math.MaxUint32 {
		err = diag.Unsupportedf("a plugin of %d bytes; the limit is 4 GiB", len(out))
	}
	return out, err
}

// tally holds what the header counts.
type tally struct{ items, interiors int }

func (d *Document) tally() tally {
	var t tally
	for item := range all(d.Items) {
		t.items++
		if item.Group == nil || item.Group.Type != esm.GroupInteriorSubBlock {
			continue
		}
		for _, inner := range item.Group.Items {
			if inner.Record != nil {
				t.interiors++
			}
		}
	}
	return t
}

// Recount changes the counts in the header by as much as the items have changed, as [Document.Bytes] does. It does not
// count afresh, because the games' own masters count by other rules than their editors do.
func (d *Document) Recount() error {
	now := d.tally()
	if now == d.counted {
		return nil
	}
	decoded, err := d.Header.Decode()
	if err != nil {
		return err
	}
	data := slices.Clone(decoded.Root().Bytes())
	for path, change := range map[string]int{
		recordCountPath:   now.items - d.counted.items,
		interiorCountPath: now.interiors - d.counted.interiors,
	} {
		count := decoded.Root().Get(path)
		if len(count.Bytes()) == 4 {
			le.PutUint32(data[count.Offset():], uint32(max(count.Int()+int64(change), 0)))
		}
	}
	d.counted = now
	return d.Header.SetData(data)
}

func (d *Document) appendItems(out []byte, items []Item) ([]byte, error) {
	for _, item := range items {
		var err error
		switch {
		case item.Group != nil:
			out, err = d.appendGroup(out, item.Group)
		case item.Record == nil || len(item.Record.Type) != 4 || item.Record.Type == "GRUP":
			err = errors.New("an item is neither a group nor a record with a type of four letters")
		default:
			err = item.Record.unpackIfPlain()
			out = d.appendRecord(out, item.Record)
		}
		if err != nil {
			return nil, err
		}
	}
	return out, nil
}

func (d *Document) appendGroup(out []byte, g *Group) ([]byte, error) {
	start := len(out)
	out = d.appendHeader(out, "GRUP", [...]uint32{0, g.Label, uint32(g.Type), g.Stamp, g.Extra})
	out, err := d.appendItems(out, g.Items)
	if err == nil {
		le.PutUint32(out[start+4:], uint32(len(out)-start))
	}
	return out, err
}

// appendHeader appends the header of a record or a group. Oblivion's lacks the last word.
func (d *Document) appendHeader(out []byte, signature esm.Type, words [5]uint32) []byte {
	start := len(out)
	out = append(out, signature...)
	for _, word := range words {
		out = le.AppendUint32(out, word)
	}
	return out[:start+d.headerSize()]
}

// unpackIfPlain inflates a record whose flag of compression has been cleared.
func (r *Record) unpackIfPlain() error {
	if r.packed == nil || r.Flags&esm.FlagCompressed != 0 {
		return nil
	}
	data, err := r.Data()
	if err == nil {
		r.data, r.packed = data, nil
	}
	return err
}

func (d *Document) appendRecord(out []byte, r *Record) []byte {
	stored := r.data
	if r.packed != nil {
		stored = r.packed.data
	} else if r.Flags&esm.FlagCompressed != 0 {
		stored = d.compress(r.data)
	}
	versions := uint32(r.Version) | uint32(r.Extra)<<16
	words := [...]uint32{uint32(len(stored)), uint32(r.Flags), uint32(r.FormID), r.Stamp, versions}
	return append(d.appendHeader(out, r.Type, words), stored...)
}

// compress returns the size of data and then its zlib stream.
func (d *Document) compress(data []byte) []byte {
	out := bytes.NewBuffer(le.AppendUint32(nil, uint32(len(data))))
	if d.deflater == nil {
		d.deflater = zlib.NewWriter(out)
	}
	d.deflater.Reset(out)
	_, _ = d.deflater.Write(data) // a buffer takes everything
	_ = d.deflater.Close()
	return out.Bytes()
}
