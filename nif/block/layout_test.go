package block_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// made is bytes laid out by hand.
type made []byte

func (m made) zeros(n int) made { return append(m, make([]byte, n)...) }

func (m made) with(values ...any) made {
	for _, v := range values {
		switch x := v.(type) {
		case int:
			v = int32(x)
		case float64:
			v = float32(x)
		case string:
			m, v = m.with(len(x)), []byte(x)
		}
		m, _ = binary.Append(m, binary.LittleEndian, v)
	}
	return m
}

// decodeMade requires that a block takes exactly the given bytes and encodes to them again.
func decodeMade(t *testing.T, name string, v block.Version, data made) block.Block {
	t.Helper()
	var d block.Decoder
	d.Reset(v, append(slices.Clip(data), make([]byte, 64)...), block.NewStringTable([]string{""}))
	got, err := d.Decode(name, 0)
	if err != nil || got.End != len(data) || len(got.Warnings) > 0 {
		t.Fatalf("%s in %v takes %d of %d bytes: %v %v", name, v, got.End, len(data), err, got.Warnings)
	}
	recode(t, name, v, data)
	checkFields(t, name, v, data)
	return got.Block
}

func wantField(t *testing.T, b block.Block, v block.Version, path, want string) {
	t.Helper()
	fields, err := block.Select(b, v, path)
	var got []string
	for _, f := range fields {
		got = append(got, fmt.Sprint(f.Value()))
	}
	if err != nil || strings.Join(got, ",") != want {
		t.Errorf("%s of %s in %v is %v (%v), want %s", path, block.TypeOf(b), v, got, err, want)
	}
}

// The sizes of a node with no name and no lists.
const (
	oblivionNode, fallout3Node, skyrimNode, fallout4Node = 82, 84, 80, 76
	emptyName, emptyProperty                             = 4, 12
)

func TestSceneTypesWithoutASample(t *testing.T) {
	var m made
	ob, fo3, sse := nif.VersionOf(game.Oblivion), nif.VersionOf(game.Fallout3), nif.VersionOf(game.SkyrimSE)
	fo4, fo76, sf := nif.VersionOf(game.Fallout4), nif.VersionOf(game.Fallout76), nif.VersionOf(game.Starfield)
	mw, sf175 := block.Version{File: 0x04000002}, block.Version{File: sf.File, User: 12, Stream: 175}
	light := func(object int) made { return m.zeros(object).with(true, 1, 7, 0.5).zeros(36) }
	pixels := m.with(4, uint8(32), 0, 0, uint8(1), 0).zeros(40).with(-1, 1, 4, 1, 1, 0)
	stages := []uint8{1, 2, 3}
	for _, test := range []struct {
		name       string
		v          block.Version
		data       made
		path, want string
	}{
		{"BSCollisionQueryProxyExtraData", fo76, m.with("ab"), "data", "[97 98]"},
		{"BSDamageStage", sse, m.zeros(skyrimNode).with(stages), "current", "3"},
		{"BSDebrisNode", fo3, m.zeros(fallout3Node).with(stages), "max", "2"},
		{"BSRangeNode", sse, m.zeros(skyrimNode).with(stages), "min", "1"},
		{"BSDistantObjectInstancedNode", fo76,
			m.zeros(fallout4Node+8).with(1).zeros(12).with(1).zeros(12).with(1).zeros(64+10).with(true, 1, 1, "t"),
			"textures.arrays", "t"},
		{"BSDistantObjectLargeRefExtraData", sse, m.zeros(emptyName).with(true), "value", "true"},
		{"BSDistantTreeShaderProperty", fo3, m.zeros(emptyProperty + 2 + 12).with(1.5), "environment_map_scale", "1.5"},
		{"BSEyeCenterExtraData", fo4, m.zeros(emptyName).with(2, 1.0, 2.0), "values", "1,2"},
		{"BSFaceGenNiNode", sf, m.zeros(fallout4Node).with(uint16(9)), "unknown", "9"},
		{"BSMultiBoundSphere", sse, m.zeros(12).with(5.0), "radius", "5"},
		{"BSPackedAdditionalGeometryData", fo3,
			m.with(uint16(1), 1).zeros(25).with(1, true, 2, 1, 0, 1, 2, uint16(0), 6, 7), "buffers.total_size", "7"},
		{"BSPackedCombinedGeomDataExtra", fo4,
			m.zeros(emptyName+24).with(1, 1, 3, 1, 0, 0, 0, 0, 0, 1).zeros(72).with(uint64(1<<44 | 2)).
				with([]uint16{0x3C00, 0, 0, 0, 0, 1, 2}), "meshes.vertices.positions", "[1 0 0]"},
		{"BSWArray", fo3, m.zeros(emptyName).with(2, -1, 5), "values", "-1,5"},
		{"BSWaterShaderProperty", sse, m.zeros(emptyProperty + 24).with(6), "water_flags", "6"},
		{"BSWeakReferenceNode", sf,
			m.zeros(fallout4Node).with(1).zeros(12).with(1).zeros(64).with(1, 0, 0, 0, []byte("mat\x00"), 0, 0),
			"references.materials.extension", "mat"},
		{"BSWeakReferenceNode", sf175, m.zeros(fallout4Node).with(1, 7).zeros(20 + 2 + 4).with(1).zeros(80).with("w"),
			"water.material", "w"},
		{"BoneTranslations", sf, m.zeros(emptyName).with(1, "Jaw", 1.0, 2.0, 3.0), "bones.translation", "[1 2 3]"},
		{"NiAmbientLight", ob, light(oblivionNode - 8), "affected_nodes", "7"},
		{"NiDirectionalLight", sse, light(skyrimNode - 8), "dimmer", "0.5"},
		{"NiSpotLight", ob, light(oblivionNode-8).zeros(12).with(30.0, 2.0), "exponent", "2"},
		{"NiSpotLight", fo3, light(fallout3Node-8).zeros(12).with(30.0, 20.0, 2.0), "inner_angle", "20"},
		{"NiDitherProperty", ob, m.zeros(emptyProperty).with(uint16(1)), "flags", "1"},
		{"NiShadeProperty", ob, m.zeros(emptyProperty).with(uint16(1)), "shade_flags", "1"},
		{"NiFogProperty", ob, m.zeros(emptyProperty+2).with(9.0, 1.0, 0.0, 0.0), "color", "[1 0 0]"},
		{"NiExtraData", mw, m.with(-1, 8), "num_bytes", "8"},
		{"NiExtraData", ob, m.with("x"), "name", "x"},
		{"NiFloatsExtraData", ob, m.zeros(emptyName).with(1, 4.0), "values", "4"},
		{"NiLODNode", mw, m.zeros(94+4+12).with(1, 0.0, 500.0), "levels.far", "500"},
		{"NiLODNode", ob, m.zeros(oblivionNode + 6).with(3), "data", "3"},
		{"NiRangeLODData", ob, m.zeros(12).with(1, 10.0, 20.0), "levels.near", "10"},
		{"NiSortAdjustNode", ob, m.zeros(oblivionNode).with(1), "mode", "1"},
		{"NiPixelData", mw, m.zeros(32).with(-1, 1, 3, 1, 1, 0, "rgb"), "pixels", "[114 103 98]"},
		{"NiPixelData", ob, slices.Clone(pixels).with(2, 2, stages, uint8(4)), "pixels", "[1 2 3 4]"},
		{"NiPersistentSrcTextureRendererData", fo3, slices.Clone(pixels).with(3, 3, 1, 9, stages), "platform", "9"},
	} {
		wantField(t, decodeMade(t, test.name, test.v, test.data), test.v, test.path, test.want)
	}
}

func TestLightingShaderSizes(t *testing.T) {
	for _, test := range []struct {
		game  game.Game
		base  int
		extra map[int]int
	}{
		{game.Skyrim, 100, map[int]int{1: 4, 5: 12, 6: 12, 7: 8, 11: 20, 14: 16, 16: 28}},
		{game.SkyrimSE, 100, map[int]int{1: 4, 5: 12, 6: 12, 7: 8, 11: 20, 14: 16, 16: 28}},
		{game.Fallout4, 136, map[int]int{1: 6, 5: 16, 6: 12, 7: 8, 11: 20, 14: 16, 16: 28}},
		{game.Fallout76, 150, map[int]int{4: 16, 5: 12}},
		{game.Starfield, 162, map[int]int{4: 16, 5: 12}},
	} {
		for kind := range 21 {
			if test.game >= game.Fallout76 && !slices.Contains([]int{0, 2, 3, 4, 5, 12, 17}, kind) {
				continue
			}
			data := made{}.with(kind)
			if test.game >= game.Fallout76 {
				data = made{}.zeros(emptyProperty).with(kind)
			}
			data = data.zeros(test.base + test.extra[kind] - len(data))
			shader := decodeMade(t, "BSLightingShaderProperty", nif.VersionOf(test.game),
				data).(*block.BSLightingShaderProperty)
			if int(shader.Type)+int(shader.Type76) != kind ||
				(shader.Type76 != 0) != (test.game >= game.Fallout76 && kind != 0) {
				t.Errorf("%v: type %d read as %d and %d", test.game, kind, shader.Type, shader.Type76)
			}
		}
	}
	v := nif.VersionOf(game.Fallout4)
	backLit := made{}.zeros(100).with(float32(math.MaxFloat32), 2.0).zeros(32)
	wantField(t, decodeMade(t, "BSLightingShaderProperty", v, backLit), v, "back_light_power", "2")
}

func TestEffectShader(t *testing.T) {
	head := made{}.zeros(emptyProperty+24).with("a.dds", []uint8{3, 200, 4, 0}, 0.9, 0.1, 1.0, 0.0).zeros(20).with(50.0,
		"grey.dds")
	for g, more := range map[game.Game]int{game.SkyrimSE: 0, game.Fallout4: 16} {
		v := nif.VersionOf(g)
		b := decodeMade(t, "BSEffectShaderProperty", v, slices.Clip(head).zeros(more))
		for path, want := range map[string]string{
			"lighting_influence": "200", "environment_map_min_lod": "4", "falloff.stop_angle": "0.1",
			"soft_falloff_depth": "50",
			"greyscale_texture":  "grey.dds", "luminance": "",
		} {
			wantField(t, b, v, path, want)
		}
	}
	decodeMade(t, "BSEffectShaderProperty", nif.VersionOf(game.Fallout76), made{}.zeros(148))
	decodeMade(t, "BSEffectShaderProperty", nif.VersionOf(game.Starfield), made{}.zeros(180))
}

func TestShaderFlagsByName(t *testing.T) {
	for _, g := range game.All() {
		v := nif.VersionOf(g)
		var shader block.BSShaderProperty
		for _, flag := range block.ShaderFlags(v) {
			err := shader.Set(v, flag, true)
			if err != nil || !slices.Equal(shader.FlagNames(v), []block.ShaderFlag{flag}) || !shader.Has(v, flag) {
				t.Errorf("%v: setting %s gives %v, %v", g, flag, shader.FlagNames(v), err)
			}
			if err := shader.Set(v, flag, false); err != nil || shader.Has(v, flag) {
				t.Errorf("%v: %s is not cleared: %v", g, flag, err)
			}
		}
		if shader.Set(v, "nonesuch", true) == nil {
			t.Errorf("%v: an unknown flag was set", g)
		}
	}
	shader := block.BSShaderProperty{Flags1: 1<<26 | 1<<31, Flags2: 1<<4 | 1<<31}
	for g, want := range map[game.Game]string{
		game.Fallout3: "[decal depth_test refraction_tint bit_63]",
		game.Skyrim:   "[decal depth_test double_sided hd_lod_objects]",
		game.Fallout4: "[decal depth_test double_sided refraction_writes_depth]",
	} {
		if got := fmt.Sprint(shader.FlagNames(nif.VersionOf(g))); got != want {
			t.Errorf("%v: %s, want %s", g, got, want)
		}
	}
}

// madeVertex returns one packed vertex with the given flags, and what it stands for.
func madeVertex(flags block.VertexFlags, halves bool) (m made, want block.VertexData) {
	has := func(f block.VertexFlags) bool { return flags&f == f }
	if has(block.VertexPosition) {
		m, want.Positions, want.BitangentX = made{}.with(1.0, 2.0, -2.0, 0.5), []block.Vec3{{1, 2, -2}}, []float32{0.5}
		if halves && !has(block.VertexFullPrecision) {
			m = made{}.with([]uint16{0x3C00, 0x4000, 0xC000, 0x3800})
		}
	}
	if has(block.VertexUV) {
		m, want.UVs = m.with([]uint16{0x3400, 0x3A00}), []block.Vec2{{0.25, 0.75}}
	}
	if has(block.VertexNormal) {
		m, want.Normals = append(m, 1, 2, 3, 4), []block.PackedVector{{1, 2, 3, 4}}
	}
	if has(block.VertexNormal | block.VertexTangent) {
		m, want.Tangents = append(m, 5, 6, 7, 8), []block.PackedVector{{5, 6, 7, 8}}
	}
	if has(block.VertexColor) {
		m, want.Colors = append(m, 9, 10, 11, 12), [][4]uint8{{9, 10, 11, 12}}
	}
	if has(block.VertexSkinned) {
		m = append(m.with([]uint16{0x3A00, 0x3400, 0, 0}), 13, 14, 0, 0)
		want.Weights, want.BoneIndices = [][4]float32{{0.75, 0.25}}, [][4]uint8{{13, 14}}
	}
	if has(block.VertexEye) {
		m, want.EyeData = m.with(3.0), []float32{3}
	}
	return m, want
}

func madeShape(g game.Game, desc uint64, vertex made) made {
	m := made{}.zeros(100).with(desc)
	if g == game.Fallout4 {
		return m.with(0, uint16(1), len(vertex), []byte(vertex))
	}
	return m.with(uint16(0), uint16(1), len(vertex), []byte(vertex), 0)
}

func TestEveryCombinationOfVertexFlags(t *testing.T) {
	for _, g := range []game.Game{game.SkyrimSE, game.Fallout4} {
		for flags := range block.VertexFlags(1 << 11) {
			vertex, want := madeVertex(flags, g == game.Fallout4)
			shape := decodeMade(t, "BSTriShape", nif.VersionOf(g),
				madeShape(g, uint64(flags)<<44|uint64(len(vertex)/4), vertex))
			if got := shape.(*block.BSTriShape).Vertices; !reflect.DeepEqual(got, want) {
				t.Fatalf("%v with %v: got %+v, want %+v", g, flags, got, want)
			}
		}
	}
}

func TestVertexWiderThanItsFlags(t *testing.T) {
	v := nif.VersionOf(game.SkyrimSE)
	// A position, a UV at word 4, a second UV, and a colour at word 6.
	desc := uint64(block.VertexPosition|block.VertexUV|block.VertexUV2|block.VertexColor)<<44 | 6<<24 | 5<<12 | 4<<8 | 7
	shape := decodeMade(t, "BSTriShape", v,
		madeShape(game.SkyrimSE, desc, append(made{}.zeros(20), 1, 2, 3, 4, 5, 6, 7, 8)))
	wantField(t, shape, v, "vertices.extra", "[1 2 3 4]")
	wantField(t, shape, v, "vertices.colors", "[5 6 7 8]")
	wantField(t, decodeMade(t, "BSTriShape", v, madeShape(game.SkyrimSE, 1, made{1, 2, 3, 4})), v, "vertices.extra",
		"[1 2 3 4]")
}

func TestSelect(t *testing.T) {
	v, set := nif.VersionOf(game.Skyrim), &block.BSShaderTextureSet{Textures: []string{"a", "b"}}
	wantField(t, set, v, "Textures.1", "b")
	wantField(t, &block.NiNode{}, v, "velocity", "")
	wantField(t, &block.BSSkyShaderProperty{BSShaderProperty: block.BSShaderProperty{Flags1: 3}}, v, "flag_names",
		"specular,skinned")
	for path, want := range map[string]string{
		"texturs": `did you mean "Textures"`, "textures.x": "has no fields", "": "has no field",
	} {
		if _, err := block.Select(set, v, path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", path, err)
		}
	}
}
