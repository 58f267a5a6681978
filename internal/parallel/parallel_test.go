package parallel

import (
	"context"
	"errors"
	"testing"
)

func TestForRunsEachJobOnce(t *testing.T) {
	runs := make([]int, 1000)
	if err := For(t.Context(), 7, len(runs), func(_, job int) { runs[job]++ }); err != nil {
		t.Fatal(err)
	}
	for job, n := range runs {
		if n != 1 {
			t.Fatalf("job %d ran %d times", job, n)
		}
	}
}

func TestForStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	runs := 0
	if err := For(ctx, 1, 10, func(_, _ int) { runs++; cancel() }); !errors.Is(err, context.Canceled) || runs != 1 {
		t.Errorf("%d jobs ran: %v", runs, err)
	}
}

func TestOrderedKeepsOrderAndStopsOnError(t *testing.T) {
	stop, next := errors.New("stop"), 0
	err := Ordered(t.Context(), 5, 1000, func(_, job int) int { return job * job }, func(job, square int) error {
		if job != next || square != job*job {
			t.Errorf("got job %d with %d, want job %d", job, square, next)
		}
		next++
		if job == 500 {
			return stop
		}
		return nil
	})
	if !errors.Is(err, stop) || next != 501 {
		t.Errorf("consumed %d: %v", next, err)
	}
}
