package document

import (
	"encoding/binary"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
)

var le = binary.LittleEndian

// Where the words that package esm does not keep lie in the header of a record or a group.
const (
	stampAt       = 16
	groupExtraAt  = 20
	recordExtraAt = 22
)

// headerSize returns the size of the header of a record or a group.
func (d *Document) headerSize() int {
	if d.options.Game == game.Oblivion {
		return 20
	}
	return 24
}

// parser turns the walk over a plugin into the items of a document.
type parser struct {
	document *Document
	file     *esm.File
	data     []byte
}

func (p parser) parse() error {
	first, err := p.file.RecordAt(0)
	if err != nil {
		return err
	}
	p.document.Header = p.record(first.RecordHeader)
	lists := []*[]Item{&p.document.Items} // of the file, and of each group around the current item
	w := p.file.Walk()
	for w.Next() {
		lists = lists[:len(w.Parents())+1]
		list := lists[len(lists)-1]
		header, isRecord := w.Header()
		if isRecord {
			*list = append(*list, Item{Record: p.record(header)})
			continue
		}
		read, _ := w.Group()
		group := p.group(read)
		*list = append(*list, Item{Group: group})
		lists = append(lists, &group.Items)
	}
	return w.Err()
}

func (p parser) head(offset int64) []byte { return p.data[offset:][:p.document.headerSize()] }

func (p parser) group(read esm.Group) *Group {
	head := p.head(read.Offset)
	g := &Group{Type: read.Type, Label: read.Label, Stamp: le.Uint32(head[stampAt:])}
	if len(head) > groupExtraAt {
		g.Extra = le.Uint32(head[groupExtraAt:])
	}
	return g
}

func (p parser) record(h esm.RecordHeader) *Record {
	head := p.head(h.Offset)
	r := &Record{
		Type: h.Type, Flags: h.Flags, FormID: h.FormID, Version: h.Version, Stamp: le.Uint32(head[stampAt:]),
		document: p.document,
	}
	if len(head) > recordExtraAt {
		r.Extra = le.Uint16(head[recordExtraAt:])
	}
	stored := p.data[h.Offset+int64(len(head)):][:h.Size:h.Size]
	if h.Flags&esm.FlagCompressed != 0 {
		r.packed = &packed{data: stored, file: p.file, offset: h.Offset}
	} else {
		r.data = stored
	}
	return r
}
