package crosscheck

import (
	"bytes"
	"context"
	"strconv"

	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/oracle/facts"
	"github.com/byrokit/byrokit/oracle/trace"
)

// traceFormat marks a line that is about no file. It holds an ECS trace and a reader's results for it.
const traceFormat format.Format = "trace"

type traceFacts struct {
	Trace   string `json:"trace"`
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
			return traceFacts{Trace: string(standard.Trace), Results: string(results)}, err
		}
		file := format.Found{Name: standard.Name}
		questions = append(questions, question{program: readerProgram, file: file, format: traceFormat, ask: ask})
	}
	return questions
}

// judgeTrace replays a trace and compares each result. Results that cannot be parsed are one difference.
func judgeTrace(line facts.Facts) comparer {
	theirs, ours := objectOf(line), object{}
	markPart(ours, ECS)
	if theirs[failuresKey] != nil {
		return compare(line.File(), ours, theirs)
	}
	operations, _ := theirs["trace"].(string)
	results, _ := theirs["results"].(string)
	replayed, err := trace.Compare([]byte(operations), []byte(results))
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
