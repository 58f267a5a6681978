package ecs

import (
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"sync"
	"sync/atomic"
)

// kind is the process-wide identity of a lock: one for each component type and one for each resource type.
type kind struct {
	name string
	rank int64 // the place in the order in which groups of locks are taken
}

type kindKey struct {
	typ      reflect.Type
	resource bool
}

var (
	kinds    sync.Map // of kindKey to *kind
	lastRank atomic.Int64
)

func kindOf(key kindKey) *kind {
	known, ok := kinds.Load(key)
	if !ok {
		name := key.typ.String()
		if key.resource {
			name = "resource " + name
		}
		known, _ = kinds.LoadOrStore(key, &kind{name: name, rank: lastRank.Add(1)})
	}
	return known.(*kind)
}

// ErrPoisoned is wrapped by the panic on using a store or resource that was held for writing during an earlier panic.
var ErrPoisoned = errors.New("poisoned by an earlier panic under its write lock")

// Lockable is a [*Store] or a [*Resource] of any type.
type Lockable interface {
	// String returns the name of the type that is held.
	String() string
	guard() *lock
}

// lock guards one store or resource of one world.
type lock struct {
	mutex    sync.RWMutex
	world    *World
	kind     *kind
	rows     *rows // nil for a resource
	poisoned bool  // guarded by mutex
	warned   atomic.Bool
}

func (l *lock) panicPoisoned() {
	panic(fmt.Errorf("ecs: %s is %w", l.kind.name, ErrPoisoned))
}

func (l *lock) warnRepeatedRead() {
	if l.warned.Load() || l.warned.Swap(true) {
		return
	}
	logger := l.world.options.Logger
	if logger == nil {
		logger = slog.Default()
	}
	logger.Warn("ecs: repeated read of a lock that the transaction already holds",
		"type", l.kind.name, "at", callSite())
}

// request is a lock and the way in which it is wanted.
type request struct {
	lock  *lock
	write bool
}

func (r request) verb() string {
	if r.write {
		return "writes"
	}
	return "reads"
}
