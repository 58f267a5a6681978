package cli

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/byrokit/byrokit/internal/testkit/corpus"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"byrokit":    func() { os.Exit(Byrokit(os.Args[1:], os.Stdout, os.Stderr)) },
		"bsaextract": func() { os.Exit(Bsaextract(os.Args[1:], os.Stdout, os.Stderr)) },
		"sptwalk":    func() { os.Exit(Sptwalk(os.Args[1:], os.Stdout, os.Stderr)) },
	})
}

// TestScripts runs testdata/script. In a script $DATA is the test Data folder, which must not be changed, and
// "status N PROGRAM ARGS..." runs a program that must exit with N.
func TestScripts(t *testing.T) {
	data := filepath.Join(corpus.Repository(t), "testdata", "Data")
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("DATA", data)
			// The race detector otherwise waits a second before each program ends.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus, "install": writeInstall},
	})
}

func expectStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARGS...")
	}
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
