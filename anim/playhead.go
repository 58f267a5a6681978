package anim

import "math"

// playhead is a position in a clip.
type playhead struct {
	start, length float64
	cycle         Cycle
	at            float64 // from start; negative while a clamped clip waits
	returning     bool    // on the way back of a Reverse cycle
}

// leg is a stretch that a playhead covers in one direction.
type leg struct {
	from, to float64
	jumped   bool // the playhead was put at from, rather than having arrived there
}

// route lists the legs of one move. Whole passes beyond the third are left out, as they reach nothing new.
type route struct {
	legs  [5]leg
	count int
	wraps float64 // how often a loop went from its end to its start, less the other way
}

func (r *route) add(l leg) {
	if r != nil {
		r.legs[r.count] = l
		r.count++
	}
}

func newPlayhead(c *Clip) playhead {
	p := playhead{start: tame(c.Start), length: c.length(), cycle: min(c.Cycle, Clamp)}
	p.seek(tame(c.Phase))
	return p
}

func (p *playhead) time() float32 { return float32(p.start + max(p.at, 0)) }

func (p *playhead) seek(offset float64) {
	p.at, p.returning = 0, false
	if p.cycle == Clamp {
		p.at = min(offset, p.length)
	} else {
		p.move(offset, nil)
	}
}

// move goes a finite distance in constant time and records the way in r, which may be nil.
func (p *playhead) move(distance float64, r *route) {
	if distance == 0 {
		return
	}
	if p.returning {
		distance = -distance
	}
	from, to := p.at, p.at+distance
	if p.cycle == Clamp || p.length == 0 || to >= 0 && (to < p.length || distance < 0) {
		p.at = min(max(to, min(from, 0)), p.length)
		r.add(leg{from: from, to: p.at})
		return
	}
	edge := 0.0
	if distance > 0 {
		edge = p.length
	}
	r.add(leg{from: from, to: edge})
	beyond := math.Abs(to - edge)
	rest := math.Mod(beyond, p.length)
	passes := math.Round((beyond - rest) / p.length)
	if p.cycle == Loop && r != nil {
		r.wraps = math.Copysign(passes+1, distance)
	}
	for range int(min(passes, 2+math.Mod(passes, 2))) {
		edge = p.rebound(edge, p.length, r)
	}
	p.at = p.rebound(edge, rest, r)
}

// rebound goes on from one end of the clip, for no more than its length, and returns where that leads.
func (p *playhead) rebound(edge, distance float64, r *route) float64 {
	l := leg{from: edge, jumped: p.cycle == Loop}
	if l.jumped {
		l.from = p.length - edge
	} else {
		p.returning = !p.returning
	}
	l.to = math.Abs(l.from - distance)
	r.add(l)
	return l.to
}
