package compare

import (
	"hash/maphash"

	"github.com/byrokit/byrokit/field"
)

// item is an item of a list, with what it is matched by.
type item struct {
	field.Field
	position int
	digests  [likenesses]uint64
	hasLink  bool // if so, two items with the same content may still lead to different blocks
}

// The ways in which two items can be alike, the closest first.
const (
	byContent = iota
	bySummary // the same name and meaning, such as a block's type and name
	byName
	likenesses
)

func (it item) step() string {
	if it.Key != "" {
		return keyStep(it.Field)
	}
	return positionStep(it.position)
}

// seed is chosen at random, so that no file can be made to have another's digest.
var seed = maphash.MakeSeed()

func itemsOf(list field.Field) ([]item, error) {
	var items []item
	var d digester
	d.SetSeed(seed)
	position := -1
	for f, err := range list.Children() {
		if err != nil {
			return nil, err
		}
		position++
		if f.Is(field.Framing | field.Unused) {
			continue
		}
		it := item{Field: f.Content(), position: position}
		d.Reset()
		d.hasLink = false
		err = d.add(it.Field)
		if err != nil {
			return nil, err
		}
		it.hasLink = d.hasLink
		it.digests[byContent] = d.Sum64()
		it.digests[bySummary] = maphash.Comparable(seed, [...]string{it.Name, it.Key, it.Meaning})
		it.digests[byName] = maphash.String(seed, it.Name)
		items = append(items, it)
	}
	return items, nil
}

// digester hashes what a field holds. A link counts by its meaning, which does not change when blocks are renumbered.
type digester struct {
	maphash.Hash
	hasLink bool
}

func (d *digester) add(f field.Field) error {
	d.text(f.Name)
	d.text(f.Key)
	switch {
	case hasChildren(f):
		for part, err := range content(f) {
			if err == nil {
				err = d.add(part)
			}
			if err != nil {
				return err
			}
		}
		maphash.WriteComparable(&d.Hash, -1) // no text has this length, so it marks where the parts end
	case f.Type == field.Link:
		d.hasLink = true
		d.text(f.Meaning)
	case f.Is(field.Indirect) || f.Type == field.Text:
		d.text(f.Value())
	case unread(f):
		return errUnread
	default:
		d.text(string(f.Type))
		maphash.WriteComparable(&d.Hash, len(f.Data))
		_, _ = d.Write(f.Data) // a hash takes every write
	}
	return nil
}

func (d *digester) text(s string) {
	maphash.WriteComparable(&d.Hash, len(s))
	_, _ = d.WriteString(s) // a hash takes every write
}
