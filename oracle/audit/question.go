package audit

import (
	"slices"

	"github.com/byrokit/byrokit/internal/sweep"
)

// dimension is a [Dimension] before it is answered. The IDs of its questions and tables are topics of a ledger.
type dimension struct {
	title     string
	questions []question
	tables    []Table
}

// question is a [Row] before it is answered.
type question struct {
	id, statement, unit string
	// otherwise is the verdict if the statement holds for less than percent of the things.
	otherwise Verdict
	percent   int
	reason    string // why there may be nothing to check
}

// required is a question whose row fails if the statement is ever false.
func required(id, statement, unit string) question {
	return question{id, statement, unit, VerdictFail, 100, "found no " + unit}
}

// expected is a question whose row warns if the statement is ever false.
func expected(id, statement, unit string) question {
	return required(id, statement, unit).or(VerdictWarn)
}

// counted is a question that has no right answer.
func counted(id, statement, unit string) question {
	return required(id, statement, unit).or(VerdictInfo)
}

// beyondData is a question that no input can answer, so that its row is never checked.
func beyondData(id, statement, reason string) question {
	return question{id: id, statement: statement, reason: reason}
}

const (
	inEngineSource  = "it is a question about the engine's source, which data cannot answer"
	inRunningEngine = "it needs the running engine, which data cannot stand in for"
	// onlyOurOwnCode is for a statement that byrokit's code makes true whatever the data is.
	onlyOurOwnCode = "it is a rule for the engine's code, and no data could make it fail in byrokit's"
)

func (q question) or(otherwise Verdict) question {
	q.otherwise = otherwise
	return q
}

func (q question) atLeast(percent int) question {
	q.percent = percent
	return q
}

// unless gives the reason to print if there was nothing to check.
func (q question) unless(reason string) question {
	q.reason = reason
	return q
}

func tableOf(id, title, key string, columns ...string) Table {
	return Table{ID: id, Title: title, Key: key, Columns: columns}
}

func (q question) answer(l *ledger) Row {
	row := Row{ID: q.id, Question: q.statement, Unit: q.unit, Verdict: VerdictPass, Examples: []string{}}
	s := l.scores[scoreKey{topic: q.id}]
	if s == nil {
		row.Verdict, row.Reason = VerdictNotChecked, q.reason
		return row
	}
	row.Total, row.Count = s.counts[0], s.counts[1]
	if q.otherwise == VerdictInfo || row.Count*100 < row.Total*q.percent {
		row.Verdict = q.otherwise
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
	for _, key := range l.keys {
		s := l.scores[key]
		if key.topic == t.ID {
			t.Rows = append(t.Rows, TableRow{key.row, s.counts[:len(t.Columns)], append([]string{}, s.examples...)})
		}
	}
	slices.SortFunc(t.Rows, func(a, b TableRow) int { return sweep.ByNumber(a.Key, b.Key) })
	return t
}

// answer fills in the audit's rows and tables from what a ledger has seen.
func (a *Audit) answer(dimensions []dimension, l *ledger) {
	for i, d := range dimensions {
		answered := Dimension{Number: i + 1, Title: d.title, Tables: []Table{}}
		for _, q := range d.questions {
			row := q.answer(l)
			answered.Rows = append(answered.Rows, row)
			a.Verdicts.add(row.Verdict)
		}
		for _, t := range d.tables {
			t = t.filled(l)
			if len(t.Rows) > 0 {
				answered.Tables = append(answered.Tables, t)
			}
		}
		a.Dimensions = append(a.Dimensions, answered)
	}
}
