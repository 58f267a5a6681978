package crosscheck

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/internal/describe"
	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/internal/sweep"
)

// coverageFacts is the counts that the engine gives for a plugin.
type coverageFacts struct {
	RecordCount    int            `json:"record_count"`
	GroupCount     int            `json:"group_count"`
	SubrecordCount int            `json:"subrecord_count"`
	Records        map[string]int `json:"records"`
	Subrecords     map[string]int `json:"subrecords"`
	UnreadRecords  int            `json:"unread_records"`
}

func newCoverageFacts(c engine.Coverage) coverageFacts {
	return coverageFacts{
		RecordCount: sum(c.Records), GroupCount: c.Groups, SubrecordCount: sum(c.Subrecords),
		Records: c.Records, Subrecords: c.Subrecords, UnreadRecords: c.Errors,
	}
}

func sum(counts map[string]int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}

// interiorFacts is an interior as one plugin has it, whatever its masters hold.
type interiorFacts struct {
	FormID     esm.FormID `json:"form_id"`
	References int        `json:"references"`

	offset int64
}

const interiorsKey = "interiors"

func pluginQuestions(f *sweep.File) []question {
	path := f.Disk.Path
	questions := []question{{program: engine.PluginCoverage,
		ask: func(ctx context.Context, e *engine.Engine) (any, error) {
			coverage, err := e.Coverage(ctx, path)
			return newCoverageFacts(coverage), err
		}}}
	interiors, _ := interiorsOf(f) // the comparison reports a plugin that we cannot read
	for _, name := range slices.Sorted(maps.Keys(interiors)) {
		questions = append(questions, question{
			program: engine.CellReferences, at: []string{interiorsKey, describe.Text(name)},
			ask: func(ctx context.Context, e *engine.Engine) (any, error) {
				cell, err := e.Cell(ctx, path, strings.ToValidUTF8(name, "\ufffd"))
				return interiorFacts{FormID: esm.FormID(cell.FormID), References: cell.References}, err
			},
		})
	}
	return append(questions, recordQuestions(f)...)
}

func walkPlugin(f *sweep.File) (*esm.Walker, error) {
	if f.Err != nil {
		return nil, f.Err
	}
	plugin, err := f.Plugin()
	if err != nil {
		return nil, err
	}
	return plugin.Walk(), nil
}

// interiorsOf returns the plugin's interiors that have an editor ID, by that ID.
func interiorsOf(f *sweep.File) (map[string]*interiorFacts, error) {
	walker, err := walkPlugin(f)
	if err != nil {
		return nil, err
	}
	interiors := map[string]*interiorFacts{}
	current := &interiorFacts{}
	for walker.Next() {
		header, isRecord := walker.Header()
		switch group, _ := walker.Group(); {
		case !isRecord:
			if len(walker.Parents()) == 0 && group.Label != cellLabel {
				walker.SkipGroup()
			}
		case header.Type == "CELL":
			record, err := walker.Record()
			if err != nil {
				return nil, err
			}
			current = &interiorFacts{FormID: header.FormID, offset: header.Offset}
			if name, ok := record.Subrecord("EDID"); ok && name.Text() != "" {
				interiors[name.Text()] = current
			}
		case header.Type.IsReference() && header.Flags&esm.FlagDeleted == 0:
			current.References++
		}
	}
	return interiors, walker.Err()
}

// cellLabel is the label of the top group that holds the interiors.
const cellLabel = 'C' | 'E'<<8 | 'L'<<16 | 'L'<<24

// pluginAsAsked counts what the engine's programs count in a plugin, if theirs asks for it.
func pluginAsAsked(ctx context.Context, f *sweep.File, theirs object, q *quirks) (object, error) {
	ours := object{}
	if theirs["subrecords"] != nil || q != nil {
		coverage, err := coverageOf(ctx, f, q)
		if err != nil {
			return nil, err
		}
		if theirs["subrecords"] != nil || coverage.Errors > 0 {
			ours = objectOf(newCoverageFacts(coverage))
		}
		if coverage.Errors > 0 {
			q.refuseAll("corrupt deflate stream", theirs)
			q.refuse("decompress", errorKey)
		}
	}
	if theirs[interiorsKey] != nil {
		interiors, err := interiorsOf(f)
		if err != nil {
			return nil, err
		}
		for name, cell := range interiors {
			described := objectOf(cell)
			mark(described, cell.offset)
			overlay(ours, nested(described, interiorsKey, describe.Text(name)))
		}
	}
	records, err := recordsAsAsked(ctx, f, theirs, q)
	overlay(ours, records)
	return ours, err
}

func coverageOf(ctx context.Context, f *sweep.File, q *quirks) (engine.Coverage, error) {
	c := engine.Coverage{Records: map[string]int{}, Subrecords: map[string]int{}}
	walker, err := walkPlugin(f)
	if err != nil {
		return c, err
	}
	subrecords := map[[2]esm.Type]int{}
	// On an error the engine leaves the group. The group around it reads on, but the top level skips to the next.
	var left []int64 // the offsets of the open groups that it has left
	for walker.Next() && ctx.Err() == nil {
		parents := walker.Parents()
		left = slices.DeleteFunc(left, func(offset int64) bool {
			return !slices.ContainsFunc(parents, func(g esm.Group) bool { return g.Offset == offset })
		})
		if len(left) > 0 && len(left) == len(parents) {
			walker.SkipGroup()
			continue
		}
		if _, isGroup := walker.Group(); isGroup {
			c.Groups++
			continue
		}
		record, err := walker.Record()
		if err != nil {
			return c, err
		}
		c.Records[engine.Code(string(record.Type))]++
		if record.BadChecksum && len(parents) > 0 && q.makes(causeRecordChecksum) {
			c.Errors++
			left = append(left, parents[len(parents)-1-len(left)].Offset)
			continue
		}
		for s := range record.Subrecords() {
			subrecords[[2]esm.Type{record.Type, s.Type}]++
		}
	}
	for types, n := range subrecords {
		c.Subrecords[engine.Code(string(types[0]))+"."+engine.Code(string(types[1]))] += n
	}
	return c, walker.Err()
}
