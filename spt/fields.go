package spt

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/wire"
)

// FieldTree returns the fields of a file: a list of entries, each with its tag, its payload and, if it opens a
// section, the entries within. What follows an unknown tag is one undecoded leaf. Texts are decoded by page.
//
// The names of textures are often paths on the author's machine, so they are not marked as assets.
func FieldTree(data []byte, page codepage.CodePage) field.Seq {
	t, err := Parse(data)
	if t == nil {
		return field.Of(nil, err)
	}
	if t.Stop.Reason == StopLimit {
		err = diag.Unsupportedf("the walk %s", t.Stop)
	}
	fields := []field.Field{fieldMaker{data, page}.list(t.Nodes())}
	if rest := data[t.Stop.Offset:]; err == nil && len(rest) > 0 {
		fields = append(fields, field.Field{
			Name: "unread", Offset: t.Stop.Offset, Size: int64(len(rest)), Type: field.Bytes, Data: rest,
			Traits: field.Undecoded, Meaning: "the walk " + t.Stop.String(),
		})
	}
	return field.Of(fields, err)
}

// fieldMaker turns the entries of a walk into fields.
type fieldMaker struct {
	file []byte
	page codepage.CodePage
}

// sectionEnd returns the offset that follows the node and all that is in it.
func (n Node) sectionEnd() int64 {
	if len(n.Children) == 0 {
		return n.End()
	}
	return n.Children[len(n.Children)-1].sectionEnd()
}

// list takes at least one node. An entry's key is its tag, with a number for each time that the tag is repeated.
func (m fieldMaker) list(nodes []Node) field.Field {
	items := func(yield func(field.Field, error) bool) {
		seen := map[Tag]int{}
		for _, n := range nodes {
			item := m.entry(n)
			seen[n.Tag]++
			if seen[n.Tag] > 1 {
				item.Key += fmt.Sprintf("#%d", seen[n.Tag])
			}
			if !yield(item, nil) {
				return
			}
		}
	}
	start, end := nodes[0].Offset, nodes[len(nodes)-1].sectionEnd()
	return field.Field{Name: "entries", Offset: start, Size: end - start, Traits: field.List, Parts: items}
}

var snakeCase = strings.NewReplacer(", ", "_", " ", "_", "-", "_", "'", "")

func (m fieldMaker) entry(n Node) field.Field {
	parts := func(yield func(field.Field, error) bool) {
		r := wire.NewReader(m.file[n.Offset:n.End()], n.Offset, "entry")
		r.Tree, r.CodePage = wire.NewRecorder(), m.page
		r.Field("tag").U32()
		r.Means(n.Tag.Description)
		readPayload(r, n.Kind)
		if len(n.Children) > 0 {
			r.Tree.Add(m.list(n.Children))
		}
		r.Tree.Fields(r.Err())(yield)
	}
	return field.Field{
		Name: snakeCase.Replace(strings.ToLower(n.Tag.Description())), Key: strconv.Itoa(int(n.Tag)),
		Offset: n.Offset, Size: n.sectionEnd() - n.Offset, Parts: parts,
	}
}

// readPayload reads the bytes that the walk has found to be a payload of a kind.
func readPayload(r *wire.Reader, kind Kind) {
	switch {
	case kind == KindU8:
		r.Field("value").U8()
	case kind == KindU32:
		r.Field("value").U32()
	case kind == KindI32:
		r.Field("value").I32()
	case kind == KindFloats && r.Len() == wordSize:
		r.Field("value").F32()
	case kind == KindFloats:
		r.Field("value").Run(r.Len()/wordSize, field.F32)
	case kind == KindString || kind == KindCurve:
		length := r.Framing("length").U32()
		r.Field("value").Text(int(length))
	case kind == KindQuads:
		count := r.Framing("count").U32()
		r.List("quads", int(count), func(int) { r.Field("corners").Run(quadSize/wordSize, field.F32) })
	}
}
