package compare

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/byrokit/byrokit/field"
)

// list compares two versions of a list: by key if every item has one, and otherwise by aligning them.
func (d *differ) list(a, b field.Field) error {
	olds, oldDamage := itemsOf(a)
	news, newDamage := itemsOf(b)
	damage := cmp.Or(oldSide.damage(oldDamage), newSide.damage(newDamage))
	if damage != nil {
		return damage
	}
	unkeyed := func(it item) bool { return it.Key == "" }
	if slices.ContainsFunc(olds, unkeyed) || slices.ContainsFunc(news, unkeyed) {
		return d.pairs(olds, news, align(olds, news, true), !d.opts.All)
	}
	return d.pairs(olds, news, matchByKey(olds, news), false)
}

// matchByKey pairs the items of two lists that have no order. Of those that share a key, equal ones are paired first.
func matchByKey(olds, news []item) []pair {
	type class struct {
		key   string
		whole uint64
	}
	pairs := make([]pair, len(news))
	taken := make([]bool, len(olds))
	for j := range pairs {
		pairs[j] = pair{old: none, new: j}
	}
	for _, classOf := range []func(item) class{
		func(it item) class { return class{identity(it.Field), it.digests[byContent]} },
		func(it item) class { return class{key: identity(it.Field)} },
	} {
		free := map[class][]int{}
		for i, it := range olds {
			if !taken[i] {
				free[classOf(it)] = append(free[classOf(it)], i)
			}
		}
		for j, it := range news {
			if queue := free[classOf(it)]; pairs[j].old == none && len(queue) > 0 {
				pairs[j].old, taken[queue[0]], free[classOf(it)] = queue[0], true, queue[1:]
			}
		}
	}
	for i := range olds {
		if !taken[i] {
			pairs = append(pairs, pair{old: i, new: none})
		}
	}
	return pairs
}

// pairs compares the items of two lists that are matched already. If limited, it counts the differing items past the
// first few, and does not give their changes.
func (d *differ) pairs(olds, news []item, pairs []pair, limited bool) error {
	report, differing := d.report, 0
	defer func() { d.report = report }()
	for _, p := range pairs {
		counting, differs := limited && differing >= maxItemChanges, false
		d.report = func(c Change) bool {
			differs = true
			return !counting && report(c)
		}
		err := d.pair(olds, news, p)
		if err != nil && (!counting || !errors.Is(err, errStopped)) {
			return err
		}
		if differs {
			differing++
		}
	}
	d.report = report
	if more := differing - maxItemChanges; limited && more > 0 {
		note := fmt.Sprintf("%d more items differ; the list had %d and has %d", more, len(olds), len(news))
		return d.change(Change{Kind: More, Note: note})
	}
	return nil
}

func (d *differ) pair(olds, news []item, p pair) error {
	switch {
	case p.new == none && d.linksToUnmatched(olds[p.old].Field, oldSide, olds[p.old].step()):
		return nil
	case p.new == none:
		return d.removed(olds[p.old].step(), olds[p.old].Field)
	case p.old == none && d.linksToUnmatched(news[p.new].Field, newSide, news[p.new].step()):
		return nil
	case p.old == none:
		return d.added(news[p.new].step(), news[p.new].Field)
	}
	a, b := olds[p.old], news[p.new]
	if p.moved {
		move := Change{Kind: Moved, Old: positionStep(a.position), New: positionStep(b.position)}
		move.Note, move.OldField, move.NewField = show(b.Field, b.step()), a.Field, b.Field
		err := d.below(b.step(), func() error { return d.change(move) })
		if err != nil {
			return err
		}
	}
	if a.digests[byContent] == b.digests[byContent] && !a.hasLink {
		return nil
	}
	return d.item(b.step(), a.Field, b.Field)
}

func positionStep(position int) string { return "[" + strconv.Itoa(position) + "]" }
