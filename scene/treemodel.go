package scene

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/spt"
)

// ModelFromTree returns the model of a tree's placeholder: a plain root and one upright quad that faces +Y and is
// a [BillboardTree]. Its material is foliage, whatever the texture is called.
func ModelFromTree(p spt.Placeholder, options ModelOptions) *Model {
	c := newConverter(nil, options)
	// The placeholder alone is defined with Y up.
	zUp := func(v [3]float32) mgl32.Vec3 { return mgl32.Vec3{v[0], 0 - v[2], v[1]} }
	mesh := &Mesh{Name: p.MeshName}
	for i := range p.Positions {
		mesh.Positions = append(mesh.Positions, zUp(p.Positions[i]))
		mesh.Normals = append(mesh.Normals, zUp(p.Normals[i]))
		mesh.UVs = append(mesh.UVs, p.UVs[i])
		mesh.Colors = append(mesh.Colors, colorBytes(p.Colors[i]))
	}
	for i := 0; i < len(p.Indices); i += 3 {
		mesh.Triangles = append(mesh.Triangles, [3]uint32{
			uint32(p.Indices[i]), uint32(p.Indices[i+1]), uint32(p.Indices[i+2]),
		})
	}
	mesh.tidy()
	material := c.translateMaterial(p.MeshName, func(d *draft) {
		m := p.Material
		d.Textures.BaseColor, d.foliage, d.VertexColors = c.text(p.Texture), true, true
		if options.Files != nil {
			d.Textures.BaseColor, _ = options.Files.TreeIcon(p.Texture)
		}
		d.TwoSided = m.TwoSided
		d.AlphaTest = m.AlphaTest
		d.AlphaFunc = AlphaFunc(m.AlphaFunction)
		d.AlphaThreshold = m.AlphaThreshold
	})
	c.model.Nodes = []Node{
		{Name: p.RootName, Parent: NoNode, Block: -1, Local: Identity()},
		{
			Name: p.MeshName, Parent: 0, Block: -1, Local: Identity(),
			Billboard: BillboardTree, Mesh: mesh, Material: material,
		},
	}
	return c.model
}

func colorBytes(c [4]float32) (bytes [4]uint8) {
	for i, v := range c {
		bytes[i] = uint8(min(max(orElse(v, 1), 0), 1)*255 + 0.5)
	}
	return bytes
}
