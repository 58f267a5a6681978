package esm

import (
	"errors"
	"math"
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

func (x *reading) lighting() *Lighting {
	if !x.has(20) {
		return nil
	}
	l := &Lighting{x.color(0), x.color(4), x.color(8), x.f32(12), x.f32(16), x.i32(20), x.i32(24), x.f32(28)}
	if x.layout == layoutStarfield {
		l.DirectionalFade = 1 // its place holds the gravity
	}
	return l
}

func (c *Cell) decode(x *reading) {
	switch x.Type {
	case "DATA":
		c.Interior, c.HasWater = x.u8(0)&1 != 0, x.u8(0)&2 != 0
	case "XCLC":
		if x.has(8) {
			c.Grid, c.HiddenLand = &Grid{int32(x.i32(0)), int32(x.i32(4))}, x.u8(8)&0xF
		}
	case "XCLL":
		if c.Lighting = x.lighting(); x.layout == layoutSkyrim || x.layout == layoutFallout4 {
			c.Inherited = LightingParts(x.u32(88))
		}
	case "LNAM":
		if x.layout == layoutFallout3 {
			c.Inherited = LightingParts(x.u32(0))
		}
	case "LTMP":
		c.LightingTemplate = x.id()
	case "XCLW":
		// The editors write one of several huge numbers for "no height of its own".
		if x.has(4) && math.Abs(float64(x.f32(0))) < 1<<30 {
			c.WaterHeight = new(x.f32(0))
		}
	case "XCWT":
		c.Water = x.id()
	case "XOWN":
		c.Owner = x.id()
	case "XLCN":
		c.Location = x.id()
	case "XCIM":
		c.ImageSpace = x.id()
	case "XEZN":
		c.EncounterZone = x.id()
	case "XCLR":
		x.ids(&c.Regions)
	}
}

// LightingTemplate is an LGTM record.
type LightingTemplate struct {
	Summary
	Lighting *Lighting
}

func (t *LightingTemplate) decode(x *reading) {
	if x.Type == "DATA" {
		t.Lighting = x.lighting()
	}
}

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
	switch x.Type {
	case "WNAM":
		w.Parent = x.id()
		w.UsesParentLand = w.Parent != 0 && x.layout == layoutOblivion
	case "PNAM":
		w.UsesParentLand = w.Parent != 0 && x.u8(0)&1 != 0
	case "CNAM":
		w.Climate = x.id()
	case "NAM2":
		w.Water = x.id()
	case "XLCN":
		w.Location = x.id()
	case "DNAM":
		w.LandHeight, w.WaterHeight = x.f32(0), x.f32(4)
	case "NAM0":
		w.Min = [2]float32{x.f32(0), x.f32(4)}
	case "NAM9":
		w.Max = [2]float32{x.f32(0), x.f32(4)}
	}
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

func (r *Reference) decode(x *reading) {
	switch x.Type {
	case "NAME":
		r.Base = x.id()
	case "DATA":
		if x.has(24) {
			r.Placement = Placement{x.vec3(0), x.vec3(12)}
		}
	case "XSCL":
		x.float(&r.Scale)
	case "XCNT":
		if r.Count = x.i32(0); len(x.Data) < 4 {
			r.Count = x.i16(0)
		}
	case "XESP":
		r.EnableParent, r.EnableOpposite = x.id(), x.u8(4)&1 != 0
	case "XTEL":
		r.Door, r.Arrival = x.id(), Placement{x.vec3(4), x.vec3(16)}
	case "XOWN":
		r.Owner = x.id()
	case "XRDS":
		x.float(&r.Radius)
	}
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
			if r, err = Get[*Reference](o, id); errors.Is(err, ErrNotFound) {
				break
			} else if err != nil {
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
		if state = state != chain[i].opposite; i >= cycle {
			state = chain[i].own
		}
		if i > 0 {
			o.enabled.Store(chain[i].id, state)
		}
	}
	return state, nil
}
