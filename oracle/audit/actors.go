package audit

import (
	"context"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
)

// mareRegulars are the editor IDs of the six NPCs that the checklist wants equipped.
var mareRegulars = []string{"Saadia", "Brenuin", "Mikael", "Sinmir", "AmaundMotierreEnd", "Hulda"}

func isWorn(item datadir.Item) bool { return item.Worn }

func (a *auditor) seeActors(ctx context.Context, order *esm.LoadOrder) {
	a.seeOutfits(ctx, order)
	for decoded, err := range order.DecodeAll(living(ctx, order, "NPC_")) {
		if npc, ok := decoded.(*esm.NPC); ok && err == nil {
			a.seeActor(order, npc)
		}
	}
	if _, found, _ := order.ByEditorID(ctx, banneredMare, "CELL"); !found {
		return
	}
	for _, name := range mareRegulars {
		var actor *datadir.Actor
		form, err := order.Find(ctx, name, "NPC_")
		if err == nil {
			actor, err = datadir.Dress(order, form.ID, datadir.DressOptions{})
		}
		a.test("bannered-mare-npcs", err == nil && slices.ContainsFunc(actor.Items, isWorn), "%s%s", name, because(err))
	}
}

func (a *auditor) seeActor(order *esm.LoadOrder, npc *esm.NPC) {
	name := recordName(npc.Common())
	actor, err := datadir.Dress(order, npc.ID, datadir.DressOptions{})
	if err != nil {
		a.test("npcs-resolve", false, "%s: %v", name, err)
		return
	}
	// With a master absent, a record that is missing may well be that master's.
	partial := slices.ContainsFunc(order.Plugins(), (*esm.Plugin).StandIn)
	faults := slices.DeleteFunc(slices.Clone(actor.Warnings), func(w diag.Warning) bool {
		return partial && w.Code == datadir.WarnRecordMissing
	})
	whole := len(faults) == len(actor.Warnings) &&
		(!partial || !slices.ContainsFunc(actor.Items, func(item datadir.Item) bool { return item.Missing }))
	if whole || len(faults) > 0 {
		a.test("npcs-resolve", len(faults) == 0, "%s%s", name, suchAs(faults))
	}
	if actor.Outfit != nil && !actor.Outfit.Missing &&
		!slices.ContainsFunc(actor.Items, func(item datadir.Item) bool { return item.InOutfit && item.Missing }) {
		equipped := slices.ContainsFunc(actor.Items, func(item datadir.Item) bool { return item.Worn && item.InOutfit })
		a.test("npcs-equipped", equipped, "%s: %v", name, actor.Outfit)
	}
	a.seeBody(name, actor, whole)
}

// seeBody looks at an actor's meshes. Unless the actor is whole, an item without meshes may be an absent master's.
func (a *auditor) seeBody(name string, actor *datadir.Actor, whole bool) {
	parts := slices.Clone(actor.Body)
	for _, item := range actor.Items {
		parts = append(parts, item.Parts...)
		if item.Worn && (whole || len(item.Parts) > 0) {
			a.test("armour-addons", len(item.Parts) > 0, "%s: %v", name, item.Label)
		}
	}
	for _, part := range parts {
		if path, found := a.files.Mesh(part.Model); path != "" {
			a.test("armour-meshes", found, "%v: %s", part.From, path)
		}
	}
	if len(actor.Body) > 0 {
		overlaps := slices.ContainsFunc(actor.Body, func(p datadir.Part) bool { return p.HiddenSlots != 0 })
		a.test("skin-overlap", overlaps, "%s", name)
	}
	if actor.FaceMesh != "" && actor.Traits != nil && len(actor.Traits.HeadParts) > 0 {
		path, found := a.files.Mesh(actor.FaceMesh)
		a.test("npc-faces", found, "%s: %s", name, path)
	}
}

func (a *auditor) seeOutfits(ctx context.Context, order *esm.LoadOrder) {
	var reached []esm.FormID
	for decoded, err := range order.DecodeAll(living(ctx, order, "OTFT")) {
		outfit, ok := decoded.(*esm.Outfit)
		if !ok || err != nil {
			continue
		}
		for _, id := range outfit.Items {
			item, held := order.Winner(id)
			if id != 0 && !inStandIn(order, id) {
				a.test("outfit-items", held && !item.Deleted(), "%s: %v", recordName(outfit.Common()), order.Key(id))
			}
		}
		reached = append(reached, outfit.Items...)
	}
	lists := a.followLists(ctx, order, reached)
	for form := range living(ctx, order, "LVLI") {
		a.test("outfit-lists", lists[form.ID], "%v", form.Key())
	}
}

// followLists returns the levelled lists among some records, and those that they lead to.
func (a *auditor) followLists(ctx context.Context, order *esm.LoadOrder, next []esm.FormID) map[esm.FormID]bool {
	lists := map[esm.FormID]bool{}
	for ; len(next) > 0 && ctx.Err() == nil; next = next[1:] {
		if form, _ := order.Winner(next[0]); form.Type != "LVLI" || lists[form.ID] {
			continue
		}
		lists[next[0]] = true
		list, err := esm.Get[*esm.LevelledList](order, next[0])
		if err != nil {
			continue // it has failed the row on decoding
		}
		var flags []string
		for i, set := range []bool{list.AllLevels, list.EachItem, list.UseAll} {
			if set {
				flags = append(flags, []string{"all levels (0x01)", "each item (0x02)", "use all (0x04)"}[i])
			}
		}
		a.tally("list-flags", orNone(strings.Join(flags, ", ")), 1, len(list.Entries)).addExample("%s",
			recordName(list.Common()))
		for _, entry := range list.Entries {
			next = append(next, entry.Item)
		}
	}
	return lists
}
