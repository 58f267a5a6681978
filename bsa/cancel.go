package bsa

import (
	"context"
	"io"
)

// unlessCancelled returns what work does, or the cause as soon as ctx ends. It is for work that cannot be stopped,
// such as sorting a million names. The work then goes on unseen, so it may change nothing that the caller still uses.
func unlessCancelled[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	if err := context.Cause(ctx); err != nil {
		return none, err
	}
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

// contextSource fails once its context has ended.
type contextSource struct {
	ctx context.Context
	r   io.ReaderAt
}

func (c contextSource) ReadAt(p []byte, offset int64) (int, error) {
	if err := context.Cause(c.ctx); err != nil {
		return 0, err
	}
	return c.r.ReadAt(p, offset)
}
