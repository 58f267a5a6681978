package census

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/source"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/spt"
)

// countedTree is a tree with its file.
type countedTree struct {
	*spt.Tree
	file *sweep.File
}

const allTags = "tags"

func isTagSubject(subject string) bool {
	_, err := strconv.ParseUint(subject, 10, 32)
	return err == nil || strings.EqualFold(subject, allTags)
}

func treeCounter(query Query) (counter, error) {
	measure, name := "value", query.Subject
	switch every := strings.EqualFold(name, allTags); {
	case query.As != "":
		return counter{}, errors.New("a tag has a type of its own; only a subrecord is read as another")
	case every && query.Lengths:
		return counter{}, errors.New("name one tag to count its lengths")
	case every:
		measure = "tag"
	case query.Lengths:
		measure, name = "length", name+":length"
	}
	subject, err := treeTerm(name)
	if err != nil {
		return counter{}, err
	}
	p, err := newPlan(subject, query, treeTerm)
	return counter{format.Tree, "tree", measure, func(_ context.Context, into *sheet, f *sweep.File) error {
		tree, err := source.Parse(f.File, spt.Parse)
		if err != nil {
			return err
		}
		if reason := tree.Stop.Reason; reason == spt.StopUnknownTag || reason == spt.StopLimit {
			return diag.Unsupportedf("not all of its tags can be counted: %v", tree.Stop)
		}
		p.count(into, countedTree{tree, f}, f.Label)
		return nil
	}}, err
}

func treeTerm(name string) (term[countedTree], error) {
	if values := fileTerm(name, func(t countedTree) *sweep.File { return t.file }); values != nil {
		return values, nil
	}
	name, lengths := strings.CutSuffix(strings.ToLower(name), ":length")
	tag, err := strconv.ParseUint(name, 10, 32)
	switch {
	case name == "file.variant":
		return func(t countedTree) []datum { return []datum{textDatum(t.Variant().String())} }, nil
	case err != nil && name != allTags:
		return nil, fmt.Errorf("%q is neither a tag, as in 4003, nor one of tags, file.variant, file.path, "+
			"file.archive", name)
	}
	return func(t countedTree) (values []datum) {
		for _, e := range t.Entries {
			switch {
			case name == allTags:
				values = append(values, unsignedDatum(uint64(e.Tag)))
			case e.Tag != spt.Tag(tag):
			case lengths:
				values = append(values, signedDatum(int64(len(e.Payload))))
			default:
				values = append(values, t.value(e))
			}
		}
		return values
	}, nil
}

func (t countedTree) value(e spt.Entry) datum {
	switch e.Kind {
	case spt.KindU8, spt.KindU32, spt.KindI32:
		return signedDatum(e.Int())
	case spt.KindString:
		return textDatum(t.file.CodePage().Decode(e.Text()))
	case spt.KindCurve:
		return textDatum(strings.Join(strings.Fields(e.Text()), " "))
	case spt.KindQuads:
		return signedDatum(int64(len(e.Quads())))
	case spt.KindFloats:
		if floats := e.Floats(); len(floats) > 1 {
			return textDatum(fmt.Sprint(floats))
		}
		return floatDatum(e.Floats()[0])
	}
	return textDatum("(bare)")
}
