package audit_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/oracle/audit"
	"github.com/byrokit/byrokit/oracle/trace"
)

func auditOfAnswers(t *testing.T, answers []byte) (*audit.Audit, error) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "answers.trace")
	fixture.Must(0, os.WriteFile(name, answers, 0o600))
	return audit.ECS(t.Context(), audit.ECSOptions{Files: []string{name}})
}

// withOneWrongResult returns right answers to a trace, in which the last verdict or result of one line is wrong.
func withOneWrongResult(text []byte, line int) []byte {
	lines := bytes.Split(fixture.Must(trace.Parse(text)).Replay().Text(), []byte("\n"))
	wrong := lines[line-1]
	lines[line-1] = fmt.Appendf(nil, "%s panic", wrong[:bytes.LastIndexByte(wrong, ' ')])
	return bytes.Join(lines, []byte("\n"))
}

func TestEveryECSRowCanFailOrIsNotChecked(t *testing.T) {
	spoiled := map[string]func() []byte{} // by rule
	for _, sample := range trace.Recorded() {
		values := fixture.Must(trace.Compare(sample.Trace, sample.Results)).Values
		for i, v := range values {
			if lastOfLine := i+1 == len(values) || values[i+1].Line != v.Line; lastOfLine {
				spoiled[string(v.Rule)] = func() []byte { return withOneWrongResult(sample.Trace, v.Line) }
			}
		}
	}
	for _, d := range fixture.Must(audit.ECS(t.Context(), audit.ECSOptions{})).Dimensions {
		for _, row := range d.Rows {
			if spoiled[row.ID] == nil {
				if row.Verdict != audit.VerdictNotChecked || !isNeverChecked(row) {
					t.Errorf("no trace tests %+v", row)
				}
				continue
			}
			report := fixture.Must(auditOfAnswers(t, spoiled[row.ID]()))
			if report.Row(row.ID).Verdict != audit.VerdictFail || report.Verdicts.Fail != 1 {
				t.Errorf("one wrong result for %s gives %v", row.ID, report.Verdicts)
			}
			delete(spoiled, row.ID)
		}
	}
	for rule := range spoiled {
		t.Errorf("the rule %s has no row", rule)
	}
}

func TestAShortTraceLeavesTheRestNotChecked(t *testing.T) {
	report := fixture.Must(auditOfAnswers(t, []byte("ecs-trace 1\nspawn 2 -> 0\n")))
	wantRows(t, report, map[string]string{"entities": "pass 1/1", "lock-order": "not-checked 0/0"})
	if report.Verdicts.Pass != 1 {
		t.Errorf("got %v", report.Verdicts)
	}
}

func TestATraceWithoutResultsIsNoAudit(t *testing.T) {
	_, err := auditOfAnswers(t, []byte("ecs-trace 1\nspawn 2\n"))
	if !strings.Contains(fmt.Sprint(err), `answers.trace: line 2: "spawn 2" has no result`) {
		t.Errorf("got %v", err)
	}
}

func ExampleECS() {
	report, err := audit.ECS(context.Background(), audit.ECSOptions{})
	if err != nil {
		panic(err)
	}
	fmt.Println(report.Data)
	fmt.Println(report.Row("lock-order").Verdict, report.Row("refused-lock").Verdict)
	// Output:
	// recorded from the engine's commit e3c956b6; no engine was run
	// pass warn
}
