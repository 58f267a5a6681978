package cli

import (
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/byrokit/byrokit/internal/testkit/installtest"
)

// writeInstall is the script command "install DIR", which writes [installtest.Town] there.
func writeInstall(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: install DIR")
	}
	ts.Check(installtest.Town().Write(ts.MkAbs(args[0])))
}
