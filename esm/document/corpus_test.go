package document_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/document"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
)

// row is what other readers found in one record.
type row struct {
	File, Record string
	Game         game.Game
	Links, Maybe []string
	Strings      []string
	Floats       []float32
	Partial      json.RawMessage
}

func readRows(t *testing.T) map[string][]row {
	byFile := map[string][]row{}
	for _, name := range corpus.Files(t, "records", ".jsonl") {
		lines := bufio.NewScanner(bytes.NewReader(must(os.ReadFile(name))))
		lines.Buffer(nil, 1<<24)
		for lines.Scan() {
			var r row
			check(t, json.Unmarshal(lines.Bytes(), &r))
			byFile[r.File] = append(byFile[r.File], r)
		}
	}
	return byFile
}

func TestCorpusRecordsHoldWhatOtherReadersFound(t *testing.T) {
	t.Parallel()
	held, failed := 0, 0
	for file, rows := range readRows(t) {
		plugin := must(document.ReadFile(corpus.Path(t, file), esm.DecodeOptions{Game: rows[0].Game}))
		byKey := map[string]*document.Record{}
		for record := range plugin.Records() {
			byKey[strings.ToLower(record.Key().String())] = record
		}
		for _, want := range rows {
			faults := faultsOf(plugin, byKey[strings.ToLower(want.Record)], want)
			if len(faults) == 0 {
				held++
				continue
			}
			failed++
			if failed < 20 {
				t.Errorf("%s: %s: %s", file, want.Record, strings.Join(faults, "; "))
			}
		}
	}
	if failed > 0 || held < 44_000 {
		t.Errorf("%d rows hold and %d fail", held, failed)
	}
}

func faultsOf(plugin *document.Document, record *document.Record, want row) []string {
	if record == nil {
		return []string{"there is no such record"}
	}
	decoded := must(record.Decode())
	ours := map[string]bool{}
	for _, key := range plugin.Decoder().Links(record.FormID, decoded) {
		ours[strings.ToLower(key.String())] = true
	}
	var faults []string
	for _, link := range want.Links {
		if !ours[strings.ToLower(link)] {
			faults = append(faults, "no link to "+link)
		}
	}
	for _, link := range slices.Concat(want.Links, want.Maybe) {
		delete(ours, strings.ToLower(link))
	}
	if len(ours) > 0 && want.Partial == nil {
		faults = append(faults, fmt.Sprint("links too many: ", ours))
	}
	return append(faults, absentSamples(decoded, want)...)
}

func absentSamples(decoded *schema.Record, want row) []string {
	texts, floats := slices.Clone(want.Strings), slices.Clone(want.Floats)
	err := field.Walk(decoded.Fields(0), func(_ field.Path, f field.Field) error {
		texts = slices.DeleteFunc(texts, func(text string) bool { return text == f.Text })
		for i := 0; f.Type.IsFloat() && i < f.Len(); i++ {
			floats = slices.DeleteFunc(floats, func(v float32) bool { return isSample(v, f.Number(i)) })
		}
		if len(texts)+len(floats) == 0 {
			return field.SkipParts
		}
		return nil
	})
	if err != nil || len(texts)+len(floats) > 0 {
		return []string{fmt.Sprint("absent values: ", texts, floats, err)}
	}
	return nil
}

// isSample allows for the rows of Starfield's planets, which take the upper half of a 64-bit number for a float.
func isSample(sample float32, n field.Number) bool {
	if n.Type == field.F64 && sample == math.Float32frombits(uint32(n.Bits>>32)) {
		return true
	}
	return sample == float32(n.Float())
}

// corpusPlugins yields the real plugins, each read for the game that its folder is named after.
func corpusPlugins(t *testing.T, visit func(name string, data []byte, plugin *document.Document)) {
	for _, folder := range []string{"corpus/esm", "records/plugins"} {
		root := corpus.Path(t, folder)
		for _, name := range corpus.Files(t, folder, ".esm", ".esp", ".esl") {
			first, _, _ := strings.Cut(filepath.ToSlash(name[len(root)+1:]), "/")
			data := must(os.ReadFile(name))
			options := esm.DecodeOptions{Name: filepath.Base(name), Game: must(game.Parse(first))}
			visit(name, data, must(document.Parse(data, options)))
		}
	}
}

func TestCorpusPluginsAreRebuiltFromTheirFields(t *testing.T) {
	t.Parallel()
	undecoded, total := 0, 0
	seen := map[game.Game]map[string]bool{}
	for _, g := range game.All() {
		seen[g] = map[string]bool{}
	}
	corpusPlugins(t, func(name string, data []byte, plugin *document.Document) {
		for _, record := range slices.AppendSeq([]*document.Record{plugin.Header}, plugin.Records()) {
			decoded := must(record.Decode())
			seen[plugin.Decoder().Game()][string(record.Type)] = true
			draft := decoded.Draft()
			if draft.Get("_raw") != nil {
				t.Errorf("%s: %s can only be kept as bytes", name, record)
			}
			check(t, record.SetDraft(draft))
			if plugin.Decoder().Game() <= game.Fallout4 {
				undecoded += decoded.Undecoded()
				total += len(decoded.Root().Bytes())
			}
		}
		if !bytes.Equal(must(plugin.Bytes()), data) {
			t.Errorf("%s is not written back identically", name)
		}
	})
	t.Logf("%d of %d bytes are undecoded", undecoded, total)
	if total == 0 || undecoded > total/200 {
		t.Errorf("%d of %d bytes are undecoded", undecoded, total)
	}
	wantTypesInManual(t, seen)
}

// wantTypesInManual requires the manual's table to list each type with a layout once, and as seen in real files if
// the corpus has it.
func wantTypesInManual(t *testing.T, inCorpus map[game.Game]map[string]bool) {
	t.Helper()
	page := string(must(os.ReadFile(filepath.Join(corpus.Repository(t), "docs", "plugins.md"))))
	_, table, _ := strings.Cut(page, "| Seen in real files |")
	for _, g := range game.All() {
		if g == game.Fallout76 {
			continue
		}
		_, row, _ := strings.Cut(table, "| "+g.Title()+" |")
		row, _, _ = strings.Cut(row, "|\n")
		seen, unseen, _ := strings.Cut(row, "|")
		listed := slices.Sorted(strings.FieldsSeq(seen + unseen))
		if !slices.Equal(listed, schema.Types(g)) {
			t.Errorf("for %s the manual lists %v, not %v", g.Title(), listed, schema.Types(g))
		}
		for recordType := range strings.FieldsSeq(unseen) {
			if inCorpus[g][recordType] {
				t.Errorf("the corpus has %s's %s, which the manual lists as not seen", g.Title(), recordType)
			}
		}
	}
}
