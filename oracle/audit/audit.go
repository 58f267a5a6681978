// Package audit answers the audit checklists of the ByroRedux engine. [Skyrim] and [SpeedTree] each read an install
// once, and [ECS] reads an engine's answers to traces. Each returns a verdict, with counts and examples, for every
// question that its input can answer, and says of the others that they were not checked.
package audit

import (
	"fmt"
	"slices"

	"github.com/byrokit/byrokit/game"
)

// Audit is the answers to one of the ByroRedux engine's checklists.
type Audit struct {
	Checklist  string        `json:"checklist"` // "skyrim", "speedtree" or "ecs"
	Title      string        `json:"title"`
	Game       game.Game     `json:"game"`
	Data       string        `json:"data"` // the Data folder, or for "ecs" where the answers came from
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
	switch v {
	case VerdictPass:
		c.Pass++
	case VerdictFail:
		c.Fail++
	case VerdictWarn:
		c.Warn++
	case VerdictInfo:
		c.Info++
	case VerdictNotChecked:
		c.NotChecked++
	}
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

// TableRow is one row of a [Table].
type TableRow struct {
	Key      string   `json:"key"`
	Counts   []int    `json:"counts"` // one for each column
	Examples []string `json:"examples"`
}
