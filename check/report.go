package check

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/sweep"
)

// Report is what [Files] found.
type Report struct {
	Findings   []Finding      `json:"findings"` // in the order of the files
	Formats    []FormatTotals `json:"formats"`  // sorted by format
	PassedOver []PassedOver   `json:"passed_over"`
	Blocks     BlockTotals    `json:"blocks"` // of meshes
	// Notes are no faults. They say what was not looked at, and whether a mod's plugins could be light.
	Notes  []Finding `json:"notes"`
	Totals           // over all formats
}

// Totals counts files that were read, entries of archives included, and what was wrong with them.
type Totals struct {
	Files    int   `json:"files"`
	Bytes    int64 `json:"bytes"`
	Warnings int   `json:"warnings"`
	Errors   int   `json:"errors"`
}

func (t *Totals) add(other Totals) {
	t.Files += other.Files
	t.Bytes += other.Bytes
	t.Warnings += other.Warnings
	t.Errors += other.Errors
}

// FormatTotals is the totals of one format.
type FormatTotals struct {
	Format format.Format `json:"format"`
	Totals
}

// PassedOver counts files of a kind that is not decoded. Inside an archive they are still unpacked and verified.
type PassedOver struct {
	Kind  string `json:"kind"` // a recognised format such as "hkx", or else an extension such as ".wav"
	Files int    `json:"files"`
	Bytes int64  `json:"bytes"`
}

// Severity says whether a finding leaves its file readable.
type Severity string

// The severities.
const (
	SeverityWarning Severity = "warning"
	SeverityError   Severity = "error"
	SeverityNote    Severity = "note" // no fault; see [Report.Notes]
)

// The codes of findings that are errors. Warnings have the codes of the package that reads their format.
const (
	CodeCorrupt     diag.Code = "corrupt"
	CodeUnsupported diag.Code = "unsupported"
	CodeNotFound    diag.Code = "not-found"
	CodeUnreadable  diag.Code = "unreadable" // the operating system refused
)

// CodeUnlisted is the warning that says how many findings in an archive's entries are left out of a report.
const CodeUnlisted diag.Code = "unlisted-findings"

// CodeNotJudged says what was not looked at. [Mods] makes it a warning if a fuller install would settle the matter;
// otherwise it is a note.
const CodeNotJudged diag.Code = "not-judged"

// Finding is one warning, error or note about one file.
type Finding struct {
	File     string    `json:"file"`            // on disk
	Entry    string    `json:"entry,omitempty"` // inside File, if that is an archive
	Severity Severity  `json:"severity"`
	Code     diag.Code `json:"code"`
	Offset   int64     `json:"offset"` // or diag.NoOffset
	Message  string    `json:"message"`
}

// String returns the finding as one line. It holds text from the file, unescaped.
func (f Finding) String() string {
	place := f.File
	if f.Entry != "" {
		place += ": " + f.Entry
	}
	what := diag.Warning{Code: f.Code, Offset: f.Offset, Message: f.Message}
	return fmt.Sprintf("%s: %s: %s", place, f.Severity, what)
}

func (r *Report) notef(file string, code diag.Code, format string, args ...any) {
	r.Notes = append(r.Notes, general(file, SeverityNote, code, fmt.Sprintf(format, args...)))
}

func warning(f *sweep.File, w diag.Warning) Finding {
	return Finding{
		File: f.Disk.Path, Entry: f.Entry, Severity: SeverityWarning,
		Code: w.Code, Offset: w.Offset, Message: w.Message,
	}
}

// Failure returns the finding for an error in reading a file or, if entry is not empty, an entry of it.
func Failure(file, entry string, err error) Finding {
	found := Finding{
		File: file, Entry: entry, Severity: SeverityError,
		Code: CodeUnreadable, Offset: diag.NoOffset, Message: sweep.Cause(err).Error(),
	}
	corrupt, isCorrupt := errors.AsType[*diag.CorruptError](err)
	switch {
	case isCorrupt:
		found.Code, found.Offset, found.Message = CodeCorrupt, corrupt.Offset, corrupt.What+": "+corrupt.Err.Error()
	case errors.Is(err, errors.ErrUnsupported):
		found.Code, found.Message = CodeUnsupported, strings.TrimPrefix(found.Message, "unsupported: ")
	case errors.Is(err, fs.ErrNotExist):
		found.Code = CodeNotFound
	}
	return found
}
