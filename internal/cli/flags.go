package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

// parsedFlag is a flag whose text a function turns into a typed value.
type parsedFlag[T any] struct {
	target *T
	parse  func(string) (T, error)
	given  string
}

func (f *parsedFlag[T]) Set(given string) (err error) {
	f.given = given
	*f.target, err = f.parse(given)
	return err
}
func (f *parsedFlag[T]) String() string { return f.given }
func (f *parsedFlag[T]) Type() string   { return "value" }

// typedFlag adds a flag that parse reads into target. A word in backquotes in usage names the value, and the shell
// completes the choices.
func typedFlag[T any](
	command *cobra.Command, target *T, name, usage string, parse func(string) (T, error), choices ...string,
) {
	command.Flags().Var(&parsedFlag[T]{target: target, parse: parse}, name, usage)
	// Registering fails only for a flag that does not exist or is registered twice.
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

func gameFlag(command *cobra.Command, target *game.Game) {
	var names []string
	for _, g := range game.All() {
		names = append(names, g.String())
	}
	typedFlag(command, target, "game", "the `GAME`: "+strings.Join(names, ", "), game.Parse, names...)
}

var encodingNames = []string{
	"utf-8", "windows-1250", "windows-1251", "windows-1252", "windows-1253", "windows-1254", "windows-1256",
	"cp932", "cp936", "cp949", "cp950",
}

func encodingFlag(command *cobra.Command, target *codepage.CodePage) {
	const usage = "the code `PAGE` of names and text, such as 1251, cp932 or utf-8"
	typedFlag(command, target, "encoding", usage, codepage.Parse, encodingNames...)
}

// maxJobs keeps a slip of the finger from starting a million goroutines.
const maxJobs = 1024

func jobsFlag(command *cobra.Command, target *int) {
	command.Flags().VarP(&parsedFlag[int]{target: target, parse: func(given string) (int, error) {
		n, err := strconv.Atoi(given)
		if err != nil || n < 0 || n > maxJobs {
			return 0, fmt.Errorf("want a number from 0 to %d", maxJobs)
		}
		return n, nil
	}}, "jobs", "j", "work on `N` things at once (default: one per processor)")
}

// takes checks the number of arguments; most is -1 for any number.
func takes(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("too few arguments; usage: %s", command.UseLine())
		case most >= 0 && len(args) > most:
			return fmt.Errorf("unexpected argument %q; usage: %s", args[most], command.UseLine())
		}
		return nil
	}
}

// suggestFlag adds the nearest flag to the error about an unknown one.
func suggestFlag(command *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	return fmt.Errorf("%w%s", err, text.Suggest("--"+unknown.GetSpecifiedName(), slices.Values(names)))
}
