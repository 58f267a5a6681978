package edit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/parallel"
)

// The codes of the warnings of [Replace].
const (
	WarnPathInText diag.Code = "replace-path-in-text" // a book or a script mentions a path, and is left as it is
	WarnHidesCopy  diag.Code = "replace-hides-copy"   // a changed file has the name of another input, which stays
)

// ReplaceOptions says what [Replace] does.
type ReplaceOptions struct {
	// Old is a part of a path, in any letter case and with either slash. If it begins with a top folder such as
	// textures/, it also matches the paths that leave that folder out, as those in records do.
	Old string
	// New takes the place of Old, with the slashes of the path that it goes into.
	New string
	// Paths names plugins, meshes, materials, archives, and folders of these.
	Paths []string
	// Output is the folder for the changed files. Each has the path that it has below the folder that it comes
	// from, as if an archive were unpacked where it lies. A file that is named by itself keeps only its name.
	Output string
	// Format says how files are read.
	Format format.Options
	// Workers bounds the goroutines that read files. Zero means one for each processor.
	Workers int
}

// Replacement says what [Replace] changes.
type Replacement struct {
	Changes []PathChange `json:"changes"`
	// Searched counts the plugins, meshes and materials, and PassedOver the other files.
	Searched   int `json:"searched"`
	PassedOver int `json:"passed_over"`

	Warnings []diag.Warning `json:"-"`
	Plan
}

// PathChange is one path that changes.
type PathChange struct {
	File   string  `json:"file"`             // below the output, with forward slashes
	Record *Record `json:"record,omitempty"` // in a plugin
	Field  string  `json:"field"`
	Old    string  `json:"old"`
	New    string  `json:"new"`
}

// Replace plans copies of plugins, meshes and materials in which a part of the paths of assets is replaced. Only
// fields that hold a path change, and only files that change are written. Those from an archive become loose files.
//
// If some files cannot be changed safely, the error joins one for each. Undecoded bytes that might hold the old text
// give one that matches [ErrUndecodedPath].
func Replace(ctx context.Context, options ReplaceOptions) (*Replacement, error) {
	rule, err := newReplaceRule(options.Old, options.New)
	if err != nil {
		return nil, err
	}
	found := format.Walk(options.Paths...)
	outcomes := make([]outcome, len(found))
	err = parallel.For(ctx, options.Workers, len(found), func(_, i int) {
		outcomes[i] = outcome{rule: rule, options: options.Format}
		outcomes[i].search(ctx, found[i])
	})
	if err != nil {
		return nil, err
	}
	result := &Replacement{Changes: []PathChange{}, Plan: newPlan()}
	for _, file := range found {
		result.protect(file.Path)
	}
	err = result.gather(outcomes, options.Output)
	if err != nil {
		return nil, err
	}
	return result, nil
}

// gather plans the files that change, and joins the faults of those that cannot.
func (r *Replacement) gather(outcomes []outcome, output string) error {
	copies := map[string][]*searchedFile{}
	for _, o := range outcomes {
		for _, file := range o.files {
			name := strings.ToLower(file.name)
			copies[name] = append(copies[name], file)
		}
	}
	var faults []error
	for _, o := range outcomes {
		r.Searched, r.PassedOver = r.Searched+len(o.files), r.PassedOver+o.passedOver
		faults = append(faults, o.faults...)
		for _, file := range o.files {
			faults = append(faults, r.take(file, copies[strings.ToLower(file.name)], output))
		}
	}
	return errors.Join(faults...)
}

// take plans one file. copies holds all the files of its name, of which the output can have only one.
func (r *Replacement) take(file *searchedFile, copies []*searchedFile, output string) error {
	isLoose := func(other *searchedFile) bool { return !other.archived }
	if slices.ContainsFunc(copies, isLoose) { // the games pass over a copy in an archive
		copies = slices.DeleteFunc(slices.Clone(copies), func(other *searchedFile) bool { return other.archived })
	}
	if !slices.Contains(copies, file) {
		return nil
	}
	r.Warnings = append(r.Warnings, file.warnings...)
	if !file.changed() {
		return nil
	}
	first := copies[slices.IndexFunc(copies, (*searchedFile).changed)]
	if !bytes.Equal(first.data, file.data) {
		return fmt.Errorf("%s and %s would both be written to %s; name only the one that the game loads",
			first.source, file.source, file.name)
	}
	if first != file {
		return nil
	}
	for _, other := range copies {
		if !other.changed() {
			r.Warnings = append(r.Warnings, diag.Warnf(WarnHidesCopy, diag.NoOffset,
				"%s is made from %s, and will hide %s, which has no path to change", file.name, file.source, other.source))
		}
	}
	for _, change := range file.changes {
		change.File = file.name
		r.Changes = append(r.Changes, change)
	}
	return r.add(filepath.Join(output, filepath.FromSlash(file.name)), file.data, file.verify)
}

// outcome is what becomes of one file on disk, which may be an archive.
type outcome struct {
	rule    pathRule
	options format.Options

	files      []*searchedFile
	passedOver int
	faults     []error
}

// searchedFile is a plugin, a mesh or a material.
type searchedFile struct {
	rewrite
	name     string // below the output
	source   string // where it was read from, for messages
	archived bool
}

func (f *searchedFile) changed() bool { return len(f.changes) > 0 }

var searchedFormats = []format.Format{format.Plugin, format.Mesh, format.Material, format.StarfieldMaterial}

func (o *outcome) search(ctx context.Context, found format.Found) {
	file, err := format.Open(found.Path, o.options)
	promised := format.ByName(found.Path)
	if err != nil || found.Err != nil {
		o.passedOver++
		if found.Err != nil || promised == format.Archive || slices.Contains(searchedFormats, promised) {
			o.faults = append(o.faults, cmp.Or(found.Err, err))
		}
		return
	}
	defer file.Close()
	if file.Format != format.Archive {
		o.searchFile(file, found.Name)
		return
	}
	archive, err := file.Archive()
	if err != nil {
		o.faults = append(o.faults, fmt.Errorf("%s: %w", file, err))
		return
	}
	for entry := range archive.Entries() {
		if ctx.Err() != nil || !slices.Contains(searchedFormats, format.ByName(entry.Path())) {
			o.passedOver++
			continue
		}
		inner, err := file.Unpack(entry)
		err = cmp.Or(err, entry.CheckName())
		if err != nil {
			o.faults = append(o.faults, fmt.Errorf("%s: %w", file, err))
			continue
		}
		o.searchFile(inner, path.Join(path.Dir(found.Name), entry.Path()))
	}
}

func (o *outcome) searchFile(file *format.File, name string) {
	if !slices.Contains(searchedFormats, file.Format) {
		o.passedOver++
		return
	}
	change, err := rewritePaths(file, &pathEditor{rule: o.rule, page: o.options.CodePage})
	if err != nil {
		o.faults = append(o.faults, fmt.Errorf("%s: %w", file, err))
		return
	}
	searched := &searchedFile{name: name, source: file.String(), archived: file.Entry != ""}
	if change != nil {
		searched.rewrite = *change
	}
	o.files = append(o.files, searched)
}
