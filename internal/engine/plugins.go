package engine

import (
	"context"
	"fmt"
	"strings"
)

// Coverage is what esm_dim8_coverage counts in a plugin. Types are spelt by Code.
type Coverage struct {
	Records    map[string]int
	Subrecords map[string]int // by record and subrecord type, as in "REFR.NAME"
	Groups     int
	Errors     int // records and groups that it could not read
}

// Code spells a record or subrecord type as the engine prints it, with a dot for a space or an unprintable byte.
func Code(raw string) string {
	code := []byte(raw)
	for i, b := range code {
		if b <= ' ' || b > '~' {
			code[i] = '.'
		}
	}
	return string(code)
}

// Coverage runs esm_dim8_coverage on a plugin.
func (e *Engine) Coverage(ctx context.Context, file string) (Coverage, error) {
	return ask(ctx, e, PluginCoverage, ParseCoverage, file)
}

// coverageColumns gives, for each kind of row, how many types and how many counts follow its first word.
var coverageColumns = map[string]struct{ types, counts int }{
	"TOP": {1, 1}, "REC": {1, 1}, "SUB": {2, 2}, "PAIR": {2, 1}, "GROUPS": {0, 1}, "ERRORS": {0, 1},
}

// ParseCoverage reads the output of esm_dim8_coverage.
func ParseCoverage(printed []byte) (Coverage, error) {
	c := Coverage{Records: map[string]int{}, Subrecords: map[string]int{}, Groups: -1, Errors: -1}
	totals := map[string]int{}
	for _, line := range lines(printed) {
		row := strings.Split(line, "\t")
		if row[0] == "FILE" {
			continue
		}
		columns, ok := coverageColumns[row[0]]
		if !ok || len(row) != 1+columns.types+columns.counts {
			return c, unexpected(line)
		}
		counts, ok := numbers(row[1+columns.types:])
		if !ok {
			return c, unexpected(line)
		}
		totals[row[0]] += counts[0]
		switch row[0] {
		case "REC":
			c.Records[row[1]] += counts[0]
		case "SUB":
			c.Subrecords[row[1]+"."+row[2]] += counts[0]
		case "GROUPS":
			c.Groups = counts[0]
		case "ERRORS":
			c.Errors = counts[0]
		}
	}
	if c.Groups < 0 || c.Errors < 0 {
		return c, lacking("closing GROUPS and ERRORS rows")
	}
	// These rows count the same records again, by top group.
	for _, kind := range []string{"TOP", "PAIR"} {
		if total, printed := totals[kind]; printed && total != totals["REC"] {
			return c, fmt.Errorf("counted %d records in its REC rows and %d in its %s rows", totals["REC"], total, kind)
		}
	}
	return c, nil
}

// Cell is what dump_cell_refs says of an interior.
type Cell struct {
	FormID     uint32 // as the plugin has it
	References int
}

// Cell runs dump_cell_refs on an interior of a plugin.
func (e *Engine) Cell(ctx context.Context, file, editorID string) (Cell, error) {
	return ask(ctx, e, CellReferences, ParseCell, file, editorID)
}

// ParseCell reads the output of dump_cell_refs.
func ParseCell(printed []byte) (Cell, error) {
	var cell Cell
	for _, line := range lines(printed) {
		if at := strings.LastIndex(line, " (form "); at >= 0 && strings.HasPrefix(line, "Cell ") {
			_, err := fmt.Sscanf(line[at:], " (form %x): %d references", &cell.FormID, &cell.References)
			if err != nil {
				return cell, unexpected(line)
			}
			return cell, nil
		}
	}
	return cell, lacking("count of references")
}
