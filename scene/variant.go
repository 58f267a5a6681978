package scene

import (
	"fmt"
	"slices"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/internal/text"
)

// variants remembers what a load has made from alternate textures, so that records that ask for the same share it.
type variants struct {
	models    map[modelVariant]*Model
	materials map[materialVariant]*Material
}

type modelVariant struct {
	original *Model
	swaps    string // the shapes' names with their texture sets
}

type materialVariant struct {
	original *Material
	set      esm.FormID
}

// retextured returns the model with a record's alternate textures, or nil if that is past the budget.
// Every variant shares the original's meshes.
func (job *load) retextured(m *Model, alternates []esm.AlternateTexture) *Model {
	if len(alternates) == 0 {
		return m
	}
	sets := map[string]esm.FormID{}
	for _, alternate := range alternates {
		sets[text.Fold(alternate.Shape)] = alternate.TextureSet
	}
	key := modelVariant{m, fmt.Sprintf("%#v", sets)} // A map is printed in the order of its keys.
	if known := job.variants.models[key]; known != nil {
		return known
	}
	if job.exhausted() || !job.spend(nodeBytes*len(m.Nodes)) {
		return nil
	}
	variant := *m
	variant.Nodes = slices.Clone(m.Nodes)
	for i := range variant.Nodes {
		node := &variant.Nodes[i]
		if set, named := sets[text.Fold(node.Name)]; named && node.Material != nil {
			node.Material = job.withTextureSet(node.Material, set)
		}
	}
	if job.exhausted() {
		return nil
	}
	job.variants.models[key] = &variant
	return &variant
}

// withTextureSet returns a material with the textures of a TXST record, or the original if the order lacks that.
func (job *load) withTextureSet(original *Material, id esm.FormID) *Material {
	key := materialVariant{original, id}
	if known := job.variants.materials[key]; known != nil {
		return known
	}
	material := original
	if set, ok := read[*esm.TextureSet](job, id); ok && job.spend(materialBytes) {
		t := &set.Textures
		material = new(*original)
		material.Textures = Textures{
			BaseColor: t[0], Normal: t[1], EnvironmentMask: t[2], Height: t[4],
			Environment: t[5], InnerLayer: t[6], Specular: t[7],
		}
		// Slot 3 also holds other maps, so it is a glow map only where the shape had one.
		if original.Textures.Glow != "" {
			material.Textures.Glow = t[3]
		}
	}
	job.variants.materials[key] = material
	return material
}
