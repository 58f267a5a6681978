package oracle

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/spt"
)

// censusTree is a tree with its file.
type censusTree struct {
	*spt.Tree
	file *file
}

const allTags = "tags"

func isTagSubject(subject string) bool {
	_, err := strconv.ParseUint(subject, 10, 32)
	return err == nil || strings.EqualFold(subject, allTags)
}

func treeCounter(query CensusQuery) (counter, error) {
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
	return counter{FormatTree, "tree", measure, func(_ context.Context, into *censusSheet, f *file) error {
		tree, err := parseWhole(f, spt.Parse)
		if err != nil {
			return err
		}
		if reason := tree.Stop.Reason; reason == spt.StopUnknownTag || reason == spt.StopLimit {
			return diag.Unsupportedf("not all of its tags can be counted: %v", tree.Stop)
		}
		p.count(into, censusTree{tree, f}, f.label)
		return nil
	}}, err
}

func treeTerm(name string) (term[censusTree], error) {
	if values := fileTerm(name, func(t censusTree) *file { return t.file }); values != nil {
		return values, nil
	}
	name, lengths := strings.CutSuffix(strings.ToLower(name), ":length")
	tag, err := strconv.ParseUint(name, 10, 32)
	switch {
	case name == "file.variant":
		return func(t censusTree) []datum { return []datum{textDatum(t.Variant().String())} }, nil
	case err != nil && name != allTags:
		return nil, fmt.Errorf("%q is neither a tag, as in 4003, nor one of tags, file.variant, file.path, file.archive", name)
	}
	return func(t censusTree) (values []datum) {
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

func (t censusTree) value(e spt.Entry) datum {
	switch e.Kind {
	case spt.KindU8, spt.KindU32, spt.KindI32:
		return signedDatum(e.Int())
	case spt.KindString:
		return textDatum(t.file.sweep.opts.CodePage.Decode(e.Text()))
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
