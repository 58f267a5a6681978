package datadir

import (
	"cmp"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
)

// bodyPart is a part of the bare body in a game up to New Vegas. Its index is that of [esm.RacePart].
type bodyPart struct {
	slot  esm.BipedSlots
	model string // in characters\_male, for a race that names none; a woman's has "female" before it
}

var (
	oblivionBody = []bodyPart{
		{1 << 2, "upperbody.nif"}, {1 << 3, "lowerbody.nif"}, {1 << 4, "hand.nif"},
		{1 << 5, "foot.nif"}, {1 << 15, ""},
	}
	falloutBody = []bodyPart{{1 << 2, "upperbody.nif"}, {1 << 3, "lefthand.nif"}, {1 << 4, "righthand.nif"}}
)

// addEarlyBody adds the body and head of an actor in a game up to New Vegas.
func (d *dresser) addEarlyBody(model *esm.NPC) {
	a := d.actor
	a.Skeleton = model.Model
	if model.Type == "CREA" {
		dir := model.Model[:strings.LastIndexAny(model.Model, `\/`)+1]
		for _, name := range model.Parts {
			d.addPart(&a.Body, Part{From: d.get(model.ID).Label, Model: dir + name})
		}
		return
	}
	body, prefix := falloutBody, `characters\_male\`
	if d.order.Game() == game.Oblivion {
		body = oblivionBody
	}
	if a.Female {
		prefix += "female"
	}
	race := cmp.Or(a.RaceRecord, &esm.Race{})
	own := race.Body.For(a.Female)
	for index, usual := range body {
		part := Part{From: d.get(a.Traits.Race).Label, Slots: usual.slot}
		if usual.model != "" {
			part.Model = prefix + usual.model
		}
		if i := slices.IndexFunc(own, func(p esm.RacePart) bool { return p.Index == index }); i >= 0 {
			part.Model, part.Texture = cmp.Or(own[i].Model, part.Model), own[i].Texture
		}
		d.addPart(&a.Body, part)
	}
	d.addEarlyHead(race, model)
}

func (d *dresser) addEarlyHead(race *esm.Race, npc *esm.NPC) {
	a := d.actor
	head, hair := headSlots(d.order.Game())
	otherEars, firstEye := -1, 6
	if d.order.Game() == game.Oblivion {
		otherEars, firstEye = esm.BySex[int]{Male: 2, Female: 1}.For(a.Female), 7
	}
	for _, own := range race.Head.For(a.Female) {
		part := Part{From: d.get(race.ID).Label, Model: own.Model, Texture: own.Texture, Slots: head}
		if own.Index >= firstEye {
			part.Texture = cmp.Or(d.icon(npc.Eyes), own.Texture)
		}
		if own.Index != otherEars {
			d.addPart(&a.Head, part)
		}
	}
	if npc.Hair != 0 && a.Covered&head == 0 {
		style := d.get(npc.Hair)
		d.addPart(&a.Head, Part{From: style.Label, Model: style.model, Texture: d.icon(npc.Hair), Slots: hair})
	}
	d.addHeadParts(d.headParts(npc.HeadParts))
}

// icon returns the texture of a HAIR or EYES record.
func (d *dresser) icon(id esm.FormID) string {
	form, ok := d.order.Winner(id)
	if !ok {
		return ""
	}
	record, err := form.Read()
	d.err = cmp.Or(d.err, err)
	var decoded schema.Record
	form.Plugin.Decoder().Decode(record, &decoded)
	return decoded.Root().Get("texture").Text()
}
