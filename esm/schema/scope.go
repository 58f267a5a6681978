package schema

import (
	"slices"
	"strings"

	"github.com/byrokit/byrokit/game"
)

// games is a set of games.
type games uint16

const (
	oblivion  games = 1 << game.Oblivion
	fo3       games = 1 << game.Fallout3
	fnv       games = 1 << game.FalloutNV
	skyrim    games = 1 << game.Skyrim
	sse       games = 1 << game.SkyrimSE
	fo4       games = 1 << game.Fallout4
	fo76      games = 1 << game.Fallout76
	starfield games = 1 << game.Starfield

	fallouts = fo3 | fnv
	skyrims  = skyrim | sse
	all      = oblivion | fallouts | skyrims | fo4 | fo76 | starfield
)

// since returns one game and all that came after it.
func since(first games) games { return all &^ (first - 1) }

// before returns the games that came before one.
func before(first games) games { return all &^ since(first) }

func (set games) has(g game.Game) bool { return set&(1<<g) != 0 }

// scope is what a layout can look at to decide something: the record's header, and the values read so far.
type scope struct {
	Value // that is being read or explained
}

// get returns the value at a path such as "data.flags". The path may begin in the struct or group that is being
// read, or in any around it; the nearest wins. A value that is not there reads as zero.
func (s scope) get(path string) Value {
	for v := s.Value; v.Exists(); v = v.parent() {
		if v.node.isList() {
			continue
		}
		found := v.Get(path)
		if found.Exists() {
			return found
		}
	}
	return Value{}
}

// game returns the game of the record.
func (s scope) game() game.Game { return s.record.context.Game }

// header returns the header of the record.
func (s scope) header() Header { return s.record.header }

// upcoming returns the 32 bits that are about to be read, or 0 if there are none. Alternatives that differ by it
// need different names.
func (s scope) upcoming() uint32 {
	r := s.record
	r.usedBytes = true
	if r.end-r.at < 4 {
		return 0
	}
	return le.Uint32(r.data[r.at:])
}

// condition decides whether a node is there.
type condition func(scope) bool

// is holds if the number at a path has one of the values.
func is(path string, values ...int64) condition {
	return func(s scope) bool { return slices.Contains(values, s.get(path).Int()) }
}

// atLeast holds if the number at a path is not less than a value.
func atLeast(path string, least int64) condition {
	return func(s scope) bool { return s.get(path).Int() >= least }
}

// has holds if the number at a path has any bit of a mask.
func has(path string, mask int64) condition {
	return func(s scope) bool { return s.get(path).Int()&mask != 0 }
}

// present holds if there is a value at a path.
func present(path string) condition {
	return func(s scope) bool { return s.get(path).Exists() }
}

// beginsWith holds if the text at a path has a prefix.
func beginsWith(path, prefix string) condition {
	return func(s scope) bool { return strings.HasPrefix(s.get(path).Text(), prefix) }
}

// fromVersion holds if the record's form version is not less than a value.
func fromVersion(least uint16) condition {
	return func(s scope) bool { return s.header().Version >= least }
}

// sized holds if the subrecord has one of the sizes. Alternatives that differ by it need different names.
func sized(sizes ...int) condition {
	return func(s scope) bool {
		s.record.usedBytes = true
		return slices.Contains(sizes, s.record.end-s.record.start)
	}
}

func localized(s scope) bool { return s.record.context.Localized }

func not(c condition) condition { return func(s scope) bool { return !c(s) } }

func both(a, b condition) condition { return func(s scope) bool { return a(s) && b(s) } }

func either(a, b condition) condition { return func(s scope) bool { return a(s) || b(s) } }

// applies reports whether a node's condition holds.
func (s scope) applies(n *node) bool { return n.condition == nil || n.condition(s) }

// choose returns the alternative of a choice inside a subrecord, or nil if none applies. It returns any other node
// as it is.
func (s scope) choose(n *node) *node {
	for n != nil {
		switch n.kind {
		case kindAgain:
			n = n.target
		case kindChoice:
			n = s.alternative(n)
		default:
			return n
		}
	}
	return nil
}

func (s scope) alternative(choice *node) *node {
	if choice.picker != nil {
		picked, known := choice.cases[choice.picker(s)]
		if !known {
			return choice.cases[""]
		}
		return picked
	}
	for _, alternative := range choice.members {
		if s.applies(alternative) {
			return alternative
		}
	}
	return nil
}
