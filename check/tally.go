package check

import (
	"maps"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/sweep"
)

// tally is one worker's share of a report's totals.
type tally struct {
	formats map[format.Format]Totals
	passed  map[string]PassedOver
	blocks  blockTally
}

// conclude counts the file and returns its findings.
func (t *tally) conclude(f *sweep.File, warnings []diag.Warning, err error) []Finding {
	totals := Totals{Files: 1, Bytes: f.Size, Warnings: len(warnings)}
	var found []Finding
	for _, w := range warnings {
		found = append(found, warning(f, w))
	}
	if err != nil {
		totals.Errors++
		found = append(found, Failure(f.Disk.Path, f.Entry, err))
	}
	t.count(f.Format, totals)
	return found
}

func (t *tally) count(kind format.Format, more Totals) {
	if t.formats == nil {
		t.formats = map[format.Format]Totals{}
	}
	more.add(t.formats[kind])
	t.formats[kind] = more
}

func (t *tally) pass(more PassedOver) {
	if t.passed == nil {
		t.passed = map[string]PassedOver{}
	}
	before := t.passed[more.Kind]
	more.Files += before.Files
	more.Bytes += before.Bytes
	t.passed[more.Kind] = more
}

func (t *tally) merge(other *tally) {
	t.blocks.merge(other.blocks)
	for kind, totals := range other.formats {
		t.count(kind, totals)
	}
	for _, passed := range other.passed {
		t.pass(passed)
	}
}

func (t *tally) fill(report *Report) {
	report.Blocks = t.blocks.totals()
	report.Formats, report.PassedOver = []FormatTotals{}, []PassedOver{}
	for _, kind := range slices.Sorted(maps.Keys(t.formats)) {
		report.Formats = append(report.Formats, FormatTotals{Format: kind, Totals: t.formats[kind]})
		report.add(t.formats[kind])
	}
	for _, kind := range slices.Sorted(maps.Keys(t.passed)) {
		report.PassedOver = append(report.PassedOver, t.passed[kind])
	}
}
