package cli

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/internal/testkit/corpus"
)

var programs = map[string]func([]string, io.Writer, io.Writer) int{"byrokit": Byrokit, "bsaextract": Bsaextract, "sptwalk": Sptwalk}

// runExamples runs command lines, in order, in a fresh folder that holds the test data.
func runExamples(t *testing.T, lines []string) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.CopyFS("testdata", os.DirFS(filepath.Join(corpus.Repository(t), "testdata"))); err != nil {
		t.Fatal(err)
	}
	word := regexp.MustCompile(`'[^']*'|\S+`)
	for _, line := range lines {
		line, _, _ = strings.Cut(line, " #")
		line, _, _ = strings.Cut(line, " > ")
		args := word.FindAllString(line, -1)
		for i := range args {
			args[i] = strings.Trim(args[i], "'")
		}
		var stderr strings.Builder
		if len(args) == 0 || programs[args[0]] == nil {
			t.Errorf("%q is not a call of one of our programs", line)
		} else if status := programs[args[0]](args[1:], io.Discard, &stderr); status != 0 {
			t.Errorf("%s: exit status %d\n%s", line, status, &stderr)
		}
	}
}

func TestEveryHelpHasExamplesThatRun(t *testing.T) {
	calls := [][]string{{"byrokit"}, {"bsaextract"}, {"sptwalk"}}
	for _, command := range rootCommand(&app{}).Commands() {
		calls = append(calls, []string{"byrokit", command.Name()})
	}
	for _, call := range calls {
		t.Run(strings.Join(call, " "), func(t *testing.T) {
			var help strings.Builder
			programs[call[0]](append(call[1:], "--help"), &help, io.Discard)
			_, examples, _ := strings.Cut(help.String(), "\nExamples:\n")
			examples, _, _ = strings.Cut(examples, "\n\n")
			runExamples(t, strings.Split(examples, "\n"))
		})
	}
}

func TestTheReadmesCommandsRun(t *testing.T) {
	readme, err := os.ReadFile(filepath.Join(corpus.Repository(t), "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, call := range regexp.MustCompile("(?:`|go run ./cmd/)(byrokit [^`\n]*(?:testdata|unpacked)[^`\n]*)").FindAllSubmatch(readme, -1) {
		lines = append(lines, string(call[1]))
	}
	if len(lines) < 10 {
		t.Fatalf("found only %q", lines)
	}
	runExamples(t, lines)
}
