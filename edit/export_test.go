package edit_test

import (
	"fmt"
	"testing"

	"github.com/byrokit/byrokit/edit"
)

func TestStaleCellOffsetsGetAWarning(t *testing.T) {
	// The cell lies after the worldspace's header and table, and the headers of three groups.
	for offsets, warnings := range map[string]int{"0 110": 0, "0 111": 1, "0 4000000000": 1} {
		text := `{byrokit_plugin: 1, game: sse, name: A.esp, records: [
			{type: WRLD, key: "000800:A.esp", fields: {cell_offsets: ` + offsets + `}},
			{type: CELL, key: "000801:A.esp", fields: {grid: {x: 0}}}]}`
		result, err := edit.ExportPlugin(t.Context(), []byte(text), edit.ExportOptions{FromText: true, Output: "A.esp"})
		if err != nil {
			t.Fatal(err)
		}
		if len(result.Warnings) != warnings {
			t.Errorf("%s: %v", offsets, result.Warnings)
		}
	}
}

func TestIDsThatALightPluginCannotHaveGetAWarning(t *testing.T) {
	for _, c := range []struct {
		flags, key, output string
		warnings           int
	}{
		{"light", "001800:A.esp", "A.esp", 1},
		{"none", "001800:A.esp", "A.esl", 1},
		{"none", "001800:A.esp", "A.esp", 0},
		{"light", "000FFF:A.esp", "A.esp", 0},
		{"light", "001800:Base.esm", "A.esp", 0},
	} {
		text := fmt.Sprintf(`{byrokit_plugin: 1, game: sse, name: A.esp,
			header: {flags: %s, fields: {masters: [{file: Base.esm}]}}, records: [{type: KYWD, key: %q}]}`, c.flags, c.key)
		result, err := edit.ExportPlugin(t.Context(), []byte(text), edit.ExportOptions{FromText: true, Output: c.output})
		if err != nil {
			t.Fatal(err)
		}
		if len(result.Warnings) != c.warnings {
			t.Errorf("%v: %v", c, result.Warnings)
		}
	}
}
