package trace

import (
	"errors"
	"fmt"

	"github.com/byrokit/byrokit/diag"
)

var errTooManyEntities = diag.Unsupportedf("a trace is limited to %d entities", maxEntities)

// history is what the operations so far mean for the next. It keeps out the operations whose result an
// implementation is free to choose.
type history struct {
	spawned       uint32
	dead, holders map[uint32]bool
	lost          int // despawned holders that the dirty set may still list
	// These hold a line that did the thing, or 0.
	paired, nested [targetCount]int
	poison         poison
}

// admit records an operation, or says why it may not come next.
func (h *history) admit(op operation) error {
	if h.dead == nil {
		h.dead, h.holders = map[uint32]bool{}, map[uint32]bool{}
	}
	if err := h.poison.admit(op); err != nil {
		return err
	}
	switch op.verb {
	case "spawn":
		return h.admitSpawn(op.values[0])
	case "despawn":
		return h.admitDespawn(op.entities)
	case "insert", "batch":
		return h.admitInsert(op.entities)
	case "clear":
		h.lost = 0
	case "dirty":
		h.lost = 0
		return onlyOf(op, packedA)
	case "changed":
		return onlyOf(op, sparseA)
	case "join":
		if op.targets[0] == op.targets[1] {
			return errors.New("a join needs two different stores")
		}
		h.paired[op.targets[0]], h.paired[op.targets[1]] = op.line, op.line
	case "pair":
		first, second := op.steps[0], op.steps[1]
		stores := first.target.isStore() && second.target.isStore()
		resources := !first.target.isStore() && !second.target.isStore()
		allowed := second.write && (stores || resources && first.write)
		if !allowed {
			return errors.New("a pair reads one store and writes another, writes two stores, or writes two resources")
		}
		h.paired[first.target], h.paired[second.target] = op.line, op.line
	case "lock":
		h.noteNesting(op)
	}
	return h.checkMixing()
}

func onlyOf(op operation, want target) error {
	if op.targets[0] != want {
		return fmt.Errorf("%s can only be asked of %v", op.verb, want)
	}
	return nil
}

func (h *history) admitSpawn(count uint32) error {
	if count == 0 {
		return errors.New("spawn makes at least one entity")
	}
	if count > maxEntities-h.spawned {
		return errTooManyEntities
	}
	h.spawned += count
	return nil
}

func (h *history) admitDespawn(entities []uint32) error {
	for _, e := range entities {
		if e >= h.spawned {
			return h.notSpawned(e)
		}
		h.dead[e] = true
		if h.holders[e] {
			h.lost++
		}
		delete(h.holders, e)
	}
	return nil
}

func (h *history) admitInsert(entities []uint32) error {
	for _, e := range entities {
		if e >= h.spawned {
			return h.notSpawned(e)
		}
		if h.dead[e] {
			return fmt.Errorf("entity %d has been despawned, so it cannot be given a component", e)
		}
		h.holders[e] = true
	}
	if len(h.holders)+h.lost > maxHolders {
		return diag.Unsupportedf("a trace is limited to %d entities that have been given components; "+
			"a despawned one counts until the next dirty or clear", maxHolders)
	}
	return nil
}

func (h *history) notSpawned(e uint32) error {
	return fmt.Errorf("entity %d has not been spawned; entities count from 0, and the next is %d", e, h.spawned)
}

// noteNesting marks the targets of a lock line that names more than one.
func (h *history) noteNesting(op operation) {
	named := map[target]bool{}
	for _, s := range op.steps {
		if !s.release {
			named[s.target] = true
		}
	}
	if len(named) < 2 {
		return
	}
	for t := range named {
		h.nested[t] = op.line
	}
}

// checkMixing refuses a target that is both in a pair and nested by hand. Each implementation sorts pairs in an
// order of its own, and the verdict on the nested locks would depend on it.
func (h *history) checkMixing() error {
	for t := range targetCount {
		if h.paired[t] != 0 && h.nested[t] != 0 {
			return fmt.Errorf("%v is in a pair or join on line %d and locked with another on line %d; "+
				"the verdict would depend on how pairs are sorted, so use two traces", t, h.paired[t], h.nested[t])
		}
	}
	return nil
}
