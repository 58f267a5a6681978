package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/edit"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/casepath"
	"github.com/byrokit/byrokit/internal/safefile"
	"github.com/byrokit/byrokit/internal/text"
)

// The extensions of a plugin, and of its text.
var (
	asPlugin = []string{".esp", ".esm", ".esl"}
	asText   = []string{".yaml", ".yml"}
)

// writesPlugin reports whether the output is a plugin or its text.
func (f *exportFlags) writesPlugin() bool {
	return slices.Contains(asPlugin, f.out.format()) || slices.Contains(asText, f.out.format())
}

// exportPlugin writes a plugin as text, builds one from text, or copies one.
func (a *app) exportPlugin(command *cobra.Command, args []string, flags *exportFlags) error {
	if err := refusePluginFlags(command); err != nil {
		return err
	}
	chosen := flags.install.opts
	in, closer, err := openFile(args, format.Options{CodePage: chosen.CodePage, Game: chosen.Game})
	if err != nil {
		return err
	}
	defer closer.Close()
	if err := checkOutputEarly(in.Path, &flags.out); err != nil {
		return err
	}
	result, err := a.pluginExportOf(command.Context(), in, flags)
	if err != nil {
		return fmt.Errorf("%s: %w", in, err)
	}
	options := flags.out.writeOptions()
	if err := writePlan(command.Context(), &result.Plan, options); err != nil {
		return err
	}
	return a.print(struct {
		File   string `json:"file"`
		Entry  string `json:"entry,omitempty"`
		Output string `json:"output"`
		Bytes  int    `json:"bytes"`
		*edit.PluginExport
		DryRun bool `json:"dry_run"`
	}{in.Path, in.Entry, flags.out.path, result.Files[0].Size, result, options.DryRun}, func() {
		a.noteWarnings(result.Warnings)
		a.linef("%s for %s: %s, read back and compared", result.Plugin, result.Game.Title(),
			text.Count(result.Records, "record"))
		a.printPlan(&result.Plan, options)
	})
}

// refusePluginFlags fails for the first flag that means nothing for a plugin.
func refusePluginFlags(command *cobra.Command) (err error) {
	used := []string{"output", "force", "dry-run", "json", "jobs", "game", "language", "encoding"}
	command.Flags().Visit(func(flag *pflag.Flag) {
		if err == nil && !slices.Contains(used, flag.Name) {
			err = usagef("--%s does not apply to a plugin or its text, which is exported by itself", flag.Name)
		}
	})
	return err
}

// checkOutputEarly gives the error that writing would give, before the work is done.
func checkOutputEarly(input string, out *outputFlags) error {
	if casepath.Same(input, out.path) {
		return usageError{fmt.Errorf("%s %w", out.path, edit.ErrInPlace)}
	}
	return safefile.Check(out.path, out.force)
}

func (a *app) pluginExportOf(ctx context.Context, in *format.File, flags *exportFlags) (*edit.PluginExport, error) {
	chosen := flags.install.opts
	options := edit.ExportOptions{
		Input: in.Path, Output: flags.out.path, ToText: slices.Contains(asText, flags.out.format()),
	}
	switch in.Format {
	case format.Plugin:
		options.Decode = in.DecodeOptions()
		options.Decode.Language, options.Decode.CodePage = chosen.Language, a.pageOfFile(in.Path, &flags.install)
	case format.Other:
		options.FromText = true
		if chosen.Language != "" || chosen.CodePage != codepage.Default || chosen.PluginCodePages != nil {
			return nil, usagef("a text states its own encoding, so --encoding and --language do not apply")
		}
	case format.Archive:
		return nil, usagef("name the entry to export after the archive; 'byrokit list' shows them")
	default:
		return nil, usagef("only a plugin or its text becomes a %s", flags.out.format())
	}
	data, err := in.Bytes()
	if err != nil {
		return nil, err
	}
	result, err := edit.ExportPlugin(ctx, data, options)
	if err == nil && chosen.Game != game.Unknown && chosen.Game != result.Game {
		return nil, usagef("the text is for %s, and --game does not convert a plugin", result.Game)
	}
	return result, err
}
