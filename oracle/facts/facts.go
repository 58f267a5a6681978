// Package facts describes game files in lines of JSON that any other reader can also produce, so that two readers can
// be compared. [Gather] makes the lines, and [Read] and [Write] store them. Package crosscheck compares them.
package facts

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/internal/text"
)

// maxFactsLine bounds one line of a facts file. An archive of 500,000 entries needs about 90 MiB.
const maxFactsLine = 128 << 20

// Facts is what one reader found in one file: a JSON object, whose keys docs/facts.md lists. Other readers may
// hold fewer or more keys, so the object is kept whole; unmarshal it into a struct that has the keys you want.
type Facts struct {
	head factsHead
	line []byte
}

type factsHead struct {
	File   string        `json:"file"`
	Format format.Format `json:"format,omitempty"`
	Error  string        `json:"error,omitempty"`
}

// File returns the file's path below the folder that was read, with "/".
func (f Facts) File() string { return f.head.File }

// Format returns the file's format.
func (f Facts) Format() format.Format { return f.head.Format }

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

// New returns the facts of a file. Keys is anything that encodes as a JSON object, whose keys follow "file" and
// "format". If err is not nil, the facts say instead that the reader could not read the file.
func New(file string, kind format.Format, keys any, err error) Facts {
	var object []byte
	if err == nil {
		object, err = json.Marshal(keys)
	}
	head := factsHead{File: file, Format: kind}
	if err != nil {
		head.Error = sweep.Cause(err).Error()
		return Facts{head: head}
	}
	line, _ := json.Marshal(head) // three strings always encode
	if len(object) > len("{}") && object[0] == '{' {
		line[len(line)-1] = ','
		line = append(line, object[1:]...)
	}
	return Facts{head: head, line: line}
}

// Gather reads the archives, plugins, meshes and trees at and below paths, and calls yield with the facts of each
// in name order. A file that cannot be read has facts too, with [Facts.Err] set. An error from yield ends the work.
func Gather(ctx context.Context, paths []string, opts check.Options, yield func(Facts) error) error {
	err := sweep.Files(ctx, format.Walk(paths...), sweep.Options(opts), func(f *sweep.File) *Facts {
		if !f.Format.HasFacts() && f.Disk.Err == nil {
			return nil
		}
		keys, err := f.Facts(ctx)
		return new(New(f.Disk.Name, f.Format, keys, err))
	}, func(facts *Facts) error {
		if facts == nil {
			return nil
		}
		return yield(*facts)
	})
	if err != nil || opts.Install == nil {
		return err
	}
	return yield(OfOrder(ctx, opts.Install))
}

// Read reads a facts file: one JSON object per line.
func Read(r io.Reader) ([]Facts, error) {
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

// Write writes facts as lines that [Read] reads.
func Write(w io.Writer, facts ...Facts) error {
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
