package oracle

import (
	"context"
	"path"
	"slices"
	"strings"
)

// CrosscheckOptions holds the settings of [Crosscheck].
type CrosscheckOptions struct {
	Options
	// Known lists differences that are expected.
	Known []KnownDifference
}

// Comparison is what [Crosscheck] found.
type Comparison struct {
	Files       int          `json:"files"`  // files that both readers described
	Fields      int          `json:"fields"` // values compared in them
	Differences []Difference `json:"differences"`
	Unexplained int          `json:"unexplained"` // differences without a cause
	// Missing lists files that the other reader described and that are not there.
	Missing []string `json:"missing"`
	// NotCompared counts archives, plugins, meshes and trees that the other reader did not describe.
	NotCompared int `json:"not_compared"`
	// Unused lists known differences that did not occur, although their file was compared.
	Unused []KnownDifference `json:"unused_known"`
}

// OK reports whether something was compared, every file was found, and every difference has a cause.
func (c *Comparison) OK() bool {
	return c.Fields > 0 && c.Unexplained == 0 && len(c.Missing) == 0
}

// Crosscheck reads the files at or below path that theirs describes, and compares the two readers' facts.
func Crosscheck(ctx context.Context, path string, theirs []Facts, opts CrosscheckOptions) (*Comparison, error) {
	result := &Comparison{Differences: []Difference{}, Missing: []string{}}
	files, lines := result.pair(listFiles([]string{path}), theirs)
	err := eachFile(ctx, newSweep(opts.Options), files, func(f *file) fileComparison {
		ours := factsOf(ctx, f)
		if ours == nil {
			ours = new(newFacts(f.disk.name, f.format, struct{}{}, nil))
		}
		return compareFile(*ours, lines[f.disk.name])
	}, func(one fileComparison) error {
		result.add(one)
		return nil
	})
	if err != nil {
		return nil, err
	}
	result.applyKnown(opts.Known, theirs)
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
		if ok {
			lines[name] = append(lines[name], facts)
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

// looseName returns one spelling for a path in any letter case and with either slash.
func looseName(name string) string {
	return path.Clean(strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
}

type fileComparison struct {
	differences []Difference
	fields      int
}

func compareFile(ours Facts, theirs []Facts) fileComparison {
	var all fileComparison
	for _, other := range theirs {
		differences, fields := compare(ours, other)
		all.differences = append(all.differences, differences...)
		all.fields += fields
	}
	return all
}

func (c *Comparison) add(one fileComparison) {
	c.Files++
	c.Fields += one.fields
	c.Differences = append(c.Differences, one.differences...)
}

// applyKnown gives listed differences their cause, and counts the rest.
func (c *Comparison) applyKnown(known []KnownDifference, theirs []Facts) {
	type place struct{ file, field string }
	causes, occurred, compared := map[place]Cause{}, map[place]bool{}, map[string]bool{}
	for _, k := range known {
		causes[place{looseName(k.File), k.Field}] = k.Cause
	}
	for i := range c.Differences {
		d := &c.Differences[i]
		at := place{looseName(d.File), d.Field}
		occurred[at] = true
		if d.Cause == "" {
			d.Cause = causes[at]
		}
		if d.Cause == "" {
			c.Unexplained++
		}
	}
	for _, facts := range theirs {
		compared[looseName(facts.File())] = true
	}
	c.Unused = []KnownDifference{}
	for _, k := range known {
		if file := looseName(k.File); compared[file] && !occurred[place{file, k.Field}] {
			c.Unused = append(c.Unused, k)
		}
	}
}
