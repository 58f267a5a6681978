package crosscheck

import (
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/internal/sweep"
)

// probesKey holds the failures of the programs that probe a plugin's records.
const probesKey = "probes"

// probedTypes are the records that probe_form knows in every game, by their model or else their editor ID.
var probedTypes = []esm.Type{"STAT", "MSTT", "FURN", "DOOR", "ACTI", "CONT", "TREE", "LVLI", "LVLN", "NPC_"}

// recordQuestions chooses what to ask the engine's record probes about a plugin.
func recordQuestions(f *sweep.File) []question {
	w, err := walkPlugin(f)
	if err != nil {
		return nil // the comparison reports a plugin that we cannot read
	}
	plan := probePlan{path: f.Disk.Path, asked: map[string]bool{}}
	for w.Next() {
		header, isRecord := w.Header()
		if isRecord && header.Flags&esm.FlagDeleted == 0 && plan.wants(header, w.Parents()) {
			record, err := w.Record()
			if err != nil {
				break
			}
			plan.add(record)
		}
	}
	if plan.forms != nil {
		plan.ask(engine.FormProbe, "forms", plan.forms...)
	}
	return plan.questions
}

// probePlan gathers the questions about one plugin. Each run reads the whole plugin, so it asks about few records.
type probePlan struct {
	path      string
	questions []question
	asked     map[string]bool
	interior  string // the editor ID of the interior that the walk is in
	forms     []string
	dumped    []esm.Type
}

// ask adds a run, unless the program was already asked about the subject.
func (p *probePlan) ask(program engine.Program, subject string, args ...string) {
	if p.asked[string(program)+subject] {
		return
	}
	p.asked[string(program)+subject] = true
	q := valuesQuestion(program, []string{probesKey, subject}, p.path, args...)
	q.merged = true
	p.questions = append(p.questions, q)
}

// wants asks what a record's header calls for, and reports whether its content matters too.
func (p *probePlan) wants(header esm.RecordHeader, parents []esm.Group) bool {
	if len(p.dumped) < maxDumpedTypes && !slices.Contains(p.dumped, header.Type) && isPlain(string(header.Type)) {
		p.dumped = append(p.dumped, header.Type)
		p.ask(engine.RecordBytes, header.FormID.String(), string(header.Type), header.FormID.String())
	}
	switch header.Type {
	case "CELL":
		p.interior = ""
		return len(parents) > 0 && parents[0].Label == cellLabel
	case "ACHR":
		if p.interior != "" {
			p.ask(engine.CellActors, p.interior, p.interior)
		}
	case "WRLD":
		p.ask(engine.ExteriorCells, "exteriors", "", "")
	case "NAVM":
		p.ask(engine.Navmeshes, "navmeshes")
	}
	return header.Type == "WTHR" || slices.Contains(probedTypes, header.Type) && len(p.forms) < maxProbedForms
}

func (p *probePlan) add(record esm.Record) {
	subrecord, _ := record.Subrecord("EDID")
	name := subrecord.Text()
	if name == "" || !isPlain(name) {
		return
	}
	switch record.Type {
	case "CELL":
		p.interior = name
		p.ask(engine.CellOutliers, name, name, strconv.Itoa(maxListedReferences))
		p.ask(engine.CellRotations, name, name, strconv.Itoa(maxListedReferences))
		return
	case "WTHR":
		p.ask(engine.WeatherBytes, "weather", name)
		return
	case "NPC_":
		p.ask(engine.ActorBytes, "actor", name)
	}
	if model, _ := record.Subrecord("MODL"); model.Text() != "" || strings.HasPrefix(string(record.Type), "LVL") {
		p.forms = append(p.forms, record.FormID.String())
	}
}

// isPlain reports whether a name survives as a program's argument and in its output.
func isPlain(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' })
}
