package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
)

func findCommand(a *app) *cobra.Command {
	var flags installFlags
	var types []string
	command := &cobra.Command{
		Use:   "find GLOB",
		Short: "Find winning records by editor ID, name or type",
		Long: `Find winning records by editor ID, name or type.

GLOB matches a whole editor ID or name in any letter case, with *, ? and [...]
as in a shell. A type, such as WEAP, finds every record of that type.`,
		Example: `  byrokit find 'Demo*' --data testdata/Data
  byrokit find '*' --type CELL --data testdata/Data`,
		Args: takes(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			query := datadir.Query{Pattern: args[0]}
			for _, name := range types {
				// Only NPC_ needs the padding, and people leave it out.
				if name = strings.ToUpper(strings.TrimSpace(name)); len(name) != 4 && name != "NPC" {
					return usagef("--type %q: a record type has four characters, as in WEAP or NPC_", name)
				}
				query.Types = append(query.Types, esm.Type((name + "_")[:4]))
			}
			return a.withOrder(command.Context(), &flags, func(install *datadir.Install, order *esm.LoadOrder) error {
				found, err := datadir.Search(command.Context(), order, query)
				if err != nil {
					return err
				}
				return a.printFound(install, query, found)
			})
		},
	}
	flags.add(command)
	command.Flags().StringSliceVar(&types, "type", nil, "only records of this `TYPE` (repeatable)")
	return command
}

func (a *app) printFound(install *datadir.Install, query datadir.Query, found []datadir.Label) error {
	if len(found) == 0 {
		advice := ""
		if !strings.Contains(query.Pattern, "*") {
			advice = fmt.Sprintf("; to match part of a name, use '*%s*'", query.Pattern)
		}
		a.notef("no record matches %q%s", query.Pattern, advice)
	}
	return a.print(struct {
		installJSON
		Count int             `json:"count"`
		Items []datadir.Label `json:"items"`
	}{aboutInstall(install), len(found), found}, func() {
		rows := newTable("id", "type", "editor id", "name", "key", "winner")
		for _, label := range found {
			rows.add(idCell(label.ID), label.Type, label.EditorID, label.Name, label.Key, winnerCell(label))
		}
		if len(found) > 0 {
			a.printTable(rows)
		}
	})
}

// idCell keeps a column of IDs that happen to have no letters from being set flush right.
func idCell(id fmt.Stringer) string { return id.String() + " " }

func winnerCell(label datadir.Label) string {
	if label.Deleted {
		return label.Plugin + " (deletes it)"
	}
	return label.Plugin
}
