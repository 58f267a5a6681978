package trace

import (
	"fmt"
	"slices"
)

// poison follows what a trace's panics have done. An operation that meets a poisoned lock stops halfway, at a point
// that each implementation chooses, so the other things that it reaches are in doubt from then on.
type poison struct {
	exists, poisoned [targetCount]bool
	doubted          [targetCount]int // the line that left the target in doubt, or 0
}

// admit records an operation, or says that its result would depend on a target that is in doubt.
func (p *poison) admit(op operation) error {
	reached := op.reaches()
	stopped := op.verb != "lock" && slices.ContainsFunc(reached, func(t target) bool { return p.poisoned[t] })
	for _, t := range reached {
		// A store in doubt still exists, so an operation that also meets poison can only report the poison.
		if p.doubted[t] != 0 && (!stopped || !t.isStore()) {
			return fmt.Errorf("the state of %v is not known, because line %d met a poisoned lock", t, p.doubted[t])
		}
	}
	if stopped {
		p.doubt(op, reached)
		return nil
	}
	switch op.verb {
	case "register", "insert", "batch", "set", "unset":
		p.exists[op.targets[0]] = op.verb != "unset"
	case "panic":
		lock := op.steps[0]
		p.poisoned[lock.target] = lock.write && p.exists[lock.target]
	}
	return nil
}

func (p *poison) doubt(op operation, reached []target) {
	replaces := op.verb == "set" || op.verb == "unset"
	for _, t := range reached {
		if p.exists[t] && p.doubted[t] == 0 && (!p.poisoned[t] || replaces) {
			p.doubted[t] = op.line
		}
	}
}

// reaches returns the targets that an operation may lock.
func (op operation) reaches() []target {
	if op.verb == "despawn" || op.verb == "clear" || op.verb == "shrink" {
		return []target{sparseA, sparseB, packedA, packedB}
	}
	reached := slices.Clone(op.targets)
	for _, s := range op.steps {
		if !s.release {
			reached = append(reached, s.target)
		}
	}
	return reached
}
