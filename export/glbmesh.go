package export

import (
	"maps"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/internal/gltf"
	"github.com/byrokit/byrokit/internal/raster"
	"github.com/byrokit/byrokit/scene"
)

// meshUse is a mesh with all that a material changes in its vertices. Materials that differ in anything else, such as
// their textures, share those vertices.
type meshUse struct {
	colorUse
	textured          bool
	uvScale, uvOffset mgl32.Vec2
}

// addMesh adds a mesh as one material shows it.
func (b *builder) addMesh(s shape) int {
	mesh, m := s.mesh, s.material
	use := meshUse{colorUse: colorUseOf(mesh, m), uvScale: m.UVScale, uvOffset: m.UVOffset}
	use.textured = mesh.UVs != nil || m.Textures != (scene.Textures{}) || m.Terrain != nil
	primitive := memo(b.geometry, mesh, func() gltf.Primitive { return b.addGeometry(mesh) })
	primitive.Attributes = memo(b.attributes, use, func() gltf.Attributes {
		return b.addUse(use, primitive.Attributes)
	})
	primitive.Material = b.materials[m]
	out := gltf.Mesh{Name: mesh.Name, Primitives: []gltf.Primitive{primitive}}
	for _, morph := range mesh.Morphs {
		out.Extras.TargetNames = append(out.Extras.TargetNames, morph.Name)
	}
	b.doc.Meshes = append(b.doc.Meshes, out)
	return len(b.doc.Meshes) - 1
}

// addUse returns a mesh's shared attributes together with the UVs and colours of one use of it.
func (b *builder) addUse(use meshUse, shared gltf.Attributes) gltf.Attributes {
	attributes := maps.Clone(shared)
	if use.textured {
		uvs := make([]float32, 2*len(use.mesh.Positions))
		for i, uv := range use.mesh.UVs {
			for k, v := range uv {
				uvs[2*i+k] = clamp(v*use.uvScale[k]+use.uvOffset[k], -math.MaxFloat32, math.MaxFloat32)
			}
		}
		attributes["TEXCOORD_0"] = b.doc.Floats(uvs, 2, gltf.Vertices)
	}
	if colors := use.colors(); colors != nil {
		attributes["COLOR_0"] = b.doc.Shorts(linearColors(colors), true)
	}
	return attributes
}

func (b *builder) addGeometry(mesh *scene.Mesh) gltf.Primitive {
	points := func(list []mgl32.Vec3) gltf.Attributes {
		return gltf.Attributes{"POSITION": b.doc.Bounded(flatten(list, pointToYUp), 3, gltf.Vertices)}
	}
	p := gltf.Primitive{Attributes: points(mesh.Positions), Indices: b.doc.Indices(mesh.Triangles, len(mesh.Positions))}
	if mesh.Normals != nil {
		p.Attributes["NORMAL"] = b.doc.Floats(flatten(mesh.Normals, directionToYUp), 3, gltf.Vertices)
		if mesh.Tangents != nil {
			p.Attributes["TANGENT"] = b.doc.Floats(flatten(mesh.Tangents, tangentToYUp), 4, gltf.Vertices)
		}
	}
	if mesh.Joints != nil {
		p.Attributes["JOINTS_0"] = b.doc.Shorts(mesh.Joints, false)
		weights := flatten(mesh.Weights, func(w [4]float32) [4]float32 { return w })
		p.Attributes["WEIGHTS_0"] = b.doc.Floats(weights, 4, gltf.Vertices)
	}
	for _, morph := range mesh.Morphs {
		p.Targets = append(p.Targets, points(morph.Offsets))
	}
	return p
}

// flatten converts vectors and lays them end to end.
func flatten[V ~[3]float32 | ~[4]float32](list []V, convert func(V) V) []float32 {
	var v V
	flat := make([]float32, 0, len(v)*len(list))
	for i := range list {
		v = convert(list[i])
		for k := range len(v) {
			flat = append(flat, v[k])
		}
	}
	return flat
}

func linearColors(colors [][4]uint8) [][4]uint16 {
	var table [256]uint16
	for i := range table {
		table[i] = uint16(min(raster.Linear(float32(i)/255), 1)*math.MaxUint16 + 0.5)
	}
	wide := make([][4]uint16, len(colors))
	for i, c := range colors {
		wide[i] = [4]uint16{table[c[0]], table[c[1]], table[c[2]], uint16(c[3]) * 257}
	}
	return wide
}
