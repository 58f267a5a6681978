package bgsm_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"reflect"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/bgsm"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/testkit/bgsmtest"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
)

func parse(t *testing.T, data []byte) *bgsm.Material {
	t.Helper()
	m, err := bgsm.Parse(data)
	if err != nil || len(m.Warnings) > 0 {
		t.Fatalf("%v, %+v", err, m)
	}
	return m
}

func TestEveryVersion(t *testing.T) {
	for v := range uint32(23) {
		lit, effect := parse(t, bgsmtest.Lighting(v, "a.dds")), parse(t, bgsmtest.Effect(v, "a.dds"))
		for _, m := range []*bgsm.Material{lit, effect} {
			if !m.TileU || m.TileV || m.UVScale[1] != 2 ||
				m.Blend != (bgsm.Blend{Enabled: true, Source: 6, Destination: 7}) ||
				m.AlphaTestRef != 100 || !m.TwoSided || m.Decal || m.Textures.Diffuse != "a.dds" ||
				m.Textures.Normal != "normal.dds" {
				t.Errorf("version %d: %+v", v, m)
			}
		}
		if l := lit.Lighting; l.Smoothness != 0.625 || lit.Textures.Glow != "glow.dds" ||
			lit.EmittanceColor != (bgsm.Color{1, 0.5, 0}) ||
			l.EmittanceMult != 3 || !lit.Glowmap || l.GrayscaleToPaletteScale != 0.125 || l.PBR != (v > 2) ||
			(l.Terrain.RotationAngle == 45) != (v > 2) {
			t.Errorf("version %d: %+v", v, l)
		}
		if e := effect.Effect; e.BaseColor != (bgsm.Color{0, 0.5, 1}) || e.SoftDepth != 50 ||
			effect.EnvironmentMaskScale != 0.75 ||
			(e.Glass.RefractionScale == 0.25) != (v >= 21) {
			t.Errorf("version %d: %+v", v, e)
		}
	}
}

func TestDamage(t *testing.T) {
	whole := bgsmtest.Lighting(22, "a.dds")
	for n := 4; n < len(whole); n++ {
		if _, err := bgsm.Parse(whole[:n]); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("cut at %d: %v", n, err)
		}
	}
	if m, err := bgsm.Parse(append(whole, 0)); err != nil || m.Warnings[0].Code != bgsm.WarnTrailingData {
		t.Errorf("a trailing byte: %v", err)
	}
	if _, err := bgsm.Parse(bgsmtest.Lighting(23, "")); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("version 23: %v", err)
	}
	for text, want := range map[string]string{
		"":                           "not BGSM",
		`{"fAlpha": 1,}`:             "offset 14",
		`{"name": "package"}`:        "no key of a material",
		`{"fAlphaTestRef": 300}`:     "fAlphaTestRef at offset 2",
		`{"cSpecularColor": "red"}`:  "not a colour",
		`{"sDiffuseTexture": [1]}`:   "not text",
		`{"eAlphaBlendMode": "Dim"}`: "Additive",
	} {
		_, err := bgsm.Parse([]byte(text))
		if !errors.As(err, new(*diag.CorruptError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

const savedJSON = `
{"bTileV": false, "bTwoSided": 1, "fRefractionFalloff": true, "eAlphaBlendMode": "Additive", "fAlphaTestRef": 37,
 "sDiffuseTexture": "a\/b.dds", "sNormalTexture": null, "cSpecularColor": "#FF0033", "bPBR": true,
	"bWriteMaskNormal": false, "sOther": 1}`

func TestJSON(t *testing.T) {
	m := parse(t, []byte(savedJSON))
	if !m.JSON || !m.TileU || m.TileV || !m.TwoSided || !m.RefractionFalloff ||
		m.Blend != (bgsm.Blend{Enabled: true, Source: 6}) ||
		m.AlphaTestRef != 37 || m.Textures.Diffuse != "a/b.dds" ||
		m.Lighting.SpecularColor != (bgsm.Color{1, 0, 0.2}) ||
		!m.Lighting.PBR || m.WriteMask != 0x3D || m.Alpha != 1 {
		t.Errorf("%+v", m)
	}
	wide := "\xff\xfe" + strings.Join(strings.Split(savedJSON, ""), "\x00") + "\x00"
	for _, saved := range []string{"\xef\xbb\xbf" + savedJSON, wide} {
		if !reflect.DeepEqual(parse(t, []byte(saved)), m) {
			t.Errorf("%.8q differs", saved)
		}
	}
	if e := parse(t, []byte(`{"sBaseTexture": "fx.dds", "fAlphaTestRef": 0.5}`)); e.Effect == nil ||
		e.Textures.Diffuse != "fx.dds" || e.AlphaTestRef != 128 {
		t.Errorf("%+v", e)
	}
}

func TestFieldOffsets(t *testing.T) {
	fields, err := bgsm.Fields(bgsmtest.Lighting(2, "a.dds"))
	if want := (bgsm.Field{Name: "sDiffuseTexture", Offset: 63, Value: "a.dds"}); err != nil || fields[24] != want {
		t.Errorf("%v, %v", fields, err)
	}
}

func TestCorpusReadsToTheLastByte(t *testing.T) {
	for _, name := range corpus.Files(t, "corpus/materials", ".bgsm", ".bgem") {
		m, err := bgsm.ReadFile(name)
		if err != nil || len(m.Warnings) > 0 || !strings.HasSuffix(strings.ToLower(m.Textures.Diffuse), ".dds") ||
			m.Alpha <= 0 || m.Alpha > 1 {
			t.Errorf("%s: %+v, %v", name, m, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range [][]byte{
		bgsmtest.Lighting(2, "a"), bgsmtest.Lighting(22, "a"), bgsmtest.Effect(22, "a"), []byte(savedJSON),
	} {
		f.Add(seed)
	}
	f.Add(jsonWith("a")[2])
	f.Fuzz(func(t *testing.T, data []byte) {
		readers.Check(t, data)
		m, err := bgsm.Parse(data)
		fields, _ := bgsm.Fields(data)
		if (err == nil) != (len(fields) > 0) || err == nil && (m.Lighting == nil) == (m.Effect == nil) {
			t.Fatalf("%+v, %d fields, %v", m, len(fields), err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	data := bgsmtest.Lighting(2, "a.dds")
	b.ReportAllocs()
	for b.Loop() {
		if _, err := bgsm.Parse(data); err != nil {
			b.Fatal(err)
		}
	}
}

func ExampleParse() {
	m, err := bgsm.Parse([]byte(`{"sDiffuseTexture": "wood/plank_d.dds", "fSmoothness": 0.4, "bTwoSided": true}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Textures.Diffuse, m.Lighting.Smoothness, m.TwoSided)
	// Output: wood/plank_d.dds 0.4 true
}
