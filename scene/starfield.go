package scene

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/mat"
	"github.com/byrokit/byrokit/nif"
)

// unitOf returns the length in game units of 1 in a game's files. Starfield measures in metres.
func unitOf(g game.Game) float32 {
	if g == game.Starfield {
		return 1 / MetresPerUnit
	}
	return 1
}

// ModelFromGeometry returns a Starfield .mesh file as one plain shape. Its material and bones are named in a NIF, so
// it has neither.
func ModelFromGeometry(file *nif.GeometryFile, options ModelOptions) *Model {
	node := Node{Name: options.Name, Parent: NoNode, Block: -1, Local: Identity()}
	node.Local.Scale = unitOf(game.Starfield)
	g := file.Geometry()
	mesh := copyVertices(options.Name, g)
	mesh.addTriangles(g.Triangles)
	mesh.tidy()
	if len(mesh.Triangles) > 0 {
		node.Mesh, node.Material = mesh, new(DefaultMaterial())
	}
	return &Model{Name: options.Name, Nodes: []Node{node}, Warnings: file.Warnings}
}

// geometry returns a shape's geometry, from its .mesh file if it names one. If that is absent it warns, and the
// geometry is empty.
func (c *converter) geometry(shape nif.Shape) (*nif.Geometry, error) {
	name := c.text(shape.GeometryPath())
	if name == "" {
		return shape.Geometry(), nil
	}
	found := false
	if files := c.options.Files; files != nil {
		name, found = files.Resolve(name)
	}
	if !found {
		c.warnf(WarnExternalGeometry, "shape %q is left out, because its geometry is missing: %s",
			c.text(shape.Name), name)
		return shape.Geometry(), nil
	}
	file, err := c.readGeometry(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, warning := range file.Warnings {
		c.warnf(warning.Code, "%s: %s", name, warning.Message)
	}
	c.warnings.Add(shape.CheckGeometry(file)...)
	return shape.GeometryFrom(file), nil
}

func (c *converter) readGeometry(name string) (*nif.GeometryFile, error) {
	info, err := c.options.Files.Stat(name)
	if err != nil {
		return nil, err
	}
	c.geometryBytes += info.Size()
	if c.geometryBytes > maxModelFileBytes {
		return nil, diag.Unsupportedf("a model whose .mesh files come to more than %d MiB", maxModelFileBytes>>20)
	}
	data, err := c.options.Files.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return nif.ParseGeometryFile(data)
}

// applyLayeredMaterial gives a draft the textures of one layer of its .mat file.
func (c *converter) applyLayeredMaterial(d *draft) {
	layer, known := c.layers[d.File]
	if !known {
		layer = c.readLayer(d.File)
		c.layers[d.File] = layer
	}
	if layer == nil {
		return
	}
	d.Textures = Textures{
		BaseColor: layer[mat.Color], Normal: layer[mat.Normal], Glow: layer[mat.Emissive], Height: layer[mat.Height],
		Opacity: layer[mat.Opacity], Roughness: layer[mat.Roughness], Metalness: layer[mat.Metalness],
		Occlusion: layer[mat.AmbientOcclusion],
	}
	if d.Textures.Opacity != "" {
		d.AlphaTest = true
	}
	if d.Textures.Glow != "" {
		d.Emissive, d.EmissiveStrength, d.EmissiveSource = mgl32.Vec3{1, 1, 1}, 1, EmissiveLighting
	}
}

// readLayer returns the lowest layer of a .mat file that has a colour texture, or else the lowest of all, or nil.
// It warns of whatever cannot be had.
func (c *converter) readLayer(name string) mat.Layer {
	const largest = 4 << 20 // that package mat reads
	var m *mat.Material
	data, err := c.materialBytes(name, largest)
	if err == nil {
		m, err = mat.Parse(data)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		c.warnf(WarnStarfieldMaterial,
			"%s is not a file, so it can lie only in the compiled material database, which is not read", name)
		return nil
	case err != nil:
		c.warnf(WarnBadMaterial, "%s: %v; using defaults", name, err)
		return nil
	case len(m.Inherits) > 0:
		c.warnf(WarnStarfieldMaterial, "%s builds on %s, and what it takes from there is not read", name, m.Inherits[0])
	}
	if len(m.Layers) == 0 {
		return nil
	}
	colored := slices.IndexFunc(m.Layers, func(layer mat.Layer) bool { return layer[mat.Color] != "" })
	return m.Layers[max(colored, 0)]
}
