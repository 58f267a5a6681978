package esm

import (
	"errors"
	"math"

	"github.com/byrokit/byrokit/esm/schema"
)

// Cell is a CELL record.
type Cell struct {
	Summary
	Interior, HasWater bool
	Grid               *Grid // of an exterior cell; [Form.World] gives its worldspace
	// HiddenLand has a bit for each quadrant whose land is not drawn.
	HiddenLand       uint8
	Lighting         *Lighting
	LightingTemplate FormID
	// Inherited says which parts of Lighting come from the template instead.
	Inherited LightingParts
	// WaterHeight is nil where the worldspace's height applies.
	WaterHeight                                       *float32
	Water, Owner, Location, ImageSpace, EncounterZone FormID
	Regions                                           []FormID
}

// Lighting is the light and fog of an interior.
type Lighting struct {
	Ambient, Directional, Fog Color
	FogNear, FogFar           float32
	RotationXY, RotationZ     int // of the directional light, in degrees
	DirectionalFade           float32
}

// LightingParts is a set of the parts of a [Lighting].
type LightingParts uint32

// The parts of a [Lighting].
const (
	LightingAmbient LightingParts = 1 << iota
	LightingDirectional
	LightingFog
	LightingFogNear
	LightingFogFar
	LightingRotation
	LightingDirectionalFade
)

func (x *reading) lighting(v schema.Value) *Lighting {
	if !x.has(v, "fog_far") {
		return nil
	}
	l := &Lighting{
		Ambient:         colorOf(v.Get("ambient_color")),
		Directional:     colorOf(v.Get("directional_color")),
		Fog:             colorOf(v.Get("fog_color")),
		FogNear:         v.Get("fog_near").Float(),
		FogFar:          v.Get("fog_far").Float(),
		RotationXY:      integer(v.Get("directional_azimuth")),
		RotationZ:       integer(v.Get("directional_elevation")),
		DirectionalFade: v.Get("directional_fade").Float(),
	}
	if x.generation == generationStarfield {
		l.DirectionalFade = 1 // that game has no such setting
	}
	return l
}

// grid returns the place of an exterior cell, or nil.
func (x *reading) grid() *Grid {
	grid := x.get("grid")
	if !x.has(grid, "y") {
		return nil
	}
	return &Grid{int32(grid.Get("x").Int()), int32(grid.Get("y").Int())}
}

func (c *Cell) decode(x *reading) {
	flags := x.get("data.flags")
	c.Interior, c.HasWater = anySet(flags, 0x1), anySet(flags, 0x2)
	c.Grid, c.HiddenLand = x.grid(), uint8(x.get("grid.hidden_land").Int()&0xF)
	c.Lighting, c.LightingTemplate = x.lighting(x.get("lighting")), x.idAt("lighting_template")
	switch x.generation {
	case generationFallout3:
		c.Inherited = LightingParts(x.get("inherited").Int())
	case generationSkyrim, generationFallout4:
		c.Inherited = LightingParts(x.get("lighting.inherited").Int())
	}
	// The editors write one of several huge numbers for "no height of its own".
	const huge = 1 << 30
	if height := x.floatOr(x.get("water_height"), huge); -huge < height && height < huge {
		c.WaterHeight = &height
	}
	c.Water, c.Owner, c.Location = x.idAt("water"), x.idAt("ownership.owner"), x.idAt("location")
	c.ImageSpace, c.EncounterZone = x.idAt("image_space"), x.idAt("encounter_zone")
	c.Regions = x.ids(x.get("regions"))
}

// LightingTemplate is an LGTM record.
type LightingTemplate struct {
	Summary
	Lighting *Lighting
}

func (t *LightingTemplate) decode(x *reading) { t.Lighting = x.lighting(x.get("lighting")) }

// World is a WRLD record.
type World struct {
	Summary
	Parent FormID
	// UsesParentLand is set if the terrain is that of Parent.
	UsesParentLand           bool
	Climate, Water, Location FormID
	// LandHeight and WaterHeight apply to cells that have none of their own.
	LandHeight, WaterHeight float32
	// Min and Max are the corners of what is placed in the worldspace.
	Min, Max [2]float32
}

func (w *World) decode(x *reading) {
	w.Parent, w.Climate, w.Water, w.Location = x.idAt("parent"), x.idAt("climate"), x.idAt("water"), x.idAt("location")
	inheritsLand := x.generation == generationOblivion || anySet(x.get("inherited.flags"), 0x1)
	w.UsesParentLand = w.Parent != 0 && inheritsLand
	w.LandHeight, w.WaterHeight = x.get("default_heights.land").Float(), x.get("default_heights.water").Float()
	w.Min, w.Max = pairOf(x.get("min")), pairOf(x.get("max"))
}

// Placement is a place and a bearing, with Z up.
type Placement struct {
	Position [3]float32
	// Rotation is three clockwise angles in radians. For column vectors the matrix is Rx(-x) Ry(-y) Rz(-z).
	Rotation [3]float32
}

// Reference is a REFR, ACHR or ACRE record: an object or an actor placed in a cell.
type Reference struct {
	Summary
	Base FormID // 0 in some deleted references
	Placement
	Scale float32 // 1 if not given
	Count int     // of an item; 1 if not given
	// EnableParent is the reference whose state this one follows, inverted if EnableOpposite is set.
	EnableParent   FormID
	EnableOpposite bool
	// Door is the door that this one leads to, and Arrival where the traveller then stands.
	Door    FormID
	Arrival Placement
	Owner   FormID
	// Radius is the reference's XRDS, which adjusts the radius of a light.
	Radius float32
}

// decode goes once through the parts that are there, since a cell has thousands of references with few of them each.
func (r *Reference) decode(x *reading) {
	r.Scale, r.Count = 1, 1
	for part := range x.decoded.Root().Parts() {
		switch part.Name() {
		case "base":
			r.Base = x.id(part)
		case "placement":
			if x.has(part, "rotation.z") {
				r.Placement = placementOf(part)
			}
		case "scale":
			r.Scale = x.floatOr(part, 1)
		case "count":
			r.Count = integer(part)
		case "enable_parent":
			r.EnableParent, r.EnableOpposite = x.id(part.Get("reference")), anySet(part.Get("flags"), 0x1)
		case "teleport":
			r.Door, r.Arrival = x.id(part.Get("door")), placementOf(part)
		case "ownership":
			r.Owner = x.id(part.Get("owner"))
		case "radius":
			r.Radius = x.floatOr(part, 0)
		}
	}
}

func placementOf(v schema.Value) Placement {
	return Placement{vectorOf(v.Get("position")), vectorOf(v.Get("rotation"))}
}

// StartsEnabled reports whether a reference is in the world when a game begins. With an enable parent it takes that
// parent's state; otherwise its own flag decides. A parent that the order lacks, such as the player, counts as
// enabled. In a cycle of parents each member's own flag decides.
func (o *LoadOrder) StartsEnabled(r *Reference) (bool, error) {
	type link struct {
		id            FormID
		opposite, own bool
	}
	own := func(r *Reference) bool { return r.Flags&FlagInitiallyDisabled == 0 }
	if r.EnableParent == 0 {
		return own(r), nil
	}
	var chain []link
	seen := map[FormID]int{}
	state, cycle := true, math.MaxInt
	for id := r.ID; ; id = r.EnableParent {
		if known, ok := o.enabled.Load(id); ok {
			state = known.(bool)
			break
		}
		if at, ok := seen[id]; ok {
			cycle = at
			break
		}
		if len(chain) > 0 {
			var err error
			r, err = Get[*Reference](o, id)
			if errors.Is(err, ErrNotFound) {
				break
			}
			if err != nil {
				return false, err
			}
		}
		if r.EnableParent == 0 {
			state = own(r)
			break
		}
		seen[id], chain = len(chain), append(chain, link{id, r.EnableOpposite, own(r)})
	}
	for i := len(chain) - 1; i >= 0; i-- {
		state = state != chain[i].opposite
		if i >= cycle {
			state = chain[i].own
		}
		if i > 0 {
			o.enabled.Store(chain[i].id, state)
		}
	}
	return state, nil
}
