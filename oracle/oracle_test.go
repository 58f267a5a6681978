package oracle_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/oracle"
	"github.com/byrokit/byrokit/oracle/audit"
	"github.com/byrokit/byrokit/oracle/census"
	"github.com/byrokit/byrokit/oracle/crosscheck"
	"github.com/byrokit/byrokit/oracle/facts"
)

const data = "../testdata/Data"

// same fails unless the current value has every key of the released one, with the same value.
func same[Released any](t *testing.T, released *Released, current any) {
	t.Helper()
	var reshaped Released
	fixture.Must(0, json.Unmarshal(fixture.Must(json.Marshal(current)), &reshaped))
	got, want := fixture.Must(json.Marshal(released)), fixture.Must(json.Marshal(reshaped))
	if string(got) != string(want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestChecksForward(t *testing.T) {
	paths := []string{data, fixture.Files{"bad.nif": {1}}.Folder(t)}
	report := fixture.Must(oracle.Check(t.Context(), paths, oracle.Options{}))
	current := fixture.Must(check.Files(t.Context(), paths, check.Options{}))
	same(t, report, current)
	if report.Findings[0].String() != current.Findings[0].String() {
		t.Errorf("got the finding %s", report.Findings[0])
	}
	install := fixture.OpenInstall(t, datadir.Options{Data: data})
	same(t, fixture.Must(oracle.CheckInstall(t.Context(), install, nil, oracle.Options{})),
		fixture.Must(check.Install(t.Context(), install, nil, check.Options{})))
	kind := fixture.Must(oracle.Sniff("x", strings.NewReader("BSA\x00"), 4))
	asker := oracle.Asker{Type: "STAT", EditorID: "Rock", Plugin: "A.esp"}
	if kind != oracle.FormatArchive || asker.String() != "STAT Rock in A.esp" {
		t.Errorf("got %s and %s", kind, asker)
	}
}

func TestFactsAndComparisonsForward(t *testing.T) {
	const line = `{"file":"Mod.esp","format":"esm","flags":77}` + "\n"
	theirs := fixture.Must(oracle.ReadFacts(strings.NewReader(line)))
	var written strings.Builder
	fixture.Must(0, oracle.WriteFacts(&written, theirs...))
	if written.String() != line || theirs[0].Format() != oracle.FormatPlugin || theirs[0].Err() != nil {
		t.Errorf("got %s", &written)
	}
	var differences []oracle.Difference
	fixture.Must(0, oracle.Gather(t.Context(), []string{data + "/Mod.esp"}, oracle.Options{},
		func(f oracle.Facts) error {
			differences = oracle.Compare(f, theirs[0])
			return nil
		}))
	if len(differences) != 1 || differences[0].Field != "/flags" {
		t.Errorf("got %v", differences)
	}
	known := fixture.Must(oracle.ReadKnown(strings.NewReader("Mod.esp\t/flags\tlossy-names")))
	result := fixture.Must(oracle.Crosscheck(t.Context(), data, theirs, oracle.CrosscheckOptions{Known: known}))
	if !result.OK() || result.Differences[0].Causes[0].Explanation() == "" {
		t.Errorf("got %+v", result)
	}
	same(t, fixture.Must(oracle.Crosscheck(t.Context(), data, theirs, oracle.CrosscheckOptions{})), fixture.Must(
		crosscheck.Files(t.Context(), []string{data}, fixture.Must(facts.Read(strings.NewReader(line))),
			crosscheck.Options{})))
}

func TestTheEnginesAnswersForward(t *testing.T) {
	const table = "# nif_stats per-block histogram\ttotal=1\tclean=1\ttruncated=0\nNiNode\t1\t0\n"
	baseline := fixture.Must(oracle.ReadBaseline(strings.NewReader(table)))
	current := fixture.Must(crosscheck.ReadBaseline(strings.NewReader(table)))
	same(t, fixture.Must(oracle.CompareBaseline(t.Context(), data, baseline, oracle.CrosscheckOptions{})),
		fixture.Must(crosscheck.CompareBaseline(t.Context(), data, current, crosscheck.Options{})))
	answers, err := oracle.AskEngine(t.Context(), t.TempDir(), data, oracle.EngineOptions{})
	if answers != nil || err == nil {
		t.Errorf("a folder without programs gives %v and %v", answers, err)
	}
}

func TestCensusAndAuditsForward(t *testing.T) {
	ctx, paths := t.Context(), []string{data}
	same(t, fixture.Must(oracle.TakeCensus(ctx, paths, oracle.CensusQuery{Subject: "STAT.MODL"}, oracle.Options{})),
		fixture.Must(census.Take(ctx, paths, census.Query{Subject: "STAT.MODL"}, check.Options{})))
	_, err := oracle.TakeCensus(ctx, paths, oracle.CensusQuery{}, oracle.Options{})
	if !errors.Is(err, oracle.ErrQuery) {
		t.Errorf("an empty query gives %v", err)
	}
	install := fixture.OpenInstall(t, datadir.Options{Data: data})
	same(t, fixture.Must(oracle.AuditSkyrim(ctx, install, oracle.Options{})),
		fixture.Must(audit.Skyrim(ctx, install, check.Options{})))
	report := fixture.Must(oracle.AuditSpeedTree(ctx, install, oracle.Options{}))
	var markdown strings.Builder
	fixture.Must(0, report.WriteMarkdown(&markdown))
	passes := report.OK() && report.Row("trees-parse").Verdict == oracle.VerdictPass
	if !passes || !strings.Contains(markdown.String(), report.Verdicts.String()) {
		t.Errorf("got %s", &markdown)
	}
}

func ExampleCheck() {
	report, err := oracle.Check(context.Background(), []string{"../testdata/Data/Mod.esp"}, oracle.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Files, "file,", report.Errors, "errors")
	// Output: 1 file, 0 errors
}
