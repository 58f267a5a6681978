package audit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif/block"
	"github.com/byrokit/byrokit/scene"
)

// traces are the kinds of mesh that are followed from file to shader to textures. A rank of 0 means that a mesh is
// not of the kind, and the mesh with the highest rank is taken.
var traces = []struct {
	id, what string
	rank     func(*auditedMesh) int
}{
	{"trace-creature", "a creature", func(m *auditedMesh) int {
		skinned := m.hasShape(func(s auditedShape) bool { return s.skinned })
		actor := m.named("actors/") || skinned && m.named("head")
		return one(actor) * (1 + 4*one(skinned) + 2*one(m.named("actors/dragon/")) + one(m.named("facegeom/")))
	}},
	{"trace-tree", "a tree or its LOD", func(m *auditedMesh) int {
		tree := m.named("trees/") || strings.HasPrefix(path.Base(m.path), "tree") ||
			m.rows[blockTopic("BSTreeNode")] > 0
		return one(tree) * (1 + 2*one(m.rows[blockTopic("BSLODTriShape")] > 0) + one(m.named("lod")))
	}},
	{"trace-effect", "an effect", func(m *auditedMesh) int {
		effect := m.hasShape(func(s auditedShape) bool {
			return len(s.textures) > 0 && block.As[block.BSEffectShaderProperty](s.Properties.Shader) != nil
		})
		return one(effect) * (1 + 2*one(m.named("magic/")) + one(m.named("effects/") || m.named("fx")))
	}},
	{"trace-sweetroll", "the sweetroll", func(m *auditedMesh) int { return one(m.path == sweetroll) }},
}

func (m *auditedMesh) named(part string) bool { return strings.Contains(m.path, part) }

func (m *auditedMesh) hasShape(is func(auditedShape) bool) bool {
	return slices.ContainsFunc(m.shapes, is)
}

// tracedTexture is a texture of a material, and where it led.
type tracedTexture struct {
	role, path string
	found      bool
}

func (m *auditedMesh) resolveTextures(material *scene.Material) (textures []tracedTexture) {
	for role, name := range material.Textures.All() {
		// Editors leave stray bytes in unused slots, so a name needs an extension.
		path, found := m.auditor.files.Texture(name)
		if strings.Contains(name, ".") && text.Extension(path) != "" {
			textures = append(textures, tracedTexture{role, path, found})
		}
	}
	return textures
}

func (s auditedShape) resolved() (n int) {
	for _, t := range s.textures {
		n += one(t.found)
	}
	return n
}

// offerTraces prefers, among meshes of one rank, those whose textures are all there.
func (m *auditedMesh) offerTraces(complete bool) {
	for _, trace := range traces {
		if rank := trace.rank(m); rank > 0 {
			m.offer(trace.id, specimen{2*rank + one(complete), m.trace(trace.id)})
		}
	}
}

func (m *auditedMesh) trace(id string) *ledger {
	found, shown := newLedger(), 0
	for _, s := range m.shapes {
		if s.triangles == 0 || s.Properties.Shader == nil && len(s.textures) == 0 {
			continue // the game draws no such shape
		}
		var missing, textures []string
		for _, t := range s.textures {
			textures = append(textures, t.role+" "+sought(t.path, t.path, t.found))
			if !t.found {
				missing = append(missing, t.path)
			}
		}
		found.test(id, s.material != nil && missing == nil, "%s%s", s.name, suchAs(missing))
		shown++
		if s.material == nil || shown > maxTracedShapes {
			continue
		}
		shader := orNone(block.TypeOf(s.Properties.Shader))
		if p, ok := s.Properties.Shader.(*block.BSLightingShaderProperty); ok && !m.renumbered() {
			shader += fmt.Sprintf(" (%v)", p.Type)
		}
		row := found.tally(id+"-shapes", s.name+" "+m.auditor.opts.CodePage.Decode(s.Name), s.vertices, s.triangles,
			len(s.textures), s.resolved())
		row.show("%s with %s", block.TypeOf(s.Object), shader).show("%s", describeMaterial(s.material))
		row.examples = append(row.examples, orNone(strings.Join(textures, ", ")))
	}
	return found
}

func describeMaterial(m *scene.Material) string {
	words := fmt.Sprintf("metalness %.2f, roughness %.2f, emission %v", m.Metalness, m.Roughness, m.EmissiveSource)
	for _, trait := range []struct {
		name string
		has  bool
	}{
		{"alpha test", m.AlphaTest}, {"blended", m.Blend != scene.BlendNone}, {"two-sided", m.TwoSided},
		{"glass", m.Glass}, {"PBR", m.PBR},
	} {
		if trait.has {
			words += ", " + trait.name
		}
	}
	return words
}
