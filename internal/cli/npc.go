package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/scene"
)

type npcFlags struct {
	install installFlags
	out     outputFlags
	pose    poseFlags
}

func npcCommand(a *app) *cobra.Command {
	var flags npcFlags
	var opts datadir.DressOptions
	command := &cobra.Command{
		Use:   "npc ID",
		Short: "Show what an actor wears and carries, down to the meshes",
		Long: `Show what an actor wears and carries, down to the meshes.

ID is an editor ID, a runtime ID or a key such as 013BA3:Skyrim.esm. Templates
and levelled lists are followed. Where the game draws at random, the pick shown
is the last entry of the highest eligible level, marked "one of N".

With -o the dressed actor is written as a .glb or drawn as a .png. A missing
part is named, and the rest still appears.`,
		Example: `  byrokit npc DemoGuard --level 10 --data testdata/Data
  byrokit npc DemoGuard -o guard.glb --data testdata/Data
  byrokit npc DemoGuard -o guard.png --anim demo/guard/wave.kf --time 0.8 --data testdata/Data`,
		Args: takes(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("level") && opts.Level < 1 {
				return usagef("--level must be at least 1")
			}
			if flags.pose.given() && flags.out.path == "" {
				return usagef("--anim, --sequence and --time pose what -o writes")
			}
			if err := flags.out.check(); err != nil {
				return err
			}
			ctx := command.Context()
			return a.withOrder(ctx, &flags.install, func(install *datadir.Install, order *esm.LoadOrder) error {
				form, err := order.Find(ctx, args[0], "NPC_", "CREA", "LVLN", "LVLC")
				if err != nil {
					return err
				}
				actor, err := datadir.Dress(order, form.ID, opts)
				if err != nil {
					return err
				}
				return a.showActor(ctx, install, order, actor, &flags)
			})
		},
	}
	flags.install.add(command)
	flags.out.add(command)
	flags.pose.add(command)
	jobsFlag(command, &flags.out.opts.Workers)
	command.Flags().IntVar(&opts.Level, "level", 0, "draw from levelled lists at level `N` (default: the actor's own)")
	return command
}

// showActor prints an actor, and writes its model if the flags name an output.
func (a *app) showActor(
	ctx context.Context, install *datadir.Install, order *esm.LoadOrder, actor *datadir.Actor, flags *npcFlags,
) (err error) {
	var parts *scene.ActorReport
	var written *exported
	if flags.out.path != "" {
		parts, written, err = exportActor(ctx, install.FS(), order, actor, flags)
		if err != nil {
			return err
		}
	}
	defer a.noteWarnings(actor.Warnings)
	err = a.print(struct {
		installJSON
		*datadir.Actor
		*scene.ActorReport
		Export *exported `json:"export,omitempty"`
	}{aboutInstall(install, actor.Warnings...), actor, parts, written}, func() {
		a.printActor(actor)
		if written == nil {
			return
		}
		a.linef("")
		for _, part := range parts.MissingParts {
			a.linef("missing part: %s", part.Name)
		}
		a.printExport(written)
	})
	if parts == nil {
		return err
	}
	return cmp.Or(err, a.noteBroken(parts.Broken))
}

func exportActor(
	ctx context.Context, files *datadir.FS, order *esm.LoadOrder, actor *datadir.Actor, flags *npcFlags,
) (*scene.ActorReport, *exported, error) {
	page, picture := flags.install.opts.CodePage, flags.out.format() == asPNG
	model, parts, err := scene.ModelFromActor(ctx, order, files, actor, scene.ActorOptions{
		CodePage: page, Workers: flags.out.opts.Workers, Morphs: !picture,
	})
	if err != nil {
		return nil, nil, err
	}
	if idle := model.Clips.Sequence(scene.IdleSequence); picture && idle != nil && !flags.pose.given() {
		model = model.Posed(idle, 0)
	} else {
		model, err = flags.pose.animated(model, clipSource{flags.pose.anim, model.Skeleton, files, page}, picture)
	}
	if err != nil {
		return nil, nil, err
	}
	written, err := flags.out.write(ctx, model, files, false)
	return parts, written, err
}

func (a *app) printActor(actor *datadir.Actor) {
	a.linef("%s", heading(actor.Label))
	a.linef("  %-9s %d, %s", "level", actor.Level, esm.BySex[string]{Male: "male", Female: "female"}.For(actor.Female))
	if actor.Drawn != nil {
		a.linef("  %-9s %s", "drawn", drawNote(*actor.Drawn))
	}
	for _, row := range [][2]string{
		{"race", mention(actor.Race)}, {"outfit", mention(actor.Outfit)}, {"skin", mention(actor.Skin)},
		{"skeleton", actor.Skeleton}, {"face", actor.FaceMesh},
	} {
		if row[1] != "" {
			a.linef("  %-9s %s", row[0], row[1])
		}
	}
	for _, template := range actor.Templates {
		source := "from the template " + template.From.String() + " " + drawNote(template.Draw)
		a.linef("  %-9s %s", template.Part, strings.TrimSpace(source))
	}
	items := newTable("from", "count", "type", "item", "name", "state", "drawn")
	meshes := newTable("mesh of", "through", "model", "slots")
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
	return fmt.Sprintf("%s (%s), from %s",
		strings.Join(strings.Fields(strings.Join(words, " ")), " "), label.Key, winnerCell(label))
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
