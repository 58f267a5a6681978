package block

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/field"
)

// hint is what a tree says of a Go field beyond what its type tells. The hint of a list is that of its items.
type hint struct {
	meaning    meaning
	asset      field.Asset
	traits     field.Traits
	stored     field.Type // if the value is one leaf of this type
	components string     // the names of an array's numbers, one letter for each
	isNumbers  bool       // a slice of bytes that is not opaque
}

// meaning says what the bits of a number stand for. It returns "" if that is not known.
type meaning func(c *context, bits uint64) string

var (
	texturePath  = hint{asset: field.Texture}
	materialPath = hint{asset: field.Material}
	framing      = hint{traits: field.Framing}
	undecoded    = hint{traits: field.Undecoded}
	textureSlot  = enum("base", "dark", "detail", "gloss", "glow", "bump")
	filterMode   = enum("nearest", "bilinear", "trilinear", "nearest mip nearest", "nearest mip linear",
		"bilinear mip nearest", "anisotropic")
	stencilAction = enum("keep", "zero", "replace", "increment", "decrement", "invert")
	skyObject     = enum("texture", "sun glare", "sky", "clouds", "", "stars", "", "moon and stars mask")
	lookAtFlags   = flags("flip", "y_axis", "z_axis")
	testNames     = []string{
		"always", "less", "equal", "less or equal", "greater", "not equal", "greater or equal", "never",
	}
	blendNames = []string{
		"one", "zero", "source colour", "inverse source colour", "destination colour", "inverse destination colour",
		"source alpha", "inverse source alpha", "destination alpha", "inverse destination alpha", "saturated alpha",
	}
)

// hints holds the hints of single fields, by "Struct.Field".
var hints = map[string]hint{
	"NiObjectNET.Name":              materialPath,
	"BSShaderTextureSet.Textures":   texturePath,
	"NiSourceTexture.File":          texturePath,
	"TextureArrays.Arrays":          texturePath,
	"WaterReference.Material":       materialPath,
	"GeometryLOD.Path":              {asset: field.Geometry},
	"BSBehaviorGraphExtraData.File": {asset: field.Mesh},
	"SegmentData.SSFFile":           {asset: field.Mesh},

	"TileShaderProperty.File":                       texturePath,
	"BSShaderNoLightingProperty.File":               texturePath,
	"SkyShaderProperty.File":                        texturePath,
	"TallGrassShaderProperty.File":                  texturePath,
	"BSSkyShaderProperty.SourceTexture":             texturePath,
	"BSLightingShaderProperty.RootMaterial":         materialPath,
	"BSLightingShaderProperty.TextureArrays":        texturePath,
	"BSEffectShaderProperty.SourceTexture":          texturePath,
	"BSEffectShaderProperty.GreyscaleTexture":       texturePath,
	"BSEffectShaderProperty.EnvironmentTexture":     texturePath,
	"BSEffectShaderProperty.NormalTexture":          texturePath,
	"BSEffectShaderProperty.EnvironmentMaskTexture": texturePath,
	"BSEffectShaderProperty.ReflectanceTexture":     texturePath,
	"BSEffectShaderProperty.LightingTexture":        texturePath,
	"BSEffectShaderProperty.EmitGradientTexture":    texturePath,

	"NiTriStripsData.StripLengths": framing,
	"SkinPartition.StripLengths":   framing,
	"NiExtraData.NumBytes":         framing,
	"SkinPartition.BoneIndices":    {isNumbers: true},
	"NiPalette.Colors":             {components: "rgba"},
	"MeshData.Colors":              {components: "bgra"},
	"BSInvMarker.Rotation":         {components: "xyz"},
	"ResourceID.Extension":         {stored: field.Text},
	"MeshData.Normals":             {meaning: packedDirection},
	"MeshData.Tangents":            {meaning: packedDirection},

	"NiFloatExtraDataController.UnknownTail": undecoded,

	"BSShaderProperty.Flags1":      {meaning: shaderFlagWord(0)},
	"BSShaderProperty.Flags2":      {meaning: shaderFlagWord(32)},
	"BSShaderProperty.FlagHashes1": {meaning: shaderFlagHash},
	"BSShaderProperty.FlagHashes2": {meaning: shaderFlagHash},
	"NiAlphaProperty.Flags":        {meaning: alphaFlags},
	"NiTimeController.Flags":       {meaning: controllerFlags},
	"NiIntegerExtraData.Value":     {meaning: bsxFlags},

	"NiZBufferProperty.Flags":            flags("test", "write"),
	"NiSpecularProperty.Flags":           flags("on"),
	"NiShadeProperty.ShadeFlags":         flags("smooth"),
	"NiLookAtController.LookAtFlags":     lookAtFlags,
	"NiLookAtInterpolator.Flags":         lookAtFlags,
	"NiBlendInterpolator.Flags":          flags("manager_controlled", "only_highest_weight"),
	"BodyPart.Flags":                     flags("editor_visible", "-", "-", "-", "-", "-", "-", "-", "new_bone_set"),
	"FurniturePosition.Animation":        flags("sit", "sleep", "lean"),
	"FurniturePosition.Entries":          flags("front", "behind", "right", "left", "up"),
	"BhkRigidBody.BodyFlags":             flags("wind"),
	"BhkWorldObject.BroadPhase":          enum("", "body", "phantom"),
	"ContactResponse.Kind":               enum("", "collide", "report", "none"),
	"NiBoolInterpolator.Value":           enum("off", "on", "not set"),
	"NiMaterialColorController.Color":    enum("ambient", "diffuse", "specular", "emissive"),
	"NiTransformData.EulerOrder":         enum("xyz", "xzy", "yzx", "yxz", "zxy", "zyx", "xyx", "yzy", "zxz"),
	"NiTexturingProperty.ApplyMode":      enum("replace", "decal", "modulate", "highlight", "highlight 2"),
	"NiVertexColorProperty.VertexMode":   enum("ignored", "emissive", "ambient and diffuse"),
	"NiVertexColorProperty.LightingMode": enum("emissive", "emissive, ambient and diffuse"),
	"NiStencilProperty.DrawMode":         enum("default", "counter-clockwise", "clockwise", "both"),
	"NiStencilProperty.Fail":             stencilAction,
	"NiStencilProperty.DepthFail":        stencilAction,
	"NiStencilProperty.Pass":             stencilAction,
	"TextureSlot.Filter":                 filterMode,
	"NiTextureEffect.Filter":             filterMode,
	"NiFlipController.Slot":              textureSlot,
	"SkyShaderProperty.SkyObject":        skyObject,
	"BSSkyShaderProperty.SkyObject":      skyObject,
}

// typeHints holds the meanings of the types of number that have no String method.
var typeHints = map[reflect.Type]hint{
	reflect.TypeFor[ObjectFlags](): flags("hidden"),
	reflect.TypeFor[PathFlags]():   flags("-", "open", "allow_flip", "bank", "constant_velocity", "follow", "flip"),
	reflect.TypeFor[ClampMode]():   enum("clamp both", "wrap v", "wrap u", "wrap both"),
	reflect.TypeFor[VolumeKind]():  enum("sphere", "box", "capsule", "", "union", "half space"),
	reflect.TypeFor[TestFunc]():    enum(testNames...),
	reflect.TypeFor[BillboardMode](): enum("always face camera", "rotate about up", "rigid face camera",
		"always face centre", "rigid face centre", "Bethesda's rotate about up"),
	reflect.TypeFor[bool](): {meaning: func(_ *context, bits uint64) string { return strconv.FormatBool(bits != 0) }},
}

func hintFor(owner reflect.Type, name string) hint {
	h := hints[owner.Name()+"."+name]
	if strings.HasPrefix(name, "Unused") || owner == reflect.TypeFor[HavokArray]() {
		h.traits |= field.Unused
	}
	return h
}

// meaningOf returns the meaning of a number of a Go type, or nil if it has none.
func meaningOf(t reflect.Type, h hint) meaning {
	switch {
	case h.meaning != nil:
		return h.meaning
	case t == reflect.TypeFor[Half]() || !t.Implements(reflect.TypeFor[fmt.Stringer]()):
		return typeHints[t].meaning
	}
	return func(_ *context, bits uint64) string {
		name := reflect.ValueOf(bits).Convert(t).Interface().(fmt.Stringer).String()
		if name == strconv.FormatUint(bits, 10) {
			return ""
		}
		return name
	}
}

// assetOf returns the kind of file that a string of a block names, or "" if it names none.
func (h hint) assetOf(b Block, text string) field.Asset {
	if h.asset == "" || strings.TrimSpace(text) == "" {
		return ""
	}
	if h.asset == field.Material && !isMaterialPath(text) {
		return ""
	}
	// The only name that is a path is a shader's, and a texture inside the file is named after a file that it replaces.
	isOtherName := As[NiObjectNET](b) != nil && As[BSShaderProperty](b) == nil && text == Name(b)
	texture := As[NiSourceTexture](b)
	if h.asset == field.Material && isOtherName || texture != nil && !texture.External {
		return ""
	}
	return h.asset
}

func isMaterialPath(text string) bool {
	text = strings.ToLower(strings.TrimRight(text, " \t\r\n\x00"))
	return strings.HasSuffix(text, ".bgsm") || strings.HasSuffix(text, ".bgem") || strings.HasSuffix(text, ".mat")
}

// enum returns the hint of a number that is an index into names.
func enum(names ...string) hint {
	return hint{meaning: func(_ *context, bits uint64) string {
		if bits >= uint64(len(names)) {
			return ""
		}
		return names[bits]
	}}
}

// flags returns the hint of a number whose bits have names, from the lowest. A dash is a bit of no known use.
func flags(names ...string) hint {
	return hint{meaning: func(_ *context, bits uint64) string { return strings.Join(bitNames(bits, names), " ") }}
}

func linkMeaning(c *context, bits uint64) string {
	index := int(int32(bits))
	switch {
	case index == -1:
		return "none"
	case c.Describe == nil:
		return ""
	}
	return c.Describe(index)
}

// shaderFlagWord returns the meaning of the word that holds a shader's flags from a bit on.
func shaderFlagWord(firstBit int) meaning {
	return func(c *context, bits uint64) string {
		return strings.Join(bitNames(bits<<firstBit, c.Version.flagBits()), " ")
	}
}

func shaderFlagHash(_ *context, bits uint64) string { return string(flagOfHash(uint32(bits))) }

func alphaFlags(_ *context, bits uint64) string {
	property := NiAlphaProperty{Flags: uint16(bits)}
	var parts []string
	if source, destination, on := property.Blend(); on {
		from, to := nameOrNumber(source, blendNames...), nameOrNumber(destination, blendNames...)
		parts = append(parts, "blend "+from+" with "+to)
	}
	if pass, on := property.Test(); on {
		parts = append(parts, "test "+nameOrNumber(pass, testNames...))
	}
	return strings.Join(parts, ", ")
}

func controllerFlags(_ *context, bits uint64) string {
	controller := NiTimeController{Flags: uint16(bits)}
	if controller.Active() {
		return controller.Cycle().String() + ", active"
	}
	return controller.Cycle().String() + ", inactive"
}

var bsxNames = flags("animated", "havok", "ragdoll", "complex", "addon", "editor_marker", "dynamic", "articulated",
	"needs_transform_updates", "external_emit")

func bsxFlags(c *context, bits uint64) string {
	if TypeOf(c.block) != "BSXFlags" {
		return ""
	}
	return bsxNames.meaning(c, bits)
}

// unitByte is the meaning of a byte that spans -1 to 1.
func unitByte(_ *context, bits uint64) string { return unitText(unitTable[uint8(bits)]) }

func packedDirection(_ *context, bits uint64) string {
	v := UnpackDirection(uint32(bits))
	return unitText(v[0]) + " " + unitText(v[1]) + " " + unitText(v[2])
}

func unitText(x float32) string { return strconv.FormatFloat(float64(x), 'f', 3, 32) }
