package nif

import (
	"cmp"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/nif/block"
)

// Check returns the warnings from reading the file, and those from holding its blocks against one another: the node
// tree, and each shape's triangles, weights and bones. The error is that of a damaged block, of a cycle in the node
// tree or in a chain of links, or of another reason why [File.Scene] fails.
func (f *File) Check() ([]diag.Warning, error) {
	found := slices.Clip(f.Warnings)
	scene, err := f.sceneIn(cmp.Or(f.room, new(outlineRoom)))
	if err != nil {
		return found, cmp.Or(f.damage, err)
	}
	w := newWarnings()
	for _, shape := range scene.Shapes {
		src := shape.source()
		src.checkTriangles(&w)
		src.checkSkin(&w)
		if src.meshData != nil {
			checkMeshData(src.meshData, func(code diag.Code, format string, args ...any) {
				src.warnf(&w, code, format, args...)
			})
		}
	}
	return append(append(found, scene.Warnings...), w.List()...), cmp.Or(f.damage, f.checkChains())
}

func (src *source) warnf(w *limit.Warnings, code diag.Code, format string, args ...any) {
	args = append([]any{label{src.file, src.shape.Block}}, args...)
	w.Addf(code, src.file.offset(src.shape.Block), "%v: "+format, args...)
}

func (src *source) checkTriangles(w *limit.Warnings) {
	_, strips := src.shape.Object.(*block.NiTriStrips)
	_, stripData := src.dataBlock.(*block.NiTriStripsData)
	if src.data != nil && strips != stripData {
		src.warnf(w, WarnDataType, "its data is %v", label{src.file, src.dataIndex})
	}
	n := src.numVertices()
	if src.packed != nil && src.packed.Len() > 0 && src.packed.Len() != n {
		src.warnf(w, WarnCount, "it has %d positions for %d vertices", n, src.packed.Len())
	}
	if n == 0 {
		return
	}
	bad := 0
	if !stripsWithin(src.dataBlock, n) { // unrolling sound strips would take most of the check's time
		bad = countInvalid(src.ownTriangles(), n)
	}
	for i := range src.partitions() {
		bad += countInvalid(src.partitionTriangles(&src.partition.Partitions[i]), n)
	}
	if bad > 0 {
		src.warnf(w, WarnVertexIndex, "%d triangles name vertices beyond its %d", bad, n)
	}
}

// stripsWithin reports whether a block has strips, and they name only vertices that exist.
func stripsWithin(b block.Block, vertices int) bool {
	data, ok := b.(*block.NiTriStripsData)
	return ok && !slices.ContainsFunc(data.Strips, func(strip []uint16) bool {
		return len(strip) > 0 && int(slices.Max(strip)) >= vertices
	})
}

func countInvalid(triangles []block.Triangle, vertices int) (n int) {
	for i := range triangles {
		if t := &triangles[i]; int(t[0]) >= vertices || int(t[1]) >= vertices || int(t[2]) >= vertices {
			n++
		}
	}
	return n
}

func (src *source) checkSkin(w *limit.Warnings) {
	bones := len(boneLinks(src.skin))
	switch skin := src.skin.(type) {
	case nil:
		return
	case *block.BSSkinInstance:
		if data := Get(src.file, skin.Data); data != nil && len(data.Bones) != bones {
			src.warnf(w, WarnCount, "its skin has %d bones and a bind pose for %d", bones, len(data.Bones))
		}
	case *block.BSDismemberSkinInstance:
		if src.partition != nil && len(skin.Parts) != len(src.partitions()) {
			src.warnf(w, WarnCount, "its skin has %d body parts for %d partitions",
				len(skin.Parts), len(src.partitions()))
		}
	}
	if src.skinData != nil && len(src.skinData.Bones) != bones {
		src.warnf(w, WarnCount, "its skin has %d bones and a bind pose for %d", bones, len(src.skinData.Bones))
	}
	src.checkWeights(w)
}

func (src *source) checkWeights(w *limit.Warnings) {
	bones, n := len(boneLinks(src.skin)), src.numVertices()
	if n == 0 {
		return
	}
	badVertices, badBones := src.countBadWeights(n, bones)
	if badVertices > 0 {
		src.warnf(w, WarnVertexIndex, "%d weights are for vertices beyond its %d", badVertices, n)
	}
	if badBones > 0 {
		src.warnf(w, WarnBoneIndex, "%d weights are for bones beyond its %d", badBones, bones)
	}
}

func (src *source) countBadWeights(vertices, bones int) (badVertices, badBones int) {
	if src.hasPackedWeights() {
		for v := range src.packed.BoneIndices {
			if b := &src.packed.BoneIndices[v]; int(max(b[0], b[1], b[2], b[3])) < bones {
				continue
			}
			for k, bone := range &src.packed.BoneIndices[v] {
				if int(bone) >= bones && src.packed.Weights[v][k] != 0 {
					badBones++
				}
			}
		}
		return 0, badBones
	}
	src.influences(func(vertex, bone int, _ float32) {
		if vertex >= vertices {
			badVertices++
		} else if bone >= bones {
			badBones++
		}
	})
	return badVertices, badBones
}

// checkChains fails if a chain of controllers or of extra data leads back into itself.
func (f *File) checkChains() error {
	walk := make([]int32, len(f.Blocks)) // one more than the block from which each was first reached
	for start := range f.Blocks {
		for at := start; f.Block(at) != nil && walk[at] == 0; {
			walk[at] = int32(start + 1)
			next := nextInChain(f.Blocks[at])
			if f.Block(next) != nil && walk[next] == walk[at] {
				return f.corruptf(at, "a cycle of links: the next in its chain, %v, also comes before it",
					label{f, next})
			}
			at = next
		}
	}
	return nil
}

// nextInChain returns the block that follows a controller or an item of extra data, or -1.
func nextInChain(b block.Block) int {
	if controller := block.As[block.NiTimeController](b); controller != nil {
		return controller.Next.Index()
	}
	if extra := block.As[block.NiExtraData](b); extra != nil {
		return extra.Next.Index()
	}
	return -1
}
