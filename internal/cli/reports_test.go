package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/internal/testkit/corpus"
)

// reportedCall is a call from a bug report, and what it must print.
type reportedCall struct {
	Topic, Folder   string
	Args            []string
	Exit            int
	Contains, Lacks []string
}

// reportedKinds holds the topics, or single folders, whose calls must hold.
var reportedKinds = []string{"reading", "mods"}

func TestReportedCalls(t *testing.T) {
	reports := corpus.Path(t, "reports")
	content, err := os.ReadFile(filepath.Join(reports, "cases.json"))
	if err != nil {
		t.Fatal(err)
	}
	var calls []reportedCall
	if err := json.Unmarshal(content, &calls); err != nil {
		t.Fatal(err)
	}
	for _, kind := range reportedKinds {
		isOther := func(call reportedCall) bool { return call.Topic != kind && call.Folder != kind }
		chosen := slices.DeleteFunc(slices.Clone(calls), isOther)
		if len(chosen) == 0 {
			t.Errorf("there is no call of the kind %s", kind)
		}
		for _, call := range chosen {
			t.Run(call.Folder+"/"+call.Args[0], func(t *testing.T) { call.run(t, filepath.Join(reports, call.Folder)) })
		}
	}
}

func (call reportedCall) run(t *testing.T, dir string) {
	t.Chdir(dir)
	for _, variable := range []string{"WINEPREFIX", "LOCALAPPDATA", "USERPROFILE", "OneDrive"} {
		t.Setenv(variable, "") // so that no list or ini file of this machine is found
	}
	var output bytes.Buffer
	if status := Byrokit(call.Args, &output, &output); status != call.Exit {
		t.Errorf("exit status %d, want %d", status, call.Exit)
	}
	for _, want := range call.Contains {
		if !strings.Contains(output.String(), want) {
			t.Errorf("the output lacks %q", want)
		}
	}
	for _, unwanted := range call.Lacks {
		if strings.Contains(output.String(), unwanted) {
			t.Errorf("the output has %q", unwanted)
		}
	}
	if t.Failed() {
		t.Logf("byrokit %q:\n%s", call.Args, &output)
	}
}
