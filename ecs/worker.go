package ecs

import (
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"
)

// PanicError is the value of the panic that [Scheduler.Run] and [World.Parallel] raise when a worker has panicked.
type PanicError struct {
	System string // empty for World.Parallel
	Value  any    // what the worker panicked with
	Stack  []byte // the worker's stack at that moment
}

// Error gives the system, the value and the stack.
func (e *PanicError) Error() string {
	who := "a worker"
	if e.System != "" {
		who = fmt.Sprintf("system %q", e.System)
	}
	return fmt.Sprintf("ecs: %s panicked: %v\n\n%s", who, e.Value, e.Stack)
}

// Unwrap returns Value if it is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

var errGoexit = errors.New("runtime.Goexit was called")

// worker runs one body, again and again, without allocating.
type worker struct {
	world   *World
	system  *System // nil for World.Parallel
	body    func(*Tx)
	tx      Tx
	start   func() // the function of its goroutine
	failure *PanicError
	elapsed time.Duration
}

// run runs the body on this goroutine and records how it ended.
func (w *worker) run() {
	w.failure = nil
	began, returned := time.Now(), false
	defer func() {
		w.elapsed = time.Since(began)
		if returned {
			return
		}
		w.failure = &PanicError{Value: recover(), Stack: debug.Stack()}
		if w.failure.Value == nil {
			w.failure.Value = errGoexit
		}
		if w.system != nil {
			w.failure.System = w.system.Name
		}
	}()
	w.tx.run(w.world, w.system, w.system != nil && w.system.Exclusive, w.body)
	returned = true
}

// crew is a set of workers that run at the same time.
type crew struct {
	workers []*worker
	running sync.WaitGroup
}

func (c *crew) add(w *worker) {
	c.workers = append(c.workers, w)
	w.start = func() {
		defer c.running.Done()
		w.run()
	}
}

// run runs every worker, a lone one on this goroutine, and passes on a panic once all have ended.
func (c *crew) run() {
	if len(c.workers) == 1 {
		c.workers[0].run()
	} else {
		c.running.Add(len(c.workers))
		for _, w := range c.workers {
			go w.start()
		}
		c.running.Wait()
	}
	var first *PanicError
	for _, w := range c.workers {
		// A worker that met a poisoned lock only echoes the one that poisoned it.
		if w.failure != nil && (first == nil || first.echoes() && !w.failure.echoes()) {
			first = w.failure
		}
	}
	if first != nil {
		panic(first)
	}
}

func (e *PanicError) echoes() bool { return errors.Is(e, ErrPoisoned) }
