package crosscheck

import (
	"bytes"
	"context"
	"fmt"
	"strconv"

	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/oracle/facts"
	"github.com/byrokit/byrokit/oracle/trace"
)

// traceFormat marks a line that is about no file. It holds an ECS trace with a reader's results.
const traceFormat format.Format = "trace"

type traceFacts struct {
	Results string `json:"results"`
}

func traceQuestions(reader *engine.Reader) []question {
	var questions []question
	for _, standard := range trace.Standard() {
		ask := func(ctx context.Context, _ *engine.Engine) (any, error) {
			results, err := reader.Trace(ctx, standard.Trace)
			if err == nil && len(bytes.TrimSpace(results)) == 0 {
				err = errNoAnswer
			}
			if err == nil {
				err = answersTo(standard.Trace, results)
			}
			return traceFacts{Results: string(results)}, err
		}
		file := format.Found{Name: standard.Name}
		questions = append(questions, question{program: readerProgram, file: file, format: traceFormat, ask: ask})
	}
	return questions
}

// answersTo returns an error unless results repeat every operation of a trace, each with a result.
func answersTo(operations, results []byte) error {
	if _, err := trace.Compare(operations, results); err != nil {
		return fmt.Errorf("printed something else: %w", err)
	}
	return nil
}

func replay(results string) (*trace.Comparison, error) {
	answered, err := trace.Parse([]byte(results))
	if err != nil {
		return nil, err
	}
	return answered.Check()
}

// judgeTrace replays a trace and compares each result. Results that cannot be parsed are one difference.
func judgeTrace(line facts.Facts) comparer {
	theirs, ours := objectOf(line), object{"format": string(traceFormat)}
	markPart(ours, ECS)
	if theirs[failuresKey] != nil {
		return compare(line.File(), ours, theirs)
	}
	results, _ := theirs["results"].(string)
	replayed, err := replay(results)
	if err != nil {
		return compare(line.File(), ours, nested(err.Error(), failureKeys(readerProgram)...))
	}
	c := comparer{file: line.File(), fields: len(replayed.Values), tally: map[topic]int{}}
	c.reader, _ = theirs[readerKey].(string)
	c.tally[topic{part: ECS}] = c.fields
	for _, v := range replayed.Differences() {
		d := Difference{
			File: c.file, Field: fieldName([]string{strconv.Itoa(v.Line), v.Operation}),
			Ours: encoded(v.Ours), Theirs: encoded(v.Theirs), Offset: int64(v.Line), Part: ECS,
		}
		if v.Cause != "" {
			d.Causes = []Cause{Cause(v.Cause)}
		}
		c.found = append(c.found, difference{Difference: d})
	}
	return c
}
