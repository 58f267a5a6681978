// Package check reads game files to their last byte and reports what is wrong with them.
//
// [Files] takes files, folders and archives. [Install] also checks a load order, and follows the links from plugins
// to meshes to textures. [Mods] says whether a mod is fit to release. None of them changes a file.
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
	"github.com/byrokit/byrokit/nif"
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
	// Encodings, if not nil, gives the code page that each plugin's text should fit. By default that is CodePage, or
	// else the English one, unless the plugin is marked with another.
	Encodings *datadir.Encodings
	// Progress, if not nil, is told how many bytes of the input are done. Calls may come from several goroutines.
	Progress func(done, total int64)
}

// Files reads every file at and below paths, and every entry of the archives among them, to its last byte.
// A bad file is a finding and the rest are still read; the error is only ever that of ctx.
func Files(ctx context.Context, paths []string, opts Options) (*Report, error) {
	c := newChecker(opts)
	if err := c.read(ctx, format.Walk(paths...)); err != nil {
		return nil, err
	}
	report := c.report()
	if leavesLinks(report) {
		report.notef(paths[0], CodeNotJudged, "each file was read alone, so missing files and broken links were not "+
			"sought; give a mod's folder to --mod, or a game's to --data")
	}
	return report, nil
}

// leavesLinks reports whether a report could pass for a verdict on a mod: it covers a plugin, or many files of which
// some name others.
func leavesLinks(r *Report) bool {
	return slices.ContainsFunc(r.Formats, func(row FormatTotals) bool {
		return row.Format == format.Plugin || r.Files > 1 && namesFiles(row.Format)
	})
}

// checker gathers the findings about files.
type checker struct {
	opts     Options
	tallies  []tally // one for each worker
	findings []Finding
	folders  looseFolders
	// sawMesh, if not nil, is shown each mesh, or nil for a damaged one, and reports whether it will follow the
	// mesh's links. Calls may come from several goroutines.
	sawMesh func(*sweep.File, *nif.File) bool
	// suits, if not nil, says why a readable file does not suit its game. It is called likewise.
	suits func(*sweep.File) []diag.Warning
}

func newChecker(opts Options) *checker {
	if opts.Encodings == nil {
		opts.Encodings = datadir.NewEncodings(datadir.Options{Game: opts.Game, CodePage: opts.CodePage})
	}
	return &checker{
		opts: opts, tallies: make([]tally, parallel.Workers(opts.Workers)), findings: []Finding{},
		folders: looseFolders{open: map[string]*datadir.FS{}},
	}
}

func (c *checker) read(ctx context.Context, files []format.Found) error {
	visit := func(f *sweep.File) []Finding { return c.file(ctx, f) }
	return sweep.Files(ctx, files, sweep.Options(c.opts), visit, func(found []Finding) error {
		c.findings = append(c.findings, found...)
		return nil
	})
}

func (c *checker) report() *Report {
	report := &Report{Findings: c.findings, Notes: []Finding{}}
	var all tally
	for i := range c.tallies {
		all.merge(&c.tallies[i])
	}
	all.fill(report)
	return report
}

func (c *checker) file(ctx context.Context, f *sweep.File) []Finding {
	counts := &c.tallies[f.Worker()]
	// No game opens an archive inside an archive, so such a one is passed over.
	nested := f.Format == format.Archive && f.Entry != ""
	var unmet []diag.Warning
	switch {
	case f.Err != nil:
		return counts.conclude(f, nil, f.Err)
	case nested || !f.Format.Readable():
		counts.pass(PassedOver{Kind: kindOf(f), Files: 1, Bytes: f.Size})
		return nil
	case f.Format == format.Archive:
		return c.archive(ctx, f)
	case f.Format == format.Plugin && f.Entry == "":
		warnings, err := c.plugin(ctx, f)
		return counts.conclude(f, warnings, err)
	case f.Format == format.Mesh:
		mesh, err := f.MeshOutline()
		followed := c.sawMesh != nil && c.sawMesh(f, mesh)
		if err != nil {
			return counts.conclude(f, nil, err)
		}
		counts.blocks.count(mesh)
		if !followed {
			unmet = c.missingGeometry(f, mesh)
		}
	}
	warnings, err := f.Verify(ctx)
	if err == nil && c.suits != nil {
		unmet = append(unmet, c.suits(f)...)
	}
	return counts.conclude(f, slices.Concat(warnings, unmet), err)
}

// kindOf names a file that is passed over.
func kindOf(f *sweep.File) string {
	if f.Format != format.Other {
		return string(f.Format)
	}
	return cmp.Or(text.Extension(f.Name()), "no extension")
}

// archive verifies the directory, then unpacks and checks each entry.
func (c *checker) archive(ctx context.Context, f *sweep.File) []Finding {
	archive, err := f.Archive()
	if err != nil {
		return c.tallies[f.Worker()].conclude(f, nil, err)
	}
	found := c.tallies[f.Worker()].conclude(f, archive.Verify(bsa.VerifyOptions{Game: f.Game()}), nil)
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
		c.tallies[f.Worker()].count(f.Format, Totals{Warnings: 1})
	}
	for _, severity := range []Severity{SeverityWarning, SeverityError} {
		if more := counts[severity] - maxArchiveFindings; more > 0 {
			found = append(found, warning(f, diag.Warnf(CodeUnlisted, diag.NoOffset,
				"%d more %ss in this archive are counted but not listed", more, severity)))
		}
	}
	return found
}
