// Package crosscheck compares what byrokit reads in game files with what another reader does, and explains the
// differences that it knows.
//
//   - [Files] takes the other reader's lines of facts.
//   - [AskEngine] gets such lines from the example programs of the ByroRedux engine.
//   - [AskReader] gets them from any program that follows docs/reader.md.
//   - [CompareBaseline] compares counts of blocks with one of that engine's stored tables.
package crosscheck

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"sync"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/oracle/facts"
)

// Options holds the settings of [Files] and [CompareBaseline].
type Options struct {
	check.Options
	// Known lists differences that are expected.
	Known []KnownDifference
	// Live says that the other reader was asked just now, and that its answers do not come from a file.
	Live bool
	// Programs, from [EngineAnswers], lets the report say why a part was not checked.
	Programs []ProgramRuns
}

// Files reads the files at or below paths that theirs describes, and compares the two readers' facts. With
// [check.Options.Install], a line that describes a load order is compared too. So are lines that hold ECS traces.
//
// A difference gets a cause if making one of the ByroRedux engine's known mistakes on that file gives exactly the
// other reader's value, or else if it is in the list of known ones.
func Files(ctx context.Context, paths []string, theirs []facts.Facts, opts Options) (*Comparison, error) {
	result := newComparison()
	var orders, others []facts.Facts
	for _, line := range theirs {
		switch {
		case line.Format() == traceFormat:
			result.add(judgeTrace(line))
		case line.Format() == format.Order && opts.Install != nil:
			orders = append(orders, line)
		default:
			others = append(others, line)
		}
	}
	files, lines := result.pair(format.Walk(paths...), others)
	err := sweep.Files(ctx, files, sweep.Options(opts.Options), func(f *sweep.File) []comparer {
		return judgeFile(ctx, f, lines[f.Disk.Path])
	}, func(outcomes []comparer) error {
		result.add(outcomes...)
		return nil
	})
	for _, line := range orders {
		if err == nil {
			result.add(judgeOrder(ctx, opts.Install, line))
			err = context.Cause(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	result.conclude(opts)
	return result, nil
}

// pair returns the files that theirs describes, and their lines by the file's path. A line names a file by
// its name or by its path; lines with a name that several files share go to those files in turn.
func (c *Comparison) pair(files []format.Found, theirs []facts.Facts) ([]format.Found, map[string][]facts.Facts) {
	exact, loose := map[string][]string{}, map[string][]string{}
	for _, f := range files {
		exact[f.Name] = append(exact[f.Name], f.Path)
		loose[looseName(f.Name)] = append(loose[looseName(f.Name)], f.Path)
	}
	for _, f := range files {
		if path := filepath.ToSlash(f.Path); exact[path] == nil {
			exact[path] = []string{f.Path}
		}
	}
	lines, turn := map[string][]facts.Facts{}, map[string]int{}
	for _, line := range theirs {
		name := line.File()
		paths := exact[name] // an exact match wins where names differ only by case
		if paths == nil {
			paths = loose[looseName(name)]
		}
		switch {
		case line.Format() == format.Order:
			c.Missing = append(c.Missing, name+" (a load order, but no plugin list or Data folder was given)")
		case paths == nil:
			c.Missing = append(c.Missing, name)
		default:
			path := paths[turn[name]%len(paths)]
			lines[path] = append(lines[path], line)
			turn[name]++
		}
	}
	for _, f := range files {
		if lines[f.Path] == nil && format.ByName(f.Name).HasFacts() {
			c.NotCompared++
		}
	}
	return slices.DeleteFunc(files, func(f format.Found) bool { return lines[f.Path] == nil }), lines
}

// walk lists the files at or below paths. Those whose names are the same are named by their paths instead.
func walk(paths []string) []format.Found {
	files, uses := format.Walk(paths...), map[string]int{}
	for _, f := range files {
		uses[f.Name]++
	}
	for i, f := range files {
		if uses[f.Name] > 1 {
			files[i].Name = filepath.ToSlash(f.Path)
		}
	}
	return files
}

// judge compares one reading with theirs, and explains what it can.
func judge(name string, theirs object, read reading) comparer {
	ours, err := read(nil)
	if err != nil {
		ours = object{"error": sweep.Cause(err).Error()}
	}
	outcome := compare(name, ours, theirs)
	if err == nil && len(outcome.found) > 0 {
		explain(read, outcome.found)
	}
	return outcome
}

func judgeFile(ctx context.Context, f *sweep.File, lines []facts.Facts) []comparer {
	var outcomes []comparer
	for _, line := range lines {
		theirs := objectOf(line)
		outcome := judge(line.File(), theirs, readingOf(ctx, f, theirs))
		for i, d := range outcome.found {
			outcome.found[i].Dump = dumpCommand(f.Disk.Path, d)
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

// readingOf reads f as its facts, with the further keys that theirs holds and that come from the engine's programs.
func readingOf(ctx context.Context, f *sweep.File, theirs object) reading {
	standard := sync.OnceValues(func() (json.RawMessage, error) { return f.Facts(ctx) })
	return func(q *quirks) (ours object, err error) {
		if f.Err != nil {
			return nil, f.Err
		}
		ours = object{"format": string(f.Format)}
		if f.Format.HasFacts() && f.Format != format.Archive {
			keys, err := standard()
			if err != nil {
				return nil, err
			}
			overlay(ours, objectOf(keys))
		}
		var more object
		switch f.Format {
		case format.Archive:
			more, err = archiveAsAsked(ctx, f, theirs, q)
		case format.Plugin:
			more, err = pluginAsAsked(ctx, f, theirs, q)
		case format.Mesh:
			more, err = meshAsAsked(f, theirs, q)
		case format.Tree:
			more, err = treeAsAsked(f, theirs, q)
		case format.Script:
			more = scriptAsAsked(f, theirs)
		case format.Material:
			more, err = materialFileAsAsked(f, theirs, q)
			more = object{materialKey: more}
		}
		overlay(ours, more)
		return ours, err
	}
}
