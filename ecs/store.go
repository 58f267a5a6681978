package ecs

import (
	"errors"
	"fmt"
	"reflect"
)

// StoreOption chooses how a store is laid out. Options combine.
type StoreOption uint8

const (
	// Sparse is the default. It inserts and removes in constant time, moving the last component into the gap.
	Sparse StoreOption = 0
	// Packed keeps components sorted by entity, so packed stores join in step. Inserting or removing anywhere but at
	// the end takes time in proportion to the store; use the batch methods.
	Packed StoreOption = 1
	// Tracked keeps the set of entities whose component was inserted or handed out for writing.
	// See [Writer.DrainDirty].
	Tracked StoreOption = 2
)

// ErrNotRegistered is wrapped by the error for a component type that has no store.
var ErrNotRegistered = errors.New("not registered")

// Store holds the components of type T in one world.
type Store[T any] struct {
	table table[T]
	lock  lock
}

// Register returns the store for T, making it on the first call. A later call with other options panics.
func Register[T any](w *World, options ...StoreOption) *Store[T] {
	w.mustBeIdle("Register")
	var all StoreOption
	for _, option := range options {
		all |= option
	}
	packed, tracked := all&Packed != 0, all&Tracked != 0
	k := kindOf(kindKey{typ: reflect.TypeFor[T]()})
	if s, ok := w.handles[k].(*Store[T]); ok {
		if s.table.packed != packed || s.table.tracked != tracked {
			panic(fmt.Sprintf("ecs: %s is already registered with other options", k.name))
		}
		return s
	}
	s := &Store[T]{lock: lock{world: w, kind: k}}
	s.table.packed, s.table.tracked, s.lock.rows = packed, tracked, &s.table.rows
	w.handles[k] = s
	w.stores = append(w.stores, s)
	return s
}

// Lookup returns the store for T, or an error that wraps [ErrNotRegistered]. It never makes one. It may be called
// while the world is busy.
func Lookup[T any](w *World) (*Store[T], error) {
	key := kindKey{typ: reflect.TypeFor[T]()}
	if k, ok := kinds.Load(key); ok {
		if s, ok := w.handles[k.(*kind)].(*Store[T]); ok {
			return s, nil
		}
	}
	return nil, fmt.Errorf("ecs: component %s is %w", key.typ, ErrNotRegistered)
}

// String returns the name of T.
func (s *Store[T]) String() string { return s.lock.kind.name }

func (s *Store[T]) guard() *lock { return &s.lock }

func (s *Store[T]) despawn(entities []Entity) {
	s.table.removeBatch(entities)
	s.table.trim()
}

func (s *Store[T]) info() StoreInfo {
	t := &s.table
	return StoreInfo{Type: s.String(), Packed: t.packed, Tracked: t.tracked, Len: len(t.ids), Cap: cap(t.ids)}
}

// Read locks the store for reading until the current scope ends. It panics if tx holds it for writing. If tx already
// reads it, Read logs a warning, once for each store, and goes on.
func (s *Store[T]) Read(tx *Tx) Reader[T] {
	tx.take(request{&s.lock, false}, false)
	return Reader[T]{newLease(tx, &s.lock), s}
}

// Write locks the store for writing until the current scope ends. It panics if tx already holds it.
func (s *Store[T]) Write(tx *Tx) Writer[T] {
	tx.take(request{&s.lock, true}, false)
	s.table.writing = true
	return Writer[T]{Reader[T]{newLease(tx, &s.lock), s}}
}

// Get returns a copy of e's component, locking the store for this call alone. In a loop, use [Store.Read].
func (s *Store[T]) Get(tx *Tx, e Entity) (value T, ok bool) {
	mark := len(tx.holds)
	if !tx.exclusive || !tx.unchecked(&s.lock) || s.lock.poisoned {
		tx.take(request{&s.lock, false}, false)
	}
	if row := s.table.index.find(e); row >= 0 {
		value, ok = s.table.values[row], true
	}
	if len(tx.holds) > mark {
		tx.release(mark, true)
	}
	return value, ok
}

// Insert is [Writer.Insert], locking the store for this call alone.
func (s *Store[T]) Insert(tx *Tx, e Entity, value T) {
	tx.mustOwn(&s.lock)
	if !tx.world.live.has(e) {
		s.panicDead(e)
	}
	mark := len(tx.holds)
	s.Write(tx).Insert(e, value)
	tx.release(mark, true)
}

// Remove is [Writer.Remove], locking the store for this call alone.
func (s *Store[T]) Remove(tx *Tx, e Entity) (T, bool) {
	mark := len(tx.holds)
	value, ok := s.Write(tx).Remove(e)
	tx.release(mark, true)
	return value, ok
}

func (s *Store[T]) panicDead(e Entity) {
	panic(fmt.Sprintf("ecs: cannot give %s to entity %d, which is not alive", s, e))
}

// ReadBoth locks two stores for reading. Like every pair it takes its locks in one process-wide order, whichever way
// it is spelt, and panics if both are of the same type.
func ReadBoth[A, B any](tx *Tx, a *Store[A], b *Store[B]) (Reader[A], Reader[B]) {
	tx.reservePair(request{&a.lock, false}, request{&b.lock, false})
	return a.Read(tx), b.Read(tx)
}

// ReadWrite locks a for reading and b for writing, as a pair; see [ReadBoth].
func ReadWrite[A, B any](tx *Tx, a *Store[A], b *Store[B]) (Reader[A], Writer[B]) {
	tx.reservePair(request{&a.lock, false}, request{&b.lock, true})
	return a.Read(tx), b.Write(tx)
}

// WriteBoth locks two stores for writing, as a pair; see [ReadBoth].
func WriteBoth[A, B any](tx *Tx, a *Store[A], b *Store[B]) (Writer[A], Writer[B]) {
	tx.reservePair(request{&a.lock, true}, request{&b.lock, true})
	return a.Write(tx), b.Write(tx)
}
