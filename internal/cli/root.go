// Package cli holds the commands. Each parses its flags, calls the library and prints.
package cli

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/internal/text"
)

// Byrokit runs the byrokit program and returns its exit status.
func Byrokit(args []string, stdout, stderr io.Writer) int {
	return runProgram(rootCommand, args, stdout, stderr)
}

func rootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "byrokit",
		Short: "Check, show and convert the archives, plugins, meshes and trees of Bethesda's games",
		Long: `Check, show and convert the archives, plugins, meshes and trees of Bethesda's games.

The exit status is 0 when done, perhaps with warnings; 1 when some input is
corrupt or unsupported, or a comparison differs; 2 when the call itself is wrong.`,
		Example: "  byrokit check testdata/Data",
		Args:    cobra.ArbitraryArgs,
		RunE:    unknownCommand,
	}
	// The flags of a mistyped command should not hide the mistyping.
	root.FParseErrWhitelist.UnknownFlags = true
	addGroup(root, "Files:",
		checkCommand(a),
		dumpCommand(a),
		diffCommand(a),
		exportCommand(a),
	)
	addGroup(root, "Archives:",
		listCommand(a),
		extractCommand(a),
		packCommand(a),
	)
	addGroup(root, "An install:",
		orderCommand(a),
		whichCommand(a),
		conflictsCommand(a),
		findCommand(a),
		cellCommand(a),
		npcCommand(a),
		censusCommand(a),
	)
	addGroup(root, "Changed copies:",
		cleanCommand(a),
		compactCommand(a),
		replaceCommand(a),
	)
	addGroup(root, "Comparing readers:",
		factsCommand(a),
		crosscheckCommand(a),
		auditCommand(a),
		traceCommand(a),
	)
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

func unknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		root.SetOut(root.ErrOrStderr())
		_ = root.Help() // the usage error follows either way
		return usagef("name a command")
	}
	var names []string
	for _, command := range root.Commands() {
		names = append(names, command.Name())
	}
	return usagef("unknown command %q%s", args[0], text.Suggest(args[0], slices.Values(names)))
}
