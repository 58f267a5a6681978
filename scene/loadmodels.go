package scene

import (
	"context"
	"errors"
	"fmt"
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

var errNoFile = errors.New("no such file")

// wantModel finds the model of a base, and asks for it to be read unless it has been.
func (job *load) wantModel(b *base) {
	summary := b.record.Common()
	if tree, ok := b.record.(*esm.Tree); ok && tree.IsSpeedTree() {
		b.path, _ = job.files.TreeModel(summary.Model)
		b.model.tree = tree.ID
	} else {
		b.path, _ = job.files.Mesh(summary.Model)
	}
	if b.path == "" {
		return
	}
	b.model.path = text.Fold(b.path)
	// Before Skyrim no flag tells a marker, and the editor's own meshes are known by their place.
	b.marker = slices.Contains(summary.Flags.Names(job.order.Game(), summary.Type), "marker") ||
		strings.HasPrefix(b.model.path, "meshes/markers/") ||
		path.Dir(b.model.path) == "meshes" && strings.HasPrefix(b.model.path, "meshes/marker")
	job.queueModel(b)
}

// queueModel has a model read, unless it has been.
func (job *load) queueModel(b *base) {
	if _, asked := job.fetched[b.model]; asked {
		return
	}
	job.fetched[b.model] = job.assets[b.model]
	if job.assets[b.model] == nil {
		job.wanted = append(job.wanted, b)
	}
}

// fetch reads the models that were asked for since its last call.
func (job *load) fetch(ctx context.Context) error {
	wanted := job.wanted
	job.wanted = nil
	read := func(i int) *asset { return job.readModel(wanted[i]) }
	return job.readAssets(ctx, len(wanted), read, func(i int, a *asset) {
		job.fetched[wanted[i].model] = a
		if a.model != nil {
			job.report.Models++
		}
	})
}

// readAssets reads n assets in parallel, and hands them to keep until the budget is spent. It takes them in order, so
// that the limit falls in the same place however many workers there are.
func (job *load) readAssets(ctx context.Context, n int, read func(i int) *asset, keep func(i int, a *asset)) error {
	produce := func(_, i int) *asset { return read(i) }
	err := parallel.Ordered(ctx, job.options.Workers, n, produce, func(i int, a *asset) error {
		if a.model != nil && !job.afford(a.model) {
			return errTooLarge
		}
		keep(i, a)
		return nil
	})
	if errors.Is(err, errTooLarge) {
		return nil
	}
	return err
}

func (l *Loader) modelOptions(name string) ModelOptions {
	return ModelOptions{Name: name, Files: l.files, CodePage: l.options.CodePage}
}

func (l *Loader) readModel(b *base) *asset {
	if b.model.tree != 0 {
		return l.readTree(b.path, b.record.(*esm.Tree))
	}
	if path.Ext(b.model.path) == ".hkx" {
		model, err := l.readHavokClip(b.path)
		return &asset{model: model, err: err}
	}
	a := l.readMesh(b.path)
	// From Fallout 3 on, a reference's placement takes the place of the root node's own transform.
	// OpenMW does the same.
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

// readHavokClip returns a model that has only a clip, as that of a .kf file does.
func (l *Loader) readHavokClip(name string) (*Model, error) {
	data, err := l.readFile(name)
	if err != nil {
		return nil, err
	}
	options := ClipOptions{CodePage: l.options.CodePage, Name: path.Base(name)}
	if skeleton := HavokSkeletonFor(l.files, name); skeleton != "" {
		bones, err := l.readFile(skeleton)
		if err == nil {
			options.Skeleton, err = ParseHavokSkeleton(bones)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", skeleton, err)
		}
	}
	clips, err := ParseClips(data, options)
	if err != nil {
		return nil, err
	}
	return ModelFromClips(clips, l.modelOptions(name)), nil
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
