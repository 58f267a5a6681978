package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
)

func runOnBytes(t *testing.T, name string, data []byte, args ...string) (stdout string, status int) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	var out, messages bytes.Buffer
	status = Byrokit(append(args, path), &out, &messages)
	return out.String(), status
}

func TestPluginsAndStringTables(t *testing.T) {
	plugin := et.Plugin{Flags: 0x200, Masters: []string{"Base.esm"}}.Bytes(et.Top("GMST"), et.Top("STAT",
		et.Record("STAT", 0x800, et.Text("EDID", "Caf\xE9\x7F"), et.Sub("\x1b[2J", 1.5)).With(0x8000|et.Compressed)))
	table := et.StringTable(true, map[uint32]string{7: "\xB3uk\x1b"})
	for _, c := range []struct {
		name   string
		data   []byte
		args   string
		status int
		want   []string
	}{
		{"a.esp", plugin, "dump", 0, []string{
			"light plugin", "master 0: Base.esm", " 95  GRUP top STAT", "visible-when-distant, compressed",
			`editor_id: "Café\x7f"`, `_1b5b324a: 3FC00000(1.5)`,
		}},
		{"a.esp", plugin, "dump --game starfield", 0, []string{"full plugin", "update"}},
		{"a.esp", plugin, "dump --json", 0, []string{`"scale":"light"`, `"hex":"0000c03f"`, `"name":"top GMST","items":[]}`}},
		{"a.esp", plugin[:100], "dump --json", 1, []string{`"top GMST"`, `"error":"record header at offset 95`}},
		{"a.esp", plugin, "facts", 0, []string{`"record_count":1,"group_count":2,"subrecord_count":2,"records":{"STAT":1}`}},
		{"a.esp", plugin[:130], "check", 1, []string{"offset 95", "unexpected EOF"}},
		{"a_polish.DLSTRINGS", table, "dump --game skyrim", 0, []string{"windows-1250", `00000007  łuk\x1b`}},
		{"a.dlstrings", table, "dump --json --game skyrim --language pl", 0, []string{`"text":"łuk\u001b"`}},
		{"a.dlstrings", table[:20], "check", 1, []string{"string table", "unexpected EOF"}},
	} {
		out, status := runOnBytes(t, c.name, c.data, strings.Fields(c.args)...)
		if status != c.status || strings.Contains(out, "\x1b") || strings.Contains(c.args, "--json") &&
			!json.Valid([]byte(out)) {
			t.Errorf("%s %s: status %d:\n%s", c.args, c.name, status, out)
		}
		for _, want := range c.want {
			if !strings.Contains(out, want) {
				t.Errorf("%s %s: no %q in:\n%s", c.args, c.name, want, out)
			}
		}
	}
}
