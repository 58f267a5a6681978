package compare

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/modrules"
	"github.com/byrokit/byrokit/internal/text"
)

// This file finds which changes to one record its winning version loses.

// version is one plugin's version of a record, decoded.
type version struct {
	esm.Form
	decoded schema.Record
	parts   []schema.Value // of its root
}

// loss is a change of one version that the winner does not keep.
type loss struct {
	path field.Path
	// item is how the item of a list without keys is shown, if the change adds or removes one. Its position differs
	// from version to version, so it is looked up by this.
	item string
}

// The paths of what a record has besides its subrecords.
const (
	flagsPath = headerName + ".flags"
	cellPath  = "(its cell)"
)

// lossJudge is what one goroutine of a search keeps from record to record.
type lossJudge struct {
	*conflictSearch
	versions []*version
	spare    []*version
}

func (j *lossJudge) judge(id esm.FormID) judged {
	err := j.read(id)
	if err != nil || len(j.versions) < 2 {
		return judged{err: err}
	}
	winner, owner := j.versions[len(j.versions)-1], j.order.Owner(id)
	result := judged{record: j.describe(winner)}
	rows := map[string]int{} // positions in result.record.Fields, or -1 for those left out
	for i, v := range j.versions[:len(j.versions)-1] {
		concerned := j.only == nil || j.only == v.Plugin || j.only == winner.Plugin
		if !concerned || v.Plugin == winner.Plugin || j.knows(winner.Form, v.Form) {
			continue
		}
		for _, lost := range j.unpatchedLosses(i) {
			if result.losses == nil {
				result.losses = map[*esm.Plugin]int{}
			}
			result.losses[v.Plugin]++
			j.addRow(&result.record, rows, lost, i)
		}
		if result.losses[v.Plugin] > 0 && j.baseOf(i) == nil && owner != nil && !modrules.HasRecords(owner) {
			result.absentMaster = owner.Name
		}
	}
	return result
}

// read decodes the versions of a record. A partial one has no fields of its own, so it neither wins nor loses.
func (j *lossJudge) read(id esm.FormID) error {
	j.versions = j.versions[:0]
	for _, form := range j.order.Versions(id) {
		if form.Partial() {
			continue
		}
		record, err := form.Read()
		if err != nil {
			return err
		}
		if len(j.versions) == len(j.spare) {
			j.spare = append(j.spare, new(version))
		}
		v := j.spare[len(j.versions)]
		v.Form = form
		form.Plugin.Decoder().Decode(record, &v.decoded)
		v.parts = slices.AppendSeq(v.parts[:0], v.decoded.Root().Parts())
		j.versions = append(j.versions, v)
	}
	return nil
}

func (j *lossJudge) describe(winner *version) ConflictRecord {
	record := ConflictRecord{Key: winner.Key(), Type: winner.Type, Winner: winner.Plugin.Name}
	for _, v := range j.versions {
		record.Plugins = append(record.Plugins, v.Plugin.Name)
		record.EditorID = cmp.Or(v.decoded.Root().Get("editor_id").Text(), record.EditorID)
	}
	return record
}

// baseOf returns the version that the one at a position was made from, or nil if its masters have none.
func (j *lossJudge) baseOf(position int) *version {
	for _, earlier := range slices.Backward(j.versions[:position]) {
		if j.knows(j.versions[position].Form, earlier.Form) {
			return earlier
		}
	}
	return nil
}

// unpatchedLosses returns what the version at a position loses to the winner, except what a patch had replaced before.
func (j *lossJudge) unpatchedLosses(position int) []loss {
	own, base := j.versions[position], j.baseOf(position)
	last := len(j.versions) - 1
	losses := lossesOf(base, own, j.versions[last])
	for _, patch := range j.versions[position+1 : last] {
		if len(losses) == 0 || !j.knows(patch.Form, own.Form) {
			continue
		}
		replaced := map[string]bool{}
		for _, l := range lossesOf(base, own, patch) {
			replaced[l.path.String()] = true
		}
		losses = slices.DeleteFunc(losses, func(l loss) bool { return replaced[l.path.String()] })
	}
	return losses
}

// lossesOf returns the changes from base to own that later does not keep. Without a base, all of own is its change.
func lossesOf(base, own, later *version) []loss {
	var losses []loss
	changedFlags, moved := ^esm.FlagCompressed, true
	if base != nil {
		changedFlags &= base.Flags ^ own.Flags
		moved = base.Cell() != own.Cell()
	}
	if own.Deleted() && later.Deleted() {
		return nil
	}
	if changedFlags&(own.Flags^later.Flags) != 0 {
		losses = append(losses, loss{path: field.Path{flagsPath}})
	}
	if moved && own.Cell() != later.Cell() {
		losses = append(losses, loss{path: field.Path{cellPath}})
	}
	if own.Deleted() {
		return losses
	}
	return append(losses, lostFields(base, own, later)...)
}

// lostFields is [lossesOf] for the subrecords.
func lostFields(base, own, later *version) (losses []loss) {
	names := unlikeParts(own, later, nil)
	if base != nil {
		names = unlikeParts(base, own, names)
	}
	if len(names) == 0 {
		return nil
	}
	changes := changesBetween(base, own, names)
	if base != nil && len(unlikeParts(base, later, names)) == 0 { // it puts the base back, as most winners do
		for _, made := range changes {
			losses = append(losses, wholly(made))
		}
		return losses
	}
	undone := newUndoing(changesBetween(own, later, names))
	for _, made := range changes {
		losses = append(losses, undone.of(made)...)
	}
	return losses
}

// unlikeParts returns the names of the subrecords, and groups of them, that may differ between two versions. If among
// is not nil, it looks only at those. Most are the same bytes, and comparing their fields would cost far more.
func unlikeParts(a, b *version, among []string) []string {
	names := []string{}
	wanted := func(name string) bool {
		return (among == nil || slices.Contains(among, name)) && !slices.Contains(names, name)
	}
	next := 0 // the parts of both are nearly always in one order
	for _, part := range a.parts {
		sameName := func(other schema.Value) bool { return other.Name() == part.Name() }
		skipped := slices.IndexFunc(b.parts[next:], sameName)
		for _, other := range b.parts[next : next+max(skipped, 0)] {
			if wanted(other.Name()) {
				names = append(names, other.Name())
			}
		}
		next += skipped + 1
		if wanted(part.Name()) && (skipped < 0 || !surelyAlike(a.Plugin, b.Plugin, part, b.parts[next-1])) {
			names = append(names, part.Name())
		}
	}
	for _, other := range b.parts[next:] {
		if wanted(other.Name()) {
			names = append(names, other.Name())
		}
	}
	return names
}

// surelyAlike reports whether two values are the same bytes, and those mean the same in their two plugins.
func surelyAlike(p, q *esm.Plugin, a, b schema.Value) bool {
	if p.Localized || q.Localized || p.CodePage() != q.CodePage() || !bytes.Equal(a.Bytes(), b.Bytes()) {
		return false
	}
	for link := range a.Links() {
		if p.Resolve(esm.FormID(link.Int())) != q.Resolve(esm.FormID(link.Int())) {
			return false
		}
	}
	return true
}

// fields returns the version's subrecords with some names. A nil version has none.
func (v *version) fields(names []string) field.Field {
	return field.Field{Parts: func(yield func(field.Field, error) bool) {
		for i := 0; v != nil && i < len(v.parts); i++ {
			if slices.Contains(names, v.parts[i].Name()) && !yield(v.parts[i].Field(), nil) {
				return
			}
		}
	}}
}

func changesBetween(a, b *version, names []string) []*Change {
	var all []*Change
	d := differ{opts: Options{All: true}, report: func(c Change) bool {
		if c.Kind != Moved && !isRespelling(c) {
			all = append(all, &c)
		}
		return true
	}}
	_ = d.parts(a.fields(names), b.fields(names)) // the fields of a decoded record end in no error
	return all
}

// isRespelling reports whether a change only gives a path another letter case or slash, which the games ignore.
func isRespelling(c Change) bool {
	plain := func(path string) string { return text.Fold(strings.ReplaceAll(path, `\`, "/")) }
	return c.Kind == Changed && c.NewField.Asset != "" && plain(c.OldField.Text) == plain(c.NewField.Text)
}

// undoing holds the changes from one version to a later one, ready to be matched with what the first had changed.
type undoing struct {
	overwritten []*Change       // by their offset in the first version
	added       map[string]bool // by [itemIdentity]
}

func newUndoing(changes []*Change) undoing {
	u := undoing{added: map[string]bool{}}
	for _, c := range changes {
		if c.Kind == Added {
			u.added[itemIdentity(c.Path, c.New)] = true
		} else {
			u.overwritten = append(u.overwritten, c)
		}
	}
	slices.SortStableFunc(u.overwritten, func(a, b *Change) int {
		return cmp.Compare(a.OldField.Offset, b.OldField.Offset)
	})
	return u
}

// position returns the number in a step such as "[3]", or -1 for a name or a key.
func position(step string) int {
	digits := strings.Trim(step, "[]")
	if digits == step || digits == "" || strings.Trim(digits, "0123456789") != "" {
		return -1
	}
	n, _ := strconv.Atoi(digits) // no list is long enough to overflow it
	return n
}

// itemIdentity names what was added or removed without the positions in its path, which shift between versions.
func itemIdentity(path field.Path, shown string) string {
	if position(path[len(path)-1]) < 0 {
		shown = ""
	}
	steps := slices.DeleteFunc(slices.Clone(path), func(step string) bool { return position(step) >= 0 })
	return strings.ToLower(steps.String()) + "=" + shown
}

// of returns the losses of a change. A field that it added or changed is lost where its bytes are overwritten.
func (u undoing) of(made *Change) []loss {
	if made.Kind == Removed {
		if !u.added[itemIdentity(made.Path, made.Old)] {
			return nil
		}
		return []loss{wholly(made)}
	}
	var losses []loss
	start, end := made.NewField.Offset, made.NewField.End()
	first := sort.Search(len(u.overwritten), func(i int) bool { return u.overwritten[i].OldField.End() >= start })
	for _, undo := range u.overwritten[first:] {
		if undo.OldField.Offset > end {
			break
		}
		overlap := min(end, undo.OldField.End()) > max(start, undo.OldField.Offset)
		if (overlap || slices.Equal(made.Path, undo.Path)) && !keepsBits(made, undo) {
			losses = append(losses, narrower(made, undo))
		}
	}
	return losses
}

// keepsBits reports whether flags that were changed twice still have the bits that the first change gave them.
func keepsBits(made, undo *Change) bool {
	if made.Kind != Changed || undo.Kind != Changed || !made.NewField.Is(field.Flags) {
		return false
	}
	if made.OldField.Len() != 1 || undo.NewField.Len() != 1 {
		return false
	}
	base, own, later := made.OldField.Number(0).Bits, made.NewField.Number(0).Bits, undo.NewField.Number(0).Bits
	return (base^own)&(own^later) == 0
}

// narrower returns the loss at the longer of two paths, of which one leads on from the other.
func narrower(made, undo *Change) loss {
	switch {
	case len(undo.Path) > len(made.Path) && undo.Kind == Removed:
		return loss{undo.Path, undo.Old}
	case len(undo.Path) > len(made.Path):
		return loss{path: undo.Path}
	}
	return wholly(made)
}

// wholly returns the loss of all of a change.
func wholly(made *Change) loss {
	switch made.Kind {
	case Added:
		return loss{made.Path, made.New}
	case Removed:
		return loss{made.Path, made.Old}
	}
	return loss{path: made.Path}
}
