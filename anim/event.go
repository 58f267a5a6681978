package anim

import "sort"

// Event is a text key that a layer has passed.
type Event struct {
	TextKey
	Clip Handle
}

// Events returns the text keys passed by the last [Stack.Advance], layer by layer in the order they were passed.
// A key fires once in a tick, however many cycles the step spans, and a text that one layer fired is not repeated
// by another. A layer with no weight is silent. The slice is valid until the next Advance.
func (s *Stack) Events() []Event { return s.events }

// fire adds the events on a route. A leg includes its end, and its start only if the playhead was put there.
func (s *Stack) fire(l *Layer, r *route) {
	if len(l.marks) == 0 {
		return
	}
	for i, part := range r.legs[:r.count] {
		whole := part.jumped || i == 0 && l.placed
		low, high := min(part.from, part.to), max(part.from, part.to)
		first := sort.Search(len(l.marks), func(j int) bool { return l.marks[j].at >= low })
		end := sort.Search(len(l.marks), func(j int) bool { return l.marks[j].at > high })
		for j := range end - first {
			m := &l.marks[first+j]
			if part.to < part.from {
				m = &l.marks[end-1-j]
			}
			if whole || m.at != part.from {
				s.emit(l, m)
			}
		}
	}
}

func (s *Stack) emit(l *Layer, m *mark) {
	if by := s.heard[m.key.Text]; m.tick == s.tick || by != nil && by != l {
		return
	}
	if s.heard == nil {
		s.heard = map[string]*Layer{}
	}
	m.tick, s.heard[m.key.Text] = s.tick, l
	s.events = append(s.events, Event{m.key, l.handle})
}
