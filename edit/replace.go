package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/parallel"
	"github.com/byrokit/byrokit/internal/text"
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
	// Output is the folder for the changed files. Each has the path that it has below the folder or in the archive
	// that it comes from; a file that is named by itself keeps only its name.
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
	loose := map[string]bool{}
	for _, file := range found {
		result.protect(file.Path)
		loose[strings.ToLower(file.Name)] = true
	}
	var faults []error
	for _, o := range outcomes {
		result.Searched, result.PassedOver = result.Searched+o.searched, result.PassedOver+o.passedOver
		faults = append(faults, o.faults...)
		for _, file := range o.files {
			if !file.archived || !loose[strings.ToLower(file.name)] { // a copy must not hide the loose file
				faults = append(faults, result.take(file, options.Output))
			}
		}
	}
	err = errors.Join(faults...)
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (r *Replacement) take(file changedFile, output string) error {
	for _, change := range file.changes {
		change.File = file.name
		r.Changes = append(r.Changes, change)
	}
	r.Warnings = append(r.Warnings, file.warnings...)
	return r.add(filepath.Join(output, filepath.FromSlash(file.name)), file.data, file.verify)
}

// outcome is what becomes of one file on disk, which may be an archive.
type outcome struct {
	rule    pathRule
	options format.Options

	files                []changedFile
	searched, passedOver int
	faults               []error
}

type changedFile struct {
	*rewrite
	name     string
	archived bool
}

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
		o.searchFile(inner, entry.Path())
	}
}

func (o *outcome) searchFile(file *format.File, name string) {
	if !slices.Contains(searchedFormats, file.Format) {
		o.passedOver++
		return
	}
	o.searched++
	change, err := rewritePaths(file, &pathEditor{rule: o.rule, page: o.options.CodePage})
	if err != nil {
		o.faults = append(o.faults, fmt.Errorf("%s: %w", file, err))
	} else if change != nil {
		o.files = append(o.files, changedFile{change, name, file.Entry != ""})
	}
}

// topFolders holds the folder that the games put before a path of each kind, unless the path has it.
var topFolders = map[field.Asset]string{
	field.Mesh: "meshes", field.Texture: "textures", field.Material: "materials", field.Geometry: "geometries",
	field.Sound: "sound", field.Music: "music", field.Tree: "trees",
}

// replaceRule replaces a part of each path.
type replaceRule struct {
	old *regexp.Regexp
	new string // with forward slashes
	// top is the top folder with which the old text begins, if any. below then matches the rest at the start of a path.
	top   string
	below *regexp.Regexp
	// anywhere matches the old text without its top folder, and clue is the longest stretch of plain ASCII in that.
	anywhere *regexp.Regexp
	clue     string
}

var (
	slashes    = regexp.MustCompile(`[/\\]+`)
	plainASCII = regexp.MustCompile(`[ -.0-~]+`)
)

// pattern returns an expression for a text with forward slashes, in any case and with any slashes.
func pattern(part string) string {
	return "(?i)" + strings.ReplaceAll(regexp.QuoteMeta(part), "/", slashes.String())
}

func newReplaceRule(old, replacement string) (*replaceRule, error) {
	switch {
	case old == "":
		return nil, errors.New("the text to replace is empty")
	case strings.ContainsRune(old+replacement, 0) || !utf8.ValidString(old+replacement):
		return nil, errors.New("a path must be text without a NUL character")
	}
	old = slashes.ReplaceAllString(old, "/")
	r := &replaceRule{old: regexp.MustCompile(pattern(old)), new: slashes.ReplaceAllString(replacement, "/")}
	rest := old
	for _, top := range topFolders {
		if below, found := cutTop(old, top); found {
			r.top, rest = top, below
			r.below = regexp.MustCompile("^" + pattern(rest))
		}
	}
	r.anywhere = regexp.MustCompile(pattern(cmp.Or(rest, old)))
	for _, stretch := range plainASCII.FindAllString(rest, -1) {
		if len(stretch) > len(r.clue) {
			r.clue = stretch
		}
	}
	return r, nil
}

// cutTop returns what follows a top folder at the start of a path with forward slashes, or after Data/ there.
func cutTop(path, top string) (string, bool) {
	for _, start := range []string{top + "/", "data/" + top + "/"} {
		if strings.HasPrefix(text.Fold(path), start) {
			return path[len(start):], true
		}
	}
	return "", false
}

func (r *replaceRule) apply(kind field.Asset, path string) (string, error) {
	inStyle := func(part string) string {
		if strings.Contains(path, "/") && !strings.Contains(path, `\`) {
			return part
		}
		return strings.ReplaceAll(part, "/", `\`)
	}
	if r.old.MatchString(path) {
		return r.old.ReplaceAllLiteralString(path, inStyle(r.new)), nil
	}
	if r.top == "" || topFolders[kind] != r.top {
		return path, nil
	}
	start := pathFromTop(path, r.top)
	matched := r.below.FindStringIndex(path[start:])
	if matched == nil {
		return path, nil
	}
	rest, stays := cutTop(r.new, r.top)
	if !stays {
		return "", fmt.Errorf("the path %q is read from the folder %s, and cannot lead out of it", path, r.top)
	}
	return path[:start] + inStyle(rest) + path[start+matched[1]:], nil
}

// pathFromTop returns where the part of a path below its top folder begins.
func pathFromTop(path, top string) int {
	rest := strings.TrimLeft(strings.ReplaceAll(path, `\`, "/"), "/ ")
	if below, found := cutTop(rest, top); found {
		rest = below
	}
	return len(path) - len(rest)
}

func (r *replaceRule) mayMatch(data []byte, _ codepage.CodePage) bool {
	return mentions(data, r.clue, codepage.UTF8)
}

func (r *replaceRule) occursIn(undecoded string) bool { return r.anywhere.MatchString(undecoded) }
