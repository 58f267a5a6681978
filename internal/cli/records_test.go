package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
)

// recordFiles has a small install in Data, and plugins that are odd in one way each.
func recordFiles() fixture.Files {
	named := func(recordType string, id uint32, name string, fields ...et.Field) et.Node {
		return et.Record(recordType, id, append([]et.Field{et.Text("EDID", name)}, fields...)...)
	}
	pan := func(fields ...et.Field) et.Node { return et.Top("MISC", named("MISC", 0x800, "Pan", fields...)) }
	const getItemCount = 47
	vague := et.Plugin{Game: game.Fallout3}.Bytes(pan(et.Sub("SCRI", 0x801)))
	patch := et.Plugin{Game: game.Starfield, Masters: []string{"Starfield.esm", "Small.esm"}}.Bytes(
		et.Top("FLST", named("FLST", 0x01000800, "List", et.Sub("LNAM", uint32(0xFE000801)))))
	return fixture.Files{
		"Data/Base.esm": et.Plugin{Flags: 1}.Bytes(
			et.Top("KYWD", named("KYWD", 0x801, "Kitchen")),
			pan(et.Sub("KSIZ", 1), et.Sub("KWDA", 0x801), et.Sub("DATA", 0x801, 2.5))),
		"Data/Mod.esp": et.Plugin{Masters: []string{"Base.esm"}}.Bytes(et.Top("COBJ",
			named("COBJ", 0x01000800, "Recipe", et.Sub("CTDA", 0x60, 2.0, getItemCount, 0x800, 0, 0, 0, -1),
				et.Sub("BNAM", 0x801)).With(et.Compressed))),
		"Odd.esp":           et.Plugin{}.Bytes(pan(et.Sub("DATA", 1, 2.0, 3), et.Sub("ZZZZ", 0x801))),
		"Lying.esp":         et.Plugin{}.Bytes(pan(et.Sub("VMAD", []uint16{5, 2, 0xFFFF}))),
		"Vague.esp":         vague,
		"told/Vague.esp":    vague,
		"told/Fallout3.esm": et.Plugin{Game: game.Fallout3, Flags: 1}.Bytes(),
		"76.esm":            et.Plugin{Game: game.Fallout76}.Bytes(pan(et.Sub("DATA", 1, 2.0))),
		"Patch.esm":         patch,
		"whole/Patch.esm":   patch,
		"whole/Small.esm":   et.Plugin{Game: game.Starfield, Flags: 0x101}.Bytes(),
		"Starfield.esm": et.Plugin{Game: game.Starfield}.Bytes(
			et.Top("GPOG", named("GPOG", 0x800, "Options", et.Sub("GOGL", 0x801), et.Sub("ZZZZ")))),
	}
}

// recordCalls gives each call's exit status, and what it prints. A leading "!" means that it must not print that.
var recordCalls = []struct {
	call   string
	status int
	want   []string
}{
	{"dump Data/Mod.esp", 0, []string{
		"master 0: Base.esm", "COBJ    1          0        0", "Subject.GetItemCount(000800:Base.esm) >= 2",
	}},
	{"dump Data/Mod.esp --json", 0, []string{`"types":[{"type":"COBJ","new":1,"overrides":0,"deleted":0}]`}},
	{"dump Data/Mod.esp --record Recipe --data Data", 0, []string{"GetItemCount(000800:Base.esm Pan) >= 2"}},
	{"dump Pan --data Data", 0, []string{"keywords: 000801:Base.esm Kitchen", "weight 2.5", "!keyword_count"}},
	{"dump Data/Base.esm --record Pan --fields", 0, []string{"keyword_count"}},
	{"dump meshes/pan.nif --data Nowhere", 2, []string{"no such file", "no Data folder"}},

	{"find --links-to Kitchen --data Data", 0, []string{"Pan", "Recipe"}},
	{"find --links-to 800:Base.esm --data Data", 0, []string{"Recipe", "!Pan"}},
	{"find --links-to Kitchen --type MISC --data Data --json", 0, []string{`"count": 1`}},
	{"find --links-to Recipe --data Data", 0, []string{"no winning record that links to 000800:Mod.esp"}},
	{"find --links-to Kichen --data Data", 1, []string{`did you mean "Kitchen"`}},

	{"facts --records Data/Mod.esp", 0, []string{
		`"record":"000800:Mod.esp","type":"COBJ","links":["000800:Base.esm","000801:Base.esm"],"undecoded":0}`,
	}},
	{"facts --records Odd.esp", 0, []string{`"links":[],"undecoded":8}`}},

	{"census MISC.data.weight Data", 0, []string{"2.5", "1 value in 1 record"}},
	{"census MISC.keywords --by editor_id --where data.value=0x801 Data", 0, []string{"000801:Base.esm  Pan"}},
	{"census MISC.field.name Data", 0, []string{"1 without one"}},
	{"census MISC.data.wieght Data", 2, []string{`did you mean "weight"`}},
	{"census MISC.data.weight --as f32 Data", 2, []string{"only a subrecord"}},

	{"check Data", 0, []string{"!warning:"}},
	{"check Odd.esp", 0, []string{"offset 114: record MISC 00000800: subrecord DATA", "ZZZZ", "[esm-unexplained]"}},
	{"check Lying.esp", 1, []string{"MISC 00000800", "VMAD"}},
	{"check Starfield.esm", 0, []string{"subrecord ZZZZ", "!GOGL"}},
	{"check 76.esm", 0, []string{"Fallout 76's MISC; the rest is not decoded"}},
	{"dump 76.esm --record Pan", 0, []string{`editor_id: "Pan"`, "_DATA:", "the rest is not decoded"}},

	{"dump Patch.esm", 0, []string{"Small.esm is absent and is taken to be full", "!Starfield.esm is absent"}},
	{"facts --records Patch.esm", 0, []string{"[esm-assumed-scale]"}},
	{"facts --records whole/Patch.esm", 0, []string{`"links":["000801:Small.esm"]`, "!warning"}},
	{"check Patch.esm", 0, []string{"!warning:"}},

	{"check Vague.esp", 0, []string{"name it with --game"}},
	{"dump Vague.esp", 0, []string{"name it with --game"}},
	{"facts --records Vague.esp", 1, []string{"name it with --game", "!links"}},
	{"census MISC.script Vague.esp", 1, []string{"name it with --game"}},
	{"export Vague.esp -o Copy.esp", 1, []string{"name it with --game"}},
	{"facts --records Vague.esp --game fo3", 0, []string{`"links":["000801:Vague.esp"]`}},
	{"facts --records told/Vague.esp", 0, []string{`"links":["000801:Vague.esp"]`}},
	{"check told/Vague.esp", 0, []string{"!--game"}},
	{"census MISC.script told", 0, []string{"000801:Vague.esp"}},

	{"export Odd.esp -o Odd.esp --force", 2, []string{"inputs are never changed"}},
}

func TestRecordsByTheirFields(t *testing.T) {
	t.Chdir(recordFiles().Folder(t))
	for _, c := range recordCalls {
		var out bytes.Buffer
		status := Byrokit(strings.Fields(c.call), &out, &out)
		if status != c.status {
			t.Errorf("%s: status %d, want %d:\n%s", c.call, status, c.status, &out)
		}
		for _, want := range c.want {
			words, forbidden := strings.CutPrefix(want, "!")
			if strings.Contains(out.String(), words) == forbidden {
				t.Errorf("%s: want %q of:\n%s", c.call, want, &out)
			}
		}
	}
}

func TestPluginsAreCopiedIdentically(t *testing.T) {
	files := recordFiles()
	t.Chdir(files.Folder(t))
	for _, name := range []string{"Data/Base.esm", "Data/Mod.esp", "Odd.esp", "told/Vague.esp", "76.esm"} {
		var out bytes.Buffer
		copied := filepath.Join(t.TempDir(), "Copy.esp")
		status := Byrokit([]string{"export", name, "-o", copied}, &out, &out)
		data, err := os.ReadFile(copied)
		if status != 0 || err != nil || !bytes.Equal(data, files[name]) {
			t.Errorf("%s: status %d, %v, or the copy differs:\n%s", name, status, err, &out)
		}
	}
}
