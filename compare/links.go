package compare

import (
	"cmp"
	"slices"

	"github.com/byrokit/byrokit/field"
)

// blocksName is the list at the root of a tree whose items a [field.Link] counts.
const blocksName = "blocks"

// blocks is the blocks of two files, aligned so that links can be compared although blocks were renumbered.
type blocks struct {
	items [2][]item
	pairs []pair
	// partner gives, for each block of a side, its position on the other side, or none.
	partner [2][]int
	// linkedFrom holds the first link to each block that only one side has. The block's change names that link, which
	// then is no change of its own.
	linkedFrom [2]map[int]string
}

// alignBlocks returns nil unless both trees have blocks.
func alignBlocks(a, b field.Field) (*blocks, error) {
	var aligned blocks
	for s, root := range []field.Field{oldSide: a, newSide: b} {
		// Damage before the list shows again when the roots are compared.
		list, _ := field.Find(root.Parts, field.Path{blocksName})
		if !list.Is(field.List) || list.IsLeaf() {
			return nil, nil
		}
		items, err := itemsOf(list)
		if err != nil {
			return nil, side(s).damage(err)
		}
		aligned.items[s], aligned.linkedFrom[s] = items, map[int]string{}
		aligned.partner[s] = slices.Repeat([]int{none}, len(items))
	}
	aligned.pairs = align(aligned.items[oldSide], aligned.items[newSide], false)
	for _, p := range aligned.pairs {
		if p.matched() {
			aligned.partner[oldSide][p.old], aligned.partner[newSide][p.new] = p.new, p.old
		}
	}
	return &aligned, nil
}

func (p pair) matched() bool { return p.old != none && p.new != none }

// unmatched reports whether a link of one side leads to a block that the other side lacks.
func (b *blocks) unmatched(s side, link int64) bool {
	return link >= 0 && link < int64(len(b.partner[s])) && b.partner[s][link] == none
}

// same reports whether two links lead to the same block, or are the same number that leads to none.
func (b *blocks) same(before, after int64) bool {
	if before < 0 || before >= int64(len(b.partner[oldSide])) {
		return before == after
	}
	return after != none && int64(b.partner[oldSide][before]) == after
}

// matchedBlocks compares the blocks that both files have.
func (d *differ) matchedBlocks() error {
	matched := slices.DeleteFunc(slices.Clone(d.blocks.pairs), func(p pair) bool { return !p.matched() })
	return d.pairs(d.blocks.items[oldSide], d.blocks.items[newSide], matched, false)
}

// unmatchedBlocks reports the blocks that were removed or added. It comes last, when the links to them are known.
func (d *differ) unmatchedBlocks() error {
	for _, p := range d.blocks.pairs {
		if p.matched() {
			continue
		}
		s, at := newSide, p.new
		if p.new == none {
			s, at = oldSide, p.old
		}
		block := d.blocks.items[s][at]
		c := Change{Kind: Added, New: show(block.Field, block.step()), NewField: block.Field}
		if s == oldSide {
			c = Change{Kind: Removed, Old: c.New, OldField: block.Field}
		}
		if from := d.blocks.linkedFrom[s][at]; from != "" {
			c.Note = "linked from " + from
		}
		d.path = field.Path{blocksName, block.step()}
		err := d.change(c)
		if err != nil {
			return err
		}
	}
	return nil
}

// linksToUnmatched reports whether f, which lies one step below the current path, is the first link to a block that
// only its side has. If so, the link is noted for that block's change.
func (d *differ) linksToUnmatched(f field.Field, s side, step ...string) bool {
	if d.blocks == nil || f.Type != field.Link || f.Len() != 1 {
		return false
	}
	link := f.Number(0).Int()
	if !d.blocks.unmatched(s, link) || d.blocks.linkedFrom[s][int(link)] != "" {
		return false
	}
	d.blocks.linkedFrom[s][int(link)] = slices.Concat(d.path, step).String()
	return true
}

// links compares two links, or two runs of them, by the blocks that they lead to.
func (d *differ) links(a, b field.Field) error {
	if a.Is(field.List) || b.Is(field.List) {
		return d.list(d.asList(a, oldSide), d.asList(b, newSide))
	}
	before, after := a.Number(0).Int(), b.Number(0).Int()
	switch {
	case d.blocks.same(before, after):
		return nil
	case before == none && d.linksToUnmatched(b, newSide), after == none && d.linksToUnmatched(a, oldSide):
		return nil
	}
	return d.change(Change{Kind: Changed, Old: show(a, ""), New: show(b, ""), OldField: a, NewField: b})
}

// asList makes each link of a run a field of its own, whose meaning is the block that it leads to.
func (d *differ) asList(run field.Field, s side) field.Field {
	links := make([]field.Field, run.Len())
	width := run.Type.Width()
	for i := range links {
		link := field.Field{Type: run.Type, Offset: run.Offset + int64(i*width), Size: int64(width)}
		link.Data, link.Traits = run.Data[i*width:][:width], run.Traits&^field.List
		if to := run.Number(i).Int(); to >= 0 && to < int64(len(d.blocks.items[s])) {
			link.Meaning = cmp.Or(d.blocks.items[s][to].Meaning, d.blocks.items[s][to].Name)
		}
		links[i] = link
	}
	return field.Field{Traits: field.List, Parts: field.Of(links, nil)}
}
