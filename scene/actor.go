package scene

import (
	"cmp"
	"context"
	"errors"
	"math/bits"
	"path"
	"slices"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/ecs"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/internal/text"
)

// WarnActor says that a placed actor cannot be worked out, or that no record names an actor's skeleton.
const WarnActor diag.Code = "actor-incomplete"

// Inventory lists what an actor wears and carries, each item once.
type Inventory []InventoryItem

// InventoryItem is a number of one item. A negative count is a merchant's stock.
type InventoryItem struct {
	ID    esm.FormID
	Count int
}

// EquipmentSlots holds the item that an actor wears in each slot, or 0.
// The index is the slot's bit in [esm.BipedSlots].
type EquipmentSlots [64]esm.FormID

// ActorOptions holds the settings of [ModelFromActor].
type ActorOptions struct {
	CodePage codepage.CodePage // of the names in meshes
	Workers  int               // goroutines that parse models; zero means one for each processor
	Morphs   bool              // give the head the morphs of its .tri files
}

// ActorReport names the files that [ModelFromActor] had to do without.
type ActorReport struct {
	MissingParts []FailedAsset `json:"missing_parts"` // absent
	Broken       []FailedAsset `json:"broken"`        // there, and cannot be read
}

// ModelFromActor returns the model that a [Loader] places for an actor from [datadir.Dress]: its skeleton, what it
// wears, the uncovered parts of its body, its head and its idle. It fails only if ctx ends.
func ModelFromActor(
	ctx context.Context, order *esm.LoadOrder, files *datadir.FS, actor *datadir.Actor, options ActorOptions,
) (*Model, *ActorReport, error) {
	loader := NewLoader(nil, order, files, LoaderOptions{CodePage: options.CodePage, Workers: options.Workers})
	job := newLoad(loader, nil, LoadOptions{})
	f := job.planFigure(actor)
	f.morphs = options.Morphs
	if err := job.fetch(ctx); err != nil {
		return nil, nil, err
	}
	job.holdFiles(f, &loadedCell{assets: map[assetKey]bool{}})
	model := job.assemble(f)
	model.Nodes[0].Local.Scale *= unitOf(order.Game())
	report := job.finish()
	model.Warnings = report.Warnings
	return model, &ActorReport{MissingParts: report.MissingParts, Broken: report.Broken}, nil
}

// figure is an actor with the files that show it.
type figure struct {
	*datadir.Actor
	files          []*base
	skeleton, idle *base // nil if there is none
	pieces         []piece
	morphs         bool

	model     *Model // made on first use
	inventory Inventory
	equipment EquipmentSlots
}

// findIdle returns the path of the idle that belongs to a skeleton, or "". The games up to New Vegas keep it beside
// the skeleton. Skyrim keeps it in the next folder, and there it is of no use without Havok's skeleton.
func (job *load) findIdle(skeleton string, female bool) string {
	sex := esm.BySex[string]{Male: "male", Female: "female"}.For(female)
	for _, name := range []string{
		"idle.kf", "mtidle.kf", "locomotion/mtidle.kf",
		"../animations/" + sex + "/mt_idle.hkx", "../animations/mt_idle.hkx", "../animations/mtidle.hkx",
	} {
		idle := path.Join(path.Dir(skeleton), name)
		if job.files.Has(idle) && (path.Ext(idle) == ".kf" || HavokSkeletonFor(job.files, idle) != "") {
			return idle
		}
	}
	return ""
}

// wantActor works out what an actor wears, and asks for the files to be read.
func (job *load) wantActor(b *base) {
	if job.exhausted() {
		b.leftOut = true
		return
	}
	form := b.record.Common().Form
	actor, err := datadir.Dress(job.order, form.ID, datadir.DressOptions{})
	if _, corrupt := errors.AsType[*diag.CorruptError](err); corrupt {
		job.damaged(form, err, 0)
		return
	} else if err != nil {
		job.warnf(WarnActor, "%s %s gives no actor: %v", form.Type, form.Key(), err)
		return
	}
	for _, warning := range actor.Warnings {
		job.warnings.Add(diag.Warnf(warning.Code, warning.Offset, "%s: %s", actor.Label, warning.Message))
	}
	if !job.spend(actorItemBytes * (1 + len(actor.Items) + len(actor.Body) + len(actor.Head))) {
		b.leftOut = true
		return
	}
	b.figure = job.planFigure(actor)
}

// planFigure queues all the files that show an actor.
func (job *load) planFigure(actor *datadir.Actor) *figure {
	f := &figure{Actor: actor}
	f.skeleton = job.wantFile(f, actor.Skeleton)
	if f.skeleton == nil {
		job.warnf(WarnActor, "%s: no record names its skeleton", actor.Label)
	} else {
		f.idle = job.wantFile(f, job.findIdle(f.skeleton.path, actor.Female))
	}
	job.planPieces(f)
	job.planInventory(f)
	return f
}

// planInventory adds up an actor's items, and notes which one it wears in each slot.
func (job *load) planInventory(f *figure) {
	places := map[esm.FormID]int{}
	for _, item := range f.Items {
		if _, listed := places[item.ID]; !listed {
			places[item.ID] = len(f.inventory)
			f.inventory = append(f.inventory, InventoryItem{ID: item.ID})
		}
		f.inventory[places[item.ID]].Count += item.Count
		if !item.Worn {
			continue
		}
		if armor, ok := read[*esm.Armor](job, item.ID); ok {
			for slots := uint64(armor.Slots); slots != 0; slots &= slots - 1 {
				f.equipment[bits.TrailingZeros64(slots)] = item.ID
			}
		}
	}
}

// wantFile asks for one of a figure's meshes. It returns nil for an empty name.
func (job *load) wantFile(f *figure, name string) *base {
	file := &base{}
	file.path, _ = job.files.Mesh(name)
	if file.path == "" {
		return nil
	}
	file.model.path = text.Fold(file.path)
	job.queueModel(file)
	f.files = append(f.files, file)
	return file
}

// holdFiles keeps a figure's files in the cache for a cell, and names those that fail.
func (job *load) holdFiles(f *figure, cell *loadedCell) {
	for _, file := range f.files {
		if a := job.fetched[file.model]; a != nil {
			job.hold(file, a, cell, job.missingParts)
		}
	}
}

// modelIn returns the model of a file, or nil.
func (job *load) modelIn(file *base) *Model {
	if file == nil || job.fetched[file.model] == nil {
		return nil
	}
	return job.fetched[file.model].model
}

// assemble joins the skeleton and those pieces that could be read into one model, with the idle as its first sequence.
func (job *load) assemble(f *figure) *Model {
	name, skeleton := f.String(), job.modelIn(f.skeleton)
	if skeleton != nil && (job.exhausted() || !job.spend(skeleton.copyBytes())) {
		skeleton = nil
	}
	var parts []*Model
	for _, p := range f.pieces {
		if part := job.fitPiece(f, p, skeleton); part != nil {
			parts = append(parts, part)
		}
	}
	model := Assemble(name, skeleton, parts...)
	for _, warning := range model.Warnings {
		if warning.Code == WarnMissingBone { // the others were passed on when their files were read
			job.warnings.Add(warning)
		}
	}
	model.Warnings, model.Nodes[0].Local.Scale = nil, f.height()
	if f.skeleton != nil {
		model.Skeleton = f.skeleton.path
	}
	// Without a skeleton the bones have no parents, and the idle would tear the parts to pieces.
	if idle := job.modelIn(f.idle); idle != nil && skeleton != nil && len(idle.Clips.Sequences) > 0 {
		clip := *idle.Clips.Sequences[0]
		clip.Name = IdleSequence
		model.Clips.Sequences = slices.Concat([]*anim.Clip{&clip}, model.Clips.Sequences)
	}
	return model
}

// height returns the actor's scale times its race's.
func (f *figure) height() float32 {
	height := cmp.Or(within(f.Traits.Height, maxActorHeight), 1)
	if f.RaceRecord != nil {
		height *= cmp.Or(within(f.RaceRecord.Height.For(f.Female), maxActorHeight), 1)
	}
	return height
}

// actorModel returns the model of a placed actor, which is nil if its records give none, and whether it
// fits the budget.
func (job *load) actorModel(b *base) (model *Model, fits bool) {
	const inventoryItemBytes = 16
	f := b.figure
	if f == nil {
		return nil, !b.leftOut
	}
	if f.model == nil {
		f.model = job.assemble(f)
	}
	return f.model, job.spend(actorItemBytes*(1+len(f.files)) + inventoryItemBytes*len(f.inventory))
}

// equip gives a placed actor its components.
func (job *load) equip(b *builder, root ecs.Entity, f *figure) {
	w := job.world
	w.Inventories.Insert(b.tx, root, slices.Clone(f.inventory))
	w.Equipment.Insert(b.tx, root, f.equipment)
	if in, ok := w.Instances.Get(b.tx, root); ok {
		w.animate(b.animators, root, in.Model).Stack.KeepRootMotion = false
	}
}
