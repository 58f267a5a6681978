package export

import (
	"errors"
	"fmt"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/scene"
)

// subject is the part of a model that both outputs show.
type subject struct {
	*scene.Model
	shown     []bool // by node
	shapes    []int  // the shown nodes that have triangles
	lights    []int
	materials []*scene.Material // of the shapes, each once
	report    *Report
}

func newSubject(model *scene.Model, options Options) (*subject, error) {
	s := &subject{
		Model: model, shown: make([]bool, len(model.Nodes)),
		report: &Report{MissingTextures: []string{}, Warnings: append([]diag.Warning{}, model.Warnings...)},
	}
	omit := scene.Disabled
	if !options.Hidden {
		omit |= scene.Hidden | scene.EditorMarker
	}
	flags := model.GlobalFlags()
	meshes, materials := map[*scene.Mesh]bool{}, map[*scene.Material]bool{}
	for i := range model.Nodes {
		node := &model.Nodes[i]
		if node.Parent < scene.NoNode || node.Parent >= i {
			return nil, fmt.Errorf("node %d (%q): its parent does not come before it", i, node.Name)
		}
		s.shown[i] = flags[i]&omit == 0
		if s.shown[i] && node.Light != nil && node.Light.Kind != scene.AmbientLight {
			s.lights = append(s.lights, i)
		}
		if !s.shown[i] || node.Mesh == nil || len(node.Mesh.Triangles) == 0 {
			continue
		}
		if err := s.checkShape(node, meshes); err != nil {
			return nil, fmt.Errorf("node %d (%q): %w", i, node.Name, err)
		}
		s.shapes = append(s.shapes, i)
		s.report.Triangles += len(node.Mesh.Triangles)
		if !materials[node.Material] {
			materials[node.Material] = true
			s.materials = append(s.materials, node.Material)
		}
	}
	s.report.Shapes, s.report.Lights = len(s.shapes), len(s.lights)
	if len(s.shapes) == 0 {
		s.warnf(WarnNothingVisible, "there is no visible shape")
	}
	return s, nil
}

func (s *subject) warnf(code diag.Code, format string, args ...any) {
	s.report.Warnings = append(s.report.Warnings, diag.Warnf(code, diag.NoOffset, format, args...))
}

// checkShape tests the promises of the scene types that a model made by hand could break, each mesh once.
func (s *subject) checkShape(node *scene.Node, checked map[*scene.Mesh]bool) error {
	if node.Material == nil {
		return errors.New("its mesh has no material")
	}
	isAbsent := func(b scene.Bone) bool { return b.Node < 0 || b.Node >= len(s.Nodes) }
	if node.Skin != nil && slices.ContainsFunc(node.Skin.Bones, isAbsent) {
		return errors.New("a bone of its skin is no node of the model")
	}
	m := node.Mesh
	if checked[m] {
		return nil
	}
	checked[m] = true
	n := len(m.Positions)
	misfits := func(t scene.Morph) bool { return len(t.Offsets) != n }
	if !fits(m.Normals, n) || !fits(m.Tangents, n) || !fits(m.UVs, n) || !fits(m.Colors, n) || !fits(m.Joints, n) ||
		len(m.Weights) != len(m.Joints) || slices.ContainsFunc(m.Morphs, misfits) {
		return errors.New("the attributes of its mesh differ in length")
	}
	if slices.ContainsFunc(m.Triangles, func(t [3]uint32) bool { return uint64(max(t[0], t[1], t[2])) >= uint64(n) }) {
		return errors.New("a triangle of its mesh names no vertex")
	}
	return nil
}

func fits[T any](attribute []T, vertices int) bool {
	return attribute == nil || len(attribute) == vertices
}

func isSkinned(node *scene.Node) bool {
	return node.Skin != nil && len(node.Skin.Bones) > 0 && node.Mesh.Joints != nil
}

// colorUse is a mesh with the channels of its vertex colours that a material shows.
type colorUse struct {
	mesh       *scene.Mesh
	rgb, alpha bool
}

func colorUseOf(mesh *scene.Mesh, m *scene.Material) colorUse {
	return colorUse{mesh, m.VertexColors, m.VertexAlpha}
}

// colors returns the mesh's colours with the channels that are not shown at full, or nil if none is shown.
func (u colorUse) colors() [][4]uint8 {
	if u.rgb && u.alpha {
		return u.mesh.Colors
	}
	if !u.rgb && !u.alpha {
		return nil
	}
	colors := slices.Clone(u.mesh.Colors)
	for i, c := range colors {
		if u.rgb {
			colors[i][3] = 255
		} else {
			colors[i] = [4]uint8{255, 255, 255, c[3]}
		}
	}
	return colors
}

// memo returns the value of a key in a cache, making it the first time.
func memo[K comparable, V any](cache map[K]V, key K, create func() V) V {
	value, known := cache[key]
	if !known {
		value = create()
		cache[key] = value
	}
	return value
}
