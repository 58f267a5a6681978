// Package check reads game files to their last byte and reports what is wrong with them.
//
// [Files] takes files, folders and archives. [Install] also checks a load order, and follows the links from plugins
// to meshes to textures. Neither changes a file.
package check

import (
	"cmp"
	"context"
	"slices"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/internal/parallel"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/internal/text"
)

// Options holds the settings that every job over many files shares. The zero value is ready to use.
type Options struct {
	// Workers is the number of files read at once; 0 means one per processor. Results do not depend on it.
	Workers int
	// CodePage decodes the names of archive entries for display.
	CodePage codepage.CodePage
	// Game, if known, is the game that the files are meant for.
	Game game.Game
	// Install, if not nil, adds its load order to the files of which facts are gathered or a census is taken.
	Install *datadir.Install
	// Progress, if not nil, is told how many bytes of the input are done. Calls may come from several goroutines.
	Progress func(done, total int64)
}

// Files reads every file at and below paths, and every entry of the archives among them, to its last byte.
// A bad file is a finding and the rest are still read; the error is only ever that of ctx.
func Files(ctx context.Context, paths []string, opts Options) (*Report, error) {
	report := &Report{Findings: []Finding{}}
	c := make(checker, parallel.Workers(opts.Workers))
	visit := func(f *sweep.File) []Finding { return c.file(ctx, f) }
	err := sweep.Files(ctx, format.Walk(paths...), sweep.Options(opts), visit, func(found []Finding) error {
		report.Findings = append(report.Findings, found...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var all tally
	for i := range c {
		all.merge(&c[i])
	}
	all.fill(report)
	return report, nil
}

// checker holds a tally for each worker.
type checker []tally

func (c checker) file(ctx context.Context, f *sweep.File) []Finding {
	counts := &c[f.Worker()]
	// No game opens an archive inside an archive, so such a one is passed over.
	nested := f.Format == format.Archive && f.Entry != ""
	switch {
	case f.Err != nil:
		return counts.conclude(f, nil, f.Err)
	case nested || !f.Format.Readable():
		counts.pass(PassedOver{Kind: kindOf(f), Files: 1, Bytes: f.Size})
		return nil
	case f.Format == format.Archive:
		return c.archive(ctx, f)
	case f.Format == format.Mesh:
		mesh, err := f.Mesh()
		if err != nil {
			return counts.conclude(f, nil, err)
		}
		counts.blocks.count(mesh)
	}
	warnings, err := f.Verify(ctx)
	return counts.conclude(f, warnings, err)
}

// kindOf names a file that is passed over.
func kindOf(f *sweep.File) string {
	if f.Format != format.Other {
		return string(f.Format)
	}
	return cmp.Or(text.Extension(f.Name()), "no extension")
}

// archive verifies the directory, then unpacks and checks each entry.
func (c checker) archive(ctx context.Context, f *sweep.File) []Finding {
	archive, err := f.Archive()
	if err != nil {
		return c[f.Worker()].conclude(f, nil, err)
	}
	found := c[f.Worker()].conclude(f, archive.Verify(bsa.VerifyOptions{Game: f.Game()}), nil)
	counts := map[Severity]int{}
	entries := slices.AppendSeq(make([]bsa.Entry, 0, archive.Len()), archive.Entries())
	visit := func(entry *sweep.File) []Finding { return c.file(ctx, entry) }
	sweep.Entries(ctx, f, entries, visit, func(findings []Finding) {
		for _, finding := range findings {
			counts[finding.Severity]++
			if counts[finding.Severity] <= maxArchiveFindings {
				found = append(found, finding)
			}
		}
	})
	var ofData limit.Warnings
	for _, entry := range entries {
		ofData.Add(entry.Warnings()...)
	}
	for _, w := range ofData.List() {
		found = append(found, warning(f, w))
	}
	for _, severity := range []Severity{SeverityWarning, SeverityError} {
		if more := counts[severity] - maxArchiveFindings; more > 0 {
			found = append(found, warning(f, diag.Warnf(CodeUnlisted, diag.NoOffset,
				"%d more %ss in this archive are counted but not listed", more, severity)))
		}
	}
	return found
}
