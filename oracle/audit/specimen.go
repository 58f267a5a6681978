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

// meshTraces are the kinds of mesh that are followed from file to shader to textures. For each kind the mesh with the
// highest rank is taken as its specimen. A rank of 0 means that a mesh is not of the kind.
var meshTraces = []struct {
	id, what string
	rank     func(*auditedMesh) int
}{
	{"trace-creature", "a creature", rankAsCreature},
	{"trace-tree", "a tree or its LOD", rankAsTree},
	{"trace-effect", "an effect", rankAsEffect},
	{"trace-sweetroll", "the sweetroll", func(m *auditedMesh) int { return rankOf(m.path == sweetroll) }},
}

// rankOf orders meshes of a kind by their merits, of which each outweighs all that follow it.
func rankOf(ofTheKind bool, merits ...bool) int {
	if !ofTheKind {
		return 0
	}
	rank := 1
	for _, merit := range merits {
		rank = 2*rank + countIf(merit)
	}
	return rank
}

func rankAsCreature(m *auditedMesh) int {
	skinned := m.hasShape(func(s auditedShape) bool { return s.skinned })
	actor := m.named("actors/") || skinned && m.named("head")
	return rankOf(actor, skinned, m.named("actors/dragon/"), m.named("facegeom/"))
}

func rankAsTree(m *auditedMesh) int {
	tree := m.named("trees/") || strings.HasPrefix(path.Base(m.path), "tree") || m.hasBlock("BSTreeNode")
	return rankOf(tree, m.hasBlock("BSLODTriShape"), m.named("lod"))
}

func rankAsEffect(m *auditedMesh) int {
	effect := m.hasShape(func(s auditedShape) bool {
		return len(s.textures) > 0 && block.As[block.BSEffectShaderProperty](s.Properties.Shader) != nil
	})
	return rankOf(effect, m.named("magic/"), m.named("effects/") || m.named("fx"))
}

func (m *auditedMesh) hasBlock(typeName string) bool {
	return slices.ContainsFunc(m.file.Blocks, func(b block.Block) bool { return block.TypeOf(b) == typeName })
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
		n += countIf(t.found)
	}
	return n
}

// offerTraces prefers, among meshes of one rank, those whose textures are all there.
func (m *auditedMesh) offerTraces(complete bool) {
	for _, trace := range meshTraces {
		if rank := trace.rank(m); rank > 0 {
			m.offer(trace.id, specimen{2*rank + countIf(complete), m.trace(trace.id)})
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
			textures = append(textures, t.role+" "+whereFound(t.path, t.path, t.found))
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
		row.addExample("%s with %s", block.TypeOf(s.Object), shader).addExample("%s", describeMaterial(s.material))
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
