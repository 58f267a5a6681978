package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/oracle"
)

type crosscheckFlags struct {
	opts           oracle.CrosscheckOptions
	against, known string
}

func crosscheckCommand(a *app) *cobra.Command {
	var flags crosscheckFlags
	command := &cobra.Command{
		Use:     "crosscheck PATH --against FACTS.jsonl",
		Short:   "Compare what we read with what another reader read",
		Example: "  byrokit crosscheck testdata/Data --against testdata/facts.jsonl",
		Args:    takes(1, 1),
		RunE:    func(command *cobra.Command, args []string) error { return a.crosscheck(command, args[0], flags) },
	}
	command.Flags().StringVar(&flags.against, "against", "", "the other reader's facts `FILE`")
	command.Flags().StringVar(&flags.known, "known", "", "a `FILE` of expected differences: file, field and cause, separated by tabs")
	jobsFlag(command, &flags.opts.Workers)
	return command
}

func (a *app) crosscheck(command *cobra.Command, path string, flags crosscheckFlags) error {
	path, err := existing(path)
	if err != nil {
		return err
	}
	theirs, err := readFile(flags.against, oracle.ReadFacts)
	if err == nil && flags.known != "" {
		flags.opts.Known, err = readFile(flags.known, oracle.ReadKnown)
	}
	if err != nil {
		return err
	}
	result, err := oracle.Crosscheck(command.Context(), path, theirs, flags.opts)
	if err != nil {
		return err
	}
	var verdict error
	if !result.OK() {
		verdict = errors.New("the readers differ")
	}
	return cmp.Or(a.print(result, func() { a.printComparison(result) }), verdict)
}

func (a *app) printComparison(result *oracle.Comparison) {
	for _, d := range result.Differences {
		a.linef("%s %s: ours %s, theirs %s (%s)", d.File, d.Field, d.Ours, d.Theirs, cmp.Or(d.Cause, "unexplained"))
	}
	for _, name := range result.Missing {
		a.linef("%s: not found", name)
	}
	a.linef("%d files compared, %d differences, %d unexplained", result.Files, len(result.Differences), result.Unexplained)
}
