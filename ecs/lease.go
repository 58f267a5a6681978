//go:build !race && !ecsdebug

package ecs

const checkViews = false

// lease is what lets a view notice that its scope has ended. It is empty in builds that do not check views.
type lease struct{}

func newLease(*Tx, *lock) lease { return lease{} }

func (lease) verify() {}
