package cli

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/text"
)

// bytePlace is the argument of --at.
type bytePlace struct {
	offset   int64
	inflated bool // whether it counts from the start of a record's inflated data
}

// parseBytePlace takes an offset as messages and listings print it: "412", "0x19C", "offset 412:", "@412" or "+12".
func parseBytePlace(given string) (*bytePlace, error) {
	digits := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(given)), "offset")
	digits, inflated := strings.CutPrefix(strings.Trim(digits, " @:,."), "+")
	base := 10
	if rest, isHex := strings.CutPrefix(digits, "0x"); isHex {
		digits, base = rest, 16
	}
	offset, err := strconv.ParseUint(digits, base, 63)
	if err != nil {
		return nil, errors.New("want the offset of a byte, such as 412 or 0x19C")
	}
	return &bytePlace{int64(offset), inflated}, nil
}

// selection is the part of a file that dump shows: all of it, a block or a record.
type selection struct {
	file  *format.File
	path  field.Path  // empty for the whole file
	field field.Field // for the whole file, one whose parts are the tree
}

// selectFields narrows a file to what the flags pick.
func selectFields(ctx context.Context, f *format.File, flags dumpFlags) (s selection, err error) {
	s = selection{file: f, field: field.Field{Size: f.Size(), Parts: f.Fields()}}
	switch {
	case flags.block != nil:
		s.path = field.Path{"blocks", "[" + strconv.Itoa(*flags.block) + "]"}
		s.field, err = field.Find(s.field.Parts, s.path)
		if errors.Is(err, field.ErrNotFound) {
			blocks, _ := field.Find(f.Fields(), s.path[:1]) // the tree has just been read without damage
			all, _ := field.Collect(blocks.Children())
			err = noSuchBlock(*flags.block, len(all))
		}
	case flags.record != "":
		s.field, s.path, err = f.FindRecord(ctx, flags.record)
		if errors.Is(err, field.ErrNotFound) {
			err = usageError{err}
		}
	}
	return s, err
}

func noSuchBlock(index, blocks int) error {
	return usagef("there is no block %d: the file has %s, numbered from 0", index, text.Count(blocks, "block"))
}

// fields returns the top of the listing.
func (s selection) fields() field.Seq {
	if len(s.path) == 0 {
		return s.field.Parts
	}
	return field.Of([]field.Field{s.field}, nil)
}

// beginJSON opens the run's object with the keys that say which file it is about.
func (s selection) beginJSON(a *app) {
	a.beginObject(struct {
		File   string        `json:"file"`
		Entry  string        `json:"entry,omitempty"`
		Format format.Format `json:"format"`
		Size   int64         `json:"size"`
		Path   string        `json:"path,omitempty"`
	}{s.file.Path, s.file.Entry, s.file.Format, s.file.Size(), s.path.String()})
}

// dumpFields prints the tree of any format, up to any damage.
func (a *app) dumpFields(ctx context.Context, f *format.File, flags dumpFlags) error {
	s, err := selectFields(ctx, f, flags)
	switch {
	case err != nil:
		return err
	case flags.at != nil:
		return a.dumpAt(ctx, s, *flags.at)
	case a.json:
		s.beginJSON(a)
		encoder := fieldEncoder{a, ctx}
		encoder.write(`,"fields":`)
		return encoder.end(encoder.list(field.Field{Parts: s.fields()}))
	}
	a.linef("%s: %s", f, cmp.Or(s.path.String(), f.Format.Title()+" of "+text.Count(f.Size(), "byte")))
	lister := fieldLister{app: a, ctx: ctx, brief: !flags.fields, outline: !flags.fields && len(s.path) == 0}
	return lister.list(s.fields())
}

// dumpAt names the leaf that holds a byte. Inside damage it shows what is left of the field that was being read.
func (a *app) dumpAt(ctx context.Context, s selection, place bytePlace) error {
	if place.inflated {
		err := s.enterInflated()
		if err != nil {
			return err
		}
	}
	way, path, damage := format.Locate(s.field, place.offset)
	if errors.Is(damage, field.ErrNotFound) {
		return s.outside(place)
	}
	if errors.Is(damage, errors.ErrUnsupported) && len(way) == 1 && way[0].Offset == 0 {
		return damage // nothing of the file was read
	}
	leaf := way[len(way)-1]
	path = append(s.path, path...)
	if a.json {
		s.path = nil
		s.beginJSON(a)
		encoder := fieldEncoder{a, ctx}
		encoder.write(`,"field":{`)
		leaf.Name, leaf.Inner = cmp.Or(leaf.Name, path[len(path)-1]), nil
		_ = encoder.keys(leaf) // only the fields below one can fail
		encoder.optional("path", path.String())
		encoder.write("}")
		return encoder.end(damage)
	}
	a.linef("%s", path)
	fieldLister{app: a, ctx: ctx}.listWay(path, way, place.inflated)
	return damage
}

// listWay prints each field on the way to a leaf, which says what the bare positions in its path stand for.
func (l fieldLister) listWay(path field.Path, way []field.Field, inflated bool) {
	l.linef("%10s %8s  %s", "offset", "size", "field")
	for depth, f := range way {
		name := path[len(path)-len(way)+depth]
		if name != f.Name {
			name = strings.TrimSpace(name + " " + f.Name)
		}
		l.line(f, name, depth, inflated)
	}
}

// enterInflated narrows the selection of a record to its inflated data.
func (s *selection) enterInflated() error {
	if len(s.path) == 0 {
		return usagef("an offset with + lies in the inflated data of a record; pick the record with --record ID")
	}
	for part, err := range s.field.Parts {
		if err != nil {
			return err
		}
		if part.Inner != nil {
			inner, _ := field.Collect(part.Inner) // looking for the byte meets the same damage
			s.path, s.field = append(s.path, part.Name), field.Field{Parts: part.Inner}
			if len(inner) > 0 {
				s.field.Size = inner[len(inner)-1].End()
			}
			return nil
		}
	}
	return usagef("%s is not compressed, so give the offset without +", s.path)
}

func (s selection) outside(place bytePlace) error {
	what := cmp.Or(s.path.String(), "the file")
	return usagef("offset %d is not in %s, which has the bytes from %d to %d",
		place.offset, what, s.field.Offset, s.field.End()-1)
}
