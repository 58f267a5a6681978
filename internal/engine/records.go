package engine

import (
	"regexp"
	"strconv"
	"strings"
)

// The parsers in this file give keys for the top of a plugin's line, most of them in "forms".

var (
	cellHead     = pattern(`# .* \(<id>\) — <i> REFRs`)
	emptyCell    = pattern(`Cell .* \(<id>\) has <i> REFRs\.`)
	meanLine     = pattern(`position mean: \(<n>,<n>,<n>\)`)
	spreadLine   = pattern(`position stddev: \(<n>,<n>,<n>\)`)
	scaleLine    = pattern(`scale range: \[<n> \.\. <n>\].*`)
	tableHead    = pattern(`=== (?:(Scale|Non-axis-aligned rotation|Position) outliers \(top <i>\)|(TOP) <i> REFRs).*===`)
	scaleRow     = pattern(`<id> <id> <n> <n>(?: .*)?`)
	placementRow = pattern(`<id> <id> <n> <n> <n> <n>(?: .*)?`)
)

// parseOutliers reads the output of cell_refr_outliers.
func parseOutliers(all []string) (Answer, error) {
	answer := Answer{}
	if g := find(all, emptyCell); g != nil {
		at(answer, "forms", formID(g[1]))["references"] = number(g[2])
		return answer, nil
	}
	head, mean, spread, scales := find(all, cellHead), find(all, meanLine), find(all, spreadLine), find(all, scaleLine)
	if head == nil || mean == nil || spread == nil || scales == nil {
		return nil, lacking("distribution of references")
	}
	at(answer, "forms")[formID(head[1])] = Answer{"references": number(head[2]), AsPrinted: Answer{
		"mean_position": numberList(mean[1:]...), "position_spread": numberList(spread[1:]...),
		"scale_range": numberList(scales[1:]...),
	}}
	return answer, readTables(answer, all, 3)
}

// parseRotations reads the output of cell_rot_sweep.
func parseRotations(all []string) (Answer, error) {
	answer, head := Answer{}, find(all, cellHead)
	if head == nil {
		return nil, lacking("count of references")
	}
	at(answer, "forms", formID(head[1]))["references"] = number(head[2])
	return answer, readTables(answer, all, 1)
}

// readTables reads so many tables of references. Each has a title that counts its rows, and a line of headings.
func readTables(answer Answer, all []string, tables int) error {
	for i, line := range all {
		title := tableHead.FindStringSubmatch(line)
		if title == nil {
			continue
		}
		tables--
		rows, err := strconv.Atoi(title[2] + title[4])
		if err != nil || rows < 0 || rows > len(all)-i-2 {
			return lacking("row for each reference that it counts")
		}
		for _, row := range all[i+2:][:rows] {
			if !readRow(answer, title[1], row) {
				return unexpected(row)
			}
		}
	}
	if tables != 0 {
		return lacking("table of references")
	}
	return nil
}

func readRow(answer Answer, table, row string) bool {
	form := placementRow
	if table == "Scale" {
		form = scaleRow
	}
	g := form.FindStringSubmatch(row)
	if g == nil {
		return false
	}
	reference := at(answer, "forms", formID(g[1]))
	at(reference, "links")["NAME"] = []string{formID(g[2])}
	switch values := at(reference, AsPrinted); table {
	case "Scale":
		values["scale"] = number(g[3])
	case "Position":
		values["position"] = numberList(g[3:6]...)
	default:
		values["degrees"] = numberList(g[3:6]...)
	}
	return true
}

var (
	actorsHead = pattern(`CELL .* form=<id> refs=<i> direct_npc=<i> lvln=<i>`)
	actorLine  = pattern(`NPC ref=<id> base=<id> edid=.* level=<i> pos=\(<n>,<n>,<n>\) factions=\[(.*?)\]` +
		` actor_values=.* health_offset=<i> outfit=(\S+) death_item=(\S+) weapons=.*`)
	membership = regexp.MustCompile(`([0-9A-F]{8}):[^:]*:rank=(0|-?[1-9]\d*)`)
)

// parseActors reads the output of probe_combat_fixture.
func parseActors(all []string) (Answer, error) {
	answer, head, listed := Answer{}, find(all, actorsHead), 0
	for _, line := range all {
		g := actorLine.FindStringSubmatch(line)
		if g == nil {
			continue
		}
		listed++
		factions := []string{}
		for _, member := range membership.FindAllStringSubmatch(g[7], -1) {
			factions = append(factions, member[1])
		}
		at(answer, "forms")[formID(g[1])] = Answer{
			"links": Answer{"NAME": []string{formID(g[2])}}, AsPrinted: Answer{"position": numberList(g[4:7]...)},
		}
		at(answer, "forms")[formID(g[2])] = Answer{
			"level": number(g[3]), "health_offset": number(g[8]),
			"links": Answer{"SNAM": factions, "DOFT": optionalLink(g[9]), "INAM": optionalLink(g[10])},
		}
	}
	if head == nil || head[3] != strconv.Itoa(listed) {
		return nil, lacking("line for each actor that it counts")
	}
	at(answer, "forms", formID(head[1]))["references"] = number(head[2])
	return answer, nil
}

func optionalLink(printed string) []string {
	if printed == "none" || printed == "00000000" {
		return []string{}
	}
	return []string{printed}
}

var (
	worldLine    = pattern(`worldspace '(.*)' \(<i> ext cells\).*`)
	exteriorLine = pattern(`grid \(<i>,<i>\) refs=<i> land=(true|false) edid='(.*)'`)
	centroidLine = pattern(`→ centroid .*`)
)

// parseExteriors reads the output of find_ext_cell.
func parseExteriors(all []string) (Answer, error) {
	answer, count := Answer{}, 0
	var world Answer
	for _, line := range all {
		head, cell := worldLine.FindStringSubmatch(line), exteriorLine.FindStringSubmatch(line)
		switch {
		case head != nil:
			world = at(answer, "exteriors", strings.ToLower(head[1]))
		case cell != nil && world != nil:
			count++
			square := Answer{"references": number(cell[3]), "land": cell[4] == "true"}
			setText(square, "editor_id", cell[5])
			world[cell[1]+","+cell[2]] = square
		case !centroidLine.MatchString(line):
			return nil, unexpected(line)
		}
	}
	answer["exterior_count"] = count
	return answer, nil
}

var formLine = pattern(`<id> (?:\S+ (model|editor_id)=(".*")(?: procedure=\d+)?|(NOT FOUND) .*|CREA .*)`)

// parseForms reads the output of probe_form.
func parseForms(all []string) (Answer, error) {
	if len(all) == 0 {
		return nil, lacking("form")
	}
	answer := Answer{}
	for _, line := range all {
		g := formLine.FindStringSubmatch(line)
		if g == nil {
			return nil, unexpected(line)
		}
		form := at(answer, "forms", formID(g[1]))
		form["found"] = g[4] == ""
		if text, ok := unquote(g[3]); ok {
			setText(form, g[2], text)
		}
	}
	return answer, nil
}

var (
	recordHead    = pattern(`== .*\((?:form )?<id>\) ==`)
	subrecordLine = pattern(`(?:\d+ )?(\S{1,4}) len=<i> (?:text=.* )?hex=\[([0-9a-f,\s]*)\]`)
)

// parseSubrecords returns the parser of a program that prints the first bytes of subrecords, up to a limit.
func parseSubrecords(limit int) func([]string) (Answer, error) {
	digits := strings.NewReplacer(",", "", " ", "")
	return func(all []string) (Answer, error) {
		answer := Answer{}
		var record Answer
		for _, line := range all {
			head, g := recordHead.FindStringSubmatch(line), subrecordLine.FindStringSubmatch(line)
			switch {
			case head != nil:
				record = Answer{}
				at(answer, "forms", formID(head[1]), "first_bytes")[strconv.Itoa(limit)] = record
			case g != nil && record != nil:
				earlier, _ := record[g[1]].([]string)
				record[g[1]] = append(earlier, g[2]+":"+digits.Replace(g[3]))
			case strings.Contains(line, " hex=") && !strings.ContainsFunc(line, isOdd):
				return nil, unexpected(line)
			}
		}
		if record == nil {
			return nil, lacking("record")
		}
		return answer, nil
	}
}

// isOdd is true of the control characters in some subrecord types, such as the numbered ones of a weather.
func isOdd(r rune) bool { return r < ' ' }

var (
	navmeshCount  = pattern(`.*: <i> NAVM`)
	navmeshBlobs  = pattern(`blob retained <i>/.*`)
	navmeshTotals = pattern(`<i> vertices, <i> triangles, .*`)
)

// parseNavmeshes reads the output of dump_navmesh for a whole plugin.
func parseNavmeshes(all []string) (Answer, error) {
	count, blobs, totals := find(all, navmeshCount), find(all, navmeshBlobs), find(all, navmeshTotals)
	if count == nil || blobs == nil || totals == nil {
		return nil, lacking("totals of navmeshes")
	}
	navmeshes := Answer{"count": number(count[1])}
	if blobs[1] == "0" { // otherwise the totals leave out the layouts that it says it does not know
		navmeshes["vertices"], navmeshes["triangles"] = number(totals[1]), number(totals[2])
	}
	return Answer{"navmeshes": navmeshes}, nil
}
