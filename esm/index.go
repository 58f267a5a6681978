package esm

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/parallel"
)

// entry is one version of a record.
type entry struct {
	id     FormID
	offset uint32
	flags  Flags
	code   typeCode
}

// place says which groups hold a record.
type place struct {
	cell, world FormID
	group       GroupType // the innermost
}

// span is a run of a chunk's entries that have the same place.
type span struct {
	place
	first, end uint16
}

const (
	chunkBits = 12
	chunkSize = 1 << chunkBits
)

// chunk is a run of up to chunkSize records of one plugin. The index grows by chunks, and so is never copied.
type chunk struct {
	plugin  *Plugin
	number  uint32
	entries []entry
	spans   []span // of the entries that lie in a cell or a world
	beaten  []bool // by entry, whether a later version exists; nil if none has one
}

// position is a chunk's number and an index into it. Positions ascend in load order, then file order.
type position uint32

func (c *chunk) position(i int) position { return position(c.number<<chunkBits | uint32(i)) }
func (c *chunk) wins(i int) bool         { return c.beaten == nil || !c.beaten[i] }

func (c *chunk) form(i int) Form {
	e := &c.entries[i]
	return Form{
		ID: e.id, Type: e.code.name(), Flags: e.flags, Plugin: c.plugin, Offset: int64(e.offset), at: c.position(i),
	}
}

// keyed is a 32-bit key above a position, so that sorting brings a key's records together in load order.
type keyed uint64

func newKeyed(key uint32, at position) keyed { return keyed(key)<<32 | keyed(at) }
func (k keyed) key() uint32                  { return uint32(k >> 32) }
func (k keyed) position() position           { return position(k) }

// withKey returns the part of a sorted list that has the key.
func withKey(sorted []keyed, key uint32) []keyed {
	start, _ := slices.BinarySearch(sorted, newKeyed(key, 0))
	n, _ := slices.BinarySearch(sorted[start:], newKeyed(key, ^position(0)))
	return sorted[start : start+n]
}

type index struct {
	chunks   []*chunk
	byID     []keyed
	distinct int
}

func (x *index) locate(at position) (*chunk, int) {
	return x.chunks[at>>chunkBits], int(at % chunkSize)
}

func (x *index) formAt(at position) Form {
	c, i := x.locate(at)
	return c.form(i)
}

func (o *LoadOrder) buildIndex(ctx context.Context) error {
	var sections []section
	for _, p := range o.plugins {
		sections = append(sections, p.sections()...)
	}
	var total atomic.Int64
	indexers := make([]indexer, parallel.Workers(o.options.Workers))
	err := parallel.For(ctx, len(indexers), len(sections), func(worker, job int) {
		indexers[worker].total = &total
		sections[job].err = indexers[worker].read(ctx, &sections[job])
	})
	if err != nil {
		return err
	}
	for _, s := range sections {
		if s.err != nil && (!o.options.AllowDamaged || !errors.As(s.err, new(*diag.CorruptError))) {
			return s.plugin.wrap(s.err)
		}
		s.plugin.damage = cmp.Or(s.plugin.damage, s.err)
	}
	for _, s := range sections {
		if s.plugin.damage != nil {
			continue
		}
		for _, c := range s.chunks {
			c.number = uint32(len(o.chunks))
			o.chunks, s.plugin.chunks = append(o.chunks, c), append(s.plugin.chunks, c)
		}
	}
	if err := o.sortByID(ctx); err != nil {
		return err
	}
	o.markBeaten()
	return nil
}

// indexer holds one goroutine's scratch space.
type indexer struct {
	total   *atomic.Int64
	buf     []byte
	entries []entry
	spans   []span
}

func (x *indexer) read(ctx context.Context, s *section) error {
	w := s.walk()
	w.reader.buf = x.buf[:0]
	defer func() { x.buf = w.reader.buf }()
	x.entries, x.spans = x.entries[:0], x.spans[:0]
	var places [maxDepth + 1]place // by depth
	for depth, parent := range s.parents {
		places[depth+1] = places[depth].enter(parent, s.plugin)
	}
	for s.advance(w) {
		depth := len(w.parents)
		if w.inGroup {
			places[depth+1] = places[depth].enter(w.group, s.plugin)
			continue
		}
		h := &w.header
		id := s.plugin.Resolve(h.FormID)
		if id == 0 && h.FormID&0xFFFFFF != 0 {
			continue // its master has no slot
		}
		x.add(entry{id, uint32(h.Offset), h.Flags, h.Type.code()}, places[depth])
		if len(x.entries) == chunkSize {
			if err := x.flush(ctx, s); err != nil {
				return err
			}
		}
	}
	if w.err != nil {
		return w.err
	}
	return x.flush(ctx, s)
}

func (in place) enter(g Group, p *Plugin) place {
	in.group = g.Type
	switch {
	case g.Type == GroupWorldChildren:
		in.world = p.Resolve(FormID(g.Label))
	case g.Type == GroupCellChildren, g.Type == GroupCellPersistent, g.Type == GroupCellTemporary,
		g.Type == GroupCellDistant && in.cell != 0:
		in.cell = p.Resolve(FormID(g.Label))
	}
	return in
}

func (x *indexer) add(e entry, in place) {
	i := uint16(len(x.entries))
	x.entries = append(x.entries, e)
	switch n := len(x.spans); {
	case in.cell == 0 && in.world == 0:
	case n > 0 && x.spans[n-1].end == i && x.spans[n-1].place == in:
		x.spans[n-1].end++
	default:
		x.spans = append(x.spans, span{in, i, i + 1})
	}
}

func (x *indexer) flush(ctx context.Context, s *section) error {
	if len(x.entries) == 0 {
		return nil
	}
	if x.total.Add(int64(len(x.entries)+len(x.spans))) > maxIndexed {
		return diag.Unsupportedf("a load order of more than %d records and cell groups (at offset %d)",
			maxIndexed, x.entries[0].offset)
	}
	filled := &chunk{plugin: s.plugin, entries: slices.Clone(x.entries), spans: slices.Clone(x.spans)}
	s.chunks = append(s.chunks, filled)
	x.entries, x.spans = x.entries[:0], x.spans[:0]
	return ctx.Err()
}

// sortByID deals the records into buckets of neighbouring IDs, which are then small enough to sort in the cache.
func (o *LoadOrder) sortByID(ctx context.Context) error {
	const worthDealing = 1 << 15
	total, shift := 0, 32
	for _, c := range o.chunks {
		total += len(c.entries)
	}
	if total > worthDealing {
		shift = 14
	}
	next := make([]uint32, 1<<(32-shift)) // first the size of each bucket, and then where its next record goes
	for _, c := range o.chunks {
		for i := range c.entries {
			next[c.entries[i].id>>shift]++
		}
	}
	starts := []uint32{0}
	for bucket, size := range next {
		if size > 0 { // most are empty, and take no memory until they are written
			next[bucket] = starts[len(starts)-1]
			starts = append(starts, next[bucket]+size)
		}
	}
	o.byID = make([]keyed, total)
	for _, c := range o.chunks {
		for i := range c.entries {
			id := c.entries[i].id
			o.byID[next[id>>shift]] = newKeyed(uint32(id), c.position(i))
			next[id>>shift]++
		}
	}
	return parallel.For(ctx, o.options.Workers, len(starts)-1, func(_, job int) {
		slices.Sort(o.byID[starts[job]:starts[job+1]])
	})
}

func (x *index) markBeaten() {
	x.distinct = len(x.byID)
	for n := 1; n < len(x.byID); n++ {
		if earlier := x.byID[n-1]; earlier.key() == x.byID[n].key() {
			c, i := x.locate(earlier.position())
			if c.beaten == nil {
				c.beaten = make([]bool, len(c.entries))
			}
			c.beaten[i] = true
			x.distinct--
		}
	}
}
