package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/safefile"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/oracle/crosscheck"
	"github.com/byrokit/byrokit/oracle/facts"
)

// engineVariable names the folder of the engine's programs when no flag does.
const engineVariable = "BYROREDUX_BIN"

type crosscheckFlags struct {
	opts                      crosscheck.Options
	install                   installFlags
	against, baseline, engine string
	reader                    string
	known, record             string
	sample                    int
	timeout                   time.Duration
	wantsOrder                bool
	strict, all, force        bool
}

// crosscheckResult is the command's JSON.
type crosscheckResult struct {
	*crosscheck.Comparison
	Programs []crosscheck.ProgramRuns `json:"programs"`
	OK       bool                     `json:"ok"`
}

func crosscheckCommand(a *app) *cobra.Command {
	var flags crosscheckFlags
	command := &cobra.Command{
		Use:   "crosscheck PATH... (--engine DIR | --reader PROGRAM | --against FACTS.jsonl | --baseline FILE)",
		Short: "Compare what we read with the ByroRedux engine or any other reader",
		Long: `Compare what we read with the ByroRedux engine or any other reader.

A difference is explained if making one of the engine's known mistakes on that
file gives the other reader's value, or if --known lists it. The exit status is 1
for an unexplained difference, a file that is not found, or when nothing was
compared. A program of the engine that crashes, hangs or prints something else
is a difference too.

The report ends with a row for each of five parts: trees and billboards,
BSTriShape vertices, LZ4 archives, FormID remapping and the ECS. The engine's
own programs print nothing of the last two; a reader can (docs/reader.md).
With --reader and no PATH, only ECS traces are compared.`,
		Example: "  byrokit crosscheck testdata/Data --against testdata/facts.jsonl",
		Args: func(command *cobra.Command, args []string) error {
			if len(args) == 0 && flags.reader != "" && flags.engine == "" && !flags.install.chosen() {
				return nil
			}
			return flags.install.orTakes(1, -1)(command, args)
		},
		RunE: func(command *cobra.Command, args []string) error {
			return a.crosscheck(command.Context(), args, &flags)
		},
	}
	set := command.Flags()
	set.StringVar(&flags.against, "against", "", "compare with another reader's facts `FILE`")
	set.StringVar(&flags.engine, "engine", "",
		"run the engine's example programs in `DIR` (default $"+engineVariable+")")
	set.StringVar(&flags.reader, "reader", "", "run a `PROGRAM` that prints facts for files and results for ECS traces")
	set.StringVar(&flags.baseline, "baseline", "", "compare with a stored nif_stats table `FILE`")
	set.StringVar(&flags.known, "known", "",
		"a `FILE` of expected differences: file, field, cause, ours, theirs")
	set.StringVar(&flags.record, "record", "", "save the answers to `FILE`, for --against")
	set.IntVar(&flags.sample, "sample", 0,
		"run each of the engine's programs at most `N` times, on a repeatable choice")
	typedFlag(command, &flags.timeout, "timeout",
		"stop a program after this `TIME`, such as 5m (default 30s, and 1s more per 2 MiB of the file)", parseTimeout)
	set.BoolVar(&flags.strict, "strict", false, "exit 1 on explained differences too")
	set.BoolVar(&flags.all, "all", false, "list every explained difference, not only the first few of each cause")
	set.BoolVar(&flags.force, "force", false, "let --record replace a file")
	jobsFlag(command, &flags.opts.Workers)
	flags.install.add(command)
	command.MarkFlagsMutuallyExclusive("against", "engine", "baseline")
	command.MarkFlagsMutuallyExclusive("against", "reader", "baseline")
	return command
}

// parseTimeout takes a duration, or a bare number of seconds.
func parseTimeout(given string) (time.Duration, error) {
	timeout, err := time.ParseDuration(given)
	if err != nil {
		timeout, err = time.ParseDuration(given + "s")
	}
	if err != nil || timeout <= 0 {
		return 0, errors.New("want a time such as 30s or 5m")
	}
	return timeout, nil
}

// settle refuses every option that the comparison would ignore.
func (flags *crosscheckFlags) settle(paths []string) error {
	if flags.against == "" && flags.baseline == "" && flags.reader == "" {
		flags.engine = cmp.Or(flags.engine, os.Getenv(engineVariable))
	}
	flags.opts.Live = flags.engine != "" || flags.reader != ""
	switch {
	case flags.against == "" && flags.baseline == "" && !flags.opts.Live:
		return usagef("say what to compare with: --reader, --against, --baseline, or --engine or $%s", engineVariable)
	case !flags.opts.Live && (flags.record != "" || flags.sample != 0 || flags.timeout != 0):
		return usagef("--record, --sample and --timeout go with --engine or --reader")
	case flags.sample < 0:
		return usagef("--sample takes a positive number")
	case flags.sample > 0 && len(paths) == 0 && !flags.install.chosen():
		return usagef("--sample chooses among files, and none is given; every ECS trace is always asked")
	case flags.force && flags.record == "":
		return usagef("--force goes with --record")
	case flags.baseline != "" && len(paths) > 1:
		return usagef("--baseline compares the totals of one path")
	case flags.against == "" && flags.reader == "" && flags.asksForOrder(paths):
		return usagef("neither the engine's programs nor its baselines have a remapped FormID, so the load order " +
			"would not be compared; use --reader or --against, or give paths alone")
	}
	return nil
}

// asksForOrder reports whether the flags name an install for more than its folder.
func (flags *crosscheckFlags) asksForOrder(paths []string) bool {
	others := flags.install
	if len(paths) == 0 {
		others.opts.Data, others.required = "", false
	}
	return others.named()
}

func (a *app) crosscheck(ctx context.Context, args []string, flags *crosscheckFlags) error {
	paths, err := allExisting(args)
	err = cmp.Or(flags.settle(args), err)
	if err != nil {
		return err
	}
	if flags.known != "" {
		flags.opts.Known, err = readFile(flags.known, crosscheck.ReadKnown)
		if err != nil {
			return err
		}
	}
	return a.withOptionalInstall(&flags.install, paths, &flags.opts.Options, func() error {
		flags.wantsOrder = flags.asksForOrder(args)
		if len(paths) == 0 && flags.opts.Install != nil {
			paths = []string{flags.opts.Install.Dir()}
		}
		result, err := a.compareReaders(ctx, paths, flags)
		if err != nil {
			return err
		}
		verdict := crosscheckVerdict(result.Comparison, flags.strict)
		result.OK = verdict == nil
		return cmp.Or(a.print(result, func() { a.printComparison(result, flags) }), verdict)
	})
}

func (a *app) compareReaders(
	ctx context.Context, paths []string, flags *crosscheckFlags,
) (result crosscheckResult, err error) {
	var theirs []facts.Facts
	var baseline *crosscheck.Baseline
	switch {
	case flags.against != "":
		theirs, err = readFile(flags.against, facts.Read)
	case flags.baseline != "":
		baseline, err = readFile(flags.baseline, crosscheck.ReadBaseline)
	default:
		theirs, result.Programs, err = a.askLive(ctx, paths, flags)
	}
	if err != nil {
		return result, err
	}
	isOrder := func(line facts.Facts) bool { return line.Format() == format.Order }
	if flags.wantsOrder && !slices.ContainsFunc(theirs, isOrder) {
		return result, usagef("the other reader says nothing of a load order, so the one given would not be compared")
	}
	result.Programs = orEmpty(result.Programs)
	flags.opts.Programs = result.Programs
	var clearBar func()
	flags.opts.Progress, clearBar = a.progress("comparing")
	defer clearBar()
	if baseline != nil {
		result.Comparison, err = crosscheck.CompareBaseline(ctx, paths[0], baseline, flags.opts)
	} else {
		result.Comparison, err = crosscheck.Files(ctx, paths, theirs, flags.opts)
	}
	return result, err
}

// askLive runs the engine's programs and the reader, and saves their answers if the flags say so.
func (a *app) askLive(
	ctx context.Context, paths []string, flags *crosscheckFlags,
) (theirs []facts.Facts, programs []crosscheck.ProgramRuns, err error) {
	opts := crosscheck.EngineOptions{Options: flags.opts.Options, Sample: flags.sample, Timeout: flags.timeout}
	keep := func(answers *crosscheck.EngineAnswers, err error) error {
		if err == nil {
			theirs, programs = append(theirs, answers.Facts...), append(programs, answers.Programs...)
		}
		return err
	}
	ask := func(record io.Writer) error {
		var clearBar func()
		opts.Progress, clearBar = a.countedProgress("running the other reader")
		defer clearBar()
		if flags.engine != "" {
			folder, err := existing(flags.engine)
			if err != nil {
				return err
			}
			if err := keep(crosscheck.AskEngine(ctx, folder, paths, opts)); err != nil {
				return err
			}
		}
		if flags.reader != "" {
			if err := keep(crosscheck.AskReader(ctx, flags.reader, paths, opts)); err != nil {
				return err
			}
		}
		return facts.Write(record, theirs...)
	}
	if flags.record == "" {
		err = ask(io.Discard)
	} else {
		err = safefile.Write(ctx, flags.record, flags.force, func(record *os.File) error { return ask(record) })
	}
	return theirs, programs, err
}

func crosscheckVerdict(c *crosscheck.Comparison, strict bool) error {
	switch {
	case c.Unexplained > 0:
		return errors.New(text.Count(c.Unexplained, "unexplained difference"))
	case len(c.Missing) > 0:
		return fmt.Errorf("%s not found, beginning with %s", text.Count(len(c.Missing), "file"), c.Missing[0])
	case !c.OK():
		return errors.New("nothing was compared")
	case strict && len(c.Differences) > 0:
		return fmt.Errorf("%s, and --strict allows none", text.Count(len(c.Differences), "explained difference"))
	}
	return nil
}
