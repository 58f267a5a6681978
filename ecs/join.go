package ecs

import (
	"fmt"
	"iter"
)

// The iterators in this file have one call of yield and no defer, so that the compiler inlines the loop's body.

// blockRows is the number of rows that are paired ahead of the loop's body. Pairing them apart from it keeps both
// loops short, so the processor overlaps more of their cache misses.
const blockRows = 256

type block = [blockRows]uint32

// inStep is the rows of a whole block, counted from its start.
var inStep = func() (rows block) {
	for i := range rows {
		rows[i] = uint32(i)
	}
	return rows
}()

// side is one table's rows in a block of matches, counted from origin.
type side struct {
	origin int
	rows   []uint32
}

// pairUp matches the block of the shorter table that starts at row from, or that of b if neither is shorter.
func pairUp(a, b *rows, from int, buffers *[2]block) (inA, inB side) {
	whole := from+blockRows <= min(len(a.ids), len(b.ids))
	switch {
	case whole && *(*[blockRows]Entity)(a.ids[from:]) == *(*[blockRows]Entity)(b.ids[from:]):
		inA, inB = side{from, inStep[:]}, side{from, inStep[:]}
	case len(a.ids) < len(b.ids):
		inA, inB = b.index.lookUp(a.ids, from, buffers)
	default:
		inB, inA = a.index.lookUp(b.ids, from, buffers)
	}
	return inA, inB
}

// lookUp finds the block of ids that starts at from. It returns the places in ids of those that x holds, and their
// rows.
func (x *index) lookUp(ids []Entity, from int, found *[2]block) (inIDs, inX side) {
	ids = ids[from:min(from+blockRows, len(ids))]
	n := findLeading(x.window, x.base, ids, found[1][:])
	if n == len(ids) {
		return side{from, inStep[:n]}, side{0, found[1][:n]}
	}
	copy(found[0][:], inStep[:n])
	n = x.findRest(ids, n, found)
	return side{from, found[0][:n]}, side{0, found[1][:n]}
}

// findLeading records the rows of ids, four at a time, for as long as the window has them all, and returns how many.
// The fewer instructions an entity takes, the more cache misses the processor waits for at once.
func findLeading(window []uint32, base Entity, ids []Entity, rows []uint32) int {
	rows = rows[:len(ids)]
	size := uint(len(window))
	for i := 0; i < len(ids)-3; i += 4 {
		a, b, c, d := uint(ids[i]-base), uint(ids[i+1]-base), uint(ids[i+2]-base), uint(ids[i+3]-base)
		if a >= size || b >= size || c >= size || d >= size {
			return i
		}
		rowA, rowB, rowC, rowD := window[a]-1, window[b]-1, window[c]-1, window[d]-1
		// An empty slot holds 0, so its row is negative.
		if int32(rowA|rowB|rowC|rowD) < 0 {
			return i
		}
		rows[i], rows[i+1], rows[i+2], rows[i+3] = rowA, rowB, rowC, rowD
	}
	return len(ids) &^ 3
}

// findRest goes on after the first n of ids, which have been found. For each one that x holds it records the place
// and the row, and it returns the new number found.
func (x *index) findRest(ids []Entity, n int, found *[2]block) int {
	if len(x.far) > 0 {
		for i := n; i < len(ids); i++ {
			if row := x.find(ids[i]); row >= 0 {
				found[0][n], found[1][n] = uint32(i), uint32(row)
				n++
			}
		}
		return n
	}
	// Without a call in it, this loop keeps everything in registers.
	window, base := x.window, x.base
	for i := uint(n); i < uint(len(ids)); i++ {
		if slot := uint(ids[i] - base); slot < uint(len(window)) && window[slot] != 0 {
			found[0][n], found[1][n] = uint32(i), window[slot]-1
			n++
		}
	}
	return n
}

// blocks yields, block by block, the rows in a and in b of the entities that are in both. It follows the order of the
// shorter.
func blocks(a, b *rows) iter.Seq2[side, side] {
	return func(yield func(side, side) bool) {
		a.enter()
		b.enter()
		var buffers [2]block
		for from := 0; from < min(len(a.ids), len(b.ids)); from += blockRows {
			if !yield(pairUp(a, b, from, &buffers)) {
				break
			}
		}
		a.leave()
		b.leave()
	}
}

// matches is [blocks] for one entity at a time.
func matches(a, b *rows) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		blocks(a, b)(func(inA, inB side) bool {
			for k, i := range inA.rows[:len(inB.rows)] {
				if !yield(inA.origin+int(i), inB.origin+int(inB.rows[k])) {
					return false
				}
			}
			return true
		})
	}
}

// markShared marks dirty the rows of r whose entities are also in other.
func (r *rows) markShared(other *rows) {
	if r.tracked {
		for row := range matches(r, other) {
			r.mark(row)
		}
	}
}

// Join yields, for each entity that has both, a copy of its A and a pointer to its B. The order is that of the store
// with fewer entities. If B is tracked, they are all marked dirty; [JoinRows] marks only those that are edited.
func Join[A, B any](a Reader[A], b Writer[B]) iter.Seq2[A, *B] {
	return func(yield func(A, *B) bool) {
		a.lease.verify()
		b.lease.verify()
		ta, tb := &a.store.table, &b.store.table
		tb.markShared(&ta.rows)
		blocks(&ta.rows, &tb.rows)(func(inA, inB side) bool {
			as, bs := ta.values[inA.origin:], tb.values[inB.origin:]
			for k, i := range inA.rows[:len(inB.rows)] {
				if !yield(as[i], &bs[inB.rows[k]]) {
					return false
				}
			}
			return true
		})
	}
}

// View is a [Reader] or a [Writer].
type View[T any] interface {
	open() Ref[T]
}

func (r Reader[T]) open() Ref[T] {
	r.lease.verify()
	return Ref[T]{store: r.store}
}

func (w Writer[T]) open() Ref[T] {
	w.lease.verify()
	return Ref[T]{store: w.store, writable: true}
}

// Ref is one component in the row of a join. It is valid during the loop.
type Ref[T any] struct {
	store    *Store[T]
	row      uint32
	writable bool
}

func (r Ref[T]) at(row int) Ref[T] { return Ref[T]{r.store, uint32(row), r.writable} }

// Get returns a copy of the component.
func (r Ref[T]) Get() T { return r.store.table.values[r.row] }

// Edit returns a pointer to the component and marks it dirty. It panics if the join was given a [Reader] for it.
func (r Ref[T]) Edit() *T {
	if !r.writable || r.store.table.tracked {
		r.store.lock.noteEdit(r.row, r.writable)
	}
	return &r.store.table.values[r.row]
}

func (l *lock) noteEdit(row uint32, writable bool) {
	if !writable {
		panic(fmt.Sprintf("ecs: cannot edit %s through a Reader", l.kind.name))
	}
	l.rows.mark(int(row))
}

// Row is what [JoinRows] yields.
type Row[A, B any] struct {
	A Ref[A]
	B Ref[B]
}

// JoinRows yields each entity that has both components, for any mix of readers and writers.
func JoinRows[A, B any](a View[A], b View[B]) iter.Seq2[Entity, Row[A, B]] {
	return func(yield func(Entity, Row[A, B]) bool) {
		refA, refB := a.open(), b.open()
		ra, rb := &refA.store.table.rows, &refB.store.table.rows
		matches(ra, rb)(func(i, j int) bool { return yield(ra.ids[i], Row[A, B]{refA.at(i), refB.at(j)}) })
	}
}

// Row3 is what [Join3] yields.
type Row3[A, B, C any] struct {
	A Ref[A]
	B Ref[B]
	C Ref[C]
}

// Join3 yields each entity that has all three components, for any mix of readers and writers. [Tx.Lock] takes three
// locks in a safe order.
func Join3[A, B, C any](a View[A], b View[B], c View[C]) iter.Seq2[Entity, Row3[A, B, C]] {
	return func(yield func(Entity, Row3[A, B, C]) bool) {
		refA, refB, refC := a.open(), b.open(), c.open()
		ra, rb, rc := &refA.store.table.rows, &refB.store.table.rows, &refC.store.table.rows
		ra.enter()
		rb.enter()
		rc.enter()
		for _, e := range shortest(ra.ids, rb.ids, rc.ids) {
			i, j, k := ra.index.find(e), rb.index.find(e), rc.index.find(e)
			if i|j|k >= 0 && !yield(e, Row3[A, B, C]{refA.at(i), refB.at(j), refC.at(k)}) {
				break
			}
		}
		ra.leave()
		rb.leave()
		rc.leave()
	}
}

func shortest(a, b, c []Entity) []Entity {
	if len(b) < len(a) {
		a = b
	}
	if len(c) < len(a) {
		a = c
	}
	return a
}

// Runs is a join that yields slices, for loops as fast as those over plain arrays. It remembers where two stores lie
// in step until either one's generation changes, so keep it from frame to frame. It pays when runs are long, as between
// packed stores; for shuffled ones use [Join]. The zero value is ready, and serves one goroutine at a time.
type Runs[A, B any] struct {
	a, b        *rows
	generations [2]uint64
	runs        []run
}

// run is a stretch of n entities that start at row a of one table and row b of the other.
type run struct{ a, b, n int }

// All yields pairs of slices of one length, whose elements belong to the same entities. The first must not be changed.
func (r *Runs[A, B]) All(a Reader[A], b Writer[B]) iter.Seq2[[]A, []B] {
	return func(yield func([]A, []B) bool) {
		a.lease.verify()
		b.lease.verify()
		ta, tb := &a.store.table, &b.store.table
		r.refresh(&ta.rows, &tb.rows)
		ta.enter()
		tb.enter()
		for _, run := range r.runs {
			tb.markRange(run.b, run.b+run.n)
			if !yield(ta.values[run.a:][:run.n:run.n], tb.values[run.b:][:run.n:run.n]) {
				break
			}
		}
		ta.leave()
		tb.leave()
	}
}

func (r *Runs[A, B]) refresh(a, b *rows) {
	generations := [2]uint64{a.generation, b.generation}
	if r.a == a && r.b == b && r.generations == generations {
		return
	}
	r.a, r.b, r.generations, r.runs = a, b, generations, r.runs[:0]
	for i, j := range matches(a, b) {
		if n := len(r.runs) - 1; n >= 0 && r.runs[n].a+r.runs[n].n == i && r.runs[n].b+r.runs[n].n == j {
			r.runs[n].n++
		} else {
			r.runs = append(r.runs, run{i, j, 1})
		}
	}
}
