package crosscheck

import (
	"cmp"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/internal/engine"
)

// Part is one of the five parts of the engine for which byrokit is the oracle.
type Part string

// The parts.
const (
	Trees       Part = "trees"     // SpeedTree files and their billboards
	Vertices    Part = "vertices"  // of BSTriShape and its kinds
	LZ4Archives Part = "lz4"       // archive entries that are compressed with LZ4
	Remapping   Part = "remapping" // FormIDs under a load order
	ECS         Part = "ecs"       // traces of operations on entities and locks
)

// PartResult says how far one part was checked.
type PartResult struct {
	Part   Part   `json:"part"`
	Title  string `json:"title"`
	Values int    `json:"values"` // compared
	Known  int    `json:"known"`  // differences with a cause
	New    int    `json:"new"`    // differences without one
	// Source is "live" or "recorded", and Readers names those that answered, if they gave their names.
	Source  string   `json:"source,omitempty"`
	Readers []string `json:"readers,omitempty"`
	// NotChecked says why no value was compared. Gap says what of a checked part was left out.
	NotChecked string `json:"not_checked,omitempty"`
	Gap        string `json:"gap,omitempty"`
}

// partRow states what a part needs in order to be checked.
type partRow struct {
	part     Part
	title    string
	subject  string           // what must be among the files
	programs []engine.Program // of the engine, that print its values
	// telling are keys of which one must be compared, or else the part has the gap.
	telling []string
	gap     string
}

var partRows = []partRow{
	{
		part: Trees, title: "trees and billboards", subject: "tree", programs: []engine.Program{engine.TreeWalk},
		telling: []string{"billboard", billboardsKey}, gap: "no billboard compared",
	},
	{
		part: Vertices, title: "BSTriShape vertices", subject: "BSTriShape",
		programs: []engine.Program{engine.ShapeBounds},
		telling:  []string{"uvs_sha256", "normals_sha256", "first_vertex"}, gap: "no UV or normal compared",
	},
	{
		part: LZ4Archives, title: "LZ4 archives", subject: "LZ4 entry",
		programs: []engine.Program{engine.BSAExtract, engine.BA2Extract},
		telling:  []string{"sha256", "pixels_sha256"}, gap: "no content compared",
	},
	{
		part: Remapping, title: "FormID remapping", subject: "load order",
		telling: []string{"form_ids", "form_ids_sha256"}, gap: "no record's ID compared",
	},
	{part: ECS, title: "ECS", subject: "trace"},
}

// topic is what a compared value is about.
type topic struct {
	part    Part
	telling bool
}

// topicOf places a value by the part that our facts mark it with. A program's failure belongs to the program's part.
func topicOf(marked Part, keys []string) topic {
	failed := len(keys) > 1 && keys[len(keys)-2] == failuresKey
	for _, row := range partRows {
		if failed && row.part != LZ4Archives && slices.Contains(row.programs, engine.Program(keys[len(keys)-1])) {
			return topic{part: row.part}
		}
		if row.part == marked {
			tells := func(key string) bool { return slices.Contains(row.telling, key) }
			return topic{marked, slices.ContainsFunc(keys, tells)}
		}
	}
	return topic{}
}

func (c *Comparison) countParts(opts Options) {
	for _, row := range partRows {
		telling := c.tally[topic{row.part, true}]
		result := PartResult{Part: row.part, Title: row.title, Values: c.tally[topic{row.part, false}] + telling}
		for _, d := range c.Differences {
			if d.Part == row.part && len(d.Causes) > 0 {
				result.Known++
			} else if d.Part == row.part {
				result.New++
			}
		}
		if result.Values == 0 {
			result.NotChecked = row.whyNot(opts)
			c.Parts = append(c.Parts, result)
			continue
		}
		result.Source, result.Readers, result.Gap = "recorded", c.readers[row.part], row.lacking(opts)
		if opts.Live {
			result.Source = "live"
		}
		if telling == 0 {
			result.Gap = cmp.Or(result.Gap, row.gap)
		}
		c.Parts = append(c.Parts, result)
	}
}

// lacking names the part's programs that the files call for and that are absent, or returns "".
func (row partRow) lacking(opts Options) string {
	var absent []string
	for _, p := range opts.Programs {
		if !p.Present && p.Possible > 0 && slices.Contains(row.programs, engine.Program(p.Name)) {
			absent = append(absent, p.Name)
		}
	}
	if absent == nil {
		return ""
	}
	return "the engine's folder lacks " + strings.Join(absent, " and ")
}

func (row partRow) whyNot(opts Options) string {
	hasReader := slices.ContainsFunc(opts.Programs, func(p ProgramRuns) bool { return p.Name == readerProgram })
	switch {
	case row.programs == nil && len(opts.Programs) > 0 && !hasReader:
		return "none of the engine's programs prints it; a reader can"
	case row.part == Remapping && opts.Install == nil:
		return "no load order was given"
	}
	return cmp.Or(row.lacking(opts), "no "+row.subject+" is among the answers")
}
