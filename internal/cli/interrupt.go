package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/byrokit/byrokit/internal/safefile"
)

const (
	// stopGrace is how long a command has to stop by itself after a signal.
	stopGrace = 400 * time.Millisecond
	// messageGrace is how long the last message may wait for a reader of stderr.
	messageGrace = 100 * time.Millisecond
)

// watchSignals returns a context that ends on Ctrl-C, SIGTERM or SIGHUP. Unless done is called soon after that, the
// program removes its temporary files and exits. So even a command that waits on a pipe, or is deep in a decoder,
// ends within a second.
func (a *app) watchSignals() (ctx context.Context, done func()) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // Under nohup it must stay ignored.
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stopListening := signal.NotifyContext(context.Background(), signals...)
	finished := make(chan struct{})
	context.AfterFunc(ctx, func() {
		select {
		case <-finished:
		case <-time.After(stopGrace):
			safefile.Abandon(a.exitInterrupted)
		}
	})
	return ctx, func() {
		close(finished)
		stopListening()
	}
}

// exitInterrupted ends the process. It leaves stdout alone, since the command may be writing to it.
func (a *app) exitInterrupted() {
	time.AfterFunc(messageGrace, func() { os.Exit(exitInterrupted) })
	fmt.Fprintf(a.stderr, "%s: interrupted\n", a.name)
	os.Exit(exitInterrupted)
}
