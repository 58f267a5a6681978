package document

import (
	"bytes"
	"fmt"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/field"
)

// Record is a record of a [Document]. Setting or clearing [esm.FlagCompressed] decides how it is saved.
type Record struct {
	Type    esm.Type
	Flags   esm.Flags
	FormID  esm.FormID // as the plugin has it
	Version uint16     // the form version; 0 in Oblivion
	// Stamp and Extra are the words of the header that only editors use. Oblivion has no Extra.
	Stamp uint32
	Extra uint16

	document *Document
	data     []byte  // the subrecords, unless packed holds them
	packed   *packed // nil once the record has changed
}

// packed is a compressed record as it was read. It is saved as it is, since compressing again gives other bytes.
type packed struct {
	data   []byte
	file   *esm.File
	offset int64
}

// NewRecord returns an empty record that is in no group yet. [Document.Add] also finds it an ID and a place.
func (d *Document) NewRecord(recordType esm.Type, id esm.FormID) *Record {
	return &Record{Type: recordType, FormID: id, Version: headerVersions[d.options.Game].form, document: d}
}

// Key returns the record's name in any load order.
func (r *Record) Key() esm.FormKey { return r.document.decoder.Key(r.FormID) }

// String returns the type and the key, for messages.
func (r *Record) String() string {
	if r == r.document.Header {
		return "the header"
	}
	return fmt.Sprintf("record %s %s", r.Type, r.Key())
}

// Data returns the subrecords, inflated if the record is compressed. They must not be changed.
func (r *Record) Data() ([]byte, error) {
	if r.packed == nil {
		return r.data, nil
	}
	read, err := r.packed.file.RecordAt(r.packed.offset)
	return read.Data, err
}

// SetData replaces the subrecords, and keeps the slice. Data that equals what is there changes nothing.
func (r *Record) SetData(data []byte) error {
	old, err := r.Data()
	if err == nil && bytes.Equal(old, data) {
		return nil
	}
	before := *r
	r.data, r.packed = data, nil
	if r != r.document.Header {
		return nil
	}
	err = r.document.Refresh()
	if err != nil {
		*r = before
	}
	return err
}

func (r *Record) schemaHeader() schema.Header {
	return schema.Header{Type: string(r.Type), Version: r.Version, Flags: uint32(r.Flags)}
}

// Decode returns the record's fields as they are now. A record whose subrecords are damaged gives an error.
func (r *Record) Decode() (*schema.Record, error) {
	data, err := r.Data()
	if err != nil {
		return nil, err
	}
	decoded := new(schema.Record)
	decoded.Decode(r.document.decoder.Context(), r.schemaHeader(), data)
	for _, problem := range decoded.Problems() {
		if problem.Kind == schema.Damaged && problem.Signature == "" {
			return nil, fmt.Errorf("%s: at byte %d of its data, %s", r, problem.Offset, problem.Message)
		}
	}
	return decoded, nil
}

// Get returns the value at a path such as "data.weight" or "keywords[0]", in the words that [Record.Set] takes.
// If the record has no such value, the error matches [field.ErrNotFound].
func (r *Record) Get(path string) (string, error) {
	decoded, err := r.Decode()
	if err != nil {
		return "", err
	}
	text, isLeaf := decoded.Root().Get(path).Spelling()
	if !isLeaf {
		return "", fmt.Errorf("%s: %w with one value: %s", r, field.ErrNotFound, path)
	}
	return text, nil
}

// Set gives the value at a path a text, as [schema.Draft] spells it. It adds the subrecord if the record lacks it,
// and the step "[+]" adds an item to a list. After an error the record is as it was.
func (r *Record) Set(path, text string) error {
	return r.Edit(func(draft *schema.Draft) error { return draft.Set(path, text) })
}

// Unset removes the subrecord, group or item at a path.
func (r *Record) Unset(path string) error {
	return r.Edit(func(draft *schema.Draft) error { return draft.Remove(path) })
}

// Edit makes several changes at once, as is needed where one field decides the layout of another. After an error the
// record is as it was.
func (r *Record) Edit(change func(*schema.Draft) error) error {
	decoded, err := r.Decode()
	if err != nil {
		return err
	}
	draft := decoded.Draft()
	err = change(draft)
	if err == nil {
		err = r.SetDraft(draft)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r, err)
	}
	return nil
}

// SetDraft replaces the subrecords by those that a draft describes.
func (r *Record) SetDraft(draft *schema.Draft) error {
	data, err := schema.Build(r.document.decoder.Context(), r.schemaHeader(), draft)
	if err != nil {
		return err
	}
	return r.SetData(data)
}
