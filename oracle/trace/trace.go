// Package trace compares entity component systems by what they do.
//
// A trace is a text with one operation on each line, such as "remove sparse-a 3", and after "->" its result.
// [Generate] writes a trace from a seed, [Trace.Replay] answers it with package ecs, and [Trace.Check] holds the
// answers of another implementation against those. [Recorded] has the answers of the ByroRedux engine.
// The file docs/traces.md defines the text.
package trace

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/text"
)

const (
	magic   = "ecs-trace"
	version = "1"
	heading = magic + " " + version
	arrow   = "->"
)

// Trace is a list of operations on one world. Each may have a result.
type Trace struct {
	operations []operation
}

// LineError is a fault in one line of a trace. If the line is past a limit, it matches [errors.ErrUnsupported].
type LineError struct {
	Line int // counted from 1
	Err  error
}

// Error gives the line and the cause.
func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

// Unwrap returns the cause.
func (e *LineError) Unwrap() error { return e.Err }

var errTooLarge = diag.Unsupportedf("the trace is over the limit of %d MiB", maxBytes>>20)

// ReadFile parses the named file. Its errors name the file.
func ReadFile(name string) (*Trace, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, err
	}
	t, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

// Parse reads a trace. It accepts only one whose every result is determined, so that two correct implementations
// cannot disagree about it. A fault in a line is a [*LineError].
func Parse(data []byte) (*Trace, error) {
	if len(data) > maxBytes {
		return nil, errTooLarge
	}
	lines := bufio.NewScanner(text.Saved(bytes.NewReader(data)))
	lines.Buffer(nil, maxLineBytes)
	lines.Split(scanLines)
	var p parser
	for lines.Scan() {
		p.line++
		if err := p.parseLine(lines.Text()); err != nil {
			return nil, &LineError{p.line, err}
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, &LineError{p.line + 1, diag.Unsupportedf("a line is limited to %d KiB", maxLineBytes>>10)}
	case err != nil:
		return nil, err
	case !p.begun:
		return nil, fmt.Errorf("the text is empty; a trace begins with the line %q", heading)
	}
	return &Trace{p.operations}, nil
}

// scanLines is [bufio.ScanLines], except that a carriage return alone also ends a line.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	if end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// parser holds what the lines so far have said.
type parser struct {
	line       int
	begun      bool // the heading has been read
	operations []operation
	history    history
}

func (p *parser) parseLine(line string) error {
	line, _, _ = strings.Cut(text.Fold(line), "#")
	call, result, answered := strings.Cut(line, arrow)
	words := strings.Fields(call)
	switch {
	case len(words) == 0 && !answered:
		return nil
	case !p.begun:
		p.begun = true
		return checkHeading(strings.Fields(line))
	case len(words) == 0:
		return errors.New("the result follows no operation")
	case len(p.operations) == maxOperations:
		return diag.Unsupportedf("a trace is limited to %d operations", maxOperations)
	}
	op, err := parseOperation(words)
	if err != nil {
		return err
	}
	if answered {
		op.result, err = parseResult(op, strings.Fields(result))
		if err != nil {
			return err
		}
	}
	op.line = p.line
	p.operations = append(p.operations, op)
	return p.history.admit(op)
}

func checkHeading(words []string) error {
	if len(words) != 2 || words[0] != magic {
		return fmt.Errorf("this is not a trace, which begins with the line %q", heading)
	}
	if words[1] != version {
		return diag.Unsupportedf("version %.20q of the trace text; this program reads version %s", words[1], version)
	}
	return nil
}

// Len returns the number of operations.
func (t *Trace) Len() int { return len(t.operations) }

// HasResults reports whether any operation has a result.
func (t *Trace) HasResults() bool {
	return slices.ContainsFunc(t.operations, func(op operation) bool { return op.result != "" })
}

// Text returns the trace as [Parse] reads it, without the comments that it may have had.
func (t *Trace) Text() []byte {
	out := []byte(heading + "\n")
	for _, op := range t.operations {
		out = append(out, op.text...)
		if op.result != "" {
			out = append(out, " "+arrow+" "+op.result...)
		}
		out = append(out, '\n')
	}
	return out
}
