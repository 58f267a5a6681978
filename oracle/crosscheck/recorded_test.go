package crosscheck_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/oracle/crosscheck"
	"github.com/byrokit/byrokit/oracle/facts"
	"github.com/byrokit/byrokit/oracle/trace"
)

const specimens = "../../testdata/Specimens"

// recorded returns the engine's answers about the specimens.
func recorded(names ...string) (lines []facts.Facts) {
	for _, name := range names {
		saved := fixture.Must(os.ReadFile(filepath.Join(specimens, "..", "answers", name+".jsonl")))
		lines = append(lines, fixture.Must(facts.Read(bytes.NewReader(saved)))...)
	}
	return lines
}

func compareSpecimens(t *testing.T, dir string, g game.Game, theirs []facts.Facts) *crosscheck.Comparison {
	t.Helper()
	install := fixture.Must(datadir.Open(datadir.Options{Data: dir, Game: g, PluginList: filepath.Join(dir, "plugins.txt")}))
	defer install.Close()
	var opts crosscheck.Options
	opts.Install = install
	return fixture.Must(crosscheck.Files(t.Context(), []string{dir}, theirs, opts))
}

func TestTheRecordedEngineAgreesInAllFiveParts(t *testing.T) {
	result := compareSpecimens(t, specimens, game.SkyrimSE, recorded("programs", "reader"))
	if !result.OK() || len(result.Parts) != 5 {
		t.Errorf("missing %q, differences %q", result.Missing, summary(result))
	}
	for _, p := range result.Parts {
		isWhole := p.Values > 0 && p.Gap == "" && p.NotChecked == ""
		if !isWhole || p.Source != "recorded" || !slices.Equal(p.Readers, []string{"ByroRedux " + trace.RecordedCommit}) {
			t.Errorf("got %+v", p)
		}
	}
}

func TestEachKnownFaultShowsInItsSpecimenAndIsDocumented(t *testing.T) {
	differences := slices.Concat(
		compareSpecimens(t, specimens, game.SkyrimSE, recorded("programs", "reader")).Differences,
		compareSpecimens(t, specimens+"/starfield", game.Starfield, recorded("starfield")).Differences)
	shown := map[crosscheck.Cause]bool{}
	for _, d := range differences {
		if len(d.Causes) != 1 {
			t.Fatalf("%s %s has the causes %q", d.File, d.Field, d.Causes)
		}
		cause := d.Causes[0]
		shown[cause] = true
		// A cell that a plugin changes is in the load order's line, and traces are not written for one fault.
		isNamed := strings.Contains(d.File+d.Field, string(cause)+".")
		if !isNamed && d.Part != crosscheck.ECS && !strings.HasPrefix(d.Field, "/cells/") {
			t.Errorf("%s shows in %s %s", cause, d.File, d.Field)
		}
	}
	page := string(fixture.Must(os.ReadFile("../../docs/faults.md")))
	for _, cause := range crosscheck.KnownCauses() {
		if !shown[cause] {
			t.Errorf("no recorded answer shows %s", cause)
		}
		if !strings.Contains(page, fmt.Sprintf("| `%s` |", cause)) {
			t.Errorf("docs/faults.md has no row for %s", cause)
		}
	}
}

// spoil changes every value below an object, and returns their fields.
func spoil(o map[string]any, path string) (fields []string) {
	for _, key := range slices.Sorted(maps.Keys(o)) {
		if inner, ok := o[key].(map[string]any); ok {
			fields = append(fields, spoil(inner, path+"/"+key)...)
		} else if path != "" || !slices.Contains([]string{"file", "format", "reader"}, key) {
			o[key] = spoiled(o[key])
			fields = append(fields, path+"/"+key)
		}
	}
	return fields
}

// spoiled returns a wrong value. In a list only the last item is wrong.
func spoiled(value any) any {
	switch v := value.(type) {
	case float64:
		return v*1.01 + 1
	case []any:
		if len(v) == 0 {
			return []any{"00000001"}
		}
		v[len(v)-1] = spoiled(v[len(v)-1])
		return v
	}
	return fmt.Sprint(value, "0")
}

// A value that a known fault already changes is spoiled too, so this also shows that no cause excuses a new mistake.
func TestAnyWrongValueOfTheReaderIsANewDifference(t *testing.T) {
	var theirs []facts.Facts
	unnoticed := map[string]bool{}
	for _, line := range recorded("reader") {
		// The words of a refusal are the engine's own, and so are the directions that it computes for one specimen.
		if line.Format() == "trace" || line.Err() != nil || strings.Contains(line.File(), "dynamic-tangents") {
			continue
		}
		var keys map[string]any
		fixture.Must(0, json.Unmarshal(fixture.Must(json.Marshal(line)), &keys))
		for _, field := range spoil(keys, "") {
			unnoticed[line.File()+" "+field] = true
		}
		theirs = append(theirs, factsFrom(string(fixture.Must(json.Marshal(keys))))...)
	}
	result := compareSpecimens(t, specimens, game.SkyrimSE, theirs)
	for _, d := range result.Differences {
		if len(d.Causes) == 0 {
			delete(unnoticed, d.File+" "+d.Field)
		}
	}
	if len(unnoticed) > 0 || result.Unexplained == 0 {
		t.Errorf("%d wrong values were noticed, and not %q", result.Unexplained, slices.Sorted(maps.Keys(unnoticed)))
	}
}
