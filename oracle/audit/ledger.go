package audit

import (
	"fmt"

	"github.com/byrokit/byrokit/internal/sweep"
)

// ledger holds what an audit has seen so far, in one file or in all.
type ledger struct {
	scores map[mark]*score
	marks  []mark         // in the order met
	rows   map[string]int // the number of keys of each topic
	// specimens holds, for each trace, the first of the meshes that suit it best.
	specimens map[string]specimen
}

// mark is a question, or one row of a table.
type mark struct{ topic, key string }

// score holds a table row's counts, or for a question the things seen and those of them that passed.
type score struct {
	counts           [6]int
	examples, faults []string
}

// specimen is a mesh that can stand for its kind, with what tracing it found.
type specimen struct {
	rank  int
	found *ledger
}

// otherRows takes the keys that would make a table longer than maxAuditRows.
const otherRows = "(other)"

func newLedger() *ledger { return &ledger{} }

func (l *ledger) score(m mark) *score {
	if s := l.scores[m]; s != nil {
		return s
	} else if l.rows[m.topic] >= maxAuditRows && m.key != otherRows {
		return l.score(mark{m.topic, otherRows})
	} else if l.scores == nil {
		l.scores, l.rows = map[mark]*score{}, map[string]int{}
	}
	l.scores[m], l.marks = new(score), append(l.marks, m)
	l.rows[m.topic]++
	return l.scores[m]
}

// test records whether a question's statement holds for one thing, which the format describes.
func (l *ledger) test(id string, holds bool, format string, args ...any) {
	s := l.score(mark{topic: id})
	s.counts[0]++
	if holds {
		s.counts[1]++
		s.show(format, args...)
	} else if len(s.faults) < maxAuditFaults {
		s.faults = sweep.WithExamples(s.faults, maxAuditFaults, sweep.Clipped(fmt.Sprintf(format, args...)))
	}
}

// tally adds counts to a row of a table.
func (l *ledger) tally(table, key string, counts ...int) *score {
	s := l.score(mark{table, sweep.Clipped(key)})
	s.add(counts)
	return s
}

func (s *score) add(counts []int) {
	for i, n := range counts {
		s.counts[i] += n
	}
}

func (s *score) show(format string, args ...any) *score {
	if len(s.examples) < sweep.MaxExamples {
		s.examples = sweep.WithExamples(s.examples, sweep.MaxExamples, sweep.Clipped(fmt.Sprintf(format, args...)))
	}
	return s
}

func (l *ledger) offer(trace string, s specimen) {
	if s.rank <= l.specimens[trace].rank {
		return
	} else if l.specimens == nil {
		l.specimens = map[string]specimen{}
	}
	l.specimens[trace] = s
}

func (l *ledger) merge(part *ledger) {
	for _, m := range part.marks {
		s, more := l.score(m), part.scores[m]
		s.add(more.counts[:])
		s.examples = sweep.WithExamples(s.examples, sweep.MaxExamples, more.examples...)
		s.faults = sweep.WithExamples(s.faults, maxAuditFaults, more.faults...)
	}
	for trace, s := range part.specimens {
		l.offer(trace, s)
	}
}

// one counts a truth.
func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
