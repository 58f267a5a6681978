package spt_test

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/testkit/spttest"
	"github.com/byrokit/byrokit/spt"
)

func parse(t *testing.T, d spt.Dictionary, data []byte) *spt.Tree {
	t.Helper()
	tree, err := d.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

func codes(tree *spt.Tree) []diag.Code {
	var all []diag.Code
	for _, w := range tree.Warnings {
		all = append(all, w.Code)
	}
	return all
}

func TestValues(t *testing.T) {
	data := spttest.New().Byte(2002, 200).Words(2005, 0xFFFFFFFF, 26008, 0xFFFFFFFF).Floats(4001, 1, 2, 3).
		Text(2000, "\xb8\xf0.tga").Quads(10002, 2).Text(6000,
		"BezierSpline 2 -1.5e-005 3\r\n{ 1 0 1.25 1 0 0.5 }").Words(1001)
	tree := parse(t, spt.Full, data)
	e := tree.Entries
	equal(t, "integers", []int64{e[0].Int(), e[1].Int(), e[2].Int(), e[3].Int()}, []int64{200, 1<<32 - 1, -1, 0})
	equal(t, "floats", e[3].Floats(), []float32{1, 2, 3})
	equal(t, "text", e[4].Text(), "\xb8\xf0.tga")
	whole := spt.Quad{{1, 1}, {0, 1}, {0, 0}, {1, 0}}
	equal(t, "quads", e[5].Quads(), []spt.Quad{whole, whole})
	curve, err := e[6].Curve()
	equal(t, "error", err, nil)
	equal(t, "curve", curve, spt.Curve{
		Low: 2, High: -1.5e-5, Variance: 3, Points: []spt.CurvePoint{{Y: 1.25, TangentX: 1, TangentLength: 0.5}},
	})
	equal(t, "warnings", codes(tree), nil)
}

func TestFatal(t *testing.T) {
	head := spttest.New()
	for name, c := range map[string]struct {
		data   []byte
		offset int64
		cut    bool
	}{
		"empty":          {nil, 0, true},
		"short magic":    {head[:19], 0, true},
		"wrong magic":    {spttest.File{}.Text(1000, "__IdvSpt_03_"), 0, false},
		"cut float":      {head.Words(2001).Raw(1, 2), 20, true},
		"cut length":     {head.Words(2000).Raw(1), 20, true},
		"cut string":     {head.Words(2000, 5).Raw('a'), 20, true},
		"cut profile":    {head.Words(13005, 104).Raw('B', 'e'), 20, true},
		"long string":    {head.Text(2000, strings.Repeat("a", 65537)), 20, false},
		"long array":     {head.Words(10002, 2049).Raw(make([]byte, 2049*32)...), 20, false},
		"wrapping count": {head.Words(10002, 1<<27), 20, false},
	} {
		_, err := spt.Parse(c.data)
		var corrupt *diag.CorruptError
		if !errors.As(err, &corrupt) || corrupt.Offset != c.offset || errors.Is(err, io.ErrUnexpectedEOF) != c.cut {
			t.Errorf("%s: %v", name, err)
		}
	}
	parse(t, spt.Full, head.Text(2000, strings.Repeat("a", 65536)).Words(10002, 2048).Raw(make([]byte, 65536)...))
}

func TestStops(t *testing.T) {
	head, tail := spttest.New().Words(1002), spttest.File{}.Words(1003, 1004, 1005, 1001)
	for name, c := range map[string]struct {
		data spttest.File
		want spt.Stop
	}{
		"bare tag": {
			head.Words(1013).Raw(tail...), spt.Stop{Offset: 24, Word: 1013, After: 1002, Resyncs: true, Shift: 4},
		},
		"string tag": {
			head.Text(99000, "abc").Raw(tail...),
			spt.Stop{Offset: 24, Word: 99000, After: 1002, Resyncs: true, Shift: 11},
		},
		"near the end": {
			head.Words(5644, 1001), spt.Stop{Offset: 24, Word: 5644, After: 1002, Resyncs: true, Shift: 4},
		},
		"short payload": {
			head.Byte(2005, 0).Raw(tail...),
			spt.Stop{Offset: 32, Word: 1004 << 8, After: 2005, Resyncs: true, Shift: 1},
		},
		"long by one": {
			head.Words(2005).Raw(0, 0, 0).Raw(tail...),
			spt.Stop{Offset: 32, Word: 0xEC000003, After: 2005, Resyncs: true, Shift: -1},
		},
		"noise": {head.Words(4096, 7, 7, 7), spt.Stop{Offset: 24, Word: 4096, After: 1002}},
	} {
		tree := parse(t, spt.Full, c.data)
		c.want.Reason = spt.StopUnknownTag
		equal(t, name, tree.Stop, c.want)
		equal(t, name, codes(tree), []diag.Code{spt.WarnUnknownTag})
	}
	equal(t, "cut tag", codes(parse(t, spt.Full, head.Raw(1, 2))), []diag.Code{spt.WarnCutTag})
}

func TestProfileLookAhead(t *testing.T) {
	head := spttest.New()
	tagSized := head.Text(13005, "BezierSpline 0 1 0 { 0 }"+strings.Repeat(" ", 1002-24))
	const bare, curve = spt.KindBare, spt.KindCurve
	for name, c := range map[string]struct {
		data spttest.File
		want [3]spt.Kind // by dictionary
	}{
		"curve":           {head.Curve(13005, 0, 1), [3]spt.Kind{curve, curve, curve}},
		"before a tag":    {head.Words(13005, 13006, 1), [3]spt.Kind{bare, bare, bare}},
		"at the end":      {head.Words(13005), [3]spt.Kind{bare, bare, bare}},
		"before binary":   {head.Words(13005, 4, 1), [3]spt.Kind{bare, bare, bare}},
		"before zero":     {head.Words(13005, 0), [3]spt.Kind{bare, bare, curve}},
		"length is a tag": {tagSized, [3]spt.Kind{curve, bare, bare}},
	} {
		for d, want := range c.want {
			equal(t, name+", "+spt.Dictionary(d).String(), parse(t, spt.Dictionary(d), c.data).Entries[0].Kind, want)
		}
	}
}

func TestEngineDictionaries(t *testing.T) {
	oak := spttest.Oak("leaf.dds")
	full := parse(t, spt.Full, oak)
	for d, want := range map[spt.Dictionary]spt.Tag{spt.Specified: 14007, spt.Published: 10002} {
		stop := parse(t, d, oak).Stop
		e, _ := full.EntryAt(stop.Offset)
		equal(t, "entry at the stop", e.Tag, want)
		equal(t, "on a tag", stop.Resyncs && stop.Shift == 0, d == spt.Specified)
	}
	box := spttest.New().Words(5644).Floats(12004, 1, 2, 3, 4, 5, 6)
	equal(t, "box", parse(t, spt.Specified, box).Stop,
		spt.Stop{Reason: spt.StopUnknownTag, Offset: 24, Word: 12004, After: 5644, Resyncs: true})
	if _, err := spt.Specified.Parse(spttest.New().Words(13001, 15000)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("13001 read as a string: %v", err)
	}
}

func TestNesting(t *testing.T) {
	nodes := parse(t, spt.Full, spttest.New().Words(1002, 1014, 1, 1016, 1017, 1015, 1003, 1001, 16013, 7)).Nodes()
	equal(t, "top", []spt.Tag{nodes[0].Tag, nodes[1].Tag, nodes[2].Tag}, []spt.Tag{1000, 1001, 16013})
	equal(t, "level", nodes[0].Children[0].Children[0].Children[0].Tag, 1016)
	for name, words := range map[string][]uint32{"open": {1002}, "skipped": {1002, 1001}, "stray": {1003, 1001}} {
		equal(t, name, codes(parse(t, spt.Full, spttest.New().Words(words...))), []diag.Code{spt.WarnNesting})
	}
}

func TestBadCurves(t *testing.T) {
	for _, text := range []string{"", "Spline", "BezierSpline 0 nan 0 { 0 }", "BezierSpline 0 1 0 { 4000000000 }",
		"BezierSpline 0 1 0 { 1 0.0 0.0 1.0 0.0 }", "BezierSpline 0 1 0 { 0 } x"} {
		equal(t, text, codes(parse(t, spt.Full, spttest.New().Text(6000, text).Words(1001))),
			[]diag.Code{spt.WarnCurve})
	}
}

func TestDeepAndLongFileIsBounded(t *testing.T) {
	tree := parse(t, spt.Full, spttest.New().Raw(bytes.Repeat(spttest.File{}.Words(1002), 1<<20+1)...))
	if tree.Stop.Reason != spt.StopLimit || len(tree.Warnings) > 60 || tree.Entries[len(tree.Entries)-1].Depth != 32 {
		t.Errorf("%v, %d warnings", tree.Stop, len(tree.Warnings))
	}
}

func TestVariant(t *testing.T) {
	oak := spttest.Oak("")
	for want, data := range map[spt.Variant]spttest.File{
		spt.VariantShort:   oak,
		spt.VariantMedium:  oak.Floats(21000, 1).Floats(21001, 1).Byte(22000, 0),
		spt.VariantLong:    oak.Words(75000, 75001),
		spt.VariantUnknown: oak.Words(99999),
	} {
		equal(t, "variant", parse(t, spt.Full, data).Variant(), want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(spttest.Oak("leaf.dds")))
	f.Add([]byte(spttest.New().Words(1002, 13005, 13006, 1, 777).Quads(10004, 1).Curve(6000, 0, 1).Words(1003)))
	f.Fuzz(func(t *testing.T, data []byte) {
		readers.Check(t, data)
		for _, d := range []spt.Dictionary{spt.Full, spt.Specified, spt.Published} {
			tree, err := d.Parse(data)
			spt.NewPlaceholder(tree, spt.Record{})
			if tree == nil {
				continue
			}
			again := spttest.New()
			for _, e := range tree.Entries {
				again = append(append(again, spttest.File{}.Words(uint32(e.Tag))...), e.Payload...)
				_, _, _ = e.Int(), e.Floats(), e.Quads()
			}
			if !slices.Equal(again, data[:tree.Stop.Offset]) || (err != nil) != (tree.Stop.Reason == spt.StopCorrupt) ||
				len(tree.Nodes()) == 0 {
				t.Fatalf("%v: the entries do not account for the bytes before %v", d, tree.Stop)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	data := spttest.Oak("leaf.dds")
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := spt.Parse(data); err != nil {
			b.Fatal(err)
		}
	}
}
