// Package oracle keeps the names of the first release, as aliases and forwarding functions. New programs should use
// the packages that do the jobs: [format], [check], [facts], [crosscheck], [census] and [audit].
package oracle

import (
	"context"
	"io"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/oracle/audit"
	"github.com/byrokit/byrokit/oracle/census"
	"github.com/byrokit/byrokit/oracle/crosscheck"
	"github.com/byrokit/byrokit/oracle/facts"
)

// The types, each of which is documented in its own package.
type (
	Format = format.Format

	Options         = check.Options
	Report          = check.Report
	Totals          = check.Totals
	FormatTotals    = check.FormatTotals
	PassedOver      = check.PassedOver
	Severity        = check.Severity
	Finding         = check.Finding
	BlockCounts     = check.BlockCounts
	BlockTotals     = check.BlockTotals
	BlockTypeCounts = check.BlockTypeCounts
	InstallReport   = check.InstallReport
	MissingFile     = check.MissingFile
	Asker           = check.Asker

	Facts = facts.Facts

	CrosscheckOptions = crosscheck.Options
	Comparison        = crosscheck.Comparison
	CauseCount        = crosscheck.CauseCount
	Cause             = crosscheck.Cause
	Difference        = crosscheck.Difference
	KnownDifference   = crosscheck.KnownDifference
	Baseline          = crosscheck.Baseline
	EngineOptions     = crosscheck.EngineOptions
	EngineAnswers     = crosscheck.EngineAnswers
	ProgramRuns       = crosscheck.ProgramRuns

	CensusQuery = census.Query
	CensusValue = census.Value
	Census      = census.Census

	AuditDimension = audit.Dimension
	AuditRow       = audit.Row
	AuditTable     = audit.Table
	AuditTableRow  = audit.TableRow
	Audit          = audit.Audit
	Verdict        = audit.Verdict
	VerdictCounts  = audit.VerdictCounts
)

// The constants.
const (
	FormatArchive         = format.Archive
	FormatPlugin          = format.Plugin
	FormatMesh            = format.Mesh
	FormatTree            = format.Tree
	FormatTexture         = format.Texture
	FormatMaterial        = format.Material
	FormatFaceGen         = format.FaceGen
	FormatStrings         = format.Strings
	FormatOrder           = format.Order
	FormatOther           = format.Other
	FormatHavok           = format.Havok
	FormatBodySlide       = format.BodySlide
	FormatMorrowindPlugin = format.MorrowindPlugin

	SeverityWarning   = check.SeverityWarning
	SeverityError     = check.SeverityError
	CodeCorrupt       = check.CodeCorrupt
	CodeUnsupported   = check.CodeUnsupported
	CodeNotFound      = check.CodeNotFound
	CodeUnreadable    = check.CodeUnreadable
	CodeUnlisted      = check.CodeUnlisted
	CodeMissingMaster = check.CodeMissingMaster
	CodeLateMaster    = check.CodeLateMaster
	CodeLoadOrder     = check.CodeLoadOrder
	CodeMissingFile   = check.CodeMissingFile
	CodeLinksUnread   = check.CodeLinksUnread

	VerdictPass       = audit.VerdictPass
	VerdictFail       = audit.VerdictFail
	VerdictWarn       = audit.VerdictWarn
	VerdictInfo       = audit.VerdictInfo
	VerdictNotChecked = audit.VerdictNotChecked
)

// ErrQuery is [census.ErrQuery].
var ErrQuery = census.ErrQuery

// Sniff is [format.Sniff].
func Sniff(name string, r io.ReaderAt, size int64) (Format, error) {
	return format.Sniff(name, r, size)
}

// Check is [check.Files].
func Check(ctx context.Context, paths []string, opts Options) (*Report, error) {
	return check.Files(ctx, paths, opts)
}

// CheckInstall is [check.Install].
func CheckInstall(ctx context.Context, install *datadir.Install, paths []string, opts Options) (*InstallReport, error) {
	return check.Install(ctx, install, paths, opts)
}

// Gather is [facts.Gather].
func Gather(ctx context.Context, paths []string, opts Options, yield func(Facts) error) error {
	return facts.Gather(ctx, paths, opts, yield)
}

// ReadFacts is [facts.Read].
func ReadFacts(r io.Reader) ([]Facts, error) {
	return facts.Read(r)
}

// WriteFacts is [facts.Write].
func WriteFacts(w io.Writer, lines ...Facts) error {
	return facts.Write(w, lines...)
}

// AskEngine is [crosscheck.AskEngine].
func AskEngine(ctx context.Context, programs, path string, opts EngineOptions) (*EngineAnswers, error) {
	return crosscheck.AskEngine(ctx, programs, path, opts)
}

// ReadBaseline is [crosscheck.ReadBaseline].
func ReadBaseline(r io.Reader) (*Baseline, error) {
	return crosscheck.ReadBaseline(r)
}

// CompareBaseline is [crosscheck.CompareBaseline].
func CompareBaseline(
	ctx context.Context, path string, baseline *Baseline, opts CrosscheckOptions,
) (*Comparison, error) {
	return crosscheck.CompareBaseline(ctx, path, baseline, opts)
}

// Compare is [crosscheck.Compare].
func Compare(ours, theirs Facts) []Difference {
	return crosscheck.Compare(ours, theirs)
}

// Crosscheck is [crosscheck.Files].
func Crosscheck(ctx context.Context, path string, theirs []Facts, opts CrosscheckOptions) (*Comparison, error) {
	return crosscheck.Files(ctx, path, theirs, opts)
}

// ReadKnown is [crosscheck.ReadKnown].
func ReadKnown(r io.Reader) ([]KnownDifference, error) {
	return crosscheck.ReadKnown(r)
}

// TakeCensus is [census.Take].
func TakeCensus(ctx context.Context, paths []string, query CensusQuery, opts Options) (*Census, error) {
	return census.Take(ctx, paths, query, opts)
}

// AuditSkyrim is [audit.Skyrim].
func AuditSkyrim(ctx context.Context, install *datadir.Install, opts Options) (*Audit, error) {
	return audit.Skyrim(ctx, install, opts)
}

// AuditSpeedTree is [audit.SpeedTree].
func AuditSpeedTree(ctx context.Context, install *datadir.Install, opts Options) (*Audit, error) {
	return audit.SpeedTree(ctx, install, opts)
}
