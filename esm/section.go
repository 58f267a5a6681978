package esm

import "slices"

// section is a run of neighbouring groups and records in a plugin, which one goroutine indexes.
type section struct {
	plugin     *Plugin
	start, end int64
	parents    []Group // the groups around it, the outermost first
	chunks     []*chunk
	err        error
}

// leastSection is the size from which a run is worth a section of its own.
const leastSection = 1 << 20

// sections splits a plugin, in the file's order.
func (p *Plugin) sections() []section {
	if p.StandIn() || p.Slot.Index == NoSlot {
		return nil
	}
	return section{plugin: p, start: p.File.Header.end, end: p.File.size}.split(nil)
}

func (s *section) walk() *Walker {
	w := s.plugin.File.walkRange(s.start, s.end)
	w.parents = slices.Clone(s.parents)
	return w
}

// advance is [Walker.Next] up to the end of the section, which can come before that of the groups around it.
func (s *section) advance(w *Walker) bool { return w.next < s.end && w.Next() }

// split appends the parts of a section. A fault is left for the walk of the last part to meet.
func (s section) split(parts []section) []section {
	const mostItems = 1024 // each costs a read
	w := s.walk()
	w.ahead = 0
	for n := 0; n < mostItems && s.end-s.start > leastSection && s.advance(w); n++ {
		w.SkipGroup()
		switch {
		case w.inGroup && worthSplitting(w.group):
			parts = append(parts, s.upTo(w.group.Offset))
			parts = s.inside(w.group, w.reader.headerSize).split(parts)
			s.start = w.next
		case w.next-s.start >= leastSection:
			parts = append(parts, s.upTo(w.next))
			s.start = w.next
		}
	}
	return append(parts, s)
}

func (s section) upTo(end int64) section {
	s.end = end
	return s
}

// inside returns the content of one of the section's groups.
func (s section) inside(g Group, headerSize int) section {
	s.start, s.end = g.Offset+int64(headerSize), g.end()
	s.parents = append(slices.Clip(s.parents), g)
	return s
}

// worthSplitting reports whether a group is large and holds few items, as those of cells and worldspaces do.
// They are most of a game's master.
func worthSplitting(g Group) bool {
	label := typeCode(g.Label)
	ofRecords := g.Type == GroupTop && label != Type("CELL").code() && label != Type("WRLD").code()
	return g.Size > 4*leastSection && !ofRecords
}
