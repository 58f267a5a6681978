package trace

import "strings"

func (g *generator) lock(t target) string {
	if g.chance(2) {
		return "read:" + t.String()
	}
	return "write:" + t.String()
}

// lockInARing takes each target under the one before, and the first under the last. Only the whole ring, of two to
// six locks, is a cycle.
func (g *generator) lockInARing() {
	ring := g.random.Perm(int(targetCount))[:2+g.random.IntN(int(targetCount)-1)]
	for i, t := range ring {
		next := ring[(i+1)%len(ring)]
		g.write("lock %s %s", g.lock(target(t)), g.lock(target(next)))
	}
}

// lockAgain takes and releases one target several times.
func (g *generator) lockAgain(t target) {
	step := func() string {
		if g.chance(4) {
			return "release"
		}
		return g.lock(t)
	}
	g.write("lock %s %s", g.lock(t), g.several(1, 4, " ", step))
}

// nestLocks writes a lock line that ends at its first cycle, or with one more try of that step. What an implementation
// holds after a wrong verdict would otherwise spoil its graph, and with it every later verdict.
//
// The line is tried each time it grows. That changes no verdict, since the same steps add the same edges.
func (g *generator) nestLocks() {
	line := []string{"lock"}
	for range 2 + g.random.IntN(3) {
		step := g.lock(g.target())
		if len(line) > 1 && g.chance(8) {
			step = "release"
		}
		line = append(line, step)
		_, answers := g.try(strings.Join(line, " "))
		last := answers[len(answers)-1]
		if last.text != cycle {
			continue
		}
		if last.rule == RuleLockOrder && g.chance(8) {
			line = append(line, step)
		}
		break
	}
	g.write("%s", strings.Join(line, " "))
}

// takeAPair takes a pair both ways round, which closes a cycle unless its locks are sorted.
func (g *generator) takeAPair() {
	a, b := g.store(), g.store()
	switch {
	case g.chance(5):
		first, second := g.resource(), g.resource()
		g.write("pair write:%v write:%v", first, second)
		g.write("pair write:%v write:%v", second, first)
	case a != b && g.chance(3):
		g.write("join %v %v", a, b)
	default:
		g.write("pair %s write:%v", g.lock(a), b)
		g.write("pair %s write:%v", g.lock(b), a)
	}
}

// end writes eight operations that poison locks. They come last, because a poisoned store is of no more use.
func (g *generator) end() {
	first, second := g.target(), g.target()
	g.write("panic read:%v", first)
	g.write("lock write:%v", first)
	g.write("panic write:%v", first)
	g.write("lock read:%v write:%v", first, first)
	g.write("lock %s", g.lock(second))
	g.write("panic write:%v", second)
	g.write("lock %s", g.lock(second))
	g.write("despawn 0")
}
