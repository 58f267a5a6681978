// Package edit makes changed copies of plugins, meshes and materials.
//
// People play with these files, so nothing may be lost. Each job only reads, and returns a report of what it changes
// with a [Plan] of the files to write. Before a job returns, it has parsed each result again and compared it with what
// was meant. [Plan.Write] then writes all the files or none, and never over a file that the job has read.
package edit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/byrokit/byrokit/internal/safefile"
)

// ErrInPlace is matched by the error for an output that is one of the job's inputs, under any name.
var ErrInPlace = errors.New("is an input, and inputs are never changed, even with --force; choose another output")

// Plan holds the files that a job would write.
type Plan struct {
	Files []File `json:"files"`

	inputs []string // the files on disk that the job has read
}

// File is one file of a [Plan].
type File struct {
	Path string `json:"path"`
	Size int    `json:"size"`
	// Data must not be changed.
	Data []byte `json:"-"`
}

// WriteOptions says how a [Plan] is written.
type WriteOptions struct {
	// Force replaces files that exist, unless they are inputs.
	Force bool
	// DryRun gives the errors that writing would give for the files that exist now, and writes nothing.
	DryRun bool
}

// newPlan returns a plan without files that protects the named inputs.
func newPlan(inputs ...string) Plan { return Plan{Files: []File{}, inputs: inputs} }

// protect keeps the plan from replacing files on disk.
func (p *Plan) protect(inputs ...string) { p.inputs = append(p.inputs, inputs...) }

// add puts a file into the plan if verify, which parses data again and compares it with what was meant, accepts it.
// Only a plain copy of another file has a nil verify.
func (p *Plan) add(path string, data []byte, verify func(data []byte) error) error {
	if verify != nil {
		if err := verify(data); err != nil {
			return fmt.Errorf("%s would not read back as it was meant, so nothing is written: %w", path, err)
		}
	}
	p.Files = append(p.Files, File{Path: path, Size: len(data), Data: data})
	return nil
}

// Write writes every file of the plan, or after an error none. Each is read back from the disk before it gets its
// name. A file that exists gives an error that matches [io/fs.ErrExist] or [ErrInPlace].
func (p *Plan) Write(ctx context.Context, options WriteOptions) error {
	if err := p.check(options.Force); err != nil || options.DryRun {
		return err
	}
	files := make([]safefile.File, len(p.Files))
	for i, file := range p.Files {
		files[i] = safefile.File{Path: file.Path, Data: file.Data}
	}
	return safefile.WriteAll(ctx, files, options.Force)
}

func (p *Plan) check(force bool) error {
	inputs := statAll(p.inputs)
	taken := map[string]bool{}
	for _, file := range p.Files {
		name := strings.ToLower(filepath.Clean(file.Path)) // the games take names in any letter case
		switch {
		case taken[name]:
			return fmt.Errorf("%s would be written twice, from different inputs", file.Path)
		case inputs.has(file.Path):
			return fmt.Errorf("%s %w", file.Path, ErrInPlace)
		}
		taken[name] = true
	}
	for _, file := range p.Files {
		if err := safefile.Check(file.Path, force); err != nil {
			return err
		}
	}
	return nil
}

// fileSet knows files by their identity on disk, whatever links lead to them.
type fileSet map[fileStamp][]os.FileInfo

// fileStamp is the same under all the names of a file, and spares comparing each file with every other.
type fileStamp struct{ size, modified int64 }

func stampOf(info os.FileInfo) fileStamp { return fileStamp{info.Size(), info.ModTime().UnixNano()} }

func statAll(names []string) fileSet {
	set := fileSet{}
	for _, name := range names {
		if info, err := os.Stat(name); err == nil {
			set[stampOf(info)] = append(set[stampOf(info)], info)
		}
	}
	return set
}

func (s fileSet) has(name string) bool {
	info, err := os.Stat(name)
	if err != nil {
		return false
	}
	for _, other := range s[stampOf(info)] {
		if os.SameFile(info, other) {
			return true
		}
	}
	return false
}
