package edit_test

import (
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
