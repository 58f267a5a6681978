package audit

import (
	"fmt"

	"github.com/byrokit/byrokit/internal/sweep"
)

// ledger holds what an audit has seen so far, in one file or in all.
type ledger struct {
	scores map[scoreKey]*score
	keys   []scoreKey     // in the order met
	rows   map[string]int // the number of keys of each topic
	// specimens holds, for each trace, the first of the meshes that suit it best.
	specimens map[string]specimen
}

// scoreKey names a question by its topic alone, or one row of a table by its topic and its first cell.
type scoreKey struct{ topic, row string }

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

// score returns the score of a key, making it if it is new. Past maxAuditRows, a table's new keys share one score.
func (l *ledger) score(key scoreKey) *score {
	if s := l.scores[key]; s != nil {
		return s
	}
	if l.rows[key.topic] >= maxAuditRows && key.row != otherRows {
		return l.score(scoreKey{key.topic, otherRows})
	}
	if l.scores == nil {
		l.scores, l.rows = map[scoreKey]*score{}, map[string]int{}
	}
	l.scores[key] = new(score)
	l.keys = append(l.keys, key)
	l.rows[key.topic]++
	return l.scores[key]
}

// test records whether a question's statement holds for one thing, which the format describes.
func (l *ledger) test(id string, holds bool, format string, args ...any) {
	s := l.score(scoreKey{topic: id})
	s.counts[0]++
	if holds {
		s.counts[1]++
		s.addExample(format, args...)
	} else if len(s.faults) < maxAuditFaults {
		s.faults = sweep.WithExamples(s.faults, maxAuditFaults, sweep.Clipped(fmt.Sprintf(format, args...)))
	}
}

// tally adds counts to a row of a table.
func (l *ledger) tally(table, key string, counts ...int) *score {
	s := l.score(scoreKey{table, sweep.Clipped(key)})
	s.add(counts)
	return s
}

func (s *score) add(counts []int) {
	for i, n := range counts {
		s.counts[i] += n
	}
}

func (s *score) addExample(format string, args ...any) *score {
	if len(s.examples) < sweep.MaxExamples {
		s.examples = sweep.WithExamples(s.examples, sweep.MaxExamples, sweep.Clipped(fmt.Sprintf(format, args...)))
	}
	return s
}

// offer keeps a specimen if it suits a trace better than any before it.
func (l *ledger) offer(trace string, s specimen) {
	if s.rank <= l.specimens[trace].rank {
		return
	}
	if l.specimens == nil {
		l.specimens = map[string]specimen{}
	}
	l.specimens[trace] = s
}

func (l *ledger) merge(part *ledger) {
	for _, key := range part.keys {
		s, more := l.score(key), part.scores[key]
		s.add(more.counts[:])
		s.examples = sweep.WithExamples(s.examples, sweep.MaxExamples, more.examples...)
		s.faults = sweep.WithExamples(s.faults, maxAuditFaults, more.faults...)
	}
	for trace, s := range part.specimens {
		l.offer(trace, s)
	}
}

// countIf returns 1 if a statement holds, and otherwise 0.
func countIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
