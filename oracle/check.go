package oracle

import (
	"context"
	"maps"
	"slices"

	"github.com/byrokit/byrokit/diag"
)

// Check reads every file at and below paths, and every entry of the archives among them, to its last byte.
// A bad file is a finding and the rest are still read; the error is only ever that of ctx.
func Check(ctx context.Context, paths []string, opts Options) (*Report, error) {
	s := newSweep(opts)
	report := &Report{Findings: []Finding{}}
	err := eachFile(ctx, s, listFiles(paths), func(f *file) []Finding { return checkFile(ctx, f) }, func(found []Finding) error {
		report.Findings = append(report.Findings, found...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var all tally
	for _, w := range s.workers {
		all.merge(&w.tally)
	}
	all.fill(report)
	return report, nil
}

func checkFile(ctx context.Context, f *file) []Finding {
	if f.err != nil {
		return f.conclude(nil, f.err)
	}
	// No game opens an archive inside an archive, so such a one is passed over.
	if f.format == FormatArchive && f.entry == "" {
		return checkArchive(ctx, f)
	}
	if check := readers[f.format].check; check != nil {
		return f.conclude(check(ctx, f))
	}
	f.worker().tally.pass(PassedOver{Kind: f.kind(), Files: 1, Bytes: f.size})
	return nil
}

// kind names a file that is passed over.
func (f *file) kind() string {
	if f.format != FormatOther {
		return string(f.format)
	}
	if ext := extension(f.name()); ext != "" {
		return ext
	}
	return "no extension"
}

// conclude counts the file and returns its findings.
func (f *file) conclude(warnings []diag.Warning, err error) []Finding {
	totals := Totals{Files: 1, Bytes: f.size, Warnings: len(warnings)}
	var found []Finding
	for _, w := range warnings {
		found = append(found, f.warning(w))
	}
	if err != nil {
		totals.Errors++
		found = append(found, f.failure(err))
	}
	f.worker().tally.count(f.format, totals)
	return found
}

// tally is one worker's share of a report's totals.
type tally struct {
	formats map[Format]Totals
	passed  map[string]PassedOver
	blocks  blockTally
}

func (t *tally) count(format Format, more Totals) {
	if t.formats == nil {
		t.formats = map[Format]Totals{}
	}
	more.add(t.formats[format])
	t.formats[format] = more
}

func (t *tally) pass(more PassedOver) {
	if t.passed == nil {
		t.passed = map[string]PassedOver{}
	}
	before := t.passed[more.Kind]
	t.passed[more.Kind] = PassedOver{Kind: more.Kind, Files: before.Files + more.Files, Bytes: before.Bytes + more.Bytes}
}

func (t *tally) merge(other *tally) {
	t.blocks.merge(other.blocks)
	for format, totals := range other.formats {
		t.count(format, totals)
	}
	for _, passed := range other.passed {
		t.pass(passed)
	}
}

func (t *tally) fill(report *Report) {
	report.Blocks = t.blocks.totals()
	report.Formats, report.PassedOver = []FormatTotals{}, []PassedOver{}
	for _, format := range slices.Sorted(maps.Keys(t.formats)) {
		report.Formats = append(report.Formats, FormatTotals{Format: format, Totals: t.formats[format]})
		report.add(t.formats[format])
	}
	for _, kind := range slices.Sorted(maps.Keys(t.passed)) {
		report.PassedOver = append(report.PassedOver, t.passed[kind])
	}
}
