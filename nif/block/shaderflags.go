package block

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// ShaderFlag is the name of a shader's flag. A flag that several games have goes by one name in all of them, whatever
// its bit. Any name that [ShaderFlags] lists can be used.
type ShaderFlag string

// The flags that matter most for drawing.
const (
	FlagSpecular                ShaderFlag = "specular"
	FlagSkinned                 ShaderFlag = "skinned"
	FlagVertexAlpha             ShaderFlag = "vertex_alpha"
	FlagVertexColors            ShaderFlag = "vertex_colors"
	FlagGreyscaleToPaletteColor ShaderFlag = "greyscale_to_palette_color"
	FlagGreyscaleToPaletteAlpha ShaderFlag = "greyscale_to_palette_alpha"
	FlagFalloff                 ShaderFlag = "falloff"
	FlagEnvironmentMap          ShaderFlag = "environment_map"
	FlagModelSpaceNormals       ShaderFlag = "model_space_normals"
	FlagRefraction              ShaderFlag = "refraction"
	FlagOwnEmit                 ShaderFlag = "own_emit"
	FlagDecal                   ShaderFlag = "decal"
	FlagDynamicDecal            ShaderFlag = "dynamic_decal"
	FlagDepthTest               ShaderFlag = "depth_test"
	FlagDepthWrite              ShaderFlag = "depth_write"
	FlagDoubleSided             ShaderFlag = "double_sided"
	FlagGlowMap                 ShaderFlag = "glow_map"
	FlagAlphaTest               ShaderFlag = "alpha_test"
	FlagTreeAnimation           ShaderFlag = "tree_animation"
	FlagSoftLighting            ShaderFlag = "soft_lighting"
	FlagRimLighting             ShaderFlag = "rim_lighting"
	FlagBackLighting            ShaderFlag = "back_lighting"
	FlagPBR                     ShaderFlag = "pbr"
)

// The names of the 64 bits of Flags1 and Flags2, four to a line. A dash is a bit of no known use.
var (
	fallout3Flags = strings.Fields(`
		specular skinned low_detail vertex_alpha
		- single_pass empty environment_map
		alpha_texture - face parallax
		- non_projective_shadows - refraction
		fire_refraction eye_environment_map hair dynamic_alpha
		local_map_hide_secret window_environment_map tree_billboard shadow_frustum
		multiple_textures remappable_textures decal dynamic_decal
		parallax_occlusion external_emittance shadow_map depth_test
		depth_write lod_landscape lod_objects no_fade
		refraction_tint vertex_colors - first_light_is_point
		second_light third_light vertex_lighting uniform_scale
		fit_slope billboard no_lod_land_blend environment_map_light_fade
		wireframe vats_target show_on_local_map premultiplied_alpha
		skip_normal_maps alpha_decal no_transparency_multisampling -
		
		`)
	skyrimFlags = strings.Fields(`
		specular skinned temp_refraction vertex_alpha
		greyscale_to_palette_color greyscale_to_palette_alpha falloff environment_map
		receive_shadows cast_shadows face parallax
		model_space_normals non_projective_shadows landscape refraction
		fire_refraction eye_environment_map hair screen_door_alpha_fade
		local_map_hide_secret skin_tint own_emit projected_uv
		multiple_textures remappable_textures decal dynamic_decal
		parallax_occlusion external_emittance soft_effect depth_test
		depth_write lod_landscape lod_objects no_fade
		double_sided vertex_colors glow_map assume_shadow_mask
		packed_tangent multi_index_snow vertex_lighting uniform_scale
		fit_slope billboard no_lod_land_blend environment_map_light_fade
		wireframe weapon_blood hide_on_local_map premultiplied_alpha
		cloud_lod anisotropic_lighting no_transparency_multisampling -
		multi_layer_parallax soft_lighting rim_lighting back_lighting
		- tree_animation effect_lighting hd_lod_objects`)
	fallout4Flags = strings.Fields(`
		specular skinned temp_refraction vertex_alpha
		greyscale_to_palette_color greyscale_to_palette_alpha falloff environment_map
		rgb_falloff cast_shadows face ui_mask_rects
		model_space_normals non_projective_shadows landscape refraction
		fire_refraction eye_environment_map hair screen_door_alpha_fade
		local_map_hide_secret skin_tint own_emit projected_uv
		multiple_textures tessellate decal dynamic_decal
		character_lighting external_emittance soft_effect depth_test
		depth_write lod_landscape lod_objects no_fade
		double_sided vertex_colors glow_map transform_changed
		dismemberment_meat_cuff tint vertex_lighting uniform_scale
		fit_slope billboard no_lod_land_blend dismemberment
		wireframe weapon_blood hide_on_local_map premultiplied_alpha
		vats_target anisotropic_lighting skew_specular_alpha menu_screen
		multi_layer_parallax alpha_test gradient_remap vats_target_draw_all
		pipboy_screen tree_animation effect_lighting refraction_writes_depth`)
)

// flagHashes holds the numbers that stand for flags from stream version 132.
var flagHashes = map[ShaderFlag]uint32{
	"cast_shadows": 1563274220, FlagDepthTest: 1740048692, FlagDepthWrite: 3166356979, FlagDoubleSided: 759557230,
	FlagVertexColors: 348504749, FlagPBR: 731263983, FlagSkinned: 3744563888, FlagEnvironmentMap: 2893749418,
	FlagVertexAlpha: 2333069810, "face": 314919375, FlagGreyscaleToPaletteColor: 442246519, FlagDecal: 3849131744,
	FlagDynamicDecal: 1576614759, "hair": 1264105798, "skin_tint": 1483897208, FlagOwnEmit: 2262553490,
	FlagGlowMap: 2399422528, FlagRefraction: 1957349758, "refraction_falloff": 902349195, "no_fade": 2994043788,
	"inverted_fade_pattern": 3030867718, "rgb_falloff": 3448946507, "external_emittance": 2150459555,
	FlagModelSpaceNormals: 2548465567, "transform_changed": 3196772338, "effect_lighting": 3473438218,
	FlagFalloff: 3980660124, "soft_effect": 3503164976, FlagGreyscaleToPaletteAlpha: 2901038324,
	"weapon_blood": 2078326675, "lod_objects": 2896726515, "no_exposure": 3707406987,
}

func (v Version) flagBits() []string {
	switch {
	case v.sinceFallout4():
		return fallout4Flags
	case v.sinceSkyrim():
		return skyrimFlags
	}
	return fallout3Flags
}

// ShaderFlags returns the flags that a version has, sorted.
func ShaderFlags(v Version) []ShaderFlag {
	if v.hasFlagHashes() {
		return slices.Sorted(maps.Keys(flagHashes))
	}
	var flags []ShaderFlag
	for _, name := range v.flagBits() {
		if name != "-" {
			flags = append(flags, ShaderFlag(name))
		}
	}
	slices.Sort(flags)
	return flags
}

func (b *BSShaderProperty) bits() uint64 { return uint64(b.Flags2)<<32 | uint64(b.Flags1) }

// Has reports whether a flag is set. It is not, in a version that lacks it.
func (b *BSShaderProperty) Has(v Version, flag ShaderFlag) bool {
	if v.hasFlagHashes() {
		hash, ok := flagHashes[flag]
		return ok && (slices.Contains(b.FlagHashes1, hash) || slices.Contains(b.FlagHashes2, hash))
	}
	bit := slices.Index(v.flagBits(), string(flag))
	return bit >= 0 && b.bits()>>bit&1 != 0
}

// Set sets or clears a flag. It fails if the version lacks it.
func (b *BSShaderProperty) Set(v Version, flag ShaderFlag, on bool) error {
	switch {
	case !slices.Contains(ShaderFlags(v), flag):
		return fmt.Errorf("stream version %d has no shader flag %q", v.Stream, flag)
	case b.Has(v, flag) == on:
	case !v.hasFlagHashes():
		bits := b.bits() ^ 1<<slices.Index(v.flagBits(), string(flag))
		b.Flags1, b.Flags2 = uint32(bits), uint32(bits>>32)
	case on:
		b.FlagHashes1 = append(b.FlagHashes1, flagHashes[flag])
	default:
		same := func(hash uint32) bool { return hash == flagHashes[flag] }
		b.FlagHashes1, b.FlagHashes2 = slices.DeleteFunc(b.FlagHashes1, same), slices.DeleteFunc(b.FlagHashes2, same)
	}
	return nil
}

// FlagNames returns the flags that are set, in the file's order. One without a name is given as "bit_36" or
// "hash_1a2b3c4d".
func (b *BSShaderProperty) FlagNames(v Version) []ShaderFlag {
	flags := []ShaderFlag{}
	if !v.hasFlagHashes() {
		for _, name := range bitNames(b.bits(), v.flagBits()) {
			flags = append(flags, ShaderFlag(name))
		}
		return flags
	}
	for _, hash := range slices.Concat(b.FlagHashes1, b.FlagHashes2) {
		flags = append(flags, cmp.Or(flagOfHash(hash), ShaderFlag(fmt.Sprintf("hash_%08x", hash))))
	}
	return flags
}

// flagOfHash returns the flag that a hash stands for, or "" if it is not known.
func flagOfHash(hash uint32) ShaderFlag {
	for flag, known := range flagHashes {
		if known == hash {
			return flag
		}
	}
	return ""
}

func bitNames(bits uint64, names []string) (set []string) {
	for bit := range 64 {
		switch {
		case bits>>bit&1 == 0:
		case bit < len(names) && names[bit] != "-":
			set = append(set, names[bit])
		default:
			set = append(set, "bit_"+strconv.Itoa(bit))
		}
	}
	return set
}

func joinFlags(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, " ")
}
