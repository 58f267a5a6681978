package engine

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestRecordedValues(t *testing.T) {
	for _, c := range []struct {
		program    Program
		keys, want string
	}{
		{ShapeBounds, "0 vertices", "898"},
		{ShapeBounds, "0 as_printed max", "[6.27697372,131.850800,7.51430035]"},
		{ShapeMaterials, "0 shader_type", "4"},
		{ShapeMaterials, "0 as_printed specular_strength", "2.69"},
		{CellRotations, "forms 0102C358 as_printed degrees", "[271.88,92.74,-91.02]"},
		{CellOutliers, "forms 01039E3E as_printed position", "[89.4,-550.5,105.6]"},
		{CellOutliers, "forms 0100FEA4 as_printed scale", "0.1800"},
		{CellOutliers, "forms 0100FEA4 links NAME", `["00062516"]`},
	} {
		parse := func(printed []byte) (Answer, error) { return ParseValues(c.program, printed) }
		for _, answer := range sample(t, string(c.program)+".txt", parse) {
			keys := strings.Fields(c.keys)
			last := len(keys) - 1
			got, err := json.Marshal(at(answer, keys[:last]...)[keys[last]])
			if string(got) != c.want {
				t.Errorf("%s %s: got %s, %v; want %s", c.program, c.keys, got, err, c.want)
			}
		}
	}
}

func TestRecordedDrift(t *testing.T) {
	for _, answer := range sample(t, "nif_stats.drift.txt", ParseDrift) {
		if answer["blocks"] != json.Number("6") || at(answer, "types")["NiSkinData"] != "drift=+12098×1" {
			t.Errorf("got %v", answer)
		}
	}
}

func TestOtherValuesAreRefused(t *testing.T) {
	for p := range valueParsers {
		if _, err := ParseValues(p, []byte("hello\nworld\n")); err == nil {
			t.Errorf("%s: other text is accepted", p)
		}
	}
	for printed, p := range map[string]Program{
		"mesh[0] verts=3 translation=[0, 0, 0] aabb min=[0, 0, 0] max=[1, 1, 1]\n": ShapeBounds,
		"mesh[0] verts=three\nOVERALL aabb min=[0, 0, 0] max=[1, 1, 1]\n":          ShapeBounds,
		"# a.nif (BSVER 100)  — 1 meshes\nmesh kind\n":                             ShapeMaterials,
		"# Hall (00000900) — 2 REFRs\n=== TOP 2 REFRs by angle ===\nform_id\n":     CellRotations,
		"# Hall (00000900) — 2 REFRs\n":                                            CellOutliers,
	} {
		if _, err := ParseValues(p, []byte(printed)); err == nil {
			t.Errorf("%s: %q is accepted", p, printed)
		}
	}
	if _, err := ParseDrift([]byte("─ Drift histogram (2 events across 2 type(s)) ─\n 1 NiNode drift=+4×1\n")); err == nil {
		t.Error("half a drift histogram is accepted")
	}
}
