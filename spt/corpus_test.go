package spt_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/spttest"
	"github.com/byrokit/byrokit/spt"
)

func read(t *testing.T, elem ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(corpus.Path(t, elem...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestCorpusEntries(t *testing.T) {
	for facts, d := range map[string]spt.Dictionary{"reference.jsonl": spt.Full, "engine.jsonl": spt.Published} {
		compared := 0
		for line := range bytes.Lines(read(t, "expected", facts)) {
			if !bytes.Contains(line, []byte(`"format":"spt"`)) {
				continue
			}
			var want struct {
				File    string
				Entries map[int64]spt.Tag
			}
			if err := json.Unmarshal(line, &want); err != nil {
				t.Fatal(err)
			}
			tree := parse(t, d, read(t, "corpus", want.File))
			got := map[int64]spt.Tag{}
			for _, e := range tree.Entries {
				got[e.Offset] = e.Tag
			}
			equal(t, want.File, got, want.Entries)
			equal(t, want.File+" warnings", tree.Warnings, nil)
			equal(t, want.File+" read whole", tree.Stop.Reason == spt.StopEnd, d == spt.Full)
			compared++
		}
		equal(t, "trees compared", compared, len(corpus.Files(t, "corpus", ".spt")))
	}
}

func TestCorpusSpecifiedStops(t *testing.T) {
	for _, name := range corpus.Files(t, "corpus", ".spt") {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		stop := parse(t, spt.Specified, data).Stop
		e, _ := parse(t, spt.Full, data).EntryAt(stop.Offset)
		onTag, inFronds := e.Tag == 14007 && e.Offset == stop.Offset, e.Tag == 10004 && e.Offset < stop.Offset
		if !onTag && !inFronds || !stop.Resyncs || onTag != (stop.Shift == 0) ||
			inFronds && stop.Offset+int64(stop.Shift) != e.End() {
			t.Errorf("%s: %v", name, stop)
		}
	}
}

func TestCorpusDictionary(t *testing.T) {
	kinds := map[string]string{"f32": "floats", "none": "unknown"}
	known := 0
	for _, row := range strings.Split(strings.TrimSpace(string(read(t, "formats", "spt-tags.tsv"))), "\n")[1:] {
		field := strings.Split(row, "\t")
		number, _ := strconv.Atoi(field[0])
		tag := spt.Tag(number)
		kind, _, _ := strings.Cut(field[1], "x")
		if other, ok := kinds[kind]; ok {
			kind = other
		}
		equal(t, "kind of "+field[0], tag.Kind().String(), kind)
		equal(t, "engine has "+field[0], spt.Specified.Knows(tag), !strings.Contains(field[3], "stops") && tag != 1000)
		if kind != "unknown" {
			known++
		}
		if size, err := strconv.Atoi(field[2]); err == nil {
			tree := parse(t, spt.Full, spttest.New().Words(uint32(tag)).Raw(make([]byte, 64)...))
			equal(t, "size of "+field[0], len(tree.Entries[0].Payload), size)
		}
	}
	equal(t, "tags", len(spt.Tags()), known)
}
