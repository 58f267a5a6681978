package trace

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The known faults of the ByroRedux engine at [RecordedCommit], as [Value.Cause] names them.
const (
	// CauseRepeatedRead is that a second read of a lock skips the lock-order check, although it can wait for ever
	// behind a writer.
	CauseRepeatedRead = "ecs-repeated-read-unordered"
	// CauseRefusedLock is that a lock which the lock-order check refused still counts as held by its thread.
	CauseRefusedLock = "ecs-refused-lock-kept"
)

// Value is one result that was compared: that of an operation, or of one step of a lock line.
type Value struct {
	Line int `json:"line"`
	// Operation is the line without its result. A lock line is given up to the step in question.
	Operation string `json:"operation"`
	Rule      Rule   `json:"rule"`
	Ours      string `json:"ours"`
	Theirs    string `json:"theirs"`
	Agrees    bool   `json:"agrees"`
	Cause     string `json:"cause"` // the known fault that explains a difference, or empty
}

// String gives the line, the operation and both results.
func (v Value) String() string {
	if v.Agrees {
		return fmt.Sprintf("line %d: %s gives %s", v.Line, v.Operation, v.Theirs)
	}
	s := fmt.Sprintf("line %d: %s gives %s, and should give %s", v.Line, v.Operation, v.Theirs, v.Ours)
	if v.Cause != "" {
		s += " (" + v.Cause + ")"
	}
	return s
}

// Comparison holds the results of a trace beside those of package ecs.
type Comparison struct {
	Values []Value
}

// Differences returns the values that do not agree, with or without a known cause.
func (c *Comparison) Differences() []Value {
	return slices.DeleteFunc(slices.Clone(c.Values), func(v Value) bool { return v.Agrees })
}

// Compare checks what a reader printed for a trace. The results must repeat every operation of the trace, in order
// and with a result; anything else is an error. The lines in the comparison are those of the trace.
func Compare(trace, results []byte) (*Comparison, error) {
	asked, err := Parse(trace)
	if err != nil {
		return nil, fmt.Errorf("the trace: %w", err)
	}
	answered, err := Parse(results)
	if err != nil {
		return nil, fmt.Errorf("the results: %w", err)
	}
	if answered.Len() != asked.Len() {
		return nil, fmt.Errorf("the trace has %d operations, and the results have %d", asked.Len(), answered.Len())
	}
	for i, theirs := range answered.operations {
		op := &asked.operations[i]
		if theirs.text != op.text {
			wrong := fmt.Errorf("the operation is %q, and the trace has %q", theirs.text, op.text)
			return nil, fmt.Errorf("the results: %w", &LineError{theirs.line, wrong})
		}
		op.result = theirs.result
	}
	return asked.Check()
}

// Check replays the trace and compares the results that it holds with those of package ecs. It is an error if there
// is no operation, or if one has no result.
func (t *Trace) Check() (*Comparison, error) {
	if t.Len() == 0 {
		return nil, errors.New("the trace has no operation, so there is nothing to compare")
	}
	p := newPlayer()
	c := new(Comparison)
	for _, op := range t.operations {
		if op.result == "" {
			return nil, &LineError{op.line, fmt.Errorf("%q has no result to compare", op.text)}
		}
		if op.verb == "lock" {
			c.addSteps(op, p.play(op))
		} else {
			c.Values = append(c.Values, p.play(op)[0].against(op.line, op.text, op.result))
		}
	}
	return c, nil
}

// addSteps compares a lock line step by step. A known fault explains only the first difference of a line, so that it
// cannot excuse what follows from another fault.
func (c *Comparison) addSteps(op operation, answers []answer) {
	verdicts := strings.Fields(op.result)
	end, agreed := len(op.verb), true
	for i, word := range strings.Fields(op.text)[1:] {
		end += len(" " + word)
		v := answers[i].against(op.line, op.text[:end], verdicts[i])
		if agreed && !v.Agrees {
			v.Cause, agreed = knownCause(v), false
		}
		c.Values = append(c.Values, v)
	}
}

func knownCause(v Value) string {
	switch {
	case v.Rule == RuleRepeatedReadOrder && v.Theirs == ok:
		return CauseRepeatedRead
	case v.Rule == RuleRefusedLock && (v.Theirs == held || v.Theirs == ok):
		return CauseRefusedLock
	}
	return ""
}

func (a answer) against(line int, operation, theirs string) Value {
	agrees := theirs == a.text || a.atLeast && reportsMore(theirs, a.text)
	return Value{Line: line, Operation: operation, Rule: a.rule, Ours: a.text, Theirs: theirs, Agrees: agrees}
}

// reportsMore reports whether their result of "changed" or "dirty" has every change that ours has.
func reportsMore(theirs, ours string) bool {
	if ours == no {
		return theirs == yes
	}
	dirty := map[string]bool{none: true}
	for entity := range strings.FieldsSeq(theirs) {
		if !isNumber(entity) {
			return false
		}
		dirty[entity] = true
	}
	return !slices.ContainsFunc(strings.Fields(ours), func(entity string) bool { return !dirty[entity] })
}
