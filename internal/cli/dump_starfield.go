package cli

import (
	"context"
	"maps"
	"slices"

	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/mat"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// geometryView is what dump shows of a .mesh file: how many items each of its arrays has.
type geometryView struct {
	assetHead
	Version          uint32 `json:"version"`
	Vertices         int    `json:"vertices"`
	Triangles        int    `json:"triangles"`
	UV1              int    `json:"uv1"`
	UV2              int    `json:"uv2"`
	Colors           int    `json:"colors"`
	Normals          int    `json:"normals"`
	Tangents         int    `json:"tangents"`
	WeightsPerVertex uint32 `json:"weights_per_vertex"`
	LODTriangles     []int  `json:"lod_triangles"`
	Meshlets         int    `json:"meshlets"`
}

func (a *app) dumpGeometry(_ context.Context, in *input, _ dumpFlags) error {
	m, _, err := parseInput(in, nif.ParseGeometryFile)
	if err != nil {
		return err
	}
	view := geometryView{
		assetHead: headOf(in, m.Warnings...), Version: m.Version,
		Vertices: len(m.Positions), Triangles: len(m.Triangles), UV1: len(m.UVs), UV2: len(m.UVs2),
		Colors: len(m.Colors), Normals: len(m.Normals), Tangents: len(m.Tangents),
		WeightsPerVertex: m.WeightsPerVertex, Meshlets: len(m.Meshlets),
		LODTriangles: viewEach(m.LODs, func(level []block.Triangle) int { return len(level) }),
	}
	return a.print(view, func() { a.printGeometry(view) })
}

func (a *app) printGeometry(v geometryView) {
	a.linef("%s: Starfield geometry, version %d, %d vertices, %s, %s",
		v.title(), v.Version, v.Vertices, text.Count(v.Triangles, "triangle"), text.Count(v.Meshlets, "meshlet"))
	a.linef("  %d normals, %d tangents, %d first UVs, %d second UVs, %d colours, %d weights for each vertex",
		v.Normals, v.Tangents, v.UV1, v.UV2, v.Colors, v.WeightsPerVertex)
	for i, triangles := range v.LODTriangles {
		a.linef("  level of detail %d: %s", i+1, text.Count(triangles, "triangle"))
	}
	a.printAssetWarnings(v.Warnings)
}

// starfieldMaterialView is what dump shows of a .mat file.
type starfieldMaterialView struct {
	assetHead
	Layers   []map[string]string `json:"layers"`
	Textures []string            `json:"textures"`
	Inherits []string            `json:"inherits"`
}

func (a *app) dumpStarfieldMaterial(_ context.Context, in *input, _ dumpFlags) error {
	m, _, err := parseInput(in, mat.Parse)
	if err != nil {
		return err
	}
	view := starfieldMaterialView{headOf(in), viewEach(m.Layers, viewLayer), orEmpty(m.Textures), orEmpty(m.Inherits)}
	return a.print(view, func() { a.printStarfieldMaterial(view) })
}

func viewLayer(layer mat.Layer) map[string]string {
	view := map[string]string{}
	for slot, path := range layer {
		view[slot.String()] = path
	}
	return view
}

func (a *app) printStarfieldMaterial(v starfieldMaterialView) {
	a.linef("%s: Starfield material, %s, %s",
		v.title(), text.Count(len(v.Layers), "layer"), text.Count(len(v.Textures), "texture"))
	shown := map[string]bool{}
	for i, layer := range v.Layers {
		for _, slot := range slices.Sorted(maps.Keys(layer)) {
			a.linef("  layer %d, %s: %s", i, slot, layer[slot])
			shown[layer[slot]] = true
		}
	}
	for _, path := range v.Textures {
		if !shown[path] {
			a.linef("  also: %s", path)
		}
	}
	for _, parent := range v.Inherits {
		a.linef("  it takes more from %s, in another file or in the compiled material database", parent)
	}
}
