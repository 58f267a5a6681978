package describe

import (
	"context"
	"slices"

	"github.com/byrokit/byrokit/internal/source"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/mat"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

type geometryBody struct {
	Version          uint32     `json:"version"`
	Vertices         int        `json:"vertices"`
	Triangles        int        `json:"triangles"`
	Scale            text.Float `json:"scale"`
	WeightsPerVertex uint32     `json:"weights_per_vertex"`
	UV1              int        `json:"uv1"`
	UV2              int        `json:"uv2"`
	Colors           int        `json:"colors"`
	Normals          int        `json:"normals"`
	Tangents         int        `json:"tangents"`
	Weights          int        `json:"weights"`
	LODs             int        `json:"lods"`
	Meshlets         int        `json:"meshlets"`
	CullData         int        `json:"cull_data"`

	Min           []text.Float    `json:"min,omitempty"`
	Max           []text.Float    `json:"max,omitempty"`
	FirstTriangle *block.Triangle `json:"first_triangle,omitempty"`
	LastTriangle  *block.Triangle `json:"last_triangle,omitempty"`
	FirstPosition []text.Float    `json:"first_position,omitempty"`
	FirstUV       []text.Float    `json:"first_uv,omitempty"`
	FirstNormal   []text.Float    `json:"first_normal,omitempty"`
}

// Geometry describes a Starfield .mesh file.
func Geometry(_ context.Context, f *source.File) (any, error) {
	m, err := source.Parse(f, nif.ParseGeometryFile)
	if err != nil {
		return nil, err
	}
	body := geometryBody{
		Version: m.Version, Vertices: len(m.Positions), Triangles: len(m.Triangles), Scale: text.Float(m.Scale),
		WeightsPerVertex: m.WeightsPerVertex, UV1: len(m.UVs), UV2: len(m.UVs2), Colors: len(m.Colors),
		Normals: len(m.Normals), Tangents: len(m.Tangents), Weights: len(m.Weights),
		LODs: len(m.LODs), Meshlets: len(m.Meshlets), CullData: len(m.CullBoxes),
	}
	if n := len(m.Triangles); n > 0 {
		body.FirstTriangle, body.LastTriangle = &m.Triangles[0], &m.Triangles[n-1]
	}
	if len(m.Positions) > 0 {
		body.addVertices(m.Geometry())
	}
	return body, nil
}

func (body *geometryBody) addVertices(g *nif.Geometry) {
	low, high := g.Positions[0], g.Positions[0]
	for _, p := range g.Positions {
		for k := range p {
			low[k], high[k] = min(low[k], p[k]), max(high[k], p[k])
		}
	}
	body.Min, body.Max, body.FirstPosition = components(low[:]), components(high[:]), components(g.Positions[0][:])
	if g.UVs != nil {
		body.FirstUV = components(g.UVs[0][:])
	}
	if g.Normals != nil {
		body.FirstNormal = components(g.Normals[0][:])
	}
}

func components(vector []float32) []text.Float {
	numbers := make([]text.Float, len(vector))
	for i, x := range vector {
		numbers[i] = text.Float(x)
	}
	return numbers
}

type starfieldMaterialBody struct {
	Objects  int                 `json:"objects"`
	Imports  []string            `json:"imports"`
	Textures []string            `json:"textures"`
	Layers   []map[string]string `json:"layers"`
	Inherits []string            `json:"inherits"`
}

// StarfieldMaterial describes a .mat file.
func StarfieldMaterial(_ context.Context, f *source.File) (any, error) {
	m, err := source.Parse(f, mat.Parse)
	if err != nil {
		return nil, err
	}
	body := starfieldMaterialBody{
		Objects: m.NumObjects, Imports: append([]string{}, m.Imports...), Textures: append([]string{}, m.Textures...),
		Layers: make([]map[string]string, len(m.Layers)), Inherits: append([]string{}, m.Inherits...),
	}
	slices.Sort(body.Textures)
	for i, layer := range m.Layers {
		body.Layers[i] = map[string]string{}
		for slot, path := range layer {
			body.Layers[i][slot.String()] = path
		}
	}
	return body, nil
}
