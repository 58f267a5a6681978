// Package oracle keeps the names of the first release. New programs should use the packages that do the jobs:
// [format], [check], [facts], [crosscheck], [census] and [audit]. Each function here forwards to one of them.
//
// The types are copies and not aliases, because the tool that guards the released names (apidiff) counts a type that
// has moved to another package as a break, even behind an alias.
package oracle

import (
	"context"
	"io"
	"reflect"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/oracle/audit"
	"github.com/byrokit/byrokit/oracle/census"
	"github.com/byrokit/byrokit/oracle/crosscheck"
	"github.com/byrokit/byrokit/oracle/facts"
)

// as returns a value in the shape of its counterpart, matching the fields of structs by name.
func as[To, From any](from From) To {
	var to To
	copyByName(reflect.ValueOf(&to).Elem(), reflect.ValueOf(from))
	return to
}

func copyByName(to, from reflect.Value) {
	switch {
	case !from.IsValid() || from.IsZero():
	case from.CanConvert(to.Type()):
		to.Set(from.Convert(to.Type()))
	case to.Kind() == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		copyByName(to.Elem(), from.Elem())
	case to.Kind() == reflect.Slice:
		to.Set(reflect.MakeSlice(to.Type(), from.Len(), from.Len()))
		for i := range from.Len() {
			copyByName(to.Index(i), from.Index(i))
		}
	default:
		for i := range to.NumField() {
			copyByName(to.Field(i), from.FieldByName(to.Type().Field(i).Name))
		}
	}
}

// Sniff is [format.Sniff].
func Sniff(name string, r io.ReaderAt, size int64) (Format, error) {
	kind, err := format.Sniff(name, r, size)
	return Format(kind), err
}

// Check is [check.Files].
func Check(ctx context.Context, paths []string, opts Options) (*Report, error) {
	report, err := check.Files(ctx, paths, check.Options(opts))
	return as[*Report](report), err
}

// CheckInstall is [check.Install].
func CheckInstall(ctx context.Context, install *datadir.Install, paths []string, opts Options) (*InstallReport, error) {
	report, err := check.Install(ctx, install, paths, check.Options(opts))
	return as[*InstallReport](report), err
}

// String is [check.Finding.String].
func (f Finding) String() string { return as[check.Finding](f).String() }

// String is [check.Asker.String].
func (a Asker) String() string { return check.Asker(a).String() }

// Gather is [facts.Gather].
func Gather(ctx context.Context, paths []string, opts Options, yield func(Facts) error) error {
	return facts.Gather(ctx, paths, check.Options(opts), func(line facts.Facts) error { return yield(Facts(line)) })
}

// ReadFacts is [facts.Read].
func ReadFacts(r io.Reader) ([]Facts, error) {
	lines, err := facts.Read(r)
	return as[[]Facts](lines), err
}

// WriteFacts is [facts.Write].
func WriteFacts(w io.Writer, lines ...Facts) error {
	return facts.Write(w, as[[]facts.Facts](lines)...)
}

// File is [facts.Facts.File].
func (f Facts) File() string { return facts.Facts(f).File() }

// Format is [facts.Facts.Format].
func (f Facts) Format() Format { return Format(facts.Facts(f).Format()) }

// Err is [facts.Facts.Err].
func (f Facts) Err() error { return facts.Facts(f).Err() }

// MarshalJSON is [facts.Facts.MarshalJSON].
func (f Facts) MarshalJSON() ([]byte, error) { return facts.Facts(f).MarshalJSON() }

// UnmarshalJSON is [facts.Facts.UnmarshalJSON].
func (f *Facts) UnmarshalJSON(line []byte) error { return (*facts.Facts)(f).UnmarshalJSON(line) }

// Crosscheck is [crosscheck.Files].
func Crosscheck(ctx context.Context, path string, theirs []Facts, opts CrosscheckOptions) (*Comparison, error) {
	result, err := crosscheck.Files(ctx, []string{path}, as[[]facts.Facts](theirs), as[crosscheck.Options](opts))
	return as[*Comparison](result), err
}

// Compare is [crosscheck.Compare].
func Compare(ours, theirs Facts) []Difference {
	return as[[]Difference](crosscheck.Compare(facts.Facts(ours), facts.Facts(theirs)))
}

// AskEngine is [crosscheck.AskEngine].
func AskEngine(ctx context.Context, programs, path string, opts EngineOptions) (*EngineAnswers, error) {
	answers, err := crosscheck.AskEngine(ctx, programs, []string{path}, as[crosscheck.EngineOptions](opts))
	return as[*EngineAnswers](answers), err
}

// ReadBaseline is [crosscheck.ReadBaseline].
func ReadBaseline(r io.Reader) (*Baseline, error) {
	baseline, err := crosscheck.ReadBaseline(r)
	return (*Baseline)(baseline), err
}

// CompareBaseline is [crosscheck.CompareBaseline].
func CompareBaseline(
	ctx context.Context, path string, baseline *Baseline, opts CrosscheckOptions,
) (*Comparison, error) {
	result, err := crosscheck.CompareBaseline(ctx, path, (*crosscheck.Baseline)(baseline), as[crosscheck.Options](opts))
	return as[*Comparison](result), err
}

// ReadKnown is [crosscheck.ReadKnown].
func ReadKnown(r io.Reader) ([]KnownDifference, error) {
	known, err := crosscheck.ReadKnown(r)
	return as[[]KnownDifference](known), err
}

// OK is [crosscheck.Comparison.OK].
func (c *Comparison) OK() bool { return as[*crosscheck.Comparison](c).OK() }

// Explanation is [crosscheck.Cause.Explanation].
func (c Cause) Explanation() string { return crosscheck.Cause(c).Explanation() }

// ErrQuery is [census.ErrQuery].
var ErrQuery = census.ErrQuery

// TakeCensus is [census.Take].
func TakeCensus(ctx context.Context, paths []string, query CensusQuery, opts Options) (*Census, error) {
	counts, err := census.Take(ctx, paths, census.Query(query), check.Options(opts))
	return as[*Census](counts), err
}

// AuditSkyrim is [audit.Skyrim].
func AuditSkyrim(ctx context.Context, install *datadir.Install, opts Options) (*Audit, error) {
	report, err := audit.Skyrim(ctx, install, check.Options(opts))
	return as[*Audit](report), err
}

// AuditSpeedTree is [audit.SpeedTree].
func AuditSpeedTree(ctx context.Context, install *datadir.Install, opts Options) (*Audit, error) {
	report, err := audit.SpeedTree(ctx, install, check.Options(opts))
	return as[*Audit](report), err
}

// OK is [audit.Audit.OK].
func (a *Audit) OK() bool { return as[*audit.Audit](a).OK() }

// Row is [audit.Audit.Row]. The row that it returns is a's own.
func (a *Audit) Row(id string) *AuditRow {
	for _, d := range a.Dimensions {
		for i := range d.Rows {
			if d.Rows[i].ID == id {
				return &d.Rows[i]
			}
		}
	}
	return nil
}

// WriteMarkdown is [audit.Audit.WriteMarkdown].
func (a *Audit) WriteMarkdown(w io.Writer) error { return as[*audit.Audit](a).WriteMarkdown(w) }

// String is [audit.VerdictCounts.String].
func (c VerdictCounts) String() string { return audit.VerdictCounts(c).String() }
