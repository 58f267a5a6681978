package ecs

import (
	"fmt"
	"reflect"
	"sync/atomic"
)

// Resource is the place for a world's one value of type T. It starts empty. Its lock follows the rules of a store's.
type Resource[T any] struct {
	lock    lock
	present atomic.Bool // set under the write lock; pairs read it without
	value   T
}

// RegisterResource returns the place for the resource of type T, making it on the first call.
func RegisterResource[T any](w *World) *Resource[T] {
	w.mustBeIdle("RegisterResource")
	k := kindOf(kindKey{typ: reflect.TypeFor[T](), resource: true})
	r, ok := w.handles[k].(*Resource[T])
	if !ok {
		r = &Resource[T]{lock: lock{world: w, kind: k}}
		w.handles[k] = r
	}
	return r
}

// String returns "resource" and the name of T.
func (r *Resource[T]) String() string { return r.lock.kind.name }

func (r *Resource[T]) guard() *lock { return &r.lock }

// Insert sets the value and returns the earlier one, if there was one. It locks for this call alone.
func (r *Resource[T]) Insert(tx *Tx, value T) (earlier T, ok bool) { return r.replace(tx, value, true) }

// Remove empties the resource and returns its value, if it had one. It locks for this call alone.
func (r *Resource[T]) Remove(tx *Tx) (earlier T, ok bool) { return r.replace(tx, earlier, false) }

func (r *Resource[T]) replace(tx *Tx, value T, present bool) (earlier T, ok bool) {
	tx.Scope(func() {
		tx.take(request{&r.lock, true}, false)
		earlier, r.value = r.value, value
		ok = r.present.Swap(present)
	})
	return earlier, ok
}

// InsertIfAbsent sets the value unless there is one, and reports whether it did. It locks for this call alone.
func (r *Resource[T]) InsertIfAbsent(tx *Tx, value T) (inserted bool) {
	tx.Scope(func() {
		tx.take(request{&r.lock, true}, false)
		inserted = !r.present.Load()
		if inserted {
			r.value = value
			r.present.Store(true)
		}
	})
	return inserted
}

// try takes the lock, and keeps it only if there is a value.
func (r *Resource[T]) try(tx *Tx, write bool) bool {
	mark := len(tx.holds)
	tx.take(request{&r.lock, write}, false)
	if !r.present.Load() {
		tx.release(mark, true)
		return false
	}
	return true
}

// TryRead returns a copy of the value and holds the read lock, which also covers what the value points to, until the
// current scope ends. If there is no value it holds nothing.
func (r *Resource[T]) TryRead(tx *Tx) (value T, ok bool) {
	if !r.try(tx, false) {
		return value, false
	}
	return r.value, true
}

// TryWrite returns a pointer to the value and holds the write lock until the current scope ends. If there is no value
// it holds nothing.
func (r *Resource[T]) TryWrite(tx *Tx) (*T, bool) {
	if !r.try(tx, true) {
		return nil, false
	}
	return &r.value, true
}

// Read is [Resource.TryRead], but panics with the type's name if there is no value.
func (r *Resource[T]) Read(tx *Tx) T {
	if !r.try(tx, false) {
		r.lock.panicAbsent()
	}
	return r.value
}

// Write is [Resource.TryWrite], but panics with the type's name if there is no value.
func (r *Resource[T]) Write(tx *Tx) *T {
	if !r.try(tx, true) {
		r.lock.panicAbsent()
	}
	return &r.value
}

// Get returns a copy of the value, if there is one. It locks for this call alone.
func (r *Resource[T]) Get(tx *Tx) (value T, ok bool) {
	tx.Scope(func() { value, ok = r.TryRead(tx) })
	return value, ok
}

func (l *lock) panicAbsent() { panic(fmt.Sprintf("ecs: %s has not been inserted", l.kind.name)) }

// reserveResources locks b for writing, and a, if both have values. Otherwise it returns the lock of one that has none.
func reserveResources[A, B any](tx *Tx, a *Resource[A], writeA bool, b *Resource[B]) (absent *lock) {
	first, second := request{&a.lock, writeA}, request{&b.lock, true}
	mustDiffer(first, second)
	missing := func() *lock {
		switch {
		case !a.present.Load():
			return &a.lock
		case !b.present.Load():
			return &b.lock
		}
		return nil
	}
	absent = missing()
	if absent != nil {
		return absent
	}
	mark := len(tx.holds)
	tx.reservePair(first, second)
	// Another goroutine may have removed one while this one waited.
	absent = missing()
	if absent != nil {
		tx.release(mark, true)
	}
	return absent
}

// TryReadWriteResources locks a for reading and b for writing, as a pair; see [ReadBoth]. It checks that both have
// values before it locks either, and holds nothing if one has none.
func TryReadWriteResources[A, B any](tx *Tx, a *Resource[A], b *Resource[B]) (first A, second *B, ok bool) {
	if reserveResources(tx, a, false, b) != nil {
		return first, nil, false
	}
	return a.Read(tx), b.Write(tx), true
}

// TryWriteResources is [TryReadWriteResources] with both locked for writing.
func TryWriteResources[A, B any](tx *Tx, a *Resource[A], b *Resource[B]) (first *A, second *B, ok bool) {
	if reserveResources(tx, a, true, b) != nil {
		return nil, nil, false
	}
	return a.Write(tx), b.Write(tx), true
}

// ReadWriteResources is [TryReadWriteResources], but panics with the name of a type that has no value.
func ReadWriteResources[A, B any](tx *Tx, a *Resource[A], b *Resource[B]) (A, *B) {
	if absent := reserveResources(tx, a, false, b); absent != nil {
		absent.panicAbsent()
	}
	return a.Read(tx), b.Write(tx)
}

// WriteResources is [TryWriteResources], but panics with the name of a type that has no value.
func WriteResources[A, B any](tx *Tx, a *Resource[A], b *Resource[B]) (*A, *B) {
	if absent := reserveResources(tx, a, true, b); absent != nil {
		absent.panicAbsent()
	}
	return a.Write(tx), b.Write(tx)
}
