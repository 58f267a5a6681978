// Package audit answers the audit checklists of the ByroRedux engine from an install. [Skyrim] and [SpeedTree] each
// read the install once, and return a verdict with counts and examples for every question that data can answer.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/sweep"
)

// Audit is the answers to one of the ByroRedux engine's checklists.
type Audit struct {
	Checklist  string        `json:"checklist"` // "skyrim" or "speedtree"
	Title      string        `json:"title"`
	Game       game.Game     `json:"game"`
	Data       string        `json:"data"`
	Assumed    []string      `json:"assumed"`
	Verdicts   VerdictCounts `json:"verdicts"`
	Dimensions []Dimension   `json:"dimensions"`
}

// OK reports whether no row failed. Rows that were not checked do not fail.
func (a *Audit) OK() bool { return a.Verdicts.Fail == 0 }

// Row returns the row with an ID, or nil.
func (a *Audit) Row(id string) *Row {
	for _, d := range a.Dimensions {
		if at := slices.IndexFunc(d.Rows, func(r Row) bool { return r.ID == id }); at >= 0 {
			return &d.Rows[at]
		}
	}
	return nil
}

// Verdict is the outcome of one question of an audit.
type Verdict string

// The verdicts.
const (
	VerdictPass       Verdict = "pass"
	VerdictFail       Verdict = "fail"
	VerdictWarn       Verdict = "warn"        // the data is readable, but holds something that deserves a look
	VerdictInfo       Verdict = "info"        // a count that has no right answer
	VerdictNotChecked Verdict = "not-checked" // see [Row.Reason]
)

// VerdictCounts counts the rows of an audit.
type VerdictCounts struct {
	Pass       int `json:"pass"`
	Fail       int `json:"fail"`
	Warn       int `json:"warn"`
	Info       int `json:"info"`
	NotChecked int `json:"not_checked"`
}

func (c *VerdictCounts) add(v Verdict) {
	*map[Verdict]*int{
		VerdictPass: &c.Pass, VerdictFail: &c.Fail, VerdictWarn: &c.Warn, VerdictInfo: &c.Info,
		VerdictNotChecked: &c.NotChecked,
	}[v]++
}

// String returns the counts in words.
func (c VerdictCounts) String() string {
	return fmt.Sprintf("%d pass, %d fail, %d warn, %d info, %d not checked", c.Pass, c.Fail, c.Warn, c.Info,
		c.NotChecked)
}

// Dimension is one part of a checklist, numbered as there.
type Dimension struct {
	Number int     `json:"number"`
	Title  string  `json:"title"`
	Rows   []Row   `json:"rows"`
	Tables []Table `json:"tables"` // those that have rows
}

// Row is the answer to one question: its statement holds for Count of Total things.
type Row struct {
	ID       string  `json:"id"` // stable across releases, unlike the wording
	Question string  `json:"question"`
	Verdict  Verdict `json:"verdict"`
	Count    int     `json:"count"`
	Total    int     `json:"total"`
	Unit     string  `json:"unit"` // what Total counts, in the plural
	// Examples are things for which the statement is false, if there are any and the verdict is not info.
	// Otherwise they are things for which it holds.
	Examples []string `json:"examples"`
	Reason   string   `json:"reason"` // why the question was not checked
}

// Table is counts that lie behind the rows of a dimension.
type Table struct {
	ID      string     `json:"id"`
	Title   string     `json:"title"`
	Key     string     `json:"key"`     // what the rows are
	Columns []string   `json:"columns"` // what their counts are
	Rows    []TableRow `json:"rows"`
}

// TableRow is one row of an [Table].
type TableRow struct {
	Key      string   `json:"key"`
	Counts   []int    `json:"counts"` // one for each column
	Examples []string `json:"examples"`
}

// dimension is the form of an [Dimension]. The IDs of its questions and tables are topics of a ledger.
type dimension struct {
	title     string
	questions []question
	tables    []Table
}

// question is the form of an [Row].
type question struct {
	id, statement, unit string
	// otherwise is the verdict if the statement holds for less than percent of the things.
	otherwise Verdict
	percent   int
	reason    string // why there may be nothing to check
}

func required(id, statement, unit string) question {
	return question{id, statement, unit, VerdictFail, 100, "found no " + unit}
}

func expected(id, statement, unit string) question {
	return required(id, statement, unit).or(VerdictWarn)
}

func counted(id, statement, unit string) question {
	return required(id, statement, unit).or(VerdictInfo)
}

// beyondData is a question that no install can answer.
func beyondData(id, statement, reason string) question {
	return question{id: id, statement: statement, reason: reason}
}

const (
	inEngineSource  = "it is a question about the engine's source, which data cannot answer"
	inRunningEngine = "it needs the running engine, which data cannot stand in for"
)

func (c question) or(otherwise Verdict) question {
	c.otherwise = otherwise
	return c
}

func (c question) atLeast(percent int) question {
	c.percent = percent
	return c
}

func (c question) unless(reason string) question {
	c.reason = reason
	return c
}

func tableOf(id, title, key string, columns ...string) Table {
	return Table{ID: id, Title: title, Key: key, Columns: columns}
}

func (c question) answer(l *ledger) Row {
	row := Row{ID: c.id, Question: c.statement, Unit: c.unit, Verdict: VerdictPass, Examples: []string{}}
	s := l.scores[mark{topic: c.id}]
	if s == nil {
		row.Verdict, row.Reason = VerdictNotChecked, c.reason
		return row
	}
	row.Total, row.Count = s.counts[0], s.counts[1]
	if c.otherwise == VerdictInfo || row.Count*100 < row.Total*c.percent {
		row.Verdict = c.otherwise
	}
	if row.Verdict == VerdictInfo || row.Count == row.Total {
		row.Examples = append(row.Examples, s.examples...)
	} else {
		row.Examples = append(row.Examples, s.faults...)
	}
	return row
}

func (t Table) filled(l *ledger) Table {
	t.Columns = slices.Clone(t.Columns)
	for _, m := range l.marks {
		s := l.scores[m]
		if m.topic == t.ID {
			t.Rows = append(t.Rows, TableRow{m.key, s.counts[:len(t.Columns)], append([]string{}, s.examples...)})
		}
	}
	slices.SortFunc(t.Rows, func(a, b TableRow) int { return sweep.ByNumber(a.Key, b.Key) })
	return t
}

// auditor is one audit under way.
type auditor struct {
	*ledger
	install *datadir.Install
	files   *datadir.FS
	opts    check.Options
}

// newAuditor sweeps the files of an install, once.
func newAuditor(
	ctx context.Context, install *datadir.Install, opts check.Options, plan func(*auditor) sweep.Survey[*ledger],
) (*auditor, error) {
	opts.Game = install.Game()
	a := &auditor{install: install, files: install.FS(), opts: opts}
	var err error
	a.ledger, err = plan(a).Run(ctx, sweep.Visible(install, sweep.Outermost(install.Paths())), sweep.Options(opts))
	return a, err
}

func (a *auditor) conclude(checklist, title string, dimensions []dimension) *Audit {
	audit := &Audit{Checklist: checklist, Title: title, Game: a.install.Game(), Data: a.install.Dir()}
	audit.Assumed = append([]string{}, a.install.Assumptions()...)
	for i, d := range dimensions {
		answered := Dimension{Number: i + 1, Title: d.title, Tables: []Table{}}
		for _, c := range d.questions {
			row := c.answer(a.ledger)
			answered.Rows = append(answered.Rows, row)
			audit.Verdicts.add(row.Verdict)
		}
		for _, t := range d.tables {
			t = t.filled(a.ledger)
			if len(t.Rows) > 0 {
				answered.Tables = append(answered.Tables, t)
			}
		}
		audit.Dimensions = append(audit.Dimensions, answered)
	}
	return audit
}

// inspect returns the load order, or nil if there is none or the plugins cannot be merged.
func (a *auditor) inspect(ctx context.Context) *datadir.OrderReport {
	if a.install.Game() == game.Unknown {
		return nil
	}
	for _, err := range a.install.Errors() {
		if failed, ok := errors.AsType[*fs.PathError](err); ok && format.ByName(failed.Path) == format.Plugin {
			a.test("load-order", false, "%v", err)
		}
	}
	report, err := a.install.Inspect(ctx)
	if err != nil {
		a.test("load-order", false, "%v", err)
		return nil
	}
	for _, info := range report.Plugins {
		if info.Path == "" {
			continue
		}
		at := slices.IndexFunc(report.Errors, func(err error) bool { return concerns(err, info) })
		if at < 0 {
			a.test("load-order", true, "%s %s", info.Slot, info.Name)
		} else {
			a.test("load-order", false, "%v", report.Errors[at])
		}
	}
	return report
}

// concerns reports whether one of a load order's errors is about a plugin.
func concerns(err error, plugin datadir.PluginInfo) bool {
	if fault, ok := errors.AsType[*esm.MasterError](err); ok {
		return fault.Plugin == plugin.Name
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Path == plugin.Path
	}
	return plugin.Slot.Index == esm.NoSlot
}

// place names the archive that holds f, for tables that count by it.
func place(f *sweep.File) string {
	if f.Entry == "" {
		return "(loose files)"
	}
	return f.Disk.Name
}

// because ends an example with an error, if there is one.
func because(err error) string {
	if err == nil {
		return ""
	}
	return ": " + err.Error()
}

// suchAs ends an example with the first of some remarks, if there are any.
func suchAs[T any](remarks []T) string {
	if len(remarks) == 0 {
		return ""
	}
	return fmt.Sprint(": ", remarks[0])
}

func orNone(s string) string { return cmp.Or(s, "(none)") }
