//go:build !race && !ecsdebug

package ecs

const checkViews = false

// lease is empty in builds that do not check views.
type lease struct{}

func newLease(*Tx, *lock) lease { return lease{} }

func (lease) verify() {}
