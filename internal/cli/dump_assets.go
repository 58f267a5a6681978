package cli

import (
	"context"
	"fmt"
	"math"

	"github.com/byrokit/byrokit/bgsm"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/dds"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/facegen"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/text"
)

// assetHead starts the JSON of a tree, texture, material or FaceGen file.
type assetHead struct {
	File     string         `json:"file"`
	Entry    string         `json:"entry,omitempty"`
	Format   format.Format  `json:"format"`
	Size     int64          `json:"size"`
	Warnings []diag.Warning `json:"warnings"`
}

func headOf(in *input, warnings ...diag.Warning) assetHead {
	return assetHead{File: in.path, Entry: in.entry, Format: in.format, Size: in.size, Warnings: orEmpty(warnings)}
}

func (h assetHead) title() string { return (&input{path: h.File, entry: h.Entry}).String() }

func (a *app) printAssetWarnings(warnings []diag.Warning) {
	for _, w := range warnings {
		a.linef("  warning: %s", w)
	}
}

func safeFloats(values ...float32) []text.Float {
	safe := make([]text.Float, len(values))
	for i, v := range values {
		safe[i] = text.Float(v)
	}
	return safe
}

// parseInput hands the whole content of in to parse, and returns it too.
func parseInput[T any](in *input, parse func([]byte) (*T, error)) (*T, []byte, error) {
	data, err := in.bytes()
	if err != nil {
		return nil, nil, err
	}
	parsed, err := parse(data)
	return parsed, data, err
}

type mipView struct {
	Offset int64 `json:"offset"`
	Size   int64 `json:"size"`
	Width  int   `json:"width"`
	Height int   `json:"height"`
}

func (a *app) dumpTexture(_ context.Context, in *input, _ dumpFlags) error {
	texture, _, err := parseInput(in, dds.Parse)
	if err != nil {
		return err
	}
	view := struct {
		assetHead
		Header    dds.Header `json:"header"`
		Decodable bool       `json:"decodable"`
		Mips      []mipView  `json:"mips"` // of the first face and layer
	}{headOf(in, texture.Warnings...), texture.Header, texture.Decodable() == nil, make([]mipView, texture.Mips)}
	for i := range view.Mips {
		m := &view.Mips[i]
		m.Width, m.Height = texture.MipSize(i)
		m.Offset, m.Size, err = texture.Extent(dds.ImageOptions{Mip: i})
		if err != nil {
			return err
		}
	}
	return a.print(view, func() {
		a.linef("%s: DDS texture, %s, %d x %d, %s, %s, %s", in, texture.Format, texture.Width, texture.Height,
			text.Count(texture.Mips, "mip"), text.Count(texture.Faces, "face"),
			text.Count(texture.Layers*texture.Depth, "layer"))
		for i, m := range view.Mips {
			a.linef("%10d  mip %d: %d x %d, %s", m.Offset, i, m.Width, m.Height, text.Count(m.Size, "byte"))
		}
		if err := texture.Decodable(); err != nil {
			a.linef("  %v", err)
		}
		a.printAssetWarnings(view.Warnings)
	})
}

type materialField struct {
	Offset int64  `json:"offset"`
	Name   string `json:"name"`
	Value  any    `json:"value"`
}

func (a *app) dumpMaterial(_ context.Context, in *input, flags dumpFlags) error {
	material, data, err := parseInput(in, bgsm.Parse)
	if err != nil {
		return err
	}
	fields, err := bgsm.Fields(data)
	if err != nil {
		return err
	}
	view := struct {
		assetHead
		Kind    string          `json:"kind"`
		Version uint32          `json:"version"`
		JSON    bool            `json:"json"`
		Fields  []materialField `json:"fields"`
	}{headOf(in, material.Warnings...), "BGSM", material.Version, material.JSON, nil}
	if material.Effect != nil {
		view.Kind = "BGEM"
	}
	form := fmt.Sprint("version ", material.Version)
	if material.JSON {
		form, flags.page = "saved as JSON", codepage.UTF8
	}
	for _, f := range fields {
		view.Fields = append(view.Fields, materialField{f.Offset, f.Name, materialValue(f.Value, flags.page)})
	}
	return a.print(view, func() {
		a.linef("%s: %s material, %s", in, view.Kind, form)
		for _, f := range view.Fields {
			if material.JSON {
				a.linef("  %s: %+v", f.Name, f.Value)
			} else {
				a.linef("%6d  %s: %+v", f.Offset, f.Name, f.Value)
			}
		}
		a.printAssetWarnings(view.Warnings)
	})
}

func materialValue(value any, page codepage.CodePage) any {
	switch v := value.(type) {
	case string:
		return page.Decode(v)
	case float32:
		return text.Float(v)
	case bgsm.Color:
		return safeFloats(v[:]...)
	}
	return value
}

type faceGenView struct {
	assetHead
	Kind      facegen.Kind `json:"kind"`
	Vertices  int          `json:"vertices"`
	Triangles int          `json:"triangles"`
	Quads     int          `json:"quads"`
	UVs       int          `json:"uvs"`
	Width     int          `json:"width"`
	Height    int          `json:"height"`
	Morphs    []morphView  `json:"morphs"`
}

type morphView struct {
	Offset  int64      `json:"offset"`
	Kind    string     `json:"kind"`
	Name    string     `json:"name"`    // a mode's is its number
	Changes int        `json:"changes"` // vertices or pixels
	Largest text.Float `json:"largest"` // the greatest change along one axis or in one channel
}

func (a *app) dumpFaceGen(_ context.Context, in *input, flags dumpFlags) error {
	file, _, err := parseInput(in, facegen.Parse)
	if err != nil {
		return err
	}
	view := faceGenView{assetHead: headOf(in, file.Warnings()...), Kind: file.Kind, Morphs: []morphView{}}
	summary, unit := view.fill(file, flags.page), "vertices"
	if file.EGT != nil {
		unit = "pixels"
	}
	return a.print(view, func() {
		a.linef("%s: FaceGen %s, %s", in, summary, text.Count(len(view.Morphs), "morph"))
		for _, m := range view.Morphs {
			a.linef("%10d  %s %s: %s changed: %d, by up to %.3g", m.Offset, m.Kind, m.Name, unit, m.Changes, m.Largest)
		}
		a.printAssetWarnings(view.Warnings)
	})
}

// fill returns a summary for people.
func (v *faceGenView) fill(file *facegen.File, page codepage.CodePage) string {
	kinds := [2]string{"symmetric", "asymmetric"}
	if t := file.TRI; t != nil {
		v.Vertices, v.Triangles, v.Quads, v.UVs = len(t.Positions), len(t.Triangles), len(t.Quads), len(t.UVs)
		for _, m := range t.Morphs {
			kind := "dense"
			if m.Sparse {
				kind = "sparse"
			}
			v.addMorph(&m, kind, page.Decode(m.Name))
		}
		return fmt.Sprintf("mesh (.tri), %d vertices, %d triangles, %d quads, %d UVs", v.Vertices, v.Triangles, v.Quads,
			v.UVs)
	}
	if e := file.EGM; e != nil {
		v.Vertices = e.Vertices
		for k, modes := range [][]facegen.Morph{e.Symmetric, e.Asymmetric} {
			for i := range modes {
				v.addMorph(&modes[i], kinds[k], fmt.Sprint(i))
			}
		}
		return fmt.Sprintf("shape modes (.egm), %d vertices", v.Vertices)
	}
	v.Width, v.Height = file.EGT.Width, file.EGT.Height
	for k, modes := range [][]facegen.TextureMode{file.EGT.Symmetric, file.EGT.Asymmetric} {
		for i, mode := range modes {
			m := morphView{Offset: mode.Offset, Kind: kinds[k], Name: fmt.Sprint(i)}
			step := func(channel, pixel int) float32 { return mode.Scale * float32(int8(mode.Planes[channel][pixel])) }
			for pixel := range v.Width * v.Height {
				m.count([3]float32{step(0, pixel), step(1, pixel), step(2, pixel)})
			}
			v.Morphs = append(v.Morphs, m)
		}
	}
	return fmt.Sprintf("texture modes (.egt), %d x %d", v.Width, v.Height)
}

func (v *faceGenView) addMorph(morph *facegen.Morph, kind, name string) {
	m := morphView{Offset: morph.Offset, Kind: kind, Name: name}
	for _, delta := range morph.Deltas() {
		m.count(delta)
	}
	v.Morphs = append(v.Morphs, m)
}

func (m *morphView) count(change [3]float32) {
	if change != [3]float32{} {
		m.Changes++
	}
	for _, v := range change {
		m.Largest = max(m.Largest, text.Float(math.Abs(float64(v))))
	}
}
