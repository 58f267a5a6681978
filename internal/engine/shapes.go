package engine

import (
	"context"
	"strconv"
	"strings"
)

var (
	boundsLine = pattern(`mesh\[<i>\] verts=<i> translation=\[<n>,<n>,<n>\] aabb min=\[<n>,<n>,<n>\] max=\[<n>,<n>,<n>\]`)
	boundsEnd  = pattern(`OVERALL aabb min=\[<n>,<n>,<n>\] max=\[<n>,<n>,<n>\]`)
)

// parseBounds reads the output of lod_probe.
func parseBounds(all []string) (Answer, error) {
	if len(all) == 0 || !boundsEnd.MatchString(all[len(all)-1]) {
		return nil, lacking("closing OVERALL line")
	}
	shapes := all[:len(all)-1]
	answer := Answer{"count": len(shapes)}
	for i, line := range shapes {
		g := boundsLine.FindStringSubmatch(line)
		if g == nil || g[1] != strconv.Itoa(i) {
			return nil, unexpected(line)
		}
		answer[g[1]] = Answer{"vertices": number(g[2]), AsPrinted: Answer{
			"translation": exactList(g[3:6]...), "min": exactList(g[6:9]...), "max": exactList(g[9:12]...),
		}}
	}
	return answer, nil
}

var (
	materialsHead = pattern(`#.*\(BSVER <i>\) — <i> meshes`)
	materialLine  = pattern(`.*? <i> \S+ \S+ <n> <n> <n> <n> <n> (?:-|mat|lit|fx) ([01]) [01]` +
		` (?:<n>/<n>/<n>|\(none\))\s\s(.*?)`)
)

// parseMaterials reads the output of material_dump.
func parseMaterials(all []string) (Answer, error) {
	head := find(all[:min(1, len(all))], materialsHead)
	if head == nil || head[2] != strconv.Itoa(len(all)-2) {
		return nil, lacking("line for each of the meshes that it counts")
	}
	answer := Answer{"count": len(all) - 2}
	for i, line := range all[2:] {
		g := materialLine.FindStringSubmatch(line)
		if g == nil {
			return nil, unexpected(line)
		}
		values := Answer{
			"glossiness": number(g[2]), "environment_scale": number(g[3]), "specular_strength": number(g[4]),
			"specular_luminance": number(g[5]), "emissive_multiple": number(g[6]),
		}
		if g[8] != "" {
			values["vertex_alpha"] = numberList(g[8:11]...)
		}
		shape := Answer{"shader_type": number(g[1]), "blends": g[7] == "1", AsPrinted: values}
		setText(shape, "texture", strings.TrimSpace(g[11]))
		answer[strconv.Itoa(i)] = shape
	}
	return answer, nil
}

var (
	driftHead = pattern(`─+ Drift histogram (?:\(<i> events across <i> type\(s\)\) )?─+`)
	driftLine = pattern(`<i> (\S+) (drift=.*?)`)
)

// Drift runs nif_stats for the block types that it reads too far or not far enough.
func (e *Engine) Drift(ctx context.Context, file string) (Answer, error) {
	out, err := e.run(ctx, NIFStats, file, "--drift-histogram", "--all")
	if err != nil {
		return nil, err
	}
	answer, err := ParseDrift(out.stdout)
	if out.exit != nil && (out.status != 1 || err != nil) { // status 1 is how it says that a file is not clean
		return nil, out.crash()
	}
	return answer, err
}

// ParseDrift reads the output of "nif_stats --drift-histogram".
func ParseDrift(printed []byte) (Answer, error) {
	all, types := lines(printed), Answer{}
	head := find(all, driftHead)
	for _, line := range all {
		if g := driftLine.FindStringSubmatch(line); g != nil {
			types[g[2]] = g[3]
		}
	}
	switch {
	case head != nil && head[1] == "" && len(types) == 0 && strings.Contains(string(printed), "No drift detected"):
		return Answer{"blocks": 0}, nil
	case head == nil || head[2] != strconv.Itoa(len(types)):
		return nil, lacking("whole drift histogram")
	}
	return Answer{"blocks": number(head[1]), "types": types}, nil
}
