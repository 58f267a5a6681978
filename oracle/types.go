package oracle

import (
	"encoding/json"
	"time"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/oracle/audit"
	"github.com/byrokit/byrokit/oracle/census"
	"github.com/byrokit/byrokit/oracle/crosscheck"
	"github.com/byrokit/byrokit/oracle/facts"
)

//nolint:revive // each of these types is documented where it is defined
type (
	Format        format.Format
	Options       check.Options
	Asker         check.Asker
	BlockCounts   check.BlockCounts
	Totals        check.Totals
	PassedOver    check.PassedOver
	Severity      check.Severity
	Facts         facts.Facts
	ProgramRuns   crosscheck.ProgramRuns
	Baseline      crosscheck.Baseline
	Cause         crosscheck.Cause
	CensusQuery   census.Query
	CensusValue   census.Value
	Verdict       audit.Verdict
	VerdictCounts audit.VerdictCounts
	AuditTableRow audit.TableRow
)

// The constants.
const (
	FormatArchive         = Format(format.Archive)
	FormatPlugin          = Format(format.Plugin)
	FormatMesh            = Format(format.Mesh)
	FormatTree            = Format(format.Tree)
	FormatTexture         = Format(format.Texture)
	FormatMaterial        = Format(format.Material)
	FormatFaceGen         = Format(format.FaceGen)
	FormatStrings         = Format(format.Strings)
	FormatOrder           = Format(format.Order)
	FormatOther           = Format(format.Other)
	FormatHavok           = Format(format.Havok)
	FormatBodySlide       = Format(format.BodySlide)
	FormatMorrowindPlugin = Format(format.MorrowindPlugin)
	SeverityWarning       = Severity(check.SeverityWarning)
	SeverityError         = Severity(check.SeverityError)
	CodeCorrupt           = check.CodeCorrupt
	CodeUnsupported       = check.CodeUnsupported
	CodeNotFound          = check.CodeNotFound
	CodeUnreadable        = check.CodeUnreadable
	CodeUnlisted          = check.CodeUnlisted
	CodeMissingMaster     = check.CodeMissingMaster
	CodeLateMaster        = check.CodeLateMaster
	CodeLoadOrder         = check.CodeLoadOrder
	CodeMissingFile       = check.CodeMissingFile
	CodeLinksUnread       = check.CodeLinksUnread
	VerdictPass           = Verdict(audit.VerdictPass)
	VerdictFail           = Verdict(audit.VerdictFail)
	VerdictWarn           = Verdict(audit.VerdictWarn)
	VerdictInfo           = Verdict(audit.VerdictInfo)
	VerdictNotChecked     = Verdict(audit.VerdictNotChecked)
)

// InstallReport is the released shape of [check.InstallReport].
type InstallReport struct {
	Game    game.Game `json:"game"`
	Data    string    `json:"data"`
	Assumed []string  `json:"assumed"`
	Report
	Links   int           `json:"links"`
	Missing []MissingFile `json:"missing"`
}

// MissingFile is the released shape of [check.MissingFile].
type MissingFile struct {
	Path     string  `json:"path"`
	WantedBy []Asker `json:"wanted_by"`
	Wanted   int     `json:"wanted"`
}

// BlockTotals is the released shape of [check.BlockTotals].
type BlockTotals struct {
	BlockCounts
	Types []BlockTypeCounts `json:"types"`
}

// BlockTypeCounts is the released shape of [check.BlockTypeCounts].
type BlockTypeCounts struct {
	Type string `json:"type"`
	BlockCounts
}

// Report is the released shape of [check.Report].
type Report struct {
	Findings   []Finding      `json:"findings"`
	Formats    []FormatTotals `json:"formats"`
	PassedOver []PassedOver   `json:"passed_over"`
	Blocks     BlockTotals    `json:"blocks"`
	Totals
}

// FormatTotals is the released shape of [check.FormatTotals].
type FormatTotals struct {
	Format Format `json:"format"`
	Totals
}

// Finding is the released shape of [check.Finding].
type Finding struct {
	File     string    `json:"file"`
	Entry    string    `json:"entry,omitempty"`
	Severity Severity  `json:"severity"`
	Code     diag.Code `json:"code"`
	Offset   int64     `json:"offset"`
	Message  string    `json:"message"`
}

// EngineOptions is the released shape of [crosscheck.EngineOptions].
type EngineOptions struct {
	Options
	Sample  int
	Timeout time.Duration
}

// EngineAnswers is the released shape of [crosscheck.EngineAnswers].
type EngineAnswers struct {
	Facts    []Facts
	Programs []ProgramRuns
}

// Difference is the released shape of [crosscheck.Difference].
type Difference struct {
	File   string          `json:"file"`
	Field  string          `json:"field"`
	Ours   json.RawMessage `json:"ours"`
	Theirs json.RawMessage `json:"theirs"`
	Causes []Cause         `json:"causes"`
	Dump   string          `json:"dump,omitempty"`
}

// Comparison is the released shape of [crosscheck.Comparison].
type Comparison struct {
	Files       int               `json:"files"`
	Fields      int               `json:"fields"`
	Differences []Difference      `json:"differences"`
	Unexplained int               `json:"unexplained"`
	Causes      []CauseCount      `json:"causes"`
	Missing     []string          `json:"missing"`
	NotCompared int               `json:"not_compared"`
	Unused      []KnownDifference `json:"unused_known"`
}

// CauseCount is the released shape of [crosscheck.CauseCount].
type CauseCount struct {
	Cause       Cause  `json:"cause"`
	Explanation string `json:"explanation"`
	Differences int    `json:"differences"`
	Files       int    `json:"files"`
}

// CrosscheckOptions is the released shape of [crosscheck.Options].
type CrosscheckOptions struct {
	Options
	Known []KnownDifference
}

// KnownDifference is the released shape of [crosscheck.KnownDifference].
type KnownDifference struct {
	File  string `json:"file"`
	Field string `json:"field"`
	Cause Cause  `json:"cause"`
}

// Census is the released shape of [census.Census].
type Census struct {
	Subject      string        `json:"subject"`
	Measure      string        `json:"measure"`
	By           []string      `json:"by"`
	Unit         string        `json:"unit"`
	Files        int           `json:"files"`
	Total        int           `json:"total"`
	Matched      int           `json:"matched"`
	Absent       int           `json:"absent"`
	Count        int           `json:"count"`
	Values       []CensusValue `json:"values"`
	Unlisted     int           `json:"unlisted"`
	Skipped      []Finding     `json:"skipped"`
	SkippedFiles int           `json:"skipped_files"`
}

// Audit is the released shape of [audit.Audit].
type Audit struct {
	Checklist  string           `json:"checklist"`
	Title      string           `json:"title"`
	Game       game.Game        `json:"game"`
	Data       string           `json:"data"`
	Assumed    []string         `json:"assumed"`
	Verdicts   VerdictCounts    `json:"verdicts"`
	Dimensions []AuditDimension `json:"dimensions"`
}

// AuditDimension is the released shape of [audit.Dimension].
type AuditDimension struct {
	Number int          `json:"number"`
	Title  string       `json:"title"`
	Rows   []AuditRow   `json:"rows"`
	Tables []AuditTable `json:"tables"`
}

// AuditRow is the released shape of [audit.Row].
type AuditRow struct {
	ID       string   `json:"id"`
	Question string   `json:"question"`
	Verdict  Verdict  `json:"verdict"`
	Count    int      `json:"count"`
	Total    int      `json:"total"`
	Unit     string   `json:"unit"`
	Examples []string `json:"examples"`
	Reason   string   `json:"reason"`
}

// AuditTable is the released shape of [audit.Table].
type AuditTable struct {
	ID      string          `json:"id"`
	Title   string          `json:"title"`
	Key     string          `json:"key"`
	Columns []string        `json:"columns"`
	Rows    []AuditTableRow `json:"rows"`
}
