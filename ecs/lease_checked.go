//go:build race || ecsdebug

package ecs

import (
	"fmt"
	"slices"
)

const checkViews = true

// lease ties a view to the hold that it was made under.
type lease struct {
	tx     *Tx
	lock   *lock
	serial uint64
}

func newLease(tx *Tx, l *lock) lease { return lease{tx, l, tx.holding(l).serial} }

func (l lease) verify() {
	if !slices.ContainsFunc(l.tx.holds, func(h hold) bool { return h.serial == l.serial }) {
		panic(fmt.Sprintf("ecs: a view of %s was used after its scope ended", l.lock.kind.name))
	}
}
