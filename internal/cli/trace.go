package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/oracle/trace"
)

func traceCommand(a *app) *cobra.Command {
	var seed uint64
	var operations int
	command := &cobra.Command{
		Use:   "trace FILE | --seed NUMBER",
		Short: "Write a trace of ECS operations, or replay one",
		Long: `Write a trace of ECS operations, or replay one.

A trace has one operation on each line, and after "->" its result. With --seed, a
trace is made at random. With FILE, that trace is replayed. Either way it is printed
with byrokit's results.

If FILE already holds results, they are compared with byrokit's. Each difference is
reported on standard error, and the exit status is 1. docs/traces.md defines the text.`,
		Example: "  byrokit trace --seed 7 --operations 40\n  byrokit trace testdata/swap.trace",
		Args:    takes(0, 1),
		RunE: func(command *cobra.Command, args []string) error {
			seeded := command.Flags().Changed("seed")
			switch {
			case seeded == (len(args) == 1):
				return usagef("name either a trace to replay or a --seed to write one from")
			case seeded:
				return a.writeTrace(seed, operations)
			case command.Flags().Changed("operations"):
				return usagef("--operations is the length of a trace that --seed writes")
			}
			return a.replayTrace(args[0])
		},
	}
	command.Flags().Uint64Var(&seed, "seed", 0, "write the trace of this `NUMBER`")
	command.Flags().IntVar(&operations, "operations", trace.DefaultLength, "write this `NUMBER` of operations")
	return command
}

// traceReport is what trace prints with --json.
type traceReport struct {
	Lines       []string      `json:"lines"`
	Compared    int           `json:"compared"`
	Differences []trace.Value `json:"differences"`
}

func (a *app) printTrace(t *trace.Trace, c *trace.Comparison) error {
	replayed := string(t.Replay().Text())
	report := traceReport{strings.Split(strings.TrimSpace(replayed), "\n"), len(c.Values), orEmpty(c.Differences())}
	return a.print(report, func() { fmt.Fprint(a.stdout, replayed) })
}

func (a *app) writeTrace(seed uint64, operations int) error {
	t, err := trace.Generate(seed, operations)
	if err != nil {
		return usagef("--operations: %w", err)
	}
	return a.printTrace(t, new(trace.Comparison))
}

func (a *app) replayTrace(path string) error {
	path, err := existing(path)
	if err != nil {
		return err
	}
	t, err := trace.ReadFile(path)
	if err != nil {
		return err
	}
	if !t.HasResults() {
		return a.printTrace(t, new(trace.Comparison))
	}
	comparison, err := t.Check()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := a.printTrace(t, comparison); err != nil {
		return err
	}
	differences := comparison.Differences()
	for _, difference := range differences {
		a.notef("%s: %v", path, difference)
	}
	compared := text.Count(len(comparison.Values), "result")
	if len(differences) > 0 {
		return fmt.Errorf("%s: %s in %s", path, text.Count(len(differences), "difference"), compared)
	}
	a.notef("%s: no difference in %s", path, compared)
	return nil
}
