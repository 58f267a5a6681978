package edit

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/bgsm"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/mat"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// ErrUndecodedPath is matched by the error for bytes that no layout explains and that might hold a path which has to
// change.
var ErrUndecodedPath = errors.New("bytes that are not decoded might hold a path that has to change")

// pathRule says how the paths of assets change.
type pathRule interface {
	// apply returns the new path, which is the old one if the rule is not about it.
	apply(kind field.Asset, path string) (string, error)
	// mayMatch quickly rules out bytes that hold no path which changes.
	mayMatch(data []byte, page codepage.CodePage) bool
	// occursIn reports whether undecoded bytes, read as text, may hold a path which changes.
	occursIn(undecoded string) bool
}

// rewrite is a file with other paths. One without changes has only warnings.
type rewrite struct {
	data     []byte
	changes  []PathChange
	warnings []diag.Warning
	verify   func(data []byte) error
}

// rewritePaths returns nil if there is nothing to say of the file.
func rewritePaths(file *format.File, e *pathEditor) (*rewrite, error) {
	data, err := file.Bytes()
	if err != nil {
		return nil, err
	}
	switch file.Format {
	case format.Plugin:
		return rewritePlugin(data, file.DecodeOptions(), e.rule)
	case format.Mesh:
		return rewriteMesh(data, e)
	case format.Material:
		return rewriteMaterial(data, e)
	}
	return rewriteStarfieldMaterial(data, e)
}

// pathEditor finds in a tree of fields the paths that a rule changes.
type pathEditor struct {
	rule pathRule
	page codepage.CodePage
	// kindOf, if it is not nil, knows paths that the tree does not mark.
	kindOf func(field.Path, field.Field) field.Asset
	// unread, if it is set, names a top-level field that no game reads, so that nothing in it has to change.
	unread string
}

// survey is what a pathEditor has found in one tree.
type survey struct {
	changes   []PathChange
	leaves    []field.Field // one for each change
	undecoded []located
	mentions  []string // the fields that hold no path, but other text in which one that changes seems to stand
	meant     digest   // of the tree once it is changed
}

type located struct {
	path string
	data []byte
}

// textOf returns the text of a leaf, which in a mesh may be an index into the table of strings.
func textOf(f field.Field) (string, bool) {
	if f.Type == field.I32 && f.Is(field.Indirect) {
		return f.Meaning, true
	}
	return f.Text, f.Type == field.Text
}

// assetOf returns the kind of file that a leaf is the path of. The name of a script is no path.
func (e *pathEditor) assetOf(path field.Path, f field.Field) field.Asset {
	switch {
	case f.Asset == field.Script:
		return ""
	case f.Asset == "" && e.kindOf != nil:
		return e.kindOf(path, f)
	}
	return f.Asset
}

func (e *pathEditor) survey(fields field.Seq) (*survey, error) {
	s := &survey{}
	var fault, err error
	s.meant, err = digestOf(fields, func(path field.Path, f field.Field) (string, bool) {
		old, isText := textOf(f)
		kind := e.assetOf(path, f)
		if kind == "" {
			fault = cmp.Or(fault, e.checkUndecoded(s, path, f))
			if isText && slices.ContainsFunc(pathLike.FindAllString(old, -1), e.rule.occursIn) {
				s.mentions = append(s.mentions, shortPath(path))
			}
			return old, isText
		}
		changed, err := e.rule.apply(kind, old)
		fault = cmp.Or(fault, err)
		if changed != old {
			s.changes = append(s.changes, PathChange{Field: shortPath(path), Old: old, New: changed})
			s.leaves = append(s.leaves, f)
		}
		return changed, true
	})
	return s, cmp.Or(err, fault)
}

// shortPath spells the path of a leaf without a last step that only tells it from its frame or its length.
func shortPath(path field.Path) string {
	if last := len(path) - 1; last > 0 && (path[last] == "value" || path[last] == "text") {
		return path[:last].String()
	}
	return path.String()
}

// pathLike matches what looks like a path among other words, or among opaque bytes, which may hold any few letters.
var pathLike = regexp.MustCompile(`[ -~]{3,}[/\\][ -~]{2,}\.[A-Za-z]{3}`)

func (e *pathEditor) checkUndecoded(s *survey, path field.Path, f field.Field) error {
	var suspects [][]byte
	switch {
	case e.unread != "" && path[0] == e.unread:
	case f.Is(field.Undecoded):
		s.undecoded = append(s.undecoded, located{path.String(), f.Data})
		suspects = [][]byte{f.Data}
	case f.Type == field.Bytes && !f.Is(field.Unused) && e.rule.mayMatch(f.Data, e.page):
		suspects = pathLike.FindAll(f.Data, -1)
	}
	for _, data := range suspects {
		if e.rule.mayMatch(data, e.page) && e.rule.occursIn(e.page.Decode(string(data))) {
			return fmt.Errorf("%s: %w", path, ErrUndecodedPath)
		}
	}
	return nil
}

// confirm fails unless a tree holds the new paths, and otherwise what the surveyed one did.
func (s *survey) confirm(fields field.Seq) error {
	now, err := digestOf(fields, func(_ field.Path, f field.Field) (string, bool) { return textOf(f) })
	if err == nil && now != s.meant {
		err = errors.New("it differs in more than the paths")
	}
	return err
}

func (s *survey) result(data []byte, tree func([]byte) field.Seq) *rewrite {
	meant := &survey{meant: s.meant} // holds on to nothing of the old file
	verify := func(data []byte) error { return meant.confirm(tree(data)) }
	return &rewrite{data: data, changes: s.changes, verify: verify}
}

func rewriteMesh(data []byte, e *pathEditor) (*rewrite, error) {
	if !e.rule.mayMatch(data, e.page) {
		return nil, nil
	}
	mesh, err := nif.Parse(data)
	if err != nil {
		return nil, err
	}
	changed := false
	for _, b := range mesh.Blocks {
		block.EachPath(b, func(kind field.Asset, stored *string) {
			old := e.page.Decode(*stored)
			path, fault := e.rule.apply(kind, old)
			if fault == nil && path != old {
				changed = true
				*stored, fault = e.page.Encode(path)
			}
			err = cmp.Or(err, fault)
		})
	}
	isOdd := func(span nif.Span) bool { return span.Status != nif.Clean }
	if err != nil || !changed && !slices.ContainsFunc(mesh.Spans, isOdd) {
		return nil, err
	}
	e.unread = "trailing" // a tool that saves over a longer mesh can leave its end after the footer
	tree := func(data []byte) field.Seq { return nif.Tree(data, e.page) }
	s, err := e.survey(tree(data))
	if err == nil {
		err = e.checkStringTable(mesh.Header.Strings, s.undecoded)
	}
	if err != nil || len(s.changes) == 0 {
		return nil, err
	}
	data, err = mesh.Bytes()
	return s.result(data, tree), err
}

// checkStringTable fails if undecoded bytes of a mesh may be the index of a path that has to change.
func (e *pathEditor) checkStringTable(table []string, undecoded []located) error {
	suspect := map[uint32]bool{}
	for i, stored := range table {
		entry := e.page.Decode(stored)
		if strings.ContainsAny(entry, `./\`) && e.rule.occursIn(entry) {
			suspect[uint32(i)] = true
		}
	}
	for _, part := range undecoded {
		for at := 0; at+4 <= len(part.data); at++ {
			if suspect[binary.LittleEndian.Uint32(part.data[at:])] {
				return fmt.Errorf("%s: %w", part.path, ErrUndecodedPath)
			}
		}
	}
	return nil
}

func rewriteMaterial(data []byte, e *pathEditor) (*rewrite, error) {
	tree := func(data []byte) field.Seq { return bgsm.Tree(data, e.page) }
	s, err := e.survey(tree(data))
	if err != nil || len(s.changes) == 0 {
		return nil, err
	}
	data, err = bgsm.ReplacePaths(data, e.page, func(leaf field.Field) string {
		path, _ := e.rule.apply(leaf.Asset, leaf.Text) // the survey has met its errors
		return path
	})
	return s.result(data, tree), err
}

func rewriteStarfieldMaterial(data []byte, e *pathEditor) (*rewrite, error) {
	e.kindOf = func(path field.Path, f field.Field) field.Asset {
		inherits := path[len(path)-1] == "parent" || path[0] == "import"
		if inherits && text.Extension(f.Text) == ".mat" {
			return field.Material
		}
		if path[0] == "summary" && path[len(path)-1] == "file" && f.Type == field.Text { // the editor's own list
			return field.Texture
		}
		return ""
	}
	s, err := e.survey(mat.Tree(data))
	if err != nil || len(s.changes) == 0 {
		return nil, err
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	var done int64
	for i, leaf := range s.leaves {
		out.Write(data[done:leaf.Offset])
		_ = encoder.Encode(s.changes[i].New) // any text can be encoded, and a buffer takes everything
		out.Truncate(out.Len() - len("\n"))
		done = leaf.End()
	}
	out.Write(data[done:])
	return s.result(out.Bytes(), mat.Tree), nil
}
