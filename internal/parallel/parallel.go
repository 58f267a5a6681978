// Package parallel runs numbered jobs on several goroutines.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns the number of goroutines for a setting: itself if positive, else one per processor.
func Workers(setting int) int {
	if setting > 0 {
		return setting
	}
	return runtime.GOMAXPROCS(0)
}

// For calls do for each job from 0 to n-1, starting them in order. The worker's number, below Workers(workers),
// lets do keep scratch space per goroutine. For stops starting jobs when ctx ends, and then returns its cause.
func For(ctx context.Context, workers, n int, do func(worker, job int)) error {
	var next atomic.Int64
	run := func(worker int) {
		for ctx.Err() == nil {
			job := int(next.Add(1) - 1)
			if job >= n {
				return
			}
			do(worker, job)
		}
	}
	var group sync.WaitGroup
	for worker := 1; worker < min(Workers(workers), n); worker++ {
		group.Go(func() { run(worker) })
	}
	run(0)
	group.Wait()
	return context.Cause(ctx)
}

// Ordered calls produce for each job in parallel, and consume with the results in job order on the caller's
// goroutine. Only a few results per worker wait at a time. The first error from consume ends the run.
func Ordered[T any](
	ctx context.Context, workers, n int, produce func(worker, job int) T, consume func(job int, result T) error,
) error {
	const ahead = 16
	workers = max(min(Workers(workers), n), 1)
	slots := make([]chan T, workers*ahead)
	for i := range slots {
		slots[i] = make(chan T, 1)
	}
	ctx, cancel := context.WithCancel(ctx)
	jobs := make(chan int, len(slots))
	var group sync.WaitGroup
	defer func() { cancel(); close(jobs); group.Wait() }()
	for worker := range workers {
		group.Go(func() {
			for job := range jobs {
				if ctx.Err() == nil {
					slots[job%len(slots)] <- produce(worker, job)
				}
			}
		})
	}
	for job, queued := 0, 0; job < n; job++ {
		for ; queued < min(job+len(slots), n); queued++ {
			jobs <- queued
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case result := <-slots[job%len(slots)]:
			if err := consume(job, result); err != nil {
				return err
			}
		}
	}
	return nil
}
