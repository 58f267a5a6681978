package spt

import (
	"math"
	"strings"
)

// Record holds the fields of a TREE record that shape a [Placeholder]. The zero value is a tree without a record.
type Record struct {
	Icon          string         // ICON: the leaf texture
	Bounds        *[2][3]float32 // OBND: the least and the greatest corner, Z up
	BillboardSize *[2]float32    // BNAM: width and height
	BoundRadius   float32        // MODB
}

// Source names the field that gave a placeholder its size or its texture.
type Source string

// The sources.
const (
	SourceNone          Source = "none" // the default size, or no texture
	SourceBounds        Source = "OBND"
	SourceBillboardSize Source = "BNAM"
	SourceBoundRadius   Source = "MODB"
	SourceIcon          Source = "ICON"
	SourceLeafTexture   Source = "4003"
)

// Placeholder is the upright quad that stands in for a tree: one mesh below a plain root node.
// Unlike the games' files it is Y up, in game units, and its front faces -Z.
type Placeholder struct {
	RootName string `json:"root_name"`
	MeshName string `json:"mesh_name"`

	Width      float32 `json:"width"`
	Height     float32 `json:"height"`
	SizeSource Source  `json:"size_source"`

	Texture       string `json:"texture"` // as written, or empty
	TextureSource Source `json:"texture_source"`

	Positions [4][3]float32 `json:"positions"`
	Normals   [4][3]float32 `json:"normals"`
	UVs       [4][2]float32 `json:"uvs"`
	Colors    [4][4]float32 `json:"colors"`
	Indices   [6]uint16     `json:"indices"`

	Center     [3]float32 `json:"center"` // of the bounding sphere
	Radius     float32    `json:"radius"`
	SceneBound *Box       `json:"scene_bound,omitempty"` // the record's bounds, if it has finite ones

	BillboardMode uint16  `json:"billboard_mode"` // of the mesh, numbered as in a NIF: 5 turns about world up only
	WindResponse  float32 `json:"wind_response"`
	WindStiffness float32 `json:"wind_stiffness"`

	Material Material `json:"material"`
}

// Box is a box along the axes.
type Box struct {
	Center      [3]float32 `json:"center"`
	HalfExtents [3]float32 `json:"half_extents"`
}

// Material is the surface of a [Placeholder].
type Material struct {
	TwoSided       bool    `json:"two_sided"`
	AlphaTest      bool    `json:"alpha_test"`
	AlphaThreshold float32 `json:"alpha_threshold"`
	AlphaFunction  uint8   `json:"alpha_function"` // numbered as in a NIF: 6 keeps alpha at or above the threshold
	AlphaBlend     bool    `json:"alpha_blend"`
	Emissive       bool    `json:"emissive"`
	Metalness      float32 `json:"metalness"`
	Roughness      float32 `json:"roughness"`
}

// NewPlaceholder returns the stand-in for a tree. It always succeeds: the tree may be nil, or one that failed to parse.
//
// The size comes from the first usable of the record's bounds, billboard size and bound radius, or is 256 by 512.
// The texture is the record's icon, or else the tree's first leaf texture if that is a relative path.
func NewPlaceholder(tree *Tree, record Record) Placeholder {
	w, h, sizeSource := record.size()
	texture, textureSource := record.texture(tree)
	front, white := [3]float32{0, 0, -1}, [4]float32{1, 1, 1, 1}
	return Placeholder{
		RootName: "SptPlaceholderRoot", MeshName: "SptPlaceholderBillboard",
		Width: w, Height: h, SizeSource: sizeSource,
		Texture: texture, TextureSource: textureSource,
		Positions:     [4][3]float32{{-w / 2, 0, 0}, {w / 2, 0, 0}, {w / 2, h, 0}, {-w / 2, h, 0}},
		Normals:       [4][3]float32{front, front, front, front},
		UVs:           [4][2]float32{{0, 1}, {1, 1}, {1, 0}, {0, 0}},
		Colors:        [4][4]float32{white, white, white, white},
		Indices:       [6]uint16{0, 3, 2, 2, 1, 0},
		Center:        [3]float32{0, h / 2, 0},
		Radius:        float32(math.Hypot(float64(w), float64(h)) / 2),
		SceneBound:    record.sceneBound(),
		BillboardMode: 5,
		WindResponse:  1,
		Material: Material{
			TwoSided: true, AlphaTest: true, AlphaThreshold: 0.5, AlphaFunction: 6, Roughness: 0.85,
		},
	}
}

func (r Record) size() (w, h float32, source Source) {
	try := func(width, height float32, from Source) bool {
		w, h, source = min(max(abs(width), 16), 8192), min(max(abs(height), 16), 8192), from
		return finite(width, height)
	}
	if b := r.Bounds; b != nil && try(b[1][0]-b[0][0], b[1][2]-b[0][2], SourceBounds) {
		return w, h, source
	}
	if s := r.BillboardSize; s != nil && try(s[0], s[1], SourceBillboardSize) {
		return w, h, source
	}
	if r.BoundRadius > 0 && try(r.BoundRadius, 2*r.BoundRadius, SourceBoundRadius) {
		return w, h, source
	}
	return 256, 512, SourceNone
}

func (r Record) texture(tree *Tree) (string, Source) {
	if r.Icon != "" {
		return r.Icon, SourceIcon
	}
	if tree == nil || tree.Stop.Reason == StopCorrupt {
		return "", SourceNone
	}
	if leaves := tree.Texts(TagLeafTexture); len(leaves) > 0 && isRelative(leaves[0]) {
		return leaves[0], SourceLeafTexture
	}
	return "", SourceNone
}

func isRelative(path string) bool {
	return path != "" && path[0] != '/' && path[0] != '\\' && !strings.HasPrefix(path[1:], ":")
}

func (r Record) sceneBound() *Box {
	if r.Bounds == nil {
		return nil
	}
	var center, half [3]float32
	for i, low := range r.Bounds[0] {
		high := r.Bounds[1][i]
		center[i], half[i] = (low+high)/2, abs(high-low)/2
	}
	if !finite(center[:]...) || !finite(half[:]...) {
		return nil
	}
	return &Box{
		Center: [3]float32{center[0], center[2], 0 - center[1]}, HalfExtents: [3]float32{half[0], half[2], half[1]},
	}
}

func abs(v float32) float32 { return float32(math.Abs(float64(v))) }
