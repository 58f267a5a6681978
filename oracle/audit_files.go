package oracle

import (
	"context"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/internal/text"
)

func (a *auditor) seeArchive(l *ledger, f *file, archive *bsa.Archive) {
	h, name := archive.Header(), f.label()
	l.test("archives-open", true, "%s: %v", name, h)
	warnings := archive.Verify(bsa.VerifyOptions{Game: a.opts.Game})
	l.test("archive-directories", len(warnings) == 0, "%s%s", name, suchAs(warnings))
	l.test("embedded-names", h.Version > 103 && h.Flags&bsa.FlagEmbeddedNames != 0, "%s", name)
	row := l.tally("archive-table", name).show("%v", h)
	for e := range archive.Entries() {
		row.add([]int{0, 0, one(e.Compressed())})
		if h.Format == bsa.BSA {
			l.test("inverted-compression", e.Compressed() != (h.Flags&bsa.FlagCompressed != 0), "%s: %s", name, e.Path())
		}
	}
	a.seeSibling(l, f)
}

// seeSibling asks after a numbered archive if the install loads any of its series.
func (a *auditor) seeSibling(l *ledger, f *file) {
	series := func(name string) string {
		return strings.TrimRight(strings.TrimSuffix(text.Fold(name), extension(name)), "0123456789")
	}
	name, loaded := f.disk.name, a.files.Archives()
	numbered := series(name)+extension(name) != text.Fold(name)
	if numbered && slices.ContainsFunc(loaded, func(x datadir.Archive) bool { return series(x.Name) == series(name) }) {
		l.test("numbered-siblings", slices.ContainsFunc(loaded, func(x datadir.Archive) bool { return text.Fold(x.Name) == text.Fold(name) }), "%s", name)
	}
}

func (a *auditor) seeFile(ctx context.Context, l *ledger, f *file) {
	name := f.label()
	if f.entry != "" {
		l.seeEntry(f)
	}
	switch {
	case f.format == FormatMesh:
		a.seeMesh(l, f)
	case f.format == FormatArchive && f.entry == "":
		l.test("archives-open", false, "%s%s", name, because(f.err))
	case f.format == FormatPlugin && f.entry == "":
		err := f.checked(ctx)
		l.test("plugins-read", err == nil, "%s%s", name, because(err))
	case f.format == FormatFaceGen:
		err := f.checked(ctx)
		l.test("face-morphs", err == nil, "%s%s", name, because(err))
	}
}

// checked returns the error that [Check] would report for f.
func (f *file) checked(ctx context.Context) error {
	if f.err != nil {
		return f.err
	}
	_, err := readers[f.format].check(ctx, f)
	return err
}

func (l *ledger) seeEntry(f *file) {
	var err error
	if !f.extracted {
		err = f.err
	}
	l.test("extraction", f.extracted, "%s%s", f.label(), because(err))
	if f.codec == bsa.LZ4Frame {
		l.test("lz4-frames", f.extracted, "%s%s", f.label(), because(err))
	}
	size := int(f.size) * one(f.extracted)
	l.tally("archive-table", f.disk.name, 1, one(f.extracted), 0, size)
	l.tally("extensions", orNone(extension(f.entry)), 1, size)
}
