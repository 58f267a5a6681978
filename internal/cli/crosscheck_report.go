package cli

import (
	"slices"
	"strings"

	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/oracle/crosscheck"
)

// examplesPerCause is how many explained differences are listed without --all.
const examplesPerCause = 3

func (a *app) printComparison(result crosscheckResult, flags *crosscheckFlags) {
	for _, cause := range result.Causes {
		a.linef("%s: %s in %s", cause.Cause, text.Count(cause.Differences, "difference"),
			text.Count(cause.Files, "file"))
		if cause.Explanation != "" {
			a.linef("  %s", cause.Explanation)
		}
		listed := 0
		for _, d := range result.Differences {
			if slices.Contains(d.Causes, cause.Cause) && (flags.all || flags.strict || listed < examplesPerCause) {
				a.printDifference(d)
				listed++
			}
		}
		if listed < cause.Differences {
			a.linef("  and %d more, which --all lists", cause.Differences-listed)
		}
		a.linef("")
	}
	a.printUnexplained(result.Comparison)
	a.printPrograms(result.Programs)
	a.linef("%s and %s compared: %s, %d unexplained", text.Count(result.Files, "file"),
		text.Count(result.Fields, "value"),
		text.Count(len(result.Differences), "difference"), result.Unexplained)
	if result.NotCompared > 0 {
		a.linef("the other reader says nothing of %s", text.Count(result.NotCompared, "more file"))
	}
	outside := result.Unexplained
	for _, part := range result.Parts {
		outside -= part.New
	}
	if outside > 0 {
		a.linef("outside the five parts below: %s", text.Count(outside, "new difference"))
	}
	a.linef("")
	a.printParts(result.Parts)
}

func (a *app) printParts(parts []crosscheck.PartResult) {
	for _, p := range parts {
		if p.NotChecked != "" {
			a.linef("%-20s  not checked: %s", p.Title, p.NotChecked)
			continue
		}
		notes := slices.Concat([]string{p.Source}, p.Readers)
		if p.Gap != "" {
			notes = append(notes, p.Gap)
		}
		a.linef("%-20s  %s compared, %s, %d new (%s)", p.Title, text.Count(p.Values, "value"),
			text.Count(p.Known, "known difference"), p.New, strings.Join(notes, "; "))
	}
}

func (a *app) printDifference(d crosscheck.Difference) {
	value := func(raw []byte) string {
		if string(raw) == "null" {
			return "absent"
		}
		return string(raw)
	}
	unit := "offset"
	if d.Part == crosscheck.ECS {
		unit = "line"
	}
	a.linef("  %s %s: ours %s, theirs %s (%s %d)", d.File, d.Field, value(d.Ours), value(d.Theirs), unit, d.Offset)
}

func (a *app) printUnexplained(c *crosscheck.Comparison) {
	if c.Unexplained > 0 {
		a.linef("unexplained: %s", text.Count(c.Unexplained, "difference"))
		dump := ""
		for _, d := range c.Differences {
			if len(d.Causes) > 0 {
				continue
			}
			a.printDifference(d)
			if d.Dump != dump && d.Dump != "" {
				a.linef("    see: %s", d.Dump)
			}
			dump = d.Dump
		}
		a.linef("")
	}
	for _, name := range c.Missing {
		a.linef("not found: %s", name)
	}
	for _, k := range c.Unused {
		a.linef("known, but did not occur: %s %s", k.File, k.Field)
	}
}

func (a *app) printPrograms(programs []crosscheck.ProgramRuns) {
	if len(programs) == 0 {
		return
	}
	runs := newTable("program", "runs", "of", "failed")
	var absent []string
	for _, p := range programs {
		if p.Present {
			runs.add(p.Name, p.Runs, p.Possible, p.Failed)
		} else {
			absent = append(absent, p.Name)
		}
	}
	a.printTable(runs)
	if absent != nil {
		a.linef("absent: %s", strings.Join(absent, ", "))
	}
	a.linef("")
}
