package esm

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"sort"
)

// Form is one plugin's version of a record in a load order. It comes from the index; the data is read on demand.
type Form struct {
	ID     FormID  `json:"id"` // the runtime ID
	Type   Type    `json:"type"`
	Flags  Flags   `json:"flags"`
	Plugin *Plugin `json:"plugin"` // that holds this version
	Offset int64   `json:"offset"` // of the record in that plugin

	at position
}

// Deleted reports whether this version deletes the record.
func (f Form) Deleted() bool { return f.Flags&FlagDeleted != 0 }

// Partial reports whether this version is there only for its children, and has no fields of its own.
func (f Form) Partial() bool {
	return f.Flags&FlagPartial != 0 && canBePartial(f.Plugin.order.game, f.Type)
}

// Key returns the record's name in any load order.
func (f Form) Key() FormKey { return f.Plugin.order.Key(f.ID) }

// Read reads the record's raw subrecords. [Plugin.Resolve] remaps the IDs in them.
func (f Form) Read() (Record, error) {
	record, err := f.Plugin.File.RecordAt(f.Offset)
	return record, f.checked(record, err)
}

// checked names the plugin in an error from reading the record, and logs what is odd about the record.
func (f Form) checked(record Record, err error) error {
	if record.BadChecksum {
		f.Plugin.order.log.warnf(WarnChecksum, "%s: %s has a wrong checksum", f.Plugin.Name, record.what())
	}
	return f.Plugin.wrap(err)
}

// Cell returns the cell among whose children this version lies, or 0.
func (f Form) Cell() FormID { return f.place().cell }

// World returns the worldspace among whose children this version lies, or 0.
func (f Form) World() FormID { return f.place().world }

func (f Form) place() place {
	c, i := f.Plugin.order.locate(f.at)
	n := sort.Search(len(c.spans), func(n int) bool { return int(c.spans[n].end) > i })
	if n == len(c.spans) || int(c.spans[n].first) > i {
		return place{}
	}
	return c.spans[n].place
}

// ErrNotFound is matched by the errors that say that a load order has no such record.
var ErrNotFound = errors.New("no such record")

// notFound says which plugin should hold a record that the order lacks.
func (o *LoadOrder) notFound(id FormID) error {
	switch owner := o.Owner(id); {
	case id.BuiltIn():
		return fmt.Errorf("%w: %s is built into the game", ErrNotFound, id)
	case id == 0 || owner == nil:
		return fmt.Errorf("%w: %s belongs to no plugin", ErrNotFound, id)
	case owner.StandIn():
		return fmt.Errorf("%w: %s should be in %s, which is absent", ErrNotFound, id, owner.escapedName())
	default:
		return fmt.Errorf("%w: %s should be in %s", ErrNotFound, id, owner.escapedName())
	}
}

// Len returns the number of distinct records, deleted ones included.
func (o *LoadOrder) Len() int { return o.distinct }

// Winner returns the last version of a record. A deletion wins like any other version; see [Form.Deleted].
func (o *LoadOrder) Winner(id FormID) (Form, bool) {
	versions := withKey(o.byID, uint32(id))
	if len(versions) == 0 {
		return Form{}, false
	}
	return o.formAt(versions[len(versions)-1].position()), true
}

// Versions returns every version of a record in load order: the original first, and the winner last.
func (o *LoadOrder) Versions(id FormID) []Form {
	keys := withKey(o.byID, uint32(id))
	forms := slices.Grow([]Form(nil), len(keys))
	for _, k := range keys {
		forms = append(forms, o.formAt(k.position()))
	}
	return forms
}

// typeSet is a choice of record types. An empty one chooses all.
type typeSet []typeCode

func newTypeSet(types []Type) typeSet {
	set := make(typeSet, len(types))
	for i, t := range types {
		set[i] = t.code()
	}
	return set
}

func (s typeSet) has(code typeCode) bool { return len(s) == 0 || slices.Contains(s, code) }

// Forms returns the winning version of each record of the given types, or of all types if none is given.
// Deleted records are among them. The order is that of the winners' plugins, then file order.
func (o *LoadOrder) Forms(types ...Type) iter.Seq[Form] {
	set := newTypeSet(types)
	return func(yield func(Form) bool) {
		for _, c := range o.chunks {
			for i := range c.entries {
				if set.has(c.entries[i].code) && c.wins(i) && !yield(c.form(i)) {
					return
				}
			}
		}
	}
}

// Records calls visit with each of forms and its data, which is valid during the call, and stops at the first error.
// For forms in file order, as from [LoadOrder.Forms] and [Plugin.Forms], it is much faster than [Form.Read] on each.
func (o *LoadOrder) Records(forms iter.Seq[Form], visit func(Form, Record) error) error {
	var reader formReader
	for f := range forms {
		record, err := reader.read(f)
		if err == nil {
			err = visit(f, record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// formReader reads forms one after another. It reads further ahead the longer they keep coming close together.
type formReader struct {
	recordReader
	plugin *Plugin
	ahead  int
	shared bool    // it is one of several, and refuses records over maxSharedRecord
	fields reading // scratch space for decoding
}

func (r *formReader) read(f Form) (Record, error) {
	const near = 2048
	if f.Plugin != r.plugin {
		buf, inflated := r.buf[:0], r.inflated
		r.plugin, r.recordReader, r.ahead = f.Plugin, f.Plugin.File.reader(), smallRead
		r.buf, r.inflated = buf, inflated
		if r.shared {
			r.maxSize = maxSharedRecord
		}
	}
	if gap := f.Offset - r.start - int64(len(r.buf)); gap > near || f.Offset < r.start {
		r.ahead = smallRead
	} else if len(r.buf) > 0 && !r.holds(f.Offset, smallRead) {
		r.ahead = min(2*r.ahead, largeRead)
	}
	record, err := r.at(f.Offset, r.ahead)
	return record, f.checked(record, err)
}
