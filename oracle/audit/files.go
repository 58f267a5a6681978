package audit

import (
	"context"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/internal/text"
)

func (a *auditor) seeArchive(l *ledger, f *sweep.File, archive *bsa.Archive) {
	h, name := archive.Header(), f.Label()
	l.test("archives-open", true, "%s: %v", name, h)
	warnings := archive.Verify(bsa.VerifyOptions{Game: a.opts.Game})
	l.test("archive-directories", len(warnings) == 0, "%s%s", name, suchAs(warnings))
	l.test("embedded-names", h.Version > 103 && h.Flags&bsa.FlagEmbeddedNames != 0, "%s", name)
	row := l.tally("archive-table", name).addExample("%v", h)
	for e := range archive.Entries() {
		row.add([]int{0, 0, countIf(e.Compressed())})
		if h.Format == bsa.BSA {
			l.test("inverted-compression", e.Compressed() != (h.Flags&bsa.FlagCompressed != 0), "%s: %s", name,
				e.Path())
		}
	}
	a.seeSibling(l, f)
}

// seeSibling asks after a numbered archive if the install loads any of its series.
func (a *auditor) seeSibling(l *ledger, f *sweep.File) {
	series := func(name string) string {
		return strings.TrimRight(strings.TrimSuffix(text.Fold(name), text.Extension(name)), "0123456789")
	}
	name, loaded := f.Disk.Name, a.files.Archives()
	numbered := series(name)+text.Extension(name) != text.Fold(name)
	if numbered && slices.ContainsFunc(loaded, func(x datadir.Archive) bool { return series(x.Name) == series(name) }) {
		l.test("numbered-siblings", slices.ContainsFunc(loaded, func(x datadir.Archive) bool {
			return text.Fold(x.Name) == text.Fold(name)
		}), "%s", name)
	}
}

func (a *auditor) seeFile(ctx context.Context, l *ledger, f *sweep.File) {
	name := f.Label()
	if f.Entry != "" {
		l.seeEntry(f)
	}
	switch {
	case f.Format == format.Mesh:
		a.seeMesh(l, f)
	case f.Format == format.Archive && f.Entry == "":
		l.test("archives-open", false, "%s%s", name, because(f.Err))
	case f.Format == format.Plugin && f.Entry == "":
		_, err := f.Verify(ctx)
		l.test("plugins-read", err == nil, "%s%s", name, because(err))
	case f.Format == format.FaceGen:
		_, err := f.Verify(ctx)
		l.test("face-morphs", err == nil, "%s%s", name, because(err))
	}
}

func (l *ledger) seeEntry(f *sweep.File) {
	var err error
	if !f.Extracted {
		err = f.Err
	}
	l.test("extraction", f.Extracted, "%s%s", f.Label(), because(err))
	if f.Codec == bsa.LZ4Frame {
		l.test("lz4-frames", f.Extracted, "%s%s", f.Label(), because(err))
	}
	size := int(f.Size) * countIf(f.Extracted)
	l.tally("archive-table", f.Disk.Name, 1, countIf(f.Extracted), 0, size)
	l.tally("extensions", orNone(text.Extension(f.Entry)), 1, size)
}
