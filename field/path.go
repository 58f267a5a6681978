package field

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// ErrNotFound is matched by the error for a path or an offset that no field has.
var ErrNotFound = errors.New("no such field")

// SkipParts is returned by the function that [Walk] calls, to leave out what lies below that field.
var SkipParts = errors.New("skip the parts of this field") //nolint:staticcheck // named like fs.SkipDir

// Path leads from the root of a tree to a field. A step is a field's name, or "[3]" for an item of a list.
type Path []string

// String returns the path as in "blocks[2].transform.scale".
func (p Path) String() string {
	var out strings.Builder
	for i, step := range p {
		if i > 0 && !isIndex(step) {
			out.WriteByte('.')
		}
		out.WriteString(step)
	}
	return out.String()
}

// ParsePath is the inverse of [Path.String].
func ParsePath(text string) Path {
	steps := strings.Split(strings.ReplaceAll(text, "[", ".["), ".")
	return slices.DeleteFunc(steps, func(step string) bool { return step == "" })
}

func isIndex(step string) bool { return strings.HasPrefix(step, "[") }

// Step returns the step of a path that leads from f to its part at a position.
func (f Field) Step(position int, part Field) string {
	if f.Is(List) {
		return "[" + strconv.Itoa(position) + "]"
	}
	return part.Name
}

// Walk calls visit for each field before its parts or inner fields, and stops at the first error of either the
// tree or visit. The path is valid only during the call.
func Walk(fields Seq, visit func(path Path, f Field) error) error {
	return walk(Field{Parts: fields}, make(Path, 0, 16), visit)
}

func walk(parent Field, path Path, visit func(Path, Field) error) error {
	position := 0
	for f, err := range parent.Children() {
		if err != nil {
			return err
		}
		below := append(path, parent.Step(position, f))
		position++
		err = visit(below, f)
		if err == nil && (f.Parts != nil || f.Inner != nil) {
			err = walk(f, below, visit)
		}
		if err != nil && !errors.Is(err, SkipParts) {
			return err
		}
	}
	return nil
}

// At returns the leaf that holds the byte at an offset, and its path. It decodes only the fields on the way there.
// If the byte lies in or after damage, the error is the tree's, and the path leads as far as the tree does.
func At(fields Seq, offset int64) (Field, Path, error) {
	var path Path
	f := Field{Parts: fields}
	for !f.IsLeaf() {
		holds := func(_ string, part Field) bool { return part.Offset <= offset && offset < part.End() }
		part, step, err := f.first(holds)
		if errors.Is(err, ErrNotFound) {
			err = fmt.Errorf("%w at offset %d", ErrNotFound, offset)
		}
		if err != nil {
			return Field{}, path, err
		}
		f, path = part, append(path, step)
	}
	return f, path, nil
}

// Find returns the field that a path names. Letter case does not count.
func Find(fields Seq, path Path) (Field, error) {
	f := Field{Parts: fields}
	for i, wanted := range path {
		named := func(step string, _ Field) bool { return strings.EqualFold(step, wanted) }
		part, _, err := f.first(named)
		if errors.Is(err, ErrNotFound) && f.Is(Wrapper) {
			part, _, err = f.Content().first(named)
		}
		if errors.Is(err, ErrNotFound) {
			err = fmt.Errorf("%w: %s", ErrNotFound, path[:i+1])
		}
		if err != nil {
			return Field{}, err
		}
		f = part
	}
	return f, nil
}

// first returns the first child of f that matches, and the step to it.
func (f Field) first(matches func(step string, part Field) bool) (Field, string, error) {
	position := 0
	for part, err := range f.Children() {
		if err != nil {
			return Field{}, "", err
		}
		step := f.Step(position, part)
		if matches(step, part) {
			return part, step, nil
		}
		position++
	}
	return Field{}, "", ErrNotFound
}
