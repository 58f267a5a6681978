package scene

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/parallel"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/spt"
)

// assetKey names an entry of the model cache. Records that share a SpeedTree file differ in size and texture.
type assetKey struct {
	path string // folded
	tree esm.FormID
}

// asset is the outcome of reading a model. A tree that cannot be read has both a model and an error.
type asset struct {
	model *Model
	err   error
	users int // loaded cells
}

var (
	errNoFile   = errors.New("no such file")
	errTooLarge = errors.New("past the limit on the size of one load")
)

// want finds the model of a base, and asks for it to be read unless it has been.
func (job *load) want(b *base) {
	summary := b.record.Common()
	if tree, ok := b.record.(*esm.Tree); ok && tree.IsSpeedTree() {
		b.path, _ = job.files.TreeModel(summary.Model)
		b.model.tree = tree.ID
	} else if b.path, _ = job.files.Mesh(summary.Model); b.path == "" {
		return
	}
	b.model.path = text.Fold(b.path)
	// Before Skyrim no flag tells a marker, and the editor's own meshes are known by their place.
	b.marker = slices.Contains(summary.Flags.Names(job.order.Game(), summary.Type), "marker") ||
		strings.HasPrefix(b.model.path, "meshes/markers/") ||
		path.Dir(b.model.path) == "meshes" && strings.HasPrefix(b.model.path, "meshes/marker")
	job.ask(b)
}

// ask has a model read, unless it has been.
func (job *load) ask(b *base) {
	if _, asked := job.fetched[b.model]; asked {
		return
	}
	if job.fetched[b.model] = job.assets[b.model]; job.assets[b.model] == nil {
		job.wanted = append(job.wanted, b)
	}
}

// fetch reads the new models and quads in parallel. It takes them in order, so that a limit falls in the same place
// however many workers there are.
func (job *load) fetch(ctx context.Context) error {
	models := len(job.wanted)
	err := parallel.Ordered(ctx, job.options.Workers, models+len(job.ring), func(_, i int) *asset {
		if i >= models {
			return job.readQuad(job.ring[i-models])
		}
		return job.readModel(job.wanted[i])
	}, func(i int, a *asset) error {
		if a.model != nil && !job.afford(a.model) {
			return errTooLarge
		}
		if i >= models {
			job.ring[i-models].asset = a
		} else if job.fetched[job.wanted[i].model] = a; a.model != nil {
			job.report.Models++
		}
		return nil
	})
	if errors.Is(err, errTooLarge) {
		return nil
	}
	return err
}

// afford counts a model against the limit, and passes its warnings on.
func (job *load) afford(m *Model) bool {
	if !job.spend(m.footprint()) {
		return false
	}
	for _, warning := range m.Warnings {
		job.warn(diag.Warning{Code: warning.Code, Offset: warning.Offset, Message: m.Name + ": " + warning.Message})
	}
	return true
}

func (job *load) tooLarge() {
	if job.warned[WarnTooLarge] == 0 {
		job.warnf(WarnTooLarge, "one load holds at most %d entities and %d MiB of geometry; the rest is left out", maxLoadEntities, maxLoadBytes>>20)
	}
}

// footprint estimates the bytes that a model keeps.
func (m *Model) footprint() int {
	const node, vertex, triangle, offset = 256, 64, 12, 12
	bytes, seen := node*len(m.Nodes), map[*Mesh]bool{nil: true}
	for i := range m.Nodes {
		if mesh := m.Nodes[i].Mesh; !seen[mesh] {
			seen[mesh] = true
			bytes += (vertex+offset*len(mesh.Morphs))*len(mesh.Positions) + triangle*len(mesh.Triangles)
		}
	}
	return bytes
}

func (l *Loader) modelOptions(name string) ModelOptions {
	return ModelOptions{Name: name, Files: l.files, CodePage: l.options.CodePage}
}

func (l *Loader) readModel(b *base) *asset {
	if b.model.tree != 0 {
		return l.readTree(b.path, b.record.(*esm.Tree))
	}
	a := l.readMesh(b.path)
	// From Fallout 3 on, a reference's placement takes the place of the root node's own transform. OpenMW does the same.
	if m := a.model; m != nil && len(m.Nodes) > 0 && m.Nodes[0].Mesh == nil && l.order.Game() != game.Oblivion {
		m.Nodes[0].Local = Identity()
	}
	return a
}

// readFile returns a file's bytes, errNoFile, or an error that does not repeat the name.
func (l *Loader) readFile(name string) ([]byte, error) {
	if !l.files.Has(name) {
		return nil, errNoFile
	}
	info, err := l.files.Stat(name)
	if err == nil && info.Size() > maxModelFileBytes {
		return nil, diag.Unsupportedf("a model of more than %d MiB", maxModelFileBytes>>20)
	}
	data, err := l.files.ReadFile(name)
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err
	}
	return data, err
}

func (l *Loader) readMesh(name string) *asset {
	data, err := l.readFile(name)
	if err != nil {
		return &asset{err: err}
	}
	file, err := nif.Parse(data)
	if err != nil {
		return &asset{err: err}
	}
	model, err := ModelFromNIF(file, l.modelOptions(name))
	return &asset{model: model, err: err}
}

func (l *Loader) readTree(name string, record *esm.Tree) *asset {
	data, err := l.readFile(name)
	if errors.Is(err, errNoFile) {
		return &asset{err: err}
	}
	var tree *spt.Tree
	if err == nil {
		tree, err = spt.Parse(data)
	}
	shape := spt.Record{Icon: record.Icon, BillboardSize: record.Billboard, BoundRadius: record.BoundRadius}
	if record.Bounds != nil {
		shape.Bounds = &[2][3]float32{record.Bounds.Min, record.Bounds.Max}
	}
	return &asset{model: ModelFromTree(spt.NewPlaceholder(tree, shape), l.modelOptions(name)), err: err}
}

// retextured returns the model with a record's alternate textures. It shares the meshes.
func (job *load) retextured(m *Model, alternates []esm.AlternateTexture) *Model {
	if len(alternates) == 0 {
		return m
	}
	sets := map[string]esm.FormID{}
	for _, alternate := range alternates {
		sets[text.Fold(alternate.Shape)] = alternate.TextureSet
	}
	variant := *m
	variant.Nodes = slices.Clone(m.Nodes)
	for i := range variant.Nodes {
		node := &variant.Nodes[i]
		id, named := sets[text.Fold(node.Name)]
		if !named || node.Material == nil {
			continue
		}
		if set, ok := read[*esm.TextureSet](job, id); ok {
			t, material := &set.Textures, *node.Material
			material.Textures = Textures{
				BaseColor: t[0], Normal: t[1], EnvironmentMask: t[2], Glow: t[3], Height: t[4], Environment: t[5], InnerLayer: t[6], Specular: t[7],
			}
			// Slot 3 also holds other maps, so it is a glow map only where the shape had one.
			if node.Material.Textures.Glow == "" {
				material.Textures.Glow = ""
			}
			node.Material = &material
		}
	}
	return &variant
}
