package cli

import (
	"bufio"
	"strings"
	"testing"

	"github.com/rivo/uniseg"
)

func TestFittedTablesLoseNothing(t *testing.T) {
	var out strings.Builder
	a := &app{stdout: bufio.NewWriter(&out)}
	rows := newTable("slot", "plugin", "flags", "new", "masters")
	rows.add("00", strings.Repeat("木", 70), "light", 1, strings.Repeat("A Master.esm, ", 30))
	a.printFitted(rows, 1, 1)
	_ = a.stdout.Flush() // a builder does not fail
	for line := range strings.SplitSeq(out.String(), "\n") {
		if uniseg.StringWidth(line) > pageWidth {
			t.Errorf("too wide: %s", line)
		}
	}
	if strings.Count(out.String(), "木") != 70 || strings.Count(out.String(), "A Master.esm") != 30 {
		t.Errorf("text is lost:\n%s", &out)
	}
}
