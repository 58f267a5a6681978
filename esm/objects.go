package esm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/game"
)

// Static is a STAT record.
type Static struct {
	Summary
	// Material, such as snow, covers the faces that are within MaxAngle degrees of facing up.
	Material FormID
	MaxAngle float32
	// DistantModels holds a mesh for each level of detail, the nearest first.
	DistantModels [4]string
}

func (s *Static) decode(x *reading) {
	s.MaxAngle, s.Material = x.get("directional_material.max_angle").Float(), x.idAt("directional_material.material")
	models := s.DistantModels[:0]
	for model := range x.get("distant_models").Parts() {
		if len(models) < cap(models) {
			models = append(models, x.plain(model))
		}
	}
}

// Light is a LIGH record.
type Light struct {
	Summary
	Color   Color
	Radius  float32
	Fade    float32 // multiplies the colour; 1 if not given
	Falloff float32 // an exponent
	FOV     float32 // of a spotlight, in degrees
	Seconds int     // that it burns when carried
	Value   int
	Weight  float32

	CanBeCarried, Negative, OffByDefault, Spot bool
}

func (l *Light) decode(x *reading) {
	l.Fade = x.floatOr(x.get("fade"), 1)
	data := x.get("data")
	if !x.has(data, "flags") {
		return
	}
	l.Seconds, l.Radius, l.Color = integer(data.Get("duration")), data.Get("radius").Float(), colorOf(data.Get("color"))
	l.Falloff, l.FOV = data.Get("falloff_exponent").Float(), data.Get("fov").Float()
	l.Value, l.Weight = integer(data.Get("value")), data.Get("weight").Float()
	flags := data.Get("flags")
	l.CanBeCarried = anySet(flags, 0x2)
	switch x.generation {
	case generationStarfield:
		l.OffByDefault, l.Spot = anySet(flags, 0x10), data.Get("kind").Int() != 0
	case generationFallout4:
		l.OffByDefault, l.Spot = anySet(flags, 0x20), anySet(flags, 0x4400)
	default:
		l.OffByDefault, l.Spot, l.Negative = anySet(flags, 0x20), anySet(flags, 0x600), anySet(flags, 0x4)
	}
}

// Weapon is a WEAP record.
type Weapon struct {
	Summary
	// Animation is the game's own number for how the weapon is held, such as 1 for a one-handed sword in Skyrim.
	Animation                    int
	Value                        int
	Weight, Damage, Speed, Reach float32
	Ammo, Enchantment, Template  FormID
	Keywords                     []FormID
}

func (w *Weapon) decode(x *reading) {
	w.Enchantment, w.Template, w.Keywords = x.idAt("enchantment"), x.idAt("template"), x.ids(x.get("keywords"))
	data := x.get("data")
	if x.plugin.order.game == game.Fallout76 {
		data = x.fallout76WeaponData()
	}
	// Each game spreads these values over other subrecords.
	handling := cmp.Or(x.get("handling"), data)
	w.Animation, w.Speed = integer(handling.Get("type")), handling.Get("speed").Float()
	w.Reach = cmp.Or(x.get("melee"), handling).Get("reach").Float()
	w.Value, w.Weight = integer(data.Get("value")), data.Get("weight").Float()
	w.Damage = cmp.Or(data.Get("damage"), x.get("damage.base")).Float()
	w.Ammo = x.id(cmp.Or(x.get("ammo"), data.Get("ammo"), x.get("ammunition.ammo")))
}

// AddonNode is an ADDN record: an effect that meshes attach by number.
type AddonNode struct {
	Summary
	Index        int
	Sound, Light FormID
	ParticleCap  int
}

func (a *AddonNode) decode(x *reading) {
	a.Index, a.ParticleCap = integer(x.get("index")), integer(x.get("particles.limit"))
	a.Sound, a.Light = x.idAt("sound"), x.idAt("light")
}

// Tree is a TREE record. Up to New Vegas its model is a SpeedTree file; from Skyrim on, a mesh.
type Tree struct {
	Summary
	Icon      string      // the leaf texture
	Billboard *[2]float32 // width and height
	Seeds     []uint32
	// Parameters is CNAM. Beside a SpeedTree file it has eight values: leaf curvature, least and greatest leaf angle,
	// branch and leaf dimming, shadow radius, rock speed and rustle speed. Beside a mesh it has twelve on swaying.
	Parameters []float32
	Harvest    FormID
}

func (t *Tree) decode(x *reading) {
	t.Icon, t.Harvest = x.plain(x.get("leaf_texture")), x.idAt("produce")
	t.Parameters = x.appendFloats(nil, x.get("data"))
	for part := range x.decoded.Root().Parts() { // a MODB that stands apart from its MODL is a group of its own
		t.BoundRadius = cmp.Or(t.BoundRadius, part.Get("bound_radius").Float())
	}
	if billboard := x.get("billboard"); x.has(billboard, "height") {
		t.Billboard = new(pairOf(billboard))
	}
	seeds := x.get("seeds")
	for seed := range seeds.Parts() {
		if !x.room(seeds, 1) {
			break
		}
		t.Seeds = append(t.Seeds, uint32(seed.Int()))
	}
}

// IsSpeedTree reports whether the model is an .spt file.
func (t *Tree) IsSpeedTree() bool { return strings.EqualFold(path.Ext(t.Model), ".spt") }

// ModelPaths returns the places in a Data folder where the model can be, in the order to try them, with "/".
// Only a SpeedTree file is sought as it is spelt and under trees/.
func (t *Tree) ModelPaths() []string {
	name := slashed(t.Model)
	switch {
	case name == "":
		return nil
	case !t.IsSpeedTree():
		return []string{under("meshes/", name)}
	}
	return distinct(name, under("meshes/", name), under("trees/", name), "trees/"+path.Base(name))
}

// IconPaths returns the same for the leaf texture.
func (t *Tree) IconPaths() []string {
	name := slashed(t.Icon)
	if name == "" {
		return nil
	}
	return distinct(name, under("textures/", name), "textures/trees/leaves/"+name, "textures/trees/billboards/"+name)
}

func slashed(name string) string {
	return strings.TrimPrefix(path.Clean("/"+strings.ReplaceAll(name, `\`, "/")), "/")
}

func under(folder, name string) string {
	if strings.EqualFold(name[:min(len(name), len(folder))], folder) {
		return name
	}
	return folder + name
}

func distinct(names ...string) (list []string) {
	for _, name := range names {
		if !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}

// FormList is an FLST record.
type FormList struct {
	Summary
	Items []FormID
}

func (l *FormList) decode(x *reading) { l.Items = x.ids(x.get("forms")) }
