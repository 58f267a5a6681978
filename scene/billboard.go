package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/ecs"
)

// Camera is the resource that billboards turn towards.
type Camera struct{ Position mgl32.Vec3 }

// billboardSystem aims the billboards when the camera moves or new ones appear. Propagation applies the turn, so that
// it reaches the entities below and is made from this frame's position.
func billboardSystem(w *World) ecs.System {
	var last Billboard
	var generation counter
	return lockingSystem("billboards", ecs.PostUpdate, ecs.Reads(w.Camera).Writes(w.Billboards), func(tx *ecs.Tx) {
		camera, present := w.Camera.TryRead(tx)
		var aim Billboard
		// A NaN would never compare equal to the last position.
		if present && camera.Position.Len() < math.MaxFloat32 {
			aim = Billboard{aimed: true, target: camera.Position}
		}
		billboards := w.Billboards.Write(tx)
		if !generation.moved(billboards.Generation()) && aim == last {
			return
		}
		last = aim
		for e, billboard := range billboards.Reader.All() {
			aim.Mode = billboard.Mode
			if billboard != aim {
				*billboards.Edit(e) = aim
			}
		}
	})
}

// Wind is the resource that bends everything with a [Sway]. Values out of range are clamped, and NaN counts as zero.
type Wind struct {
	Direction     mgl32.Vec2 // that it blows towards, in X and Y; zero means calm
	Speed         float32    // in game units a second; the bend is greatest from 1,000 on
	Gust          float32    // how far gusts raise and lower the speed
	GustFrequency float32    // gusts a second, up to 10
}

const (
	fullWind    = 1000 // the speed that bends a neutral tree by fullBend
	fullBend    = 0.25 // radians
	gustLength  = 4096 // the distance between one gust and the next
	maxGustRate = 10
	maxResponse = 4
)

// within clamps v to the range from 0 to most, and turns NaN into 0.
func within(v, most float32) float32 {
	if v > 0 {
		return min(v, most)
	}
	return 0
}

// clamped returns the wind in range, with a direction of unit length. Every calm is the zero Wind.
func (w Wind) clamped() Wind {
	w.Direction = unit(w.Direction.Vec3(0), mgl32.Vec3{}).Vec2()
	w.Speed = within(w.Speed, fullWind)
	w.Gust = within(w.Gust, fullWind)
	w.GustFrequency = within(w.GustFrequency, maxGustRate)
	if w.Direction == (mgl32.Vec2{}) || w.Speed+w.Gust == 0 {
		return Wind{}
	}
	return w
}

// bend returns the angle by which a clamped wind bends a neutral tree at a place and a time.
func (w Wind) bend(at mgl32.Vec3, seconds float64) float32 {
	// The phase is constant along a front that moves downwind.
	phase := float64(w.GustFrequency)*seconds - float64(w.Direction.Dot(at.Vec2()))/gustLength
	return fullBend * within(w.Speed+w.Gust*float32(math.Sin(2*math.Pi*phase)), fullWind) / fullWind
}

func (s Sway) lean() mgl32.Quat { return mgl32.QuatRotate(s.angle, s.axis) }

// windSystem sets the bend of each Sway, which propagation applies. In a calm it does nothing.
func windSystem(w *World) ecs.System {
	var last Wind
	var generation counter
	access := ecs.Reads(w.Wind, w.Clock, w.Globals).Writes(w.Sways)
	return lockingSystem("wind", ecs.PostUpdate, access, func(tx *ecs.Tx) {
		wind, _ := w.Wind.TryRead(tx)
		wind = wind.clamped()
		sways := w.Sways.Write(tx)
		globals := w.Globals.Read(tx)
		seconds := w.Time(tx).Total.Seconds()
		if !generation.moved(sways.Generation()) && wind == last && wind == (Wind{}) {
			return
		}
		last = wind
		axis := mgl32.Vec3{-wind.Direction[1], wind.Direction[0], 0} // up × downwind
		for e, sway := range sways.Reader.All() {
			global, _ := globals.Get(e)
			bend := wind.bend(global.Translation, seconds)
			angle := bend * within(sway.Response, maxResponse) * (1 - within(sway.Stiffness, 1))
			if angle != sway.angle || angle != 0 && axis != sway.axis {
				bent := sways.Edit(e)
				bent.axis, bent.angle = axis, angle
			}
		}
	})
}
