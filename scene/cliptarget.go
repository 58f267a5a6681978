package scene

import (
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// nodeTransform is the property of the controllers that move a node.
const nodeTransform anim.Property = "transform"

// controlledProperties gives, for each type of controller, the property that each number of its variable means.
// Particle controllers are missing because particles are not simulated.
var controlledProperties = map[string][]anim.Property{
	"NiTransformController":              {nodeTransform},
	"NiKeyframeController":               {nodeTransform},
	"BSKeyframeController":               {nodeTransform},
	"NiMultiTargetTransformController":   {nodeTransform},
	"NiVisController":                    {anim.Visible},
	"NiAlphaController":                  {anim.Alpha},
	"NiFlipController":                   {anim.TextureFrame},
	"NiGeomMorpherController":            {anim.MorphWeight},
	"NiFloatExtraDataController":         {anim.ExtraData},
	"NiLightDimmerController":            {anim.LightDimmer},
	"NiLightIntensityController":         {anim.LightDimmer},
	"NiLightRadiusController":            {anim.LightRadius},
	"BSFrustumFOVController":             {anim.FieldOfView},
	"BSMaterialEmittanceMultController":  {anim.EmissiveMultiple},
	"BSNiAlphaPropertyTestRefController": {anim.AlphaThreshold},
	"BSRefractionStrengthController":     {anim.RefractionStrength},
	"NiLightColorController":             {anim.LightDiffuseColor, anim.LightAmbientColor},
	"NiMaterialColorController": {
		anim.AmbientColor, anim.DiffuseColor, anim.SpecularColor, anim.EmissiveColor,
	},
	"NiTextureTransformController": {anim.UOffset, anim.VOffset, anim.UVRotation, anim.UScale, anim.VScale},

	"BSEffectShaderPropertyColorController":   {anim.EmissiveColor},
	"BSLightingShaderPropertyColorController": {anim.SpecularColor, anim.EmissiveColor},
	"BSEffectShaderPropertyFloatController": {
		anim.EmissiveMultiple, anim.FalloffStartAngle, anim.FalloffStopAngle,
		anim.FalloffStartOpacity, anim.FalloffStopOpacity,
		anim.Alpha, anim.UOffset, anim.UScale, anim.VOffset, anim.VScale,
	},
	"BSLightingShaderPropertyFloatController": {
		0: anim.RefractionStrength, 8: anim.EnvironmentScale, 9: anim.Glossiness, 10: anim.SpecularStrength,
		11: anim.EmissiveMultiple, 12: anim.Alpha, 20: anim.UOffset, 21: anim.UScale, 22: anim.VOffset, 23: anim.VScale,
	},
}

// controllerVariables are the words by which sequences name the variables of some controllers, in their order.
var controllerVariables = map[string][]string{
	"NiLightColorController":       {"Diffuse", "Ambient"},
	"NiMaterialColorController":    {"AMB", "DIFF", "SPEC", "SELF_ILLUM"},
	"NiTextureTransformController": {"TT_TRANSLATE_U", "TT_TRANSLATE_V", "TT_ROTATE", "TT_SCALE_U", "TT_SCALE_V"},
}

// controlledTarget returns the zero target for what is not played.
func controlledTarget(controllerType string, variable, slot int) anim.Target {
	if properties := controlledProperties[controllerType]; variable >= 0 && variable < len(properties) {
		return anim.Target{Property: properties[variable], Index: slot}
	}
	return anim.Target{}
}

// controllerTarget returns what a controller with one value sets.
func (b *clipBuilder) controllerTarget(controller block.Block) anim.Target {
	kind := block.TypeOf(controller)
	switch c := controller.(type) {
	case *block.BSShaderController:
		return controlledTarget(kind, int(c.Variable), 0)
	case *block.NiMaterialColorController:
		return controlledTarget(kind, c.Variable(b.file.Header.Version), 0)
	case *block.NiLightColorController:
		return controlledTarget(kind, (*block.NiMaterialColorController)(c).Variable(b.file.Header.Version), 0)
	case *block.NiTextureTransformController:
		if c.ShaderMap {
			return anim.Target{}
		}
		return controlledTarget(kind, int(c.Operation), int(c.Slot))
	case *block.NiFlipController:
		return controlledTarget(kind, 0, int(c.Slot))
	case *block.NiFloatExtraDataController:
		return anim.Target{Property: anim.ExtraData, Name: b.decode(c.ExtraDataName)}
	}
	return controlledTarget(kind, 0, 0)
}

// sequenceTarget returns what an entry of a sequence sets. A .kf file has only names to say so.
func (b *clipBuilder) sequenceTarget(names block.ControlledNames[string], controller block.Block) anim.Target {
	kind, id := names.ControllerType, names.ControllerID
	morpher := block.As[block.NiGeomMorpherController](controller)
	if morpher != nil || kind == "NiGeomMorpherController" {
		return b.morphTarget(morpher, names.InterpolatorID)
	}
	if controller != nil {
		return b.controllerTarget(controller)
	}
	number, _ := strconv.Atoi(id)
	switch kind {
	case "NiFloatExtraDataController":
		return anim.Target{Property: anim.ExtraData, Name: b.decode(id)}
	case "NiFlipController":
		return controlledTarget(kind, 0, number)
	case "NiTextureTransformController": // "0-2-TT_ROTATE": not a shader map, the slot, the operation
		rest, ordinary := strings.CutPrefix(id, "0-")
		if !ordinary {
			return anim.Target{}
		}
		slot, operation, _ := strings.Cut(rest, "-")
		number, _ = strconv.Atoi(slot)
		return controlledTarget(kind, slices.Index(controllerVariables[kind], operation), number)
	}
	if words, ok := controllerVariables[kind]; ok {
		number = slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, id) })
	} else if len(controlledProperties[kind]) == 1 {
		number = 0
	}
	return controlledTarget(kind, number, 0)
}

// morphTarget returns the target for a morph's name or, in early files, its number.
func (b *clipBuilder) morphTarget(morpher *block.NiGeomMorpherController, name string) anim.Target {
	var morphs []block.Morph
	if morpher != nil {
		if data := nif.Get(b.file, morpher.Data); data != nil && b.charge(len(data.Morphs)*(1+len(name)/64)) {
			morphs = data.Morphs
		}
	}
	index := slices.IndexFunc(morphs, func(m block.Morph) bool { return m.Name == name })
	if number, err := strconv.Atoi(name); index < 0 && err == nil && number < len(morphs) {
		index = number
	}
	switch {
	case index == 0:
		return anim.Target{}
	case index > 0:
		return anim.Target{Property: anim.MorphWeight, Index: index - 1, Name: b.decode(morphs[index].Name)}
	}
	return anim.Target{Property: anim.MorphWeight, Index: -1, Name: b.decode(name)}
}

// channelSink adds one node's channels to a clip.
type channelSink struct {
	*clipBuilder
	clip     *anim.Clip
	node     anim.Node
	priority uint8
}

// add adds a channel whose values come from an interpolator or a block of keys.
func (s channelSink) add(target anim.Target, source block.Block) {
	switch target.Property {
	case "":
	case nodeTransform:
		s.addTransform(s.transformCurves(source))
	case anim.Visible:
		s.clip.Visibility = withChannel(s, s.clip.Visibility, target, s.boolCurve(source))
	default:
		s.addFloat(target, s.floatCurve(source))
		s.clip.Colors = withChannel(s, s.clip.Colors, target, s.vectorCurve(source))
	}
}

func (s channelSink) addTransform(c anim.TransformChannel) {
	if (c.Translation != nil || c.Rotation != nil || c.Scale != nil) && s.charge(clipItemBytes) {
		c.Node, c.Priority = s.node, s.priority
		s.clip.Transforms = append(s.clip.Transforms, c)
	}
}

func (s channelSink) addFloat(target anim.Target, curve anim.Curve[float32]) {
	s.clip.Floats = withChannel(s, s.clip.Floats, target, curve)
}

// withChannel appends a channel, unless it has no curve or the budget is spent.
func withChannel[T anim.Value](
	s channelSink, channels []anim.Channel[T], target anim.Target, curve anim.Curve[T],
) []anim.Channel[T] {
	if curve == nil || !s.charge(clipItemBytes) {
		return channels
	}
	return append(channels, anim.Channel[T]{Node: s.node, Target: target, Priority: s.priority, Curve: curve})
}

// addController adds the channels of a controller that has its own keys or interpolators.
func (s channelSink) addController(controller block.Block) {
	switch c := controller.(type) {
	case *block.NiGeomMorpherController:
		s.addMorphs(c)
	case *block.NiUVController:
		if data := nif.Get(s.file, c.Data); data != nil {
			properties := []anim.Property{anim.UOffset, anim.VOffset, anim.UScale, anim.VScale}
			for i, keys := range []block.KeyGroup[float32]{data.UOffset, data.VOffset, data.UScale, data.VScale} {
				s.addFloat(anim.Target{Property: properties[i]}, plainCurve(s.clipBuilder, keys))
			}
		}
	case *block.NiPathController:
		s.addTransform(s.pathCurves(c.Path))
	case *block.NiLookAtController:
		s.warnOnce(WarnClipUnsupported, "turning towards another node is not played")
	case *block.NiFlipController:
		if frames := float32(len(c.Textures)); c.FrameTime > 0 && frames > 0 {
			end := anim.Key[float32]{Time: c.StartTime + c.FrameTime*(frames-0.5), Value: frames - 0.5}
			s.addFloat(s.controllerTarget(c), anim.Keyed(anim.Linear, []anim.Key[float32]{{Time: c.StartTime}, end}))
		}
	}
	if single := block.As[block.NiSingleInterpController](controller); single != nil {
		s.add(s.controllerTarget(controller), s.file.Block(max(single.Interpolator.Index(), ownKeysOf(controller))))
	}
}

// ownKeysOf returns the index of the keys of a controller in a version without interpolators, or -1.
func ownKeysOf(controller block.Block) int {
	switch c := controller.(type) {
	case *block.NiTransformController:
		return c.Data.Index()
	case *block.BSKeyframeController:
		return c.Data.Index()
	case *block.NiVisController:
		return c.Data.Index()
	case *block.NiAlphaController:
		return c.Data.Index()
	case *block.NiMaterialColorController:
		return c.Data.Index()
	case *block.NiLightColorController:
		return c.Data.Index()
	case *block.NiTextureTransformController:
		return c.Data.Index()
	case *block.NiFloatExtraDataController:
		return c.Data.Index()
	}
	return -1
}

func (s channelSink) addMorphs(c *block.NiGeomMorpherController) {
	data := nif.Get(s.file, c.Data)
	if data == nil {
		return
	}
	for i := 1; i < len(data.Morphs) && s.charge(clipItemBytes); i++ {
		curve := plainCurve(s.clipBuilder, data.Morphs[i].Weights)
		if i < len(c.Targets) {
			curve = s.floatCurve(s.file.Block(c.Targets[i].Interpolator.Index()))
		}
		s.addFloat(anim.Target{Property: anim.MorphWeight, Index: i - 1, Name: s.decode(data.Morphs[i].Name)}, curve)
	}
}
