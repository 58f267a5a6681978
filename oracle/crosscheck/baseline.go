package crosscheck

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/internal/text"
)

// Baseline is one of the engine's stored nif_stats tables: the blocks of a game's meshes, counted by type.
type Baseline struct{ stats engine.Stats }

// ReadBaseline reads a table that "nif_stats --tsv" printed.
func ReadBaseline(r io.Reader) (*Baseline, error) {
	printed, err := io.ReadAll(io.LimitReader(text.Saved(r), maxBaseline))
	if err != nil {
		return nil, err
	}
	stats, err := engine.ParseStats(printed)
	if err != nil {
		return nil, fmt.Errorf("not a table of nif_stats, which would not have %w", err)
	}
	return &Baseline{stats}, nil
}

// baselineArchives are the archives of which the engine made its stored baselines, in lower case. No game's Data
// folder holds another game's, except for the first of the two Fallouts, which share a name.
var baselineArchives = []string{
	"oblivion - meshes.bsa",
	"fallout - meshes.bsa",
	"anchorage - main.bsa", "brokensteel - main.bsa", "pointlookout - main.bsa", "thepitt - main.bsa",
	"zeta - main.bsa",
	"update.bsa", "deadmoney - main.bsa", "honesthearts - main.bsa", "oldworldblues - main.bsa",
	"lonesomeroad - main.bsa",
	"gunrunnersarsenal - main.bsa", "caravanpack - main.bsa", "classicpack - main.bsa", "mercenarypack - main.bsa",
	"tribalpack - main.bsa",
	"skyrim - meshes0.bsa", "skyrim - meshes1.bsa",
	"fallout4 - meshes.ba2", "seventysix - meshes.ba2", "starfield - meshes01.ba2",
}

// CompareBaseline counts the blocks of every .nif file at or below path, loose or archived, and compares the totals
// with a baseline. If path is a game's Data folder, only the archives that the engine's baselines cover are read.
func CompareBaseline(ctx context.Context, path string, baseline *Baseline, opts Options) (*Comparison, error) {
	result := newComparison()
	files, read := baselineFiles(path), 0
	theirs := object{meshesKey: objectOf(newMeshCounts(baseline.stats))}
	outcome := judge(filepath.Base(path), theirs, func(q *quirks) (object, error) {
		total := noMeshes()
		read = 0
		count := func(f *sweep.File) *meshCounts { return countMeshesIn(ctx, f, q) }
		err := sweep.Files(ctx, files, sweep.Options(opts.Options), count, func(counts *meshCounts) error {
			if counts != nil {
				total.add(*counts)
				read++
			}
			return nil
		})
		baseline.stats.CountAlike(total.Types)
		return object{meshesKey: objectOf(total)}, err
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	for i := range outcome.found {
		outcome.found[i].Dump = shellCommand([]string{"byrokit", "check", "--blocks", path})
	}
	result.add(outcome)
	result.Files = read
	result.conclude(opts)
	return result, nil
}

// baselineFiles returns the files at or below path or, in a game's Data folder, the archives that baselines cover.
func baselineFiles(path string) []format.Found {
	files := format.Walk(path)
	var covered []format.Found
	isDataFolder := false
	for _, f := range files {
		if name := text.Fold(f.Name); slices.Contains(baselineArchives, name) {
			covered = append(covered, f)
			isDataFolder = isDataFolder || strings.Contains(name, " - meshes")
		}
	}
	if isDataFolder {
		return covered
	}
	return files
}

// countMeshesIn returns nil for a file that nif_stats would not read.
func countMeshesIn(ctx context.Context, f *sweep.File, q *quirks) *meshCounts {
	if text.Extension(f.Disk.Name) == ".nif" {
		return new(countMesh(f, q))
	}
	if f.Format != format.Archive || f.Err != nil {
		return nil
	}
	archive, err := f.Archive()
	if err != nil {
		return nil // its meshes are missing from the totals, which then differ
	}
	meshes := entriesSeen(archive, q).meshes()
	return new(countArchivedMeshes(ctx, f, meshes, q))
}
