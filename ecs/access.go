package ecs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Access is an immutable set of stores and resources to read and to write. Writing includes reading. A nil *Access
// means undeclared, which may touch anything; new(Access) declares that nothing is touched.
type Access struct {
	requests []request // in rank order, each lock once
}

// Reads returns the access that reads the given stores and resources.
func Reads(what ...Lockable) *Access { return new(Access).Reads(what...) }

// Writes returns the access that writes the given stores and resources.
func Writes(what ...Lockable) *Access { return new(Access).Writes(what...) }

// Reads returns a copy of a that also reads the given stores and resources.
func (a *Access) Reads(what ...Lockable) *Access { return a.with(what, false) }

// Writes returns a copy of a that also writes the given stores and resources.
func (a *Access) Writes(what ...Lockable) *Access { return a.with(what, true) }

func (a *Access) list() []request {
	if a == nil {
		return nil
	}
	return a.requests
}

func (a *Access) with(what []Lockable, write bool) *Access {
	more := &Access{requests: slices.Clone(a.list())}
	for _, handle := range what {
		if known := more.find(handle.guard()); known != nil {
			known.write = known.write || write
		} else {
			more.requests = append(more.requests, request{handle.guard(), write})
		}
	}
	slices.SortFunc(more.requests, func(x, y request) int { return cmp.Compare(x.lock.kind.rank, y.lock.kind.rank) })
	return more
}

func (a *Access) find(l *lock) *request {
	for i := range a.requests {
		if a.requests[i].lock == l {
			return &a.requests[i]
		}
	}
	return nil
}

func (a *Access) allows(r request) bool {
	declared := a.find(r.lock)
	return declared != nil && (declared.write || !r.write)
}

// String lists the types, as in "reads main.Velocity; writes main.Position".
func (a *Access) String() string {
	if a == nil {
		return "undeclared"
	}
	var parts []string
	for _, verb := range []string{"reads", "writes"} {
		var names []string
		for _, r := range a.requests {
			if r.verb() == verb {
				names = append(names, r.lock.kind.name)
			}
		}
		slices.Sort(names)
		if len(names) > 0 {
			parts = append(parts, verb+" "+strings.Join(names, ", "))
		}
	}
	return cmp.Or(strings.Join(parts, "; "), "touches nothing")
}

// Verdict says whether two systems can run at the same time.
type Verdict uint8

// The verdicts of [Analyze].
const (
	NoConflict Verdict = iota // neither writes what the other touches
	Unknown                   // at least one is undeclared
	Conflict                  // one writes what the other touches
)

// String returns "none", "unknown" or "conflict".
func (v Verdict) String() string { return enumName(v, "none", "unknown", "conflict") }

func enumName[E ~uint8](value E, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return fmt.Sprintf("%T(%d)", value, uint8(value))
}

// Clash is a type that two systems touch and at least one writes.
type Clash struct {
	Type                    string
	LeftWrites, RightWrites bool
}

// Analysis is the result of comparing two declarations.
type Analysis struct {
	Verdict                         Verdict
	LeftUndeclared, RightUndeclared bool    // the cause of Unknown
	Clashes                         []Clash // the cause of Conflict, sorted by type
}

// Analyze compares two declarations.
func Analyze(left, right *Access) Analysis {
	if left == nil || right == nil {
		return Analysis{Verdict: Unknown, LeftUndeclared: left == nil, RightUndeclared: right == nil}
	}
	var result Analysis
	for _, l := range left.requests {
		if r := right.find(l.lock); r != nil && (l.write || r.write) {
			result.Verdict = Conflict
			clash := Clash{Type: l.lock.kind.name, LeftWrites: l.write, RightWrites: r.write}
			result.Clashes = append(result.Clashes, clash)
		}
	}
	slices.SortFunc(result.Clashes, func(x, y Clash) int { return cmp.Compare(x.Type, y.Type) })
	return result
}
