package crosscheck_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/oracle/crosscheck"
	"github.com/byrokit/byrokit/oracle/facts"
)

func factsFrom(lines ...string) []facts.Facts {
	return fixture.Must(facts.Read(strings.NewReader(strings.Join(lines, "\n"))))
}

// summary lists each difference as its file, its field and its causes.
func summary(c *crosscheck.Comparison) []string {
	var lines []string
	for _, d := range c.Differences {
		lines = append(lines, fmt.Sprint(d.File, " ", d.Field, " ", d.Causes))
	}
	return lines
}

func wantDifferences(t *testing.T, c *crosscheck.Comparison, want ...string) {
	t.Helper()
	if got := summary(c); !slices.Equal(got, want) || c.Fields == 0 {
		t.Errorf("%d fields compared\ngot  %q\nwant %q\n%s", c.Fields, got, want, fixture.Must(json.Marshal(c)))
	}
}

func ExampleFiles() {
	theirs, err := facts.Read(strings.NewReader(`{"file": "meshes/demo/crate.nif", "version": "20.2.0.7", ` +
		`"bs_version": 83}`))
	if err != nil {
		log.Fatal(err)
	}
	result, err := crosscheck.Files(context.Background(), []string{"../../testdata/Data"}, theirs, crosscheck.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range result.Differences {
		fmt.Printf("%s %s: ours %s, theirs %s\n", d.File, d.Field, d.Ours, d.Theirs)
	}
	fmt.Println(result.OK())
	// Output:
	// meshes/demo/crate.nif /bs_version: ours 100, theirs 83
	// false
}
