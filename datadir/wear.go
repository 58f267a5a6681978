package datadir

import (
	"cmp"
	"slices"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
)

// hasAddons reports whether a game keeps worn meshes, the skin among them, in ARMA records.
func hasAddons(g game.Game) bool { return g >= game.Skyrim }

// scaledLevel returns the level, beside a player of level 1, of an actor that scales with the player.
func scaledLevel(g game.Game, setting int) int {
	if g == game.Oblivion {
		return 1 + setting
	}
	return setting / 1000
}

// garment is an item that can be worn.
type garment struct {
	item  *Item
	armor *esm.Armor
}

// wear decides which items are worn, and gives them their meshes.
func (d *dresser) wear() {
	var worn []garment
	for _, g := range d.garments() {
		if d.actor.Covered&g.armor.Slots != 0 {
			i := slices.IndexFunc(worn, func(other garment) bool { return other.armor.Slots&g.armor.Slots != 0 })
			g.item.DisplacedBy = worn[i].item.String()
			continue
		}
		if g.armor.Slots == 0 && !g.item.InOutfit {
			continue
		}
		g.item.Worn, g.item.Parts = true, d.partsOf(g.armor)
		d.actor.Covered, worn = d.actor.Covered|g.armor.Slots, append(worn, g)
	}
	// An addon can reach past its armour's slots, as a sleeve does. There the highest priority shows.
	var priority [64]int
	owned := d.actor.Covered
	for _, g := range worn {
		for _, part := range g.item.Parts {
			d.actor.Covered |= part.Slots
			for bit := range priority {
				if part.Slots>>bit&1 != 0 {
					priority[bit] = max(priority[bit], part.priority)
				}
			}
		}
	}
	for _, g := range worn {
		for i := range g.item.Parts {
			part, lost := &g.item.Parts[i], owned
			for bit := range priority {
				if priority[bit] > part.priority {
					lost |= 1 << bit
				}
			}
			d.cover(part, lost&^g.armor.Slots)
		}
	}
}

// garments returns the actor's armour and clothes, the first to be put on first.
func (d *dresser) garments() []garment {
	var outfit, carried []garment
	for i := range slices.Backward(d.actor.Items) {
		item := &d.actor.Items[i]
		if item.Type != "ARMO" && item.Type != "CLOT" {
			continue
		}
		armor := fetch[esm.Armor](d, item.ID, "armour")
		if armor == nil {
			continue
		}
		item.Slots = armor.Slots.Names(d.order.Game())
		switch {
		case item.InOutfit:
			outfit = append(outfit, garment{item, armor})
		case item.Count > 0 && d.actor.Traits.Type != "CREA": // a negative count is a merchant's stock
			carried = append(carried, garment{item, armor})
		}
	}
	slices.SortStableFunc(carried, func(a, b garment) int {
		return cmp.Or(cmp.Compare(b.armor.Threshold, a.armor.Threshold), cmp.Compare(b.armor.Rating, a.armor.Rating))
	})
	return append(outfit, carried...)
}

// cover hides a part in the given slots.
func (d *dresser) cover(part *Part, slots esm.BipedSlots) {
	part.HiddenSlots = part.Slots & slots
	part.Shown, part.Hidden = (part.Slots &^ slots).Names(d.order.Game()), part.HiddenSlots.Names(d.order.Game())
}

// wornPart returns the mesh for the actor's sex, or the other's if the record has only that.
func (d *dresser) wornPart(from esm.FormID, slots esm.BipedSlots, worn esm.BySex[esm.Worn]) Part {
	mesh := worn.For(d.actor.Female)
	if mesh.Model == "" {
		mesh = worn.Male
	}
	return Part{
		From: d.get(from).Label, Model: mesh.Model, Slots: slots, AlternateTextures: mesh.AlternateTextures,
		MaterialSwap: mesh.MaterialSwap,
	}
}

// partsOf returns an armour's meshes for the actor's race and sex.
func (d *dresser) partsOf(armor *esm.Armor) []Part {
	parts := []Part{}
	if hasAddons(d.order.Game()) {
		for _, addon := range d.fitting(armor) {
			part, female := d.wornPart(addon.ID, addon.Slots, addon.Worn), d.actor.Female
			part.priority = addon.Priority.For(female)
			part.WeightSlider = addon.WeightSlider.For(female)
			part.TextureSet = addon.SkinTexture.For(female)
			parts = append(parts, part)
		}
	} else {
		parts = append(parts, d.wornPart(armor.ID, armor.Slots, armor.Worn))
		if list := fetch[esm.FormList](d, armor.AddonList, "list of addons"); list != nil {
			for _, addon := range d.addons(list.Items) {
				parts = append(parts, d.wornPart(addon.ID, addon.Slots, addon.Worn))
			}
		}
	}
	return slices.DeleteFunc(parts, func(p Part) bool { return p.Model == "" })
}

func (d *dresser) addons(ids []esm.FormID) []*esm.ArmorAddon {
	var addons []*esm.ArmorAddon
	for _, id := range ids {
		if !d.step() {
			break
		}
		if addon := fetch[esm.ArmorAddon](d, id, "armour addon"); addon != nil {
			addons = append(addons, addon)
		}
	}
	return addons
}

// fitting returns the addons for the actor's race, and in the slots that those leave, the ones for its armour race.
func (d *dresser) fitting(armor *esm.Armor) []*esm.ArmorAddon {
	races := []esm.FormID{d.actor.Traits.Race}
	if race := d.actor.RaceRecord; race != nil && race.ArmorRace != 0 {
		races = append(races, race.ArmorRace)
	}
	var fitting []*esm.ArmorAddon
	rest := d.addons(armor.Addons)
	for _, race := range races {
		var taken esm.BipedSlots
		for _, addon := range fitting {
			taken |= addon.Slots
		}
		rest = slices.DeleteFunc(rest, func(addon *esm.ArmorAddon) bool {
			fits := addon.Slots&taken == 0 && (addon.Race == race || slices.Contains(addon.OtherRaces, race))
			if fits {
				fitting = append(fitting, addon)
			}
			return fits
		})
	}
	return fitting
}

// addSkin keeps each mesh of the skin that has a slot left. An addon lists more slots than it needs, so only those
// of the skin itself count, if it has any of them.
func (d *dresser) addSkin() {
	a, id := d.actor, d.actor.Traits.Skin
	if race := a.RaceRecord; race != nil {
		id, a.Skeleton = cmp.Or(id, race.Skin), cmp.Or(race.Skeleton.For(a.Female), race.Skeleton.Male)
	}
	if id != 0 {
		a.Skin = &d.get(id).Label
	}
	if skin := fetch[esm.Armor](d, id, "skin"); skin != nil {
		for _, part := range d.partsOf(skin) {
			if needed := cmp.Or(part.Slots&skin.Slots, part.Slots); needed == 0 || needed&^a.Covered != 0 {
				d.cover(&part, a.Covered)
				a.Body = append(a.Body, part)
			}
		}
	}
}

// addFace finds the head of an actor whose race has one.
func (d *dresser) addFace() {
	a := d.actor
	parts := d.headParts(a.Traits.HeadParts)
	if a.RaceRecord != nil {
		own := map[esm.HeadPartKind]bool{}
		for _, part := range parts {
			own[part.Kind] = part.Kind != esm.HeadMisc
		}
		defaults := d.headParts(a.RaceRecord.HeadParts.For(a.Female))
		parts = append(slices.DeleteFunc(defaults, func(p *esm.HeadPart) bool { return own[p.Kind] }), parts...)
	}
	d.addHeadParts(parts)
	if len(a.Traits.HeadParts)+len(parts) > 0 || a.RaceRecord == nil || a.RaceRecord.FaceGenHead {
		a.FaceMesh, a.FaceTexture = a.Traits.PrebuiltFace()
	}
}

func (d *dresser) headParts(ids []esm.FormID) []*esm.HeadPart {
	var parts []*esm.HeadPart
	for _, id := range ids {
		// The prebuilt head does not need them, so an absent master's parts are not worth a warning each.
		if _, ok := d.order.Winner(id); ok && d.step() {
			if part := fetch[esm.HeadPart](d, id, "head part"); part != nil {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// addHeadParts adds the meshes of head parts and of their extra parts, unless something worn hides them.
func (d *dresser) addHeadParts(parts []*esm.HeadPart) {
	head, hair := headSlots(d.order.Game())
	for _, main := range parts {
		if d.actor.Covered&head != 0 || main.Kind == esm.HeadHair && d.actor.Covered&hair != 0 {
			continue
		}
		for _, part := range append([]*esm.HeadPart{main}, d.headParts(main.ExtraParts)...) {
			d.addPart(&d.actor.Head, Part{From: d.get(part.ID).Label, Model: part.Model, TextureSet: part.TextureSet})
		}
	}
}

// headSlots returns the slots that hide the whole head, and the hair.
func headSlots(g game.Game) (head, hair esm.BipedSlots) {
	if g >= game.Fallout4 {
		return 1 << 2, 1 << 0
	}
	return 1 << 0, 1 << 1
}

// addPart adds a part that has a mesh and is not wholly covered.
func (d *dresser) addPart(to *[]Part, part Part) {
	d.cover(&part, d.actor.Covered)
	if part.Model != "" && (part.Slots == 0 || part.HiddenSlots != part.Slots) {
		*to = append(*to, part)
	}
}
