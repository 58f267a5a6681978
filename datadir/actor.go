package datadir

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
)

// Actor is an NPC or creature with its templates and levelled lists resolved.
// Models and textures are named as for [FS.Mesh] and [FS.Texture].
type Actor struct {
	Label
	// Drawn is set if a levelled list of actors was asked for, and this is its pick.
	Drawn     *Draw      `json:"drawn,omitempty"`
	Level     int        `json:"level"` // at which the lists were drawn
	Female    bool       `json:"female"`
	Race      *Label     `json:"race,omitempty"`
	Templates []Template `json:"templates"`
	Outfit    *Label     `json:"outfit,omitempty"`
	// Items holds the outfit's items and then the carried ones.
	Items []Item `json:"items"`
	// Skin is the armour that stands for the bare body, from Skyrim on.
	Skin *Label `json:"skin,omitempty"`
	// Body holds the parts of the skin, or of the race's or creature's body, that are not wholly covered.
	Body []Part `json:"body"`
	// Head holds the parts of the head that are not covered. From Skyrim on, FaceMesh replaces them if it exists.
	Head     []Part `json:"head"`
	Skeleton string `json:"skeleton"`
	// FaceMesh and FaceTexture are where the game looks for a prebuilt head, from Skyrim on.
	FaceMesh    string `json:"face_mesh"`
	FaceTexture string `json:"face_texture"`
	// Covered holds the slots that worn items take.
	Covered  esm.BipedSlots `json:"-"`
	Warnings []diag.Warning `json:"-"`
	// Traits is the record that gives the actor's race, sex, height and face. RaceRecord is nil if the race is missing.
	Traits     *esm.NPC  `json:"-"`
	RaceRecord *esm.Race `json:"-"`
}

// Template says that one part of an actor comes from another.
type Template struct {
	Part string `json:"part"` // "stats", "traits", "name", "model" or "inventory"
	From Label  `json:"from"`
	Draw
}

// Item is something that an actor wears or carries.
type Item struct {
	Label
	Count    int  `json:"count"`
	InOutfit bool `json:"in_outfit"`
	Draw
	Slots []string `json:"slots"`
	Worn  bool     `json:"worn"`
	// DisplacedBy names the worn item that takes one of this one's slots.
	DisplacedBy string `json:"displaced_by,omitempty"`
	// Parts holds a worn item's meshes for the actor's race and sex.
	Parts []Part `json:"parts"`
}

// Part is one mesh on an actor.
type Part struct {
	From  Label  `json:"from"` // the addon, armour, race or other record that names the mesh
	Model string `json:"model"`
	// Shown and Hidden name the slots in which the mesh does and does not show.
	Shown  []string `json:"shown"`
	Hidden []string `json:"hidden"`
	// Texture, up to New Vegas, and TextureSet, from Skyrim on, replace the mesh's skin.
	Texture    string     `json:"texture,omitempty"`
	TextureSet esm.FormID `json:"texture_set,omitempty"`
	// WeightSlider is set where the model comes as a pair, _0.nif and _1.nif.
	WeightSlider      bool                   `json:"weight_slider"`
	Slots             esm.BipedSlots         `json:"-"`
	HiddenSlots       esm.BipedSlots         `json:"-"`
	AlternateTextures []esm.AlternateTexture `json:"-"`
	MaterialSwap      esm.FormID             `json:"-"`

	priority int
}

// DressOptions holds the settings of [Dress].
type DressOptions struct {
	// Level is the level at which levelled lists are drawn. Zero means the actor's own, beside a player of level 1.
	Level int
}

// Dress works out what an actor wears and carries. The ID can also be that of a levelled list of actors.
//
// Where the game draws at random, Dress takes the last entry of the highest eligible level. An item is worn if none
// of its slots is taken: the outfit comes first, a later entry before an earlier one, and then carried armour, the
// strongest first. Records that the actor names and the order lacks give warnings.
func Dress(order *esm.LoadOrder, id esm.FormID, opts DressOptions) (*Actor, error) {
	d := &dresser{labeller: newLabeller(order), level: max(opts.Level, 1), drawn: map[esm.FormID][]drawn{}}
	d.actor = &Actor{Templates: []Template{}, Items: []Item{}, Body: []Part{}, Head: []Part{}}
	if picks := d.draw(id); len(picks) > 0 {
		pick := picks[len(picks)-1]
		id = pick.id
		if len(pick.Via) > 0 {
			d.actor.Drawn = &pick.Draw
		}
	} else if d.err == nil {
		return nil,
			fmt.Errorf("%w: the levelled list %s gives no actor at level %d", esm.ErrNotFound, d.get(id), d.level)
	}
	npc, err := esm.Get[*esm.NPC](order, id)
	if err != nil {
		return nil, cmp.Or(d.err, err)
	}
	if opts.Level <= 0 {
		d.setLevel(npc)
	}
	stats := d.template(npc, esm.UseStats, "stats")
	if opts.Level <= 0 {
		d.setLevel(stats)
	}
	a := d.actor
	a.Label, a.Level, a.Traits = labelOf(&npc.Summary), d.level, d.template(npc, esm.UseTraits, "traits")
	a.Name, a.Female = cmp.Or(d.template(npc, esm.UseBaseData, "name").Name, a.Name), a.Traits.Female
	if race := a.Traits.Race; race != 0 {
		a.Race, a.RaceRecord = &d.get(race).Label, fetch[esm.Race](d, race, "race")
	}
	d.gather(d.template(npc, esm.UseInventory, "inventory"))
	d.wear()
	if hasAddons(order.Game()) {
		d.addSkin()
		d.addFace()
	} else {
		d.addEarlyBody(d.template(npc, esm.UseModel, "model"))
	}
	if d.err != nil {
		return nil, d.err
	}
	a.Warnings = d.rep.list()
	return a, nil
}

// dresser is the state of one call of Dress.
type dresser struct {
	*labeller
	actor *Actor
	rep   report
	level int

	drawn   map[esm.FormID][]drawn
	open    []esm.FormID // the lists being drawn from
	steps   int
	fetched map[esm.FormID]esm.Decoded // nil for a record that is missing
}

// fetch returns a record that the actor names as its role, or nil with a warning. An ID of 0 names nothing.
func fetch[T any, P interface {
	*T
	esm.Decoded
}](d *dresser, id esm.FormID, role string) P {
	decoded, seen := d.fetched[id]
	if !seen && id != 0 {
		var err error
		decoded, err = esm.Get[esm.Decoded](d.order, id)
		if errors.Is(err, esm.ErrNotFound) {
			d.rep.warnf(WarnRecordMissing, "%s: %v", role, err)
		} else {
			d.err = cmp.Or(d.err, err)
		}
		if d.fetched == nil {
			d.fetched = map[esm.FormID]esm.Decoded{}
		}
		d.fetched[id] = decoded
	}
	record, ok := decoded.(P)
	if !ok && decoded != nil && !seen {
		d.rep.warnf(WarnRecordMissing, "%s: %s is of type %s, which does not fit here", role, d.get(id),
			decoded.Common().Type)
	}
	return record
}

func (d *dresser) setLevel(npc *esm.NPC) {
	level := npc.Level
	if npc.ScalesWithPlayer {
		level = max(scaledLevel(d.order.Game(), npc.Level), npc.MinLevel)
		if npc.MaxLevel > 0 {
			level = min(level, npc.MaxLevel)
		}
	}
	level = max(level, 1)
	if level != d.level {
		d.level = level
		clear(d.drawn)
	}
}

// template returns the record that gives one part of an actor: the last in its chain of templates.
func (d *dresser) template(npc *esm.NPC, part esm.TemplateFlags, name string) *esm.NPC {
	chain, how := []esm.FormID{npc.ID}, Draw{Via: []string{}, OneOf: 1}
	for next := npc.TemplateFor(part); next != 0; next = npc.TemplateFor(part) {
		picks := d.draw(next)
		if len(picks) == 0 {
			d.rep.warnf(WarnRecordMissing, "template for %s: %s gives no actor at level %d", name, d.get(next), d.level)
			break
		}
		pick := picks[len(picks)-1]
		if slices.Contains(chain, pick.id) {
			d.rep.warnf(WarnCycle, "the template for %s leads back to %s, and ends there", name, d.get(pick.id))
			break
		} else if len(chain) > maxNesting {
			d.rep.warnf(WarnTooComplex, "the templates for %s are more than %d deep, and end there", name, maxNesting)
			break
		}
		found := fetch[esm.NPC](d, pick.id, "template")
		if found == nil {
			break
		}
		npc, chain = found, append(chain, pick.id)
		how.Via, how.OneOf = append(how.Via, pick.Via...), max(how.OneOf, pick.OneOf)
	}
	if len(chain) > 1 {
		d.actor.Templates = append(d.actor.Templates, Template{Part: name, From: d.get(npc.ID).Label, Draw: how})
	}
	return npc
}

// gather lists the items of an actor's outfit and inventory.
func (d *dresser) gather(npc *esm.NPC) {
	add := func(id esm.FormID, count int, inOutfit bool) {
		for _, pick := range d.draw(id) {
			if id == 0 || !d.step() {
				return
			}
			d.actor.Items = append(d.actor.Items, Item{
				Label: d.get(pick.id).Label, Count: bounded(int64(count) * int64(pick.count)), InOutfit: inOutfit,
				Draw:  pick.Draw,
				Slots: []string{}, Parts: []Part{},
			})
		}
	}
	if npc.Outfit != 0 {
		d.actor.Outfit = &d.get(npc.Outfit).Label
	}
	if outfit := fetch[esm.Outfit](d, npc.Outfit, "outfit"); outfit != nil {
		for _, id := range outfit.Items {
			add(id, 1, true)
		}
	}
	for _, item := range npc.Items {
		add(item.ID, item.Count, false)
	}
}
