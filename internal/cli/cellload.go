package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/ecs"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/scene"
)

// loadFlags are the flags of cell that apply when it loads one.
type loadFlags struct {
	opts scene.LoadOptions
	out  outputFlags
	anim string
	time *time.Duration
}

func (f *loadFlags) add(command *cobra.Command) {
	command.Flags().IntVar(&f.opts.Radius, "radius", 0, "also load the exterior cells up to `N` steps away")
	command.Flags().BoolVar(&f.opts.LOD, "lod", false,
		"add distant terrain and objects beyond the radius, out to 16 cells")
	f.out.add(command)
	command.Flags().StringVar(&f.anim, "anim", "",
		"have every actor play the animation in `FILE`, a .kf or .hkx on disk or in the Data folder")
	timeFlag(command, &f.time)
	jobsFlag(command, &f.out.opts.Workers)
}

// check refuses the flags before any work if they are wrong, or given to a call that only lists.
func (f *loadFlags) check(loads bool) error {
	switch {
	case f.opts.Radius < 0:
		return usagef("--radius cannot be negative")
	case f.time != nil && f.out.path == "":
		return usagef("--time poses what -o writes")
	case f.anim != "" && f.out.path == "":
		return usagef("--anim poses what -o writes")
	case !loads && (f.opts != scene.LoadOptions{} || f.out.path != ""):
		return usagef("--radius, --lod and -o load a cell: name one, and leave out --list")
	}
	return f.out.check()
}

func (a *app) loadCell(
	ctx context.Context, install *datadir.Install, order *esm.LoadOrder, cell *esm.Cell, flags *cellFlags,
) error {
	info, err := datadir.DescribeCell(order, cell)
	if err != nil {
		return err
	}
	load := &flags.load
	if info.World == nil && load.opts.Radius > 0 {
		a.notef("%s is an interior, so --radius adds nothing", info.Label)
	}
	world := scene.NewWorld(ecs.Options{})
	loader := scene.NewLoader(world, order, install.FS(), scene.LoaderOptions{
		CodePage: flags.install.opts.CodePage, Workers: load.out.opts.Workers,
	})
	load.opts.Boxes = load.out.format() == asPNG
	report, err := loader.Load(ctx, cell.ID, load.opts)
	if err != nil {
		return err
	}
	source := clipSource{name: load.anim, files: install.FS(), page: flags.install.opts.CodePage}
	err = a.poseWorld(world, load.time, source)
	if err != nil {
		return err
	}
	var written *exported
	if load.out.path != "" {
		written, err = load.out.write(ctx, world.Snapshot(info.String()), install.FS(), info.World == nil)
		if errors.Is(err, errors.ErrUnsupported) && report.Cells > 1 {
			return fmt.Errorf("%w; choose a smaller --radius", err)
		}
		if err != nil {
			return err
		}
	}
	a.noteWarnings(report.Warnings)
	err = a.print(struct {
		installJSON
		Cell datadir.CellInfo `json:"cell"`
		*scene.LoadReport
		Export *exported `json:"export,omitempty"`
	}{aboutInstall(install, report.Warnings...), info, report, written}, func() {
		a.linef("%s: %s", heading(info.Label), cellPlace(info))
		a.printLoad(report)
		if written != nil {
			a.printExport(written)
		}
	})
	return cmp.Or(err, a.noteBroken(report.Broken))
}

// noteBroken names what could not be read, and fails if there is any.
func (a *app) noteBroken(broken []scene.FailedAsset) error {
	for _, asset := range broken {
		a.notef("%s: %s", asset.Name, asset.Reason)
	}
	if len(broken) > 0 {
		return errReported
	}
	return nil
}

func (a *app) printLoad(r *scene.LoadReport) {
	a.linef("%s: %d placed, %d with a missing base, %d with a missing model, %d without a model, %s",
		text.Count(r.References, "reference"), r.Placed, r.MissingBase,
		r.MissingModel, r.NoModel, text.Count(r.Actors, "actor"))
	if r.CellsLeftOut > 0 {
		a.linef("left out as unsupported: the farthest %s, and %s",
			text.Count(r.CellsLeftOut, "cell"), text.Count(r.LeftOut, "reference"))
	} else if r.LeftOut > 0 {
		a.linef("left out as unsupported: %s", text.Count(r.LeftOut, "reference"))
	}
	facts := []string{fmt.Sprintf("%d entities in %s", r.Entities, text.Count(r.Cells, "cell"))}
	for _, fact := range []struct {
		n    int
		noun string
	}{
		{r.Models, "model"}, {r.Lights, "light"}, {r.Emitters, "emitter"},
		{r.Trees, "tree"}, {r.Terrain, "terrain tile"},
		{r.LODQuads, "distant quad"}, {r.Persistent, "persistent reference"}, {r.Disabled, "disabled reference"},
	} {
		if fact.n > 0 {
			facts = append(facts, text.Count(fact.n, fact.noun))
		}
	}
	a.linef("%s", joined(facts))
	// The bases are in the order of their IDs, so those of one plugin lie together.
	for bases := r.MissingBases; len(bases) > 0; {
		n := slices.IndexFunc(bases, func(b scene.MissingRecord) bool { return b.Key.Plugin != bases[0].Key.Plugin })
		if n < 0 {
			n = len(bases)
		}
		a.printMissingBases(bases[:n])
		bases = bases[n:]
	}
	for _, model := range r.MissingModels {
		a.linef("missing model: %s (%s)", model.Name, text.Count(model.References, "reference"))
	}
	for _, part := range r.MissingParts {
		a.linef("missing part: %s (%s)", part.Name, text.Count(part.References, "actor"))
	}
}

// printMissingBases names the first few of one plugin's missing records.
func (a *app) printMissingBases(bases []scene.MissingRecord) {
	const most = 6
	var names []string
	for _, base := range bases[:min(len(bases), most)] {
		if base.Key.Plugin == "" {
			names = append(names, base.ID.String())
		} else {
			names = append(names, base.Key.String())
		}
	}
	if len(bases) > most {
		names = append(names, fmt.Sprintf("and %d more, which --json lists", len(bases)-most))
	}
	a.linef("missing base: %s", joined(names))
}
