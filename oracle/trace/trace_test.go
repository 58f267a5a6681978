package trace_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/byrokit/byrokit/oracle/trace"
)

const heading = "ecs-trace 1\n"

func parse(t *testing.T, text string) *trace.Trace {
	t.Helper()
	parsed, err := trace.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func check(t *testing.T, lines string) *trace.Comparison {
	t.Helper()
	c, err := parse(t, heading+strings.ReplaceAll(lines, ";", "\n")).Check()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestTheEngineDiffersOnlyByItsKnownFaults(t *testing.T) {
	rules, causes := map[trace.Rule]int{}, map[string]int{}
	for _, sample := range trace.Recorded() {
		c, err := trace.Compare(sample.Trace, sample.Results)
		if err != nil {
			t.Fatalf("%s: %v", sample.Name, err)
		}
		for _, v := range c.Values {
			rules[v.Rule]++
		}
		for _, v := range c.Differences() {
			causes[v.Cause]++
			if v.Cause == "" {
				t.Errorf("%s: %v", sample.Name, v)
			}
		}
	}
	if len(rules) != 21 || causes[trace.CauseRefusedLock] == 0 || causes[trace.CauseRepeatedRead] == 0 {
		t.Errorf("the traces test %v and find %v", rules, causes)
	}
}

func TestResultsWorkedOutFromTheRules(t *testing.T) {
	const stores = "register sparse-a -> ok; register sparse-b -> ok; register packed-a -> ok;"
	for name, lines := range map[string]string{
		"IDs are not reused": "spawn 2 -> 0; despawn 1 -> ok; spawn 1 -> 2",
		"sparse order": "spawn 4 -> 0; batch sparse-b 0=5 1=6 2=7 3=8 -> ok; despawn 1 0 -> ok;" +
			"query sparse-b -> 3=8 2=7",
		"packed order": "spawn 3 -> 0; batch packed-b 2=1 0=2 2=3 -> ok; add packed-b 4294967295 -> 0=1 2=2",
		"absence": "query sparse-a -> absent; access write:sparse-a nothing -> none; clear -> ok;" +
			"lock read:sparse-a read:resource-a -> absent absent",
		"dirty": "spawn 2 -> 0; insert packed-a 0 1 -> ok; insert packed-a 1 1 -> ok; dirty packed-a -> 0 1;" +
			"get packed-a 0 -> 1; edit packed-a 1 2 -> 1; dirty packed-a -> 1; dirty packed-a -> none",
		"removal is dirty": "spawn 3 -> 0; batch packed-a 0=1 1=1 2=1 -> ok; dirty packed-a -> 0 1 2;" +
			"remove packed-a 2 -> 1; despawn 0 -> ok; dirty packed-a -> 0 2;" +
			"remove packed-a 1 -> 1; clear -> ok; dirty packed-a -> none",
		"release": stores + "lock read:sparse-a read:sparse-a release write:sparse-a release write:sparse-a " +
			"release release -> ok ok ok held ok ok ok none",
		"triangle": stores + "lock read:sparse-a read:sparse-b -> ok ok; lock read:sparse-b read:packed-a -> ok ok;" +
			"lock read:packed-a read:sparse-a -> ok cycle",
		"poison": stores + "panic read:sparse-a -> ok;" +
			"panic write:sparse-b -> ok; lock write:sparse-a read:sparse-b -> ok poisoned",
		"stages": "run late update:2 update:1 update early -> early update update:2 update:1 late",
	} {
		if differences := check(t, lines).Differences(); len(differences) > 0 {
			t.Errorf("%s: %v", name, differences)
		}
	}
}

func TestReplaysShareNoLockOrder(t *testing.T) {
	for _, locks := range []string{"read:sparse-a read:sparse-b", "read:sparse-b read:sparse-a"} {
		c := check(t, "register sparse-a -> ok; register sparse-b -> ok; lock "+locks+" -> ok ok")
		if differences := c.Differences(); len(differences) > 0 {
			t.Error(differences)
		}
	}
}

func TestOnlyABatchMayMarkTooMuch(t *testing.T) {
	const start = "spawn 2 -> 0; insert packed-a 0 1 -> ok; dirty packed-a -> 0;"
	for lines, want := range map[string]int{
		"batch packed-a 1=1 -> ok; dirty packed-a -> 0 1":                    0,
		"batch packed-a 1=1 -> ok; dirty packed-a -> 0":                      1,
		"batch packed-a 1=1 -> ok; dirty packed-a -> panic":                  1,
		"batch packed-a 1=1 -> ok; dirty packed-a -> 1; dirty packed-a -> 1": 1,
		"insert packed-a 1 1 -> ok; dirty packed-a -> 0 1":                   1,
	} {
		if got := check(t, start+lines).Differences(); len(got) != want {
			t.Errorf("%s: got %v", lines, got)
		}
	}
}

func TestAKnownFaultExcusesNoOther(t *testing.T) {
	const start = "register sparse-a -> ok; register sparse-b -> ok; lock read:sparse-a read:sparse-b -> ok ok;" +
		"lock read:sparse-b write:sparse-a write:sparse-a -> "
	for verdicts, want := range map[string]string{
		"ok cycle held": trace.CauseRefusedLock, "ok ok held": "", "ok cycle poisoned": "",
	} {
		differences := check(t, start+verdicts).Differences()
		if got := differences[len(differences)-1].Cause; got != want {
			t.Errorf("%s: the cause is %q, want %q", verdicts, got, want)
		}
	}
}

func TestResultsThatCannotBeComparedAreAnError(t *testing.T) {
	asked := []byte(heading + "spawn 1\ncount sparse-a\n")
	for results, want := range map[string]string{
		"":                         "empty",
		heading + "spawn 1 -> 0\n": "the trace has 2 operations, and the results have 1",
		heading + "spawn 1 -> 0\ncount sparse-b -> 0\n":    `line 3: the operation is "count sparse-b"`,
		heading + "spawn 1 -> 0\ncount sparse-a\n":         `line 3: "count sparse-a" has no result`,
		heading + "spawn 1 -> 0\ncount sparse-a -> zero\n": `line 3: "zero" is not a result`,
	} {
		if _, err := trace.Compare(asked, []byte(results)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := trace.Compare([]byte(heading), []byte(heading)); err == nil {
		t.Error("an empty trace passes")
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for lines, want := range map[string]string{
		"spwan 1":                               `line 2: there is no operation "spwan"; did you mean "spawn"?`,
		";# none;insert a":                      `line 4: insert has 1 argument; write "insert STORE ENTITY VALUE"`,
		"query resource-a":                      `line 2: "resource-a" is not a store`,
		"spawn -1":                              `line 2: "-1" is not a whole number`,
		"spawn 1 ->":                            "line 2: no result follows",
		"-> ok":                                 "line 2: the result follows no operation",
		"dirty sparse-a":                        "line 2: dirty can only be asked of packed-a",
		"despawn 0":                             "line 2: entity 0 has not been spawned",
		"lock release -> ok ok":                 "line 2: each step needs one verdict",
		"spawn 1;despawn 0;insert sparse-a 0 1": "line 4: entity 0 has been despawned",
		"pair write:sparse-a write:resource-a":  "line 2: a pair reads one store",
		"join sparse-a packed-a;lock read:sparse-a read:sparse-b": "line 3: sparse-a is in a pair or join on line 2",
	} {
		_, err := trace.Parse([]byte(heading + strings.ReplaceAll(lines, ";", "\n")))
		if !errors.As(err, new(*trace.LineError)) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNothingMayDependOnWhatPoisonInterrupted(t *testing.T) {
	const start = heading + "register sparse-a\nregister sparse-b\nset resource-a 1\n" +
		"panic write:sparse-a\npanic write:resource-a\n"
	for lines, doubted := range map[string]string{
		"clear;query sparse-b":                      "sparse-b",
		"join sparse-a sparse-b;lock read:sparse-b": "sparse-b",
		"unset resource-a;value resource-a":         "resource-a",
		"clear;shrink;query sparse-a":               "",
		"query sparse-a;query sparse-b":             "",
	} {
		_, err := trace.Parse([]byte(start + strings.ReplaceAll(lines, ";", "\n")))
		refused := strings.HasPrefix(fmt.Sprint(err), "line 8: the state of "+doubted+" is not known, because line 7")
		if doubted == "" && err != nil || doubted != "" && !refused {
			t.Errorf("%s: got %v", lines, err)
		}
	}
}

func TestInputPastALimitIsUnsupported(t *testing.T) {
	crowd := heading + "spawn 300\n"
	for e := range 257 {
		crowd += fmt.Sprintf("insert sparse-a %d 0\n", e)
	}
	for name, text := range map[string]string{
		"version":    "ecs-trace 2\n",
		"operations": heading + strings.Repeat("clear\n", 10_001),
		"arguments":  heading + "lock" + strings.Repeat(" release", 65),
		"entities":   heading + "spawn 100000\nspawn 1",
		"line":       heading + strings.Repeat("#", 17<<10),
		"holders":    crowd,
	} {
		if _, err := trace.Parse([]byte(text)); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTextAsEditorsSaveIt(t *testing.T) {
	const clean = heading + "spawn 2 -> 0\nbatch sparse-a 1=7 -> ok\nquery sparse-a -> 1=7\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{
		"\ufeff" + clean, wide, strings.ToUpper(clean), strings.TrimSpace(clean), "# caf\xe9\n\n" + clean,
		strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
		strings.ReplaceAll(clean, " ", "\u00a0\t"), strings.ReplaceAll(clean, " -> ", "->"),
		strings.ReplaceAll(clean, "\n", " # why\n  "), strings.ReplaceAll(clean, "1=7", "01=007"),
	} {
		if got := string(parse(t, saved).Text()); got != clean {
			t.Errorf("%q reads as %q", saved, got)
		}
	}
}

func TestGeneratedTracesAreValidAtAnyLength(t *testing.T) {
	for seed, length := range []int{1, 2, 7, 8, 9, 15, 16, 17, 30, 100, 10_000, 10_000} {
		generated, err := trace.Generate(uint64(seed), length)
		if err != nil {
			t.Fatal(err)
		}
		c, err := trace.Compare(generated.Text(), generated.Replay().Text())
		if err != nil || generated.Len() != length || len(c.Differences()) > 0 {
			t.Errorf("seed %d has %d operations for %d: %v", seed, generated.Len(), length, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"spawn 3\nbatch packed-a 2=1 0=4\njoin packed-a sparse-a\ndirty packed-a\ndespawn 0 2\nclear",
		"register sparse-a\nset resource-a 1\nlock read:sparse-a write:resource-a release\npanic write:sparse-a",
		"run late early:1 -> early:1 late\naccess read:sparse-a,write:packed-b undeclared -> unknown",
	} {
		f.Add([]byte(heading + seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		parsed, err := trace.Parse(data)
		if err != nil || parsed.Len() == 0 {
			return
		}
		replayed := parsed.Replay().Text()
		c, err := trace.Compare(data, replayed)
		if err != nil || len(c.Differences()) > 0 || bytes.Contains(replayed, []byte("-> panic")) {
			t.Fatalf("the replay does not agree with itself: %v\n%s", err, replayed)
		}
	})
}

func ExampleTrace_Check() {
	answered, err := trace.Parse([]byte(`ecs-trace 1
		spawn 3                       -> 0
		batch sparse-a 0=10 1=11 2=12 -> ok
		remove sparse-a 0             -> 10
		query sparse-a                -> 1=11 2=12`))
	if err != nil {
		panic(err)
	}
	comparison, err := answered.Check()
	if err != nil {
		panic(err)
	}
	fmt.Println(comparison.Differences())
	// Output: [line 5: query sparse-a gives 1=11 2=12, and should give 2=12 1=11]
}
