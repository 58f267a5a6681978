package esm

import (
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
	const pathSize = 260
	switch {
	case x.layout < layoutSkyrim:
	case x.Type == "DNAM":
		if s.MaxAngle = x.f32(0); x.layout != layoutStarfield {
			s.Material = x.idAt(4)
		}
	case x.Type == "MNAM":
		for i := range min(len(x.Data)/pathSize, len(s.DistantModels)) {
			s.DistantModels[i] = x.plainOf(x.Data[i*pathSize:][:pathSize])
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
	switch {
	case x.Type == "FNAM":
		x.float(&l.Fade)
	case x.Type == "DATA" && x.layout != layoutStarfield && x.has(16):
		flags := x.u32(12)
		l.decodeShared(x)
		l.Radius, l.Negative, l.OffByDefault = float32(x.u32(4)), flags&4 != 0 && x.layout <= layoutSkyrim, flags&0x20 != 0
		l.Spot = flags&0x600 != 0
		if x.layout == layoutFallout4 {
			l.Spot = flags&0x4400 != 0
		}
		at := [...]int{layoutOblivion: 24, layoutFallout3: 24, layoutSkyrim: 40, layoutFallout4: 56}[x.layout]
		l.Value, l.Weight = x.i32(at), x.f32(at+4)
	case x.Type == "DAT2" && x.has(16):
		l.decodeShared(x)
		l.Radius, l.OffByDefault, l.Spot = x.f32(4), x.u8(12)&0x10 != 0, x.u8(56) != 0
	}
}

func (l *Light) decodeShared(x *reading) {
	l.Seconds, l.Color, l.CanBeCarried, l.Falloff, l.FOV = x.i32(0), x.color(8), x.u8(12)&2 != 0, x.f32(16), x.f32(20)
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
	switch l := x.layout; {
	case x.Type == "EITM", x.Type == "ENAM" && l == layoutOblivion:
		w.Enchantment = x.id()
	case x.Type == "NAM0" && l == layoutFallout3, x.Type == "WAM2":
		w.Ammo = x.id()
	case x.Type == "CNAM" && l >= layoutSkyrim:
		w.Template = x.id()
	case x.Type == "KWDA":
		x.ids(&w.Keywords)
	case x.Type == "DATA":
		w.decodeData(x)
	case x.Type == "DNAM" && l == layoutFallout4:
		w.decodeFallout4(x)
	case x.Type == "DNAM" && l < layoutFallout4:
		w.Animation, w.Speed, w.Reach = int(x.u8(0)), x.f32(4), x.f32(8)
	case x.Type == "WGEN":
		w.Animation, w.Weight, w.Value, w.Speed = x.i32(0), x.f32(4), x.i32(8), x.f32(12)
	case x.Type == "WDMG":
		w.Damage = x.f32(0)
	case x.Type == "WMEL":
		w.Reach = x.f32(5)
	}
}

func (w *Weapon) decodeData(x *reading) {
	switch x.layout {
	case layoutOblivion:
		w.Animation, w.Speed, w.Reach = x.i32(0), x.f32(4), x.f32(8)
		w.Value, w.Weight, w.Damage = x.i32(16), x.f32(24), float32(x.u16(28))
	case layoutFallout3:
		w.Value, w.Weight, w.Damage = x.i32(0), x.f32(8), float32(x.i16(12))
	case layoutSkyrim:
		w.Value, w.Weight, w.Damage = x.i32(0), x.f32(4), float32(x.u16(8))
	}
}

func (w *Weapon) decodeFallout4(x *reading) {
	// Fallout 76 put fields in the middle, each from some form version on.
	since := func(version uint16, size int) int {
		if x.plugin.order.game == game.Fallout76 && x.record.Version >= version {
			return size
		}
		return 0
	}
	shift := since(177, 4)
	w.Ammo, w.Speed, w.Reach = x.idAt(0), x.f32(4), x.f32(12+shift)
	shift += since(139, 4) + since(140, 4) + since(200, 2)
	w.Animation, w.Weight, w.Value = int(x.u8(54+shift)), x.f32(59+shift), x.i32(63+shift)
	w.Damage = float32(x.u16(67 + shift))
}

// AddonNode is an ADDN record: an effect that meshes attach by number.
type AddonNode struct {
	Summary
	Index        int
	Sound, Light FormID
	ParticleCap  int
}

func (a *AddonNode) decode(x *reading) {
	switch x.Type {
	case "DATA":
		a.Index = x.i32(0)
	case "SNAM":
		a.Sound = x.id()
	case "LNAM":
		a.Light = x.id()
	case "DNAM":
		a.ParticleCap = int(x.u16(0))
	}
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
	const shadowRadius = 5 // the one integer
	switch x.Type {
	case "ICON":
		t.Icon = x.plain()
	case "BNAM":
		if x.has(8) {
			t.Billboard = &[2]float32{x.f32(0), x.f32(4)}
		}
	case "SNAM":
		for at := 0; at+4 <= len(x.Data) && x.layout <= layoutFallout3 && x.err == nil; at += 4 {
			add(x, &t.Seeds, x.u32(at))
		}
	case "CNAM":
		if t.Parameters = x.floats(); x.layout <= layoutFallout3 && len(t.Parameters) > shadowRadius {
			t.Parameters[shadowRadius] = float32(x.i32(4 * shadowRadius))
		}
	case "PFIG":
		t.Harvest = x.id()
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

func (l *FormList) decode(x *reading) {
	if x.Type == "LNAM" {
		x.ids(&l.Items)
	}
}
