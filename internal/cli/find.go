package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
)

func findCommand(a *app) *cobra.Command {
	var flags installFlags
	var types []string
	var linksTo string
	command := &cobra.Command{
		Use:   "find GLOB | --links-to FORM [GLOB]",
		Short: "Find winning records by editor ID, name, type or what they link to",
		Long: `Find winning records by editor ID, name, type or what they link to.

GLOB matches a whole editor ID or name in any letter case, with *, ?, [...] and
{a,b} as in a shell. A type, such as WEAP, finds every record of that type, and
a runtime ID or a key such as 012EB7:Skyrim.esm finds its record.

--links-to lists the records that use a form in any field, condition or script
property. FORM is an editor ID, a runtime ID or a key.`,
		Example: `  byrokit find 'Demo*' --data testdata/Data
  byrokit find '*' --type CELL --data testdata/Data
  byrokit find --links-to DemoCrate --data testdata/Data`,
		Args: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("links-to") {
				return takes(0, 1)(command, args)
			}
			return takes(1, 1)(command, args)
		},
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("links-to") && strings.TrimSpace(linksTo) == "" {
				return usagef("--links-to needs an editor ID, a runtime ID or a key")
			}
			query := datadir.Query{Pattern: append(args, "*")[0]}
			for _, name := range types {
				// Only NPC_ needs the padding, and people leave it out.
				name = strings.ToUpper(strings.TrimSpace(name))
				if len(name) != 4 && name != "NPC" {
					return usagef("--type %q: a record type has four characters, as in WEAP or NPC_", name)
				}
				query.Types = append(query.Types, esm.Type((name + "_")[:4]))
			}
			return a.withOrder(command.Context(), &flags, func(install *datadir.Install, order *esm.LoadOrder) error {
				err := a.aimAt(command.Context(), order, linksTo, &query)
				if err != nil {
					return err
				}
				return a.find(command.Context(), install, order, query)
			})
		},
	}
	flags.add(command)
	command.Flags().StringSliceVar(&types, "type", nil, "only records of this `TYPE` (repeatable)")
	command.Flags().StringVar(&linksTo, "links-to", "", "only records that use this `FORM`")
	return command
}

// aimAt makes a query look for the links to a form, if one is named, and says which records it cannot see into.
func (a *app) aimAt(ctx context.Context, order *esm.LoadOrder, form string, query *datadir.Query) (err error) {
	if form == "" {
		return nil
	}
	query.LinksTo, err = datadir.FindID(ctx, order, form)
	if err == nil && order.Game() >= game.Fallout76 {
		a.notef("not all of %s's records are decoded, so some links may be missed", order.Game().Title())
	}
	return err
}

// find prints as it goes, since a search can match millions of records.
func (a *app) find(
	ctx context.Context, install *datadir.Install, order *esm.LoadOrder, query datadir.Query,
) (failed error) {
	const mostDamaged = 20
	var damaged []error
	defer func() { failed = cmp.Or(failed, a.noteErrors(damaged)) }()
	count := 0
	found := func(yield func(datadir.Label) bool) {
		for label, err := range datadir.Search(ctx, order, query) {
			if errors.As(err, new(*diag.CorruptError)) {
				damaged = append(damaged[:min(len(damaged), mostDamaged-1)], err)
				continue
			}
			failed = err
			if err != nil || !yield(label) {
				return
			}
			count++
		}
	}
	if a.json {
		err := printItems(a, found, func() any {
			rest := struct {
				Count  int      `json:"count"`
				Error  string   `json:"error,omitempty"`
				Errors []string `json:"errors"`
				installJSON
			}{Count: count, Errors: errorTexts(damaged), installJSON: aboutInstall(install)}
			if failed != nil {
				rest.Error = failed.Error()
			}
			return rest
		})
		return cmp.Or(failed, err)
	}
	printRows(a, found, []string{"id", "type", "editor id", "name", "key", "winner"}, func(label datadir.Label) []any {
		return []any{idCell(label.ID), label.Type, label.EditorID, label.Name, label.Key, winnerCell(label)}
	})
	if count == 0 && failed == nil && query.LinksTo != 0 {
		a.notef("found no winning record that links to %s", order.Key(query.LinksTo))
	} else if count == 0 && failed == nil {
		advice := ""
		if !strings.Contains(query.Pattern, "*") {
			advice = fmt.Sprintf("; to match part of a name, use '*%s*'", query.Pattern)
		}
		a.notef("no record matches %q%s", query.Pattern, advice)
	}
	return failed
}

// idCell keeps a column of IDs that happen to have no letters from being set flush right.
func idCell(id fmt.Stringer) string { return id.String() + " " }

func winnerCell(label datadir.Label) string {
	if label.Deleted {
		return label.Plugin + " (deletes it)"
	}
	return label.Plugin
}
