package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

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
	known, record             string
	sample                    int
	timeout                   time.Duration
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
		Use:   "crosscheck PATH (--against FACTS.jsonl | --engine DIR | --baseline FILE)",
		Short: "Compare what we read with the ByroRedux engine or any other reader",
		Long: `Compare what we read with the ByroRedux engine or any other reader.

A difference is explained if making one of the engine's known mistakes on that
file gives the other reader's value, or if --known lists it. The exit status is 1
for an unexplained difference, a file that is not found, or when nothing was
compared. A program of the engine that crashes, hangs or prints something else
is a difference too.`,
		Example: "  byrokit crosscheck testdata/Data --against testdata/facts.jsonl",
		Args:    flags.install.orTakes(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.crosscheck(command.Context(), args, &flags)
		},
	}
	set := command.Flags()
	set.StringVar(&flags.against, "against", "", "compare with another reader's facts `FILE`")
	set.StringVar(&flags.engine, "engine", "",
		"run the engine's example programs in `DIR` (default $"+engineVariable+")")
	set.StringVar(&flags.baseline, "baseline", "", "compare with a stored nif_stats table `FILE`")
	set.StringVar(&flags.known, "known", "",
		"a `FILE` of expected differences: file, field and cause, separated by tabs")
	set.StringVar(&flags.record, "record", "", "save the engine's answers to `FILE`, for --against")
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

func (flags *crosscheckFlags) settle() error {
	if flags.against == "" && flags.baseline == "" {
		flags.engine = cmp.Or(flags.engine, os.Getenv(engineVariable))
	}
	switch {
	case flags.against == "" && flags.baseline == "" && flags.engine == "":
		return usagef("say what to compare with: --against, --baseline, or --engine or $%s", engineVariable)
	case flags.engine == "" && (flags.record != "" || flags.sample != 0 || flags.timeout != 0):
		return usagef("--record, --sample and --timeout go with --engine")
	case flags.sample < 0:
		return usagef("--sample takes a positive number")
	}
	return nil
}

func (a *app) crosscheck(ctx context.Context, args []string, flags *crosscheckFlags) error {
	paths, err := allExisting(args)
	err = cmp.Or(flags.settle(), err)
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
		if len(paths) == 0 {
			paths = []string{flags.opts.Install.Dir()}
		}
		result, err := a.compareReaders(ctx, paths[0], flags)
		if err != nil {
			return err
		}
		verdict := crosscheckVerdict(result.Comparison, flags.strict)
		result.OK = verdict == nil
		return cmp.Or(a.print(result, func() { a.printComparison(result, flags) }), verdict)
	})
}

func (a *app) compareReaders(
	ctx context.Context, path string, flags *crosscheckFlags,
) (result crosscheckResult, err error) {
	var theirs []facts.Facts
	var baseline *crosscheck.Baseline
	switch {
	case flags.against != "":
		theirs, err = readFile(flags.against, facts.Read)
	case flags.baseline != "":
		baseline, err = readFile(flags.baseline, crosscheck.ReadBaseline)
	default:
		theirs, result.Programs, err = a.askEngine(ctx, path, flags)
	}
	if err != nil {
		return result, err
	}
	result.Programs = orEmpty(result.Programs)
	var clearBar func()
	flags.opts.Progress, clearBar = a.progress("comparing")
	defer clearBar()
	if baseline != nil {
		result.Comparison, err = crosscheck.CompareBaseline(ctx, path, baseline, flags.opts)
	} else {
		result.Comparison, err = crosscheck.Files(ctx, path, theirs, flags.opts)
	}
	return result, err
}

func (a *app) askEngine(
	ctx context.Context, path string, flags *crosscheckFlags,
) ([]facts.Facts, []crosscheck.ProgramRuns, error) {
	programs, err := existing(flags.engine)
	if err != nil {
		return nil, nil, err
	}
	opts := crosscheck.EngineOptions{Options: flags.opts.Options, Sample: flags.sample, Timeout: flags.timeout}
	var answers *crosscheck.EngineAnswers
	ask := func(record io.Writer) (err error) {
		var clearBar func()
		opts.Progress, clearBar = a.countedProgress("running the engine")
		defer clearBar()
		answers, err = crosscheck.AskEngine(ctx, programs, path, opts)
		if err != nil {
			return err
		}
		return facts.Write(record, answers.Facts...)
	}
	if flags.record == "" {
		err = ask(io.Discard)
	} else {
		err = safefile.Write(ctx, flags.record, flags.force, func(record *os.File) error { return ask(record) })
	}
	if err != nil {
		return nil, nil, err
	}
	return answers.Facts, answers.Programs, nil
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

// examplesPerCause is how many explained differences are listed without --all.
const examplesPerCause = 3

func (a *app) printComparison(result crosscheckResult, flags *crosscheckFlags) {
	for _, cause := range result.Causes {
		a.linef("%s: %s in %s", cause.Cause, text.Count(cause.Differences, "difference"),
			text.Count(cause.Files, "file"))
		if cause.Explanation != "" {
			a.linef("  %s", cause.Explanation)
		}
		listed := 0
		for _, d := range result.Differences {
			if slices.Contains(d.Causes, cause.Cause) && (flags.all || flags.strict || listed < examplesPerCause) {
				a.printDifference(d)
				listed++
			}
		}
		if listed < cause.Differences {
			a.linef("  and %d more, which --all lists", cause.Differences-listed)
		}
		a.linef("")
	}
	a.printUnexplained(result.Comparison)
	a.printPrograms(result.Programs)
	a.linef("%s and %s compared: %s, %d unexplained", text.Count(result.Files, "file"),
		text.Count(result.Fields, "value"),
		text.Count(len(result.Differences), "difference"), result.Unexplained)
	if result.NotCompared > 0 {
		a.linef("the other reader says nothing of %s", text.Count(result.NotCompared, "more file"))
	}
}

func (a *app) printDifference(d crosscheck.Difference) {
	value := func(raw []byte) string {
		if string(raw) == "null" {
			return "absent"
		}
		return string(raw)
	}
	a.linef("  %s %s: ours %s, theirs %s", d.File, d.Field, value(d.Ours), value(d.Theirs))
}

func (a *app) printUnexplained(c *crosscheck.Comparison) {
	if c.Unexplained > 0 {
		a.linef("unexplained: %s", text.Count(c.Unexplained, "difference"))
		dump := ""
		for _, d := range c.Differences {
			if len(d.Causes) > 0 {
				continue
			}
			a.printDifference(d)
			if d.Dump != dump && d.Dump != "" {
				a.linef("    see: %s", d.Dump)
			}
			dump = d.Dump
		}
		a.linef("")
	}
	for _, name := range c.Missing {
		a.linef("not found: %s", name)
	}
	for _, k := range c.Unused {
		a.linef("known, but did not occur: %s %s", k.File, k.Field)
	}
}

func (a *app) printPrograms(programs []crosscheck.ProgramRuns) {
	if len(programs) == 0 {
		return
	}
	runs := newTable("program", "runs", "of", "failed")
	var absent []string
	for _, p := range programs {
		if p.Present {
			runs.add(p.Name, p.Runs, p.Possible, p.Failed)
		} else {
			absent = append(absent, p.Name)
		}
	}
	a.printTable(runs)
	if absent != nil {
		a.linef("absent: %s", strings.Join(absent, ", "))
	}
	a.linef("")
}
