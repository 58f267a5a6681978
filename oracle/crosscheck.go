package oracle

import (
	"context"
	"slices"
)

// CrosscheckOptions holds the settings of [Crosscheck] and [CompareBaseline].
type CrosscheckOptions struct {
	Options
	// Known lists differences that are expected.
	Known []KnownDifference
}

// Crosscheck reads the files at or below path that theirs describes, and compares the two readers' facts. With
// [Options.Install], a line that describes a load order is compared too.
//
// A difference gets a cause if making one of the ByroRedux engine's known mistakes on that file gives exactly the
// other reader's value, or else if it is in the list of known ones.
func Crosscheck(ctx context.Context, path string, theirs []Facts, opts CrosscheckOptions) (*Comparison, error) {
	result := newComparison()
	var orders, others []Facts
	for _, facts := range theirs {
		if facts.Format() == FormatOrder && opts.Install != nil {
			orders = append(orders, facts)
		} else {
			others = append(others, facts)
		}
	}
	files, lines := result.pair(listFiles([]string{path}), others)
	err := eachFile(ctx, newSweep(opts.Options), files, func(f *file) []comparer {
		return judgeFile(ctx, f, lines[f.disk.name])
	}, func(outcomes []comparer) error {
		result.add(outcomes...)
		return nil
	})
	for _, facts := range orders {
		if err == nil {
			result.add(judgeOrder(ctx, opts.Install, facts))
			err = context.Cause(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	result.conclude(opts.Known)
	return result, nil
}

// pair returns the files that theirs describes, and their lines by our name for the file.
func (c *Comparison) pair(files []diskFile, theirs []Facts) ([]diskFile, map[string][]Facts) {
	ourName := map[string]string{}
	for _, f := range files {
		ourName[looseName(f.name)] = f.name
	}
	for _, f := range files {
		ourName[f.name] = f.name // an exact match wins where names differ only by case
	}
	lines := map[string][]Facts{}
	for _, facts := range theirs {
		name, ok := ourName[facts.File()]
		if !ok {
			name, ok = ourName[looseName(facts.File())]
		}
		if ok && facts.Format() != FormatOrder {
			lines[name] = append(lines[name], facts)
		} else if facts.Format() == FormatOrder {
			c.Missing = append(c.Missing, facts.File()+" (a load order, but no plugin list or Data folder was given)")
		} else {
			c.Missing = append(c.Missing, facts.File())
		}
	}
	return slices.DeleteFunc(files, func(f diskFile) bool {
		if lines[f.name] == nil && readers[promised(f.name)].facts != nil {
			c.NotCompared++
		}
		return lines[f.name] == nil
	}), lines
}

// judge compares one reading with theirs, and explains what it can.
func judge(name string, theirs object, read reading) comparer {
	ours, err := read(nil)
	if err != nil {
		ours = object{"error": cause(err).Error()}
	}
	outcome := compare(name, ours, theirs)
	if err == nil && len(outcome.found) > 0 {
		explain(read, outcome.found)
	}
	return outcome
}

func judgeFile(ctx context.Context, f *file, lines []Facts) []comparer {
	var outcomes []comparer
	for _, line := range lines {
		theirs := objectOf(line)
		outcome := judge(line.File(), theirs, readingOf(ctx, f, theirs))
		for i, d := range outcome.found {
			outcome.found[i].Dump = dumpCommand(f.disk.path, d.keys)
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

// readingOf reads f as its facts, with the further keys that theirs holds and that come from the engine's programs.
func readingOf(ctx context.Context, f *file, theirs object) reading {
	var standard *Facts
	return func(q *quirks) (ours object, err error) {
		if f.err != nil {
			return nil, f.err
		}
		ours = object{"format": string(f.format)}
		if describe := readers[f.format].facts; describe != nil && f.format != FormatArchive {
			if standard == nil {
				standard = factsOf(ctx, f)
			}
			if err := standard.Err(); err != nil {
				return nil, err
			}
			ours = objectOf(standard)
		}
		var more object
		switch f.format {
		case FormatArchive:
			more, err = archiveAsAsked(ctx, f, theirs, q)
		case FormatPlugin:
			more, err = pluginAsAsked(ctx, f, theirs, q)
		case FormatMesh:
			more, err = meshAsAsked(f, theirs, q)
		case FormatTree:
			more, err = treeAsAsked(f, theirs, q)
		}
		overlay(ours, more)
		return ours, err
	}
}
