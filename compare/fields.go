package compare

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/fieldtext"
)

// Fields yields what differs between two trees of one format, or between the parts of two fields, such as two
// versions of a record. If a tree is damaged, it yields the changes before the damage and then the error.
func Fields(before, after field.Seq, opts Options) iter.Seq2[Change, error] {
	return changes(before, after, opts, nil)
}

func changes(before, after field.Seq, opts Options, shortcut *shortcut) iter.Seq2[Change, error] {
	return func(yield func(Change, error) bool) {
		d := differ{opts: opts, shortcut: shortcut, report: func(c Change) bool { return yield(c, nil) }}
		err := d.root(field.Field{Parts: before}, field.Field{Parts: after})
		if err != nil && !errors.Is(err, errStopped) {
			yield(Change{}, err)
		}
	}
}

// errStopped unwinds a comparison whose consumer wants no more.
var errStopped = errors.New("stopped")

var errUnread = diag.Unsupportedf("a tree whose leaves do not hold their bytes, such as an archive's, cannot " +
	"be compared")

// differ is one comparison of two trees under way.
type differ struct {
	opts   Options
	report func(Change) bool
	path   field.Path
	within *field.Field // the outermost item of a list that holds the current field
	blocks *blocks      // nil for trees that have no links

	shortcut *shortcut // nil for trees without their files
}

func (d *differ) root(a, b field.Field) error {
	var err error
	d.blocks, err = alignBlocks(a, b)
	if err != nil {
		return err
	}
	err = d.parts(a, b)
	if err != nil || d.blocks == nil {
		return err
	}
	return d.unmatchedBlocks()
}

// change reports a change at the current path.
func (d *differ) change(c Change) error {
	c.Path = slices.Clone(d.path)
	if d.within != nil {
		c.Within = strings.TrimSpace(d.within.Name + " " + d.within.Meaning)
	}
	if !d.report(c) {
		return errStopped
	}
	return nil
}

// below calls do with the path one step longer.
func (d *differ) below(step string, do func() error) error {
	d.path = append(d.path, step)
	defer func() { d.path = d.path[:len(d.path)-1] }()
	return do()
}

func (d *differ) added(step string, f field.Field) error {
	return d.below(step, func() error { return d.change(Change{Kind: Added, New: show(f, step), NewField: f}) })
}

func (d *differ) removed(step string, f field.Field) error {
	return d.below(step, func() error { return d.change(Change{Kind: Removed, Old: show(f, step), OldField: f}) })
}

// item compares two versions of an item of a list.
func (d *differ) item(step string, a, b field.Field) error {
	if d.within == nil && hasChildren(b) && (b.Meaning+b.Key != "" || d.inBlocks()) {
		d.within = &b
		defer func() { d.within = nil }()
	}
	return d.below(step, func() error {
		if a.Name != b.Name { // such as a record that has another type now
			return d.change(Change{Kind: Changed, Old: show(a, step), New: show(b, step), OldField: a, NewField: b})
		}
		return d.field(a, b)
	})
}

// field compares two versions of the field at the current path.
func (d *differ) field(a, b field.Field) error {
	switch {
	case !hasChildren(a) || !hasChildren(b):
		return d.leaf(a, b)
	case d.inBlocks():
		return d.matchedBlocks()
	case a.Is(field.List) && b.Is(field.List):
		return d.list(a, b)
	}
	return d.parts(a, b)
}

// inBlocks reports whether the current field is the list of blocks.
func (d *differ) inBlocks() bool {
	return d.blocks != nil && len(d.path) == 1 && d.path[0] == blocksName
}

func hasChildren(f field.Field) bool { return f.Parts != nil || f.Inner != nil }

// content yields the children of f that hold something, each without its framing.
func content(f field.Field) field.Seq {
	return func(yield func(field.Field, error) bool) {
		for part, err := range f.Children() {
			if err == nil && part.Is(field.Framing|field.Unused) {
				continue
			}
			part = part.Content()
			if !part.Is(field.Framing|field.Unused) && !yield(part, err) {
				return
			}
		}
	}
}

// parts matches the parts of two fields by name. The keyed fields in their containers are matched all together.
func (d *differ) parts(a, b field.Field) error {
	olds, oldDamage := field.Collect(content(a))
	news, newDamage := field.Collect(content(b))
	damage := cmp.Or(oldSide.damage(oldDamage), newSide.damage(newDamage))
	olds, oldContainers := splitContainers(olds)
	news, newContainers := splitContainers(news)
	partners := matchByName(olds, news)
	matched := make([]bool, len(olds))
	for i, part := range news {
		var err error
		if at := partners[i]; at >= 0 {
			matched[at] = true
			err = d.part(olds[at], part)
		} else if damage == nil && !d.linksToUnmatched(part, newSide, part.Name) {
			err = d.added(part.Name, part)
		}
		if err != nil {
			return err
		}
	}
	for i, part := range olds {
		if matched[i] || damage != nil || d.linksToUnmatched(part, oldSide, part.Name) {
			continue
		}
		err := d.removed(part.Name, part)
		if err != nil {
			return err
		}
	}
	if oldContainers == nil && newContainers == nil {
		return damage
	}
	return d.keyed(filed(field.Of(oldContainers, oldDamage)), filed(field.Of(newContainers, newDamage)))
}

// The parts of a record. Paths leave out the body's name, since it would be in every one, and a record that is shown
// in a few words is shown by its body alone.
const headerName, bodyName = "record_header", "fields"

func (d *differ) part(a, b field.Field) error {
	if b.Name == bodyName && hasChildren(a) && hasChildren(b) {
		return d.field(a, b)
	}
	return d.below(b.Name, func() error { return d.field(a, b) })
}

func splitContainers(parts []field.Field) (others, containers []field.Field) {
	others = parts[:0]
	for _, part := range parts {
		if part.Is(field.Container) {
			containers = append(containers, part)
		} else {
			others = append(others, part)
		}
	}
	return others, containers
}

// matchByName returns, for each of news, the position of its namesake among olds, or -1.
func matchByName(olds, news []field.Field) []int {
	var byName map[string]int // most structs have the same parts, and need none
	partners := make([]int, len(news))
	for i := range news {
		if i < len(olds) && olds[i].Name == news[i].Name {
			partners[i] = i
			continue
		}
		if byName == nil {
			byName = make(map[string]int, len(olds))
			for at := range olds {
				byName[olds[at].Name] = at + 1
			}
		}
		partners[i] = byName[news[i].Name] - 1
	}
	return partners
}

// leaf compares two fields of which at least one has a value.
func (d *differ) leaf(a, b field.Field) error {
	switch {
	case unread(a) || unread(b):
		return errUnread
	case a.Type == field.Link && b.Type == field.Link && d.blocks != nil:
		return d.links(a, b)
	case hasChildren(a) == hasChildren(b) && sameValue(a, b):
		return nil
	}
	c := Change{Kind: Changed, Old: show(a, ""), New: show(b, ""), OldField: a, NewField: b}
	switch {
	case a.Type == field.Bytes && b.Type == field.Bytes:
		summarizeRun(&c, asRun(a), asRun(b), "byte")
	case a.Type == field.Text && b.Type == field.Text && c.Old == c.New:
		at := sharedStart([]byte(a.Text), []byte(b.Text))
		c.Old, c.New = textFrom(a.Text, at), textFrom(b.Text, at)
	case !a.Is(field.Indirect):
		summarizeRun(&c, a, b, "number")
	}
	return d.change(c)
}

func unread(f field.Field) bool { return !hasChildren(f) && f.Data == nil && f.Size > 0 }

func sameValue(a, b field.Field) bool {
	switch {
	case a.Is(field.Indirect) || b.Is(field.Indirect):
		return a.Value() == b.Value()
	case a.Type == field.Text && b.Type == field.Text:
		return a.Text == b.Text
	case a.Type == b.Type && a.Is(field.BigEndian) == b.Is(field.BigEndian):
		return bytes.Equal(a.Data, b.Data)
	}
	return a.Value() == b.Value()
}

// asRun reads opaque bytes as numbers.
func asRun(f field.Field) field.Field {
	f.Type = field.U8
	return f
}

// summarizeRun shows only the first difference of two long runs, and counts the rest. What both runs end with is left
// out, so that numbers put into one do not make all later ones differ.
func summarizeRun(c *Change, a, b field.Field, unit string) {
	const shownWhole = 16
	m, n := a.Len(), b.Len()
	if max(m, n) <= shownWhole || m*n == 0 {
		return
	}
	same := func(i, j int) bool {
		x, y := a.Number(i), b.Number(j)
		return x == y || x.Type != y.Type && x.Float() == y.Float()
	}
	first, tail := 0, 0
	for first < min(m, n) && same(first, first) {
		first++
	}
	for first+tail < min(m, n) && same(m-1-tail, n-1-tail) {
		tail++
	}
	if m != n {
		c.Old, c.New = fmt.Sprintf("%d %ss", m, unit), fmt.Sprintf("%d %ss", n, unit)
		c.Note = fmt.Sprintf("%d take the place of %d at [%d]", n-first-tail, m-first-tail, first)
		return
	}
	differing := 0
	for i := first; i < n-tail; i++ {
		if !same(i, i) {
			differing++
		}
	}
	if differing > 0 {
		c.Old, c.New = a.Number(first).String(), b.Number(first).String()
		c.Note = fmt.Sprintf("at [%d]; %d of %d %ss differ", first, differing, n, unit)
	}
}

// sharedStart returns how many bytes two values begin with alike.
func sharedStart(a, b []byte) int {
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	return at
}

// textFrom shows a long text from a little before an offset.
func textFrom(text string, offset int) string {
	const context = 20
	rest := strings.ToValidUTF8(text[min(max(offset-context, 0), len(text)):], "")
	return fieldtext.Summary(field.Field{Type: field.Text, Text: "..." + rest})
}

// show returns a field in a few words. It leaves out a name and a key that the last step of its path has already.
func show(f field.Field, step string) string {
	switch {
	case f.Is(field.Indirect) && f.IsLeaf():
		return cmp.Or(fieldtext.Shortened(f.Meaning), `""`)
	case !hasChildren(f):
		return cmp.Or(fieldtext.Summary(f), "nothing")
	}
	words := fieldtext.Shortened(f.Meaning)
	if words == "" {
		words = showParts(f)
	}
	if step == f.Name || step == "" {
		return words
	}
	return strings.TrimSpace(f.Name + " " + words)
}

// showParts shows the first few values in a field that has no summary.
func showParts(f field.Field) string {
	const most = 4
	var words []string
	for part, err := range content(f) {
		if err != nil || len(words) == most {
			words = append(words, "...")
			break
		}
		if part.Name == headerName {
			continue
		}
		value := show(part, "")
		if !f.Is(field.List) && part.Name != bodyName {
			value = part.Name + ": " + value
		}
		words = append(words, value)
	}
	if len(words) == 1 && strings.HasPrefix(words[0], "{") {
		return words[0]
	}
	return "{" + fieldtext.Shortened(strings.Join(words, ", ")) + "}"
}
