package ecs

import (
	"fmt"
	"strings"
)

// Report is the analysis of a schedule.
type Report struct {
	// Systems are listed stage by stage, the parallel before the exclusive.
	Systems []System
	// Pairs has every two parallel systems that share a stage. Exclusive systems are not paired.
	Pairs []Pair
}

// Pair is the analysis of two systems, of which Left was added first.
type Pair struct {
	Stage       Stage
	Left, Right string
	Analysis
}

// Report analyses the schedule.
func (s *Scheduler) Report() Report {
	var report Report
	for _, e := range s.entries() {
		report.Systems = append(report.Systems, e.System)
	}
	for _, st := range s.stages {
		for i, left := range st.parallel {
			for _, right := range st.parallel[i+1:] {
				analysis := Analyze(left.Access, right.Access)
				report.Pairs = append(report.Pairs, Pair{left.Stage, left.Name, right.Name, analysis})
			}
		}
	}
	return report
}

// Count returns the number of pairs with the verdict.
func (r Report) Count(v Verdict) int {
	n := 0
	for _, pair := range r.Pairs {
		if pair.Verdict == v {
			n++
		}
	}
	return n
}

// String lists each stage's systems and the pairs that cannot overlap, then the totals.
func (r Report) String() string {
	var b strings.Builder
	for stage := range stageCount {
		heading := stage.String() + "\n"
		for _, system := range r.Systems {
			if system.Stage != stage {
				continue
			}
			phase := "parallel "
			if system.Exclusive {
				phase = "exclusive"
			}
			fmt.Fprintf(&b, "%s  %s %s: %s\n", heading, phase, system.Name, system.Access)
			heading = ""
		}
		for _, pair := range r.Pairs {
			if pair.Stage == stage && pair.Verdict != NoConflict {
				fmt.Fprintf(&b, "  %s\n", pair)
			}
		}
	}
	fmt.Fprintf(&b, "systems: %d, pairs: %d, conflicts: %d, unknown: %d\n",
		len(r.Systems), len(r.Pairs), r.Count(Conflict), r.Count(Unknown))
	return b.String()
}

// String gives the verdict and its causes, as in "conflict  move and draw: main.Position (writes/reads)".
func (p Pair) String() string {
	var causes []string
	if p.LeftUndeclared {
		causes = append(causes, p.Left+" is undeclared")
	}
	if p.RightUndeclared {
		causes = append(causes, p.Right+" is undeclared")
	}
	for _, c := range p.Clashes {
		left, right := request{write: c.LeftWrites}, request{write: c.RightWrites}
		causes = append(causes, fmt.Sprintf("%s (%s/%s)", c.Type, left.verb(), right.verb()))
	}
	line := fmt.Sprintf("%-9s %s and %s", p.Verdict, p.Left, p.Right)
	if len(causes) == 0 {
		return line
	}
	return line + ": " + strings.Join(causes, ", ")
}
