package esm

import (
	"errors"
	"fmt"

	"github.com/byrokit/byrokit/diag"
)

// GroupType says what a group holds, and so what its label means.
type GroupType int32

// The types of group.
const (
	GroupTop              GroupType = iota // the label is a record type
	GroupWorldChildren                     // the label is a WRLD
	GroupInteriorBlock                     // the label is a number
	GroupInteriorSubBlock                  // the label is a number
	GroupExteriorBlock                     // the label is a place in a grid
	GroupExteriorSubBlock                  // the label is a place in a grid
	GroupCellChildren                      // the label is a CELL
	GroupTopicChildren                     // the label is a DIAL
	GroupCellPersistent                    // the label is a CELL
	GroupCellTemporary                     // the label is a CELL
	GroupCellDistant                       // the label is a CELL; from Fallout 4 on, a QUST whose children these are
)

var groupNames = [...]string{
	"top", "world children", "interior block", "interior sub-block", "exterior block", "exterior sub-block",
	"cell children", "topic children", "persistent children", "temporary children", "distant or quest children",
}

// String returns a few words, such as "cell children".
func (t GroupType) String() string {
	if t < 0 || int(t) >= len(groupNames) {
		return fmt.Sprintf("type %d", int32(t))
	}
	return groupNames[t]
}

// Group is the header of a group.
type Group struct {
	Type   GroupType
	Label  uint32
	Size   uint32 // with the header
	Offset int64  // of the header in the file
}

// String returns the type, and the label as that type reads it.
func (g Group) String() string {
	switch g.Type {
	case GroupTop:
		return fmt.Sprintf("%s %s", g.Type, typeCode(g.Label).name())
	case GroupInteriorBlock, GroupInteriorSubBlock:
		return fmt.Sprintf("%s %d", g.Type, int32(g.Label))
	case GroupExteriorBlock, GroupExteriorSubBlock:
		return fmt.Sprintf("%s %d,%d", g.Type, int16(g.Label>>16), int16(g.Label))
	}
	return fmt.Sprintf("%s %s", g.Type, FormID(g.Label))
}

func (g Group) end() int64 { return g.Offset + int64(g.Size) }

func parseGroup(head []byte, offset int64) Group {
	size, label, groupType := le.Uint32(head[4:]), le.Uint32(head[8:]), GroupType(le.Uint32(head[12:]))
	return Group{Size: size, Label: label, Type: groupType, Offset: offset}
}

// check returns an error unless the group fits in the bytes that are left, inside a number of other groups.
func (g Group) check(headerSize, left int64, depth int) error {
	switch {
	case int64(g.Size) < headerSize:
		return diag.Corruptf(g.Offset, "group "+g.String(), "its size, %d bytes, is less than its header", g.Size)
	case int64(g.Size) > left:
		return overrun(g.Offset, "group "+g.String(), int64(g.Size), left, depth)
	case depth == maxDepth:
		return diag.Unsupportedf("groups that are nested more than %d deep, at offset %d", maxDepth, g.Offset)
	}
	return nil
}

// Walker goes through the groups and records that follow a plugin's header, in file order.
// It reads a record's data only if asked, and holds one record at a time.
type Walker struct {
	reader    recordReader
	next, end int64
	ahead     int
	parents   []Group
	group     Group
	inGroup   bool // the current item is group
	header    RecordHeader
	err       error
}

// Walk returns a walker that stands before the first group.
func (f *File) Walk() *Walker { return f.walkRange(f.Header.end, f.size) }

// walkRange walks the bytes from start to end. If they lie inside groups, the caller sets the walker's parents.
func (f *File) walkRange(start, end int64) *Walker {
	return &Walker{reader: f.reader(), next: start, end: end, ahead: int(min(largeRead, end-start))}
}

// Next moves to the next group or record. It returns false at the end of the file and after an error.
func (w *Walker) Next() bool {
	if w.err != nil {
		return false
	}
	if w.inGroup {
		w.parents, w.inGroup = append(w.parents, w.group), false
	}
	end := w.end
	for n := len(w.parents); n > 0; n-- {
		if parentEnd := w.parents[n-1].end(); w.next < parentEnd {
			end = parentEnd
			break
		}
		w.parents = w.parents[:n-1]
	}
	if w.next >= end {
		return false
	}
	w.err = w.step(end - w.next)
	return w.err == nil
}

// step reads the next header, where the enclosing group or the file has left bytes.
func (w *Walker) step(left int64) error {
	size := w.reader.headerSize
	depth := len(w.parents)
	if left < int64(size) {
		return overrun(w.next, "record header", int64(size), left, depth)
	}
	b, err := w.reader.bytes(w.next, size, w.ahead, "record header")
	if err != nil {
		return err
	}
	if typeCode(le.Uint32(b)) != codeGRUP {
		w.header.parse(b, w.next)
		total := int64(size) + int64(w.header.Size)
		if total > left {
			return overrun(w.next, w.header.what(), total, left, depth)
		}
		w.next += total
		return nil
	}
	g := parseGroup(b, w.next)
	if err := g.check(int64(size), left, depth); err != nil {
		return err
	}
	w.group, w.inGroup = g, true
	w.next += int64(size)
	return nil
}

// Err returns the error that ended the walk, or nil.
func (w *Walker) Err() error { return w.err }

// Group returns the current item if it is a group.
func (w *Walker) Group() (Group, bool) { return w.group, w.inGroup }

// SkipGroup passes over the contents of the current item if it is a group.
func (w *Walker) SkipGroup() {
	if w.inGroup {
		w.next = w.group.end()
	}
}

// Parents returns the groups around the current item, outermost first. The slice is valid until Next.
func (w *Walker) Parents() []Group { return w.parents }

// Header returns the header of the current item if it is a record.
func (w *Walker) Header() (RecordHeader, bool) { return w.header, !w.inGroup }

// Record reads the current item, which must be a record. Its data is valid until Next.
// An error here concerns this record alone, and the walk can go on.
func (w *Walker) Record() (Record, error) {
	if w.inGroup || w.header.Type == "" {
		return Record{}, errors.New("esm: the walker is not at a record")
	}
	record := Record{RecordHeader: w.header}
	err := w.reader.load(&record, w.ahead)
	return record, err
}
