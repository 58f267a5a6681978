package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
)

func npcCommand(a *app) *cobra.Command {
	var flags installFlags
	var opts datadir.DressOptions
	command := &cobra.Command{
		Use:   "npc ID",
		Short: "Show what an actor wears and carries, down to the meshes",
		Long: `Show what an actor wears and carries, down to the meshes.

ID is an editor ID, a runtime ID or a key such as 013BA3:Skyrim.esm. Templates
and levelled lists are followed. Where the game draws at random, the pick shown
is the last entry of the highest eligible level, marked "one of N".`,
		Example: "  byrokit npc DemoGuard --level 10 --data testdata/Data",
		Args:    takes(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("level") && opts.Level < 1 {
				return usagef("--level must be at least 1")
			}
			return a.withOrder(command.Context(), &flags, func(install *datadir.Install, order *esm.LoadOrder) error {
				form, err := order.Find(command.Context(), args[0], "NPC_", "CREA")
				if err != nil {
					return err
				}
				actor, err := datadir.Dress(order, form.ID, opts)
				if err != nil {
					return err
				}
				defer a.noteWarnings(actor.Warnings)
				return a.print(struct {
					installJSON
					*datadir.Actor
				}{aboutInstall(install, actor.Warnings...), actor}, func() { a.printActor(actor) })
			})
		},
	}
	flags.add(command)
	command.Flags().IntVar(&opts.Level, "level", 0, "draw from levelled lists at level `N` (default: the actor's own)")
	return command
}

func (a *app) printActor(actor *datadir.Actor) {
	a.linef("%s", heading(actor.Label))
	a.linef("  %-9s %d, %s", "level", actor.Level, esm.BySex[string]{Male: "male", Female: "female"}.For(actor.Female))
	for _, row := range [][2]string{
		{"race", mention(actor.Race)}, {"outfit", mention(actor.Outfit)}, {"skin", mention(actor.Skin)},
		{"skeleton", actor.Skeleton}, {"face", actor.FaceMesh},
	} {
		if row[1] != "" {
			a.linef("  %-9s %s", row[0], row[1])
		}
	}
	for _, template := range actor.Templates {
		a.linef("  %-9s %s", template.Part, strings.TrimSpace("from the template "+template.From.String()+" "+drawNote(template.Draw)))
	}
	items, meshes := newTable("from", "count", "type", "item", "name", "state", "drawn"), newTable("mesh of", "through", "model", "slots")
	addParts := func(owner string, parts []datadir.Part) {
		for _, part := range parts {
			slots := joined(part.Shown)
			if len(part.Hidden) > 0 {
				slots += " (covered: " + joined(part.Hidden) + ")"
			}
			meshes.add(owner, part.From, part.Model, slots)
		}
	}
	for _, item := range actor.Items {
		source := "carried"
		if item.InOutfit {
			source = "outfit"
		}
		items.add(source, item.Count, item.Type, item.Label, item.Name, itemState(item), drawNote(item.Draw))
		addParts(item.String(), item.Parts)
	}
	addParts("(skin)", actor.Body)
	addParts("(head)", actor.Head)
	for _, t := range []*table{items, meshes} {
		if len(t.rows) > 1 {
			a.linef("")
			a.printTable(t)
		}
	}
}

func itemState(item datadir.Item) string {
	switch {
	case item.Missing || item.Deleted:
		return absence(item.Label)
	case item.DisplacedBy != "":
		return "displaced by " + item.DisplacedBy
	case item.Worn && len(item.Parts) == 0:
		return "worn, no mesh for this race: " + joined(item.Slots)
	case item.Worn:
		return "worn: " + joined(item.Slots)
	}
	return ""
}

func drawNote(draw datadir.Draw) string {
	if len(draw.Via) == 0 {
		return ""
	}
	note := "via " + strings.Join(draw.Via, " > ")
	if draw.OneOf > 1 {
		note = fmt.Sprintf("one of %d, %s", draw.OneOf, note)
	}
	if draw.MayBeNone {
		note += ", or nothing"
	}
	return note
}

// heading introduces a record.
func heading(label datadir.Label) string {
	words := []string{label.Type.String(), label.ID.String(), label.EditorID}
	if label.Name != "" {
		words = append(words, `"`+label.Name+`"`)
	}
	return fmt.Sprintf("%s (%s), from %s", strings.Join(strings.Fields(strings.Join(words, " ")), " "), label.Key, winnerCell(label))
}

// mention names a record, and says so if it is not there.
func mention(label *datadir.Label) string {
	switch {
	case label == nil:
		return ""
	case label.Missing || label.Deleted:
		return fmt.Sprintf("%s (%s)", label, absence(*label))
	}
	return label.String()
}

func absence(label datadir.Label) string {
	switch {
	case label.Deleted:
		return "deleted by " + label.Plugin
	case label.ID == 0:
		return "none"
	case label.ID.BuiltIn():
		return "built into the game"
	}
	return "missing from " + cmp.Or(label.Plugin, "the load order")
}
