package spt_test

import (
	"math"
	"testing"

	"github.com/byrokit/byrokit/internal/testkit/spttest"
	"github.com/byrokit/byrokit/spt"
)

func TestPlaceholderSize(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	bounds, size := &[2][3]float32{{50, -10, 0}, {-50, 30, 700}}, &[2]float32{-300, 400}
	for name, c := range map[string]struct {
		record spt.Record
		w, h   float32
		source spt.Source
	}{
		"bounds first": {
			spt.Record{Bounds: bounds, BillboardSize: size, BoundRadius: 9}, 100, 700, spt.SourceBounds,
		},
		"empty bounds": {spt.Record{Bounds: &[2][3]float32{}, BillboardSize: size}, 16, 16, spt.SourceBounds},
		"NaN bounds": {
			spt.Record{Bounds: &[2][3]float32{{nan}}, BillboardSize: size}, 300, 400, spt.SourceBillboardSize,
		},
		"clamped": {spt.Record{BillboardSize: &[2]float32{1, 1e6}}, 16, 8192, spt.SourceBillboardSize},
		"infinite size": {
			spt.Record{BillboardSize: &[2]float32{1, inf}, BoundRadius: 90}, 90, 180, spt.SourceBoundRadius,
		},
		"negative radius": {spt.Record{BoundRadius: -5}, 256, 512, spt.SourceNone},
		"infinite radius": {spt.Record{BoundRadius: inf}, 256, 512, spt.SourceNone},
	} {
		p := spt.NewPlaceholder(nil, c.record)
		if p.Width != c.w || p.Height != c.h || p.SizeSource != c.source {
			t.Errorf("%s: %g by %g from %s", name, p.Width, p.Height, p.SizeSource)
		}
	}
	equal(t, "scene bound", spt.NewPlaceholder(nil, spt.Record{Bounds: bounds}).SceneBound,
		&spt.Box{Center: [3]float32{0, 350, -10}, HalfExtents: [3]float32{50, 350, 20}})
	equal(t, "NaN scene bound", spt.NewPlaceholder(nil, spt.Record{Bounds: &[2][3]float32{{0, nan}}}).SceneBound, nil)
}

func TestPlaceholderFacesItsNormal(t *testing.T) {
	p := spt.NewPlaceholder(nil, spt.Record{BillboardSize: &[2]float32{60, 80}})
	for i := 0; i < len(p.Indices); i += 3 {
		a, b, c := p.Positions[p.Indices[i]], p.Positions[p.Indices[i+1]], p.Positions[p.Indices[i+2]]
		equal(t, "cross product", (b[0]-a[0])*(c[1]-a[1])-(b[1]-a[1])*(c[0]-a[0]), 60*80*p.Normals[0][2])
	}
	equal(t, "centre", p.Center, [3]float32{0, 40, 0})
	equal(t, "radius", p.Radius, 50)
}

func TestPlaceholderTexture(t *testing.T) {
	for first, want := range map[string]string{
		"a.dds": "a.dds", "a": "a", "": "", `\a.dds`: "", "/a.dds": "", `C:\a.tga`: "",
	} {
		tree := parse(t, spt.Full, spttest.New().Text(4003, first).Text(4003, "second.dds"))
		equal(t, first, spt.NewPlaceholder(tree, spt.Record{}).Texture, want)
		equal(t, first, spt.NewPlaceholder(tree, spt.Record{Icon: "icon.dds"}).Texture, "icon.dds")
	}
	failed, _ := spt.Parse(spttest.New().Text(4003, "a.dds").Words(2001))
	equal(t, "after a failure", spt.NewPlaceholder(failed, spt.Record{}).TextureSource, spt.SourceNone)
}
