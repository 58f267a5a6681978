package demo

import (
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/ddstest"
	"github.com/byrokit/byrokit/internal/testkit/hkxtest"
	"github.com/byrokit/byrokit/internal/testkit/mattest"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/internal/testkit/pextest"
	"github.com/byrokit/byrokit/nif/block"
)

// Samples returns the content of testdata/Samples by path: a mod that gives the guard Havok's files, a Starfield
// mesh with its geometry and material, and a compiled script.
func Samples() map[string][]byte {
	files := map[string][]byte{
		"Havok/meshes/demo/guard/skeleton.hkx": hkxtest.File{Game: game.SkyrimSE, Skeleton: havokBones()}.Bytes(),
		"Havok/meshes/demo/guard/cheer.hkx":    hkxtest.File{Game: game.SkyrimSE, Clip: cheer()}.Bytes(),
		"Lever.pex":                            pextest.Lever(game.Skyrim).Bytes(),
	}
	maps.Copy(files, starfieldFiles())
	return files
}

func havokBones() (bones []hkxtest.Bone) {
	for _, b := range skeleton {
		parent, at := slices.IndexFunc(skeleton, func(other bone) bool { return other.name == b.parent }), b.at
		if parent >= 0 {
			at = at.Sub(skeleton[parent].at)
		}
		rest := hkxtest.Key{Translation: snapped(at)}
		bones = append(bones, hkxtest.Bone{Name: b.name, Parent: int16(parent), Rest: rest})
	}
	return bones
}

// cheer raises both arms and lowers them again in one second. Like the games' clips, it only numbers its bones.
func cheer() *hkxtest.Clip {
	const frames, left, right = 31, 4, 6
	clip := &hkxtest.Clip{
		RotationBits: 40, Bones: []int16{left, right}, Annotations: []hkxtest.Annotation{{Time: 0.5, Text: "Hooray"}},
	}
	bones := havokBones()
	for frame := range frames {
		degrees := 150 * math.Sin(math.Pi*float64(frame)/(frames-1))
		sin, cos := math.Sincos(degrees * math.Pi / 360)
		keys := []hkxtest.Key{bones[left].Rest, bones[right].Rest}
		keys[0].Rotation = mgl32.Quat{W: snap(cos), V: mgl32.Vec3{1: snap(sin)}}
		keys[1].Rotation = keys[0].Rotation.Conjugate()
		clip.Frames = append(clip.Frames, keys)
	}
	return clip
}

// starfieldFiles returns a crate of one metre. Its lid's material has no loose file.
func starfieldFiles() map[string][]byte {
	files := map[string][]byte{
		"Starfield/materials/demo/crate.mat": mattest.Layers([]string{`Data\Textures\demo\crate.dds`}),
		"Starfield/textures/demo/crate.dds":  ddstest.BC1(paint(128, 128, crate)),
	}
	b := niftest.New(game.Starfield)
	for _, part := range []struct {
		name       string
		base, size vec
	}{{"crate", vec{}, vec{1, 1, 0.875}}, {"lid", vec{0, 0, 0.875}, vec{1.125, 1.125, 0.125}}} {
		mesh := meshData(newShape("", 0).box(part.base, part.size))
		files["Starfield/geometries/demo/"+part.name+".mesh"] = niftest.MeshFile(mesh)
		b.Geometry(0, niftest.StarfieldShape{
			Name: part.name, Mesh: mesh, Path: `demo\` + part.name, Material: `Materials\demo\` + part.name + ".mat",
		})
	}
	files["Starfield/meshes/demo/crate.nif"] = b.Encode()
	return files
}

// meshData returns the positions and UVs of a shape that reaches no farther than 1.
func meshData(s *shape) *block.MeshData {
	m := &block.MeshData{Version: 2, Scale: 1, Triangles: s.triangles}
	for i, p := range s.vertices.Positions {
		p, uv := p.Mul(math.MaxInt16), s.vertices.UVs[i]
		m.Positions = append(m.Positions, [3]int16{int16(p[0]), int16(p[1]), int16(p[2])})
		m.UVs = append(m.UVs, [2]block.Half{block.ToHalf(uv[0]), block.ToHalf(uv[1])})
	}
	return m
}
