package scene

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// emitter returns the parameters of an object that is a particle system with an emitter, and otherwise nil.
func (c *converter) emitter(object block.Block) *Emitter {
	particles := block.As[block.NiParticles](object)
	if particles == nil {
		return nil
	}
	var e *Emitter
	if system := block.As[block.NiParticleSystem](object); system != nil {
		e = c.modifiedEmitter(system, object)
	} else if old := controllerOf[block.NiParticleSystemController](c.file, object); old != nil {
		e = newEmitter(old.Launch, old.InitialColor)
		e.Shape = BoxEmitter
		e.Extent = old.EmitterSize
		e.Rate = old.BirthRate
		e.Size = old.InitialSize
		e.Life, e.LifeVariation = old.LifeSpan, old.LifeSpanVariation
	}
	if e == nil {
		return nil
	}
	if data := nif.Get(c.file, particles.Data); data != nil {
		e.MaxParticles = max(len(data.Vertices), int(data.NumVertices))
	}
	zeroInsane(&e.Extent[0], &e.Extent[1], &e.Extent[2], &e.Color[0], &e.Color[1], &e.Color[2], &e.Color[3])
	zeroInsane(&e.Declination, &e.DeclinationVariation, &e.PlanarAngle, &e.PlanarAngleVariation)
	zeroInsane(&e.Rate, &e.Speed, &e.SpeedVariation, &e.Life, &e.LifeVariation, &e.Size, &e.SizeVariation)
	return e
}

func newEmitter(l block.Launch, color block.Color4) *Emitter {
	return &Emitter{
		Speed: l.Speed, SpeedVariation: l.SpeedVariation,
		Declination: l.Declination, DeclinationVariation: l.DeclinationVariation,
		PlanarAngle: l.PlanarAngle, PlanarAngleVariation: l.PlanarAngleVariation, Color: mgl32.Vec4(color),
	}
}

// modifiedEmitter reads the first emitter among a system's modifiers.
func (c *converter) modifiedEmitter(system *block.NiParticleSystem, object block.Block) (e *Emitter) {
	const firstWithBaseScale = 34
	baseScale := float32(1)
	for _, link := range system.Modifiers {
		modifier := c.file.Block(link.Index())
		grow, ok := modifier.(*block.NiPSysGrowFadeModifier)
		if ok && c.file.Header.Version.Stream >= firstWithBaseScale && grow.BaseScale > 0 {
			baseScale = grow.BaseScale
		} else if source := block.As[block.NiPSysEmitter](modifier); source != nil && e == nil {
			e = newEmitter(source.Launch, source.InitialColor)
			e.Life = source.LifeSpan
			e.LifeVariation = source.LifeSpanVariation
			e.Size = source.InitialRadius
			e.SizeVariation = source.RadiusVariation
			e.Shape, e.Extent = emitterVolume(modifier)
		}
	}
	if e != nil {
		e.Size *= baseScale
		e.SizeVariation *= baseScale
		e.Rate = c.birthRate(object)
	}
	return e
}

func emitterVolume(emitter block.Block) (EmitterShape, mgl32.Vec3) {
	switch b := emitter.(type) {
	case *block.NiPSysBoxEmitter:
		return BoxEmitter, mgl32.Vec3{b.Width, b.Height, b.Depth}
	case *block.NiPSysCylinderEmitter:
		return CylinderEmitter, mgl32.Vec3{2 * b.Radius, 2 * b.Radius, b.Height}
	case *block.NiPSysSphereEmitter:
		return SphereEmitter, mgl32.Vec3{2 * b.Radius, 2 * b.Radius, 2 * b.Radius}
	case *block.NiPSysMeshEmitter:
		return MeshEmitter, mgl32.Vec3{}
	}
	return PointEmitter, mgl32.Vec3{}
}

// birthRate returns the constant rate of a system's own controller, or its first key that gives births.
func (c *converter) birthRate(object block.Block) float32 {
	controller := controllerOf[block.NiPSysEmitterCtlr](c.file, object)
	if controller == nil {
		return 0
	}
	var keys []block.Key[float32]
	var rate float32
	if data := nif.Get(c.file, controller.Data); data != nil {
		keys = data.BirthRate.Keys
	} else if curve, ok := c.file.Block(controller.Interpolator.Index()).(*block.NiFloatInterpolator); ok {
		if data := nif.Get(c.file, curve.Data); data != nil {
			keys = data.Data.Keys
		}
		rate = max(curve.Value, 0)
	}
	for _, key := range keys[:min(len(keys), maxRateKeys)] {
		if key.Value > 0 {
			return key.Value
		}
	}
	return rate
}
