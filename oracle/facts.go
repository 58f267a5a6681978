package oracle

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/internal/text"
)

// Facts is what one reader found in one file: a JSON object, whose keys docs/facts.md lists. Other readers may
// hold fewer or more keys, so the object is kept whole; unmarshal it into a struct that has the keys you want.
type Facts struct {
	head factsHead
	line []byte
}

type factsHead struct {
	File   string `json:"file"`
	Format Format `json:"format,omitempty"`
	Error  string `json:"error,omitempty"`
}

// File returns the file's path below the folder that was read, with "/".
func (f Facts) File() string { return f.head.File }

// Format returns the file's format.
func (f Facts) Format() Format { return f.head.Format }

// Err returns why the reader could not read the file, or nil.
func (f Facts) Err() error {
	if f.head.Error == "" {
		return nil
	}
	return errors.New(f.head.Error)
}

// MarshalJSON returns the object.
func (f Facts) MarshalJSON() ([]byte, error) {
	if f.line == nil {
		return json.Marshal(f.head)
	}
	return bytes.Clone(f.line), nil
}

// UnmarshalJSON takes an object that has at least the key "file".
func (f *Facts) UnmarshalJSON(line []byte) error {
	var head factsHead
	if err := json.Unmarshal(line, &head); err != nil {
		return err
	}
	if head.File == "" {
		return errors.New(`no "file" key`)
	}
	*f = Facts{head: head, line: bytes.Clone(line)}
	return nil
}

// newFacts joins a head to the keys of body, a struct, or to the error if there is one.
func newFacts(name string, format Format, body any, err error) Facts {
	var keys []byte
	if err == nil {
		keys, err = json.Marshal(body)
	}
	head := factsHead{File: name, Format: format}
	if err != nil {
		head.Error = cause(err).Error()
		return Facts{head: head}
	}
	line, _ := json.Marshal(head) // three strings always encode
	if len(keys) > len("{}") {
		line = append(append(line[:len(line)-1], ','), keys[1:]...)
	}
	return Facts{head: head, line: line}
}

// Gather reads the archives, plugins, meshes and trees at and below paths, and calls yield with the facts of each
// in name order. A file that cannot be read has facts too, with [Facts.Err] set. An error from yield ends the work.
func Gather(ctx context.Context, paths []string, opts Options, yield func(Facts) error) error {
	err := eachFile(ctx, newSweep(opts), listFiles(paths), func(f *file) *Facts { return factsOf(ctx, f) }, func(facts *Facts) error {
		if facts == nil {
			return nil
		}
		return yield(*facts)
	})
	if err != nil || opts.Install == nil {
		return err
	}
	return yield(describeOrder(ctx, opts.Install))
}

// factsOf returns nil for a file of a format that has no facts.
func factsOf(ctx context.Context, f *file) *Facts {
	describe := readers[f.format].facts
	switch {
	case f.err != nil && (describe != nil || f.disk.err != nil):
		return new(newFacts(f.disk.name, f.format, nil, f.err))
	case describe == nil:
		return nil
	}
	body, err := describe(ctx, f)
	return new(newFacts(f.disk.name, f.format, body, err))
}

// ReadFacts reads a facts file: one JSON object per line.
func ReadFacts(r io.Reader) ([]Facts, error) {
	lines := bufio.NewScanner(text.Saved(r))
	lines.Buffer(nil, maxFactsLine)
	var all []Facts
	number := 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		var facts Facts
		if err := facts.UnmarshalJSON(line); err != nil {
			return nil, fmt.Errorf("line %d is not a line of facts (one JSON object per line): %w", number, err)
		}
		all = append(all, facts)
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("line %d: %w", number, err)
	}
	return all, nil
}

// WriteFacts writes facts as lines that [ReadFacts] reads.
func WriteFacts(w io.Writer, facts ...Facts) error {
	for _, f := range facts {
		line, err := text.JSON(f, "")
		if err == nil {
			_, err = w.Write(line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// factText spells bytes from a file as facts do: each byte is one code point.
func factText(raw string) string {
	var out strings.Builder
	out.Grow(len(raw))
	for i := range len(raw) {
		out.WriteRune(rune(raw[i]))
	}
	return out.String()
}

// factFloat is a measured number. It is always written with a fraction or an exponent, because two integers are
// compared exactly. With the omitzero option, a value that is not finite is left out.
type factFloat float32

// IsZero reports whether the value is to be left out.
func (f factFloat) IsZero() bool { return math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) }

// MarshalJSON implements json.Marshaler.
func (f factFloat) MarshalJSON() ([]byte, error) {
	number := strconv.AppendFloat(nil, float64(f), 'g', -1, 32)
	if !bytes.ContainsAny(number, ".e") {
		number = append(number, ".0"...)
	}
	return number, nil
}
