package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/internal/testkit/fixture"
)

func TestCheckModKeepsLongRunsShort(t *testing.T) {
	files := fixture.Files{"sound/last.xwm": nil}
	for i := range 40 {
		files[fmt.Sprintf("sound/a%02d.wav", i)] = nil
	}
	mod := files.Folder(t)
	for _, c := range []struct {
		flags          string
		status, unused int
		holds          string
	}{
		{"--data ../../testdata/Data", 0, 17, "*.wav: warning: 25 more of this kind; --all lists them"},
		{"--data ../../testdata/Data --all", 0, 41, "a39.wav"},
		{"--data ../../testdata/Data --strict -q", 1, 0, "41 warnings, and --strict allows none"},
		{"--all", 0, 0, "perhaps unused: sound/a39.wav"},
		{"--all -q", 2, 0, "cannot go with --quiet"},
	} {
		var out strings.Builder
		status := Byrokit(append([]string{"check", "--mod", mod}, strings.Fields(c.flags)...), &out, &out)
		unused := strings.Count(out.String(), "[unused-file]")
		if status != c.status || unused != c.unused || !strings.Contains(out.String(), c.holds) {
			t.Errorf("%s: status %d and %d unused files in\n%s", c.flags, status, unused, &out)
		}
	}
}
