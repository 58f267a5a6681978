package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
)

// installFlags are the flags that choose an install.
type installFlags struct {
	opts          datadir.Options
	masters, esms []string
	required      bool // the command has nothing else to work on
}

// add gives a command the install flags, --game and --encoding among them.
func (f *installFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.opts.Data, "data", "", "the Data `FOLDER` (default: found from --game or --esm)")
	gameFlag(command, &f.opts.Game)
	flags.StringArrayVar(&f.opts.Mods, "mod", nil,
		"lay this mod's `FOLDER` over the install (repeatable; the last wins)")
	flags.StringVar(&f.opts.ModOrganizer, "mo2", "", "read the Mod Organizer 2 instance in this `FOLDER`")
	flags.StringVar(&f.opts.Profile, "profile", "", "the `NAME` of a profile of --mo2 (default: the selected one)")
	for _, name := range []string{"data", "mod", "mo2"} {
		_ = command.MarkFlagDirname(name) // fails only for a flag that does not exist
	}
	flags.StringVar(&f.opts.PluginList, "plugins", "", "a plugin list `FILE`, taken in its written order")
	flags.StringArrayVar(&f.masters, "master", nil, "load this plugin `FILE` before --esm (repeatable)")
	flags.StringArrayVar(&f.esms, "esm", nil, "load this plugin `FILE` and its masters, from its folder")
	flags.StringArrayVar(&f.opts.Archives, "archive", nil,
		"add this archive `FILE` and its numbered siblings (repeatable)")
	flags.BoolVar(&f.opts.AllowMissingMasters, "allow-missing-masters", false,
		"give each absent master an empty stand-in")
	const language = "the `LANGUAGE` of names, such as polish or pl (default: the game's, or english)"
	typedFlag(command, &f.opts.Language, "language", language, esm.ParseLanguage,
		"english", "french", "german", "italian", "spanish", "polish", "russian", "japanese", "chinese")
	const encoding = "the code `PAGE` of names and text, such as 1251 or utf-8; PLUGIN=PAGE for one plugin (repeatable)"
	typedFlag(command, &f.opts.CodePage, "encoding", encoding, f.parseEncoding, encodingNames...)
}

// named reports whether the flags name a folder, a list or a plugin, or a game and nothing else to work on.
func (f *installFlags) named() bool {
	single := cmp.Or(f.opts.Data, f.opts.PluginList, f.opts.ModOrganizer, f.opts.Profile)
	return f.required || single != "" || len(f.masters)+len(f.esms)+len(f.opts.Mods) > 0
}

// chosen reports whether the flags are enough to find an install.
func (f *installFlags) chosen() bool { return f.named() || f.opts.Game != game.Unknown }

// orTakes is takes for a command whose paths can be left out when the flags choose an install.
func (f *installFlags) orTakes(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) == 0 && f.chosen() {
			f.required = true
			return nil
		}
		return takes(least, most)(command, args)
	}
}

// share gives a sweep over files the game and encoding, and gives the install the sweep's workers.
func (f *installFlags) share(opts *check.Options) {
	opts.Game, opts.CodePage, f.opts.Workers = f.opts.Game, f.opts.CodePage, opts.Workers
	opts.Encodings = datadir.NewEncodings(f.opts)
}

// within makes the one folder among a command's paths the Data folder, if the flags name only a list.
func (f *installFlags) within(paths []string) {
	if len(paths) == 1 && f.opts.PluginList != "" && f.opts.ModOrganizer == "" && len(f.masters)+len(f.esms) == 0 {
		if info, err := os.Stat(paths[0]); err == nil && info.IsDir() {
			f.opts.Data = cmp.Or(f.opts.Data, paths[0])
		}
	}
}

// openInstall opens the install that the flags choose. Commands that print messages use withInstall.
func (f *installFlags) openInstall() (*datadir.Install, error) {
	if !f.chosen() {
		return nil, usagef("choose an install with --data FOLDER, --game GAME, --mo2 FOLDER or --esm FILE")
	}
	opts := f.opts
	opts.Plugins = slices.Concat(f.masters, f.esms)
	install, err := datadir.Open(opts)
	return install, installError(err)
}

// installError gives an error from an install its exit status, and names the flag that would help.
func installError(err error) error {
	switch fault, ok := errors.AsType[*esm.MasterError](err); {
	case errors.Is(err, datadir.ErrOptions):
		return usageError{err}
	case ok && !fault.Late:
		return errors.New(err.Error() + "; --allow-missing-masters gives it an empty stand-in")
	}
	return err
}

// withInstall opens the install and calls use. On stderr it says what was assumed, and afterwards what was odd.
// A plugin or archive that cannot be read fails the command once use is done.
func (a *app) withInstall(f *installFlags, use func(*datadir.Install) error) error {
	install, err := f.openInstall()
	if err != nil {
		return err
	}
	defer install.Close()
	for _, assumption := range install.Assumptions() {
		a.notef("%s", assumption)
	}
	err = installError(use(install))
	a.noteWarnings(install.Warnings())
	return cmp.Or(err, a.noteErrors(install.Errors()))
}

// withOrder is withInstall for a command that reads records.
func (a *app) withOrder(ctx context.Context, f *installFlags, use func(*datadir.Install, *esm.LoadOrder) error) error {
	return a.withInstall(f, func(install *datadir.Install) error {
		order, err := install.Order(ctx)
		if err != nil {
			return err
		}
		return use(install, order)
	})
}

func (a *app) noteWarnings(warnings []diag.Warning) {
	for _, warning := range warnings {
		a.notef("warning: %s", warning)
	}
}

// noteErrors prints errors, and returns errReported if there are any.
func (a *app) noteErrors(errs []error) (verdict error) {
	const most = 100
	for _, err := range errs[:min(len(errs), most)] {
		a.notef("%v", installError(err))
		verdict = errReported
	}
	if len(errs) > most {
		a.notef("and %d more errors", len(errs)-most)
	}
	return verdict
}

// errorTexts returns the messages of errors, for JSON.
func errorTexts(errs []error) []string {
	messages := make([]string, len(errs))
	for i, err := range errs {
		messages[i] = err.Error()
	}
	return messages
}

// installJSON holds the keys that begin the JSON of every question about an install.
type installJSON struct {
	Game     game.Game      `json:"game"`
	Data     string         `json:"data"`
	Assumed  []string       `json:"assumed"`
	Warnings []diag.Warning `json:"warnings"`
}

func aboutInstall(install *datadir.Install, more ...diag.Warning) installJSON {
	return installJSON{install.Game(), install.Dir(), install.Assumptions(), append(install.Warnings(), more...)}
}

// withOptionalInstall calls use with the game, encoding and any install that the flags name set in opts.
func (a *app) withOptionalInstall(f *installFlags, paths []string, opts *check.Options, use func() error) error {
	f.share(opts)
	if !f.named() {
		a.noteWarnings(opts.Encodings.Unused())
		return use()
	}
	f.within(paths)
	return a.withInstall(f, func(install *datadir.Install) error {
		opts.Install, opts.Game = install, install.Game()
		return use()
	})
}

// joined returns the items of a list in one table cell.
func joined[T any](items []T) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = fmt.Sprint(item)
	}
	return strings.Join(words, ", ")
}
