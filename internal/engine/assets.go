package engine

import (
	"strings"
)

var (
	materialValues = pattern(`v=<i> pbr=(true|false) spec_enabled=(true|false) spec_color=\[<n>,<n>,<n>\]` +
		` spec_mult=<n> smoothness=<n>`)
	materialTemplate = pattern(`spec_saturation=.* template=(?:None|Some\((".*")\)|(".*"))`)
	materialRefusal  = pattern(`(.*?\.bgsm): ((?:extract|parse) error .*|BGEM)`)
)

// parseMaterialFiles reads the output of dump_bgsm, which has three lines for each material that it can read.
func parseMaterialFiles(all []string) (Answer, error) {
	answer, count := Answer{}, 0
	key := strings.NewReplacer(`\`, "/").Replace
	for ; len(all) > 0; count++ {
		if g := materialRefusal.FindStringSubmatch(all[0]); g != nil {
			answer[key(g[1])], all = Answer{"refused": quote(g[2])}, all[1:]
			continue
		}
		if len(all) < 3 {
			return nil, unexpected(all[0])
		}
		g, template := materialValues.FindStringSubmatch(all[1]), materialTemplate.FindStringSubmatch(all[2])
		if g == nil || template == nil {
			return nil, unexpected(all[1] + all[2])
		}
		material := Answer{
			"version": number(g[1]), "pbr": g[2] == "true", "specular_enabled": g[3] == "true",
			AsPrinted: Answer{
				"specular_color": exactList(g[4:7]...), "specular_mult": number(g[7]), "smoothness": number(g[8]),
			},
		}
		root, _ := unquote(template[1] + template[2]) // None gives no text
		setText(material, "root_material", root)
		answer[key(all[0])], all = material, all[3:]
	}
	answer["count"] = count
	return answer, nil
}

var (
	scriptTotals = pattern(`total <i> ok <i> failed <i>`)
	opcodeLine   = pattern(`([a-z_]+) <i>`)
	unseenLine   = pattern(`\(never seen: (.*)\)`)
)

// parseScripts reads the output of pex_corpus_smoke.
func parseScripts(all []string) (Answer, error) {
	totals, opcodes := find(all, scriptTotals), Answer{}
	for _, line := range all {
		if g := opcodeLine.FindStringSubmatch(line); g != nil {
			opcodes[g[1]] = number(g[2])
		}
	}
	if unseen := find(all, unseenLine); unseen != nil {
		for name := range strings.SplitSeq(unseen[1], ", ") {
			opcodes[name] = 0
		}
	}
	if totals == nil || len(opcodes) == 0 {
		return nil, lacking("totals and opcodes")
	}
	return Answer{"files": number(totals[1]), "unread": number(totals[3]), "opcodes": opcodes}, nil
}
