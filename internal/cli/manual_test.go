package cli

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/internal/testkit/corpus"
)

var programs = map[string]func([]string, io.Writer, io.Writer) int{
	"byrokit": Byrokit, "bsaextract": Bsaextract, "sptwalk": Sptwalk,
}

// example is a command line that the manual or a help text shows.
type example struct {
	line   string
	output []string // The lines shown below it. "..." stands for any lines, and none at all for any output.
}

var (
	wordPattern   = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
	statusPattern = regexp.MustCompile(` #.*\bexits (\d)`)
	// A call outside a console block counts as an example if it names the test data.
	loosePattern = regexp.MustCompile(
		"(?:`|^ {4}|^|go run ./cmd/)((?:byrokit|bsaextract|sptwalk) [^`]*testdata[^`]*)")
)

// enterFreshFolder moves the test to a folder that holds only a copy of the test data.
func enterFreshFolder(t *testing.T) {
	t.Helper()
	data := os.DirFS(filepath.Join(corpus.Repository(t), "testdata"))
	t.Chdir(t.TempDir())
	if err := os.CopyFS("testdata", data); err != nil {
		t.Fatal(err)
	}
}

// words splits the line as a shell would, and returns the file that its results are sent to.
func (e example) words() (words []string, target string) {
	line, _, _ := strings.Cut(e.line, " #")
	line, target, _ = strings.Cut(line, " > ")
	for _, word := range wordPattern.FindAllString(line, -1) {
		word = strings.ReplaceAll(word, "$ENGINE", os.Getenv("BYROKIT_ENGINE"))
		words = append(words, strings.Trim(word, `'"`))
	}
	return words, strings.TrimSpace(target)
}

func (e example) status() int {
	stated := statusPattern.FindStringSubmatch(e.line)
	if stated == nil {
		return 0
	}
	status, _ := strconv.Atoi(stated[1])
	return status
}

func (e example) run(t *testing.T) {
	t.Helper()
	if strings.Contains(e.line, "$ENGINE") && os.Getenv("BYROKIT_ENGINE") == "" {
		t.Logf("not run without $BYROKIT_ENGINE: %s", e.line)
		return
	}
	words, target := e.words()
	if len(words) == 0 || programs[words[0]] == nil {
		t.Errorf("%q is not a call of one of our programs", e.line)
		return
	}
	var stdout, stderr strings.Builder
	status := programs[words[0]](words[1:], &stdout, &stderr)
	if status != e.status() {
		t.Errorf("%s: exit status %d, want %d\n%s", e.line, status, e.status(), &stderr)
	}
	if target != "" {
		if err := os.WriteFile(target, []byte(stdout.String()), 0o644); err != nil {
			t.Fatal(err)
		}
		stdout.Reset()
	}
	printed := filepath.ToSlash(stdout.String() + stderr.String())
	if !e.shows(printed) {
		t.Errorf("%s prints\n%s\nbut the manual shows\n%s", e.line, printed, strings.Join(e.output, "\n"))
	}
}

// shows reports whether the lines below the command are what it printed.
func (e example) shows(printed string) bool {
	shown := strings.TrimRight(strings.Join(e.output, "\n"), "\n")
	if shown == "" {
		return true
	}
	var pattern strings.Builder
	for line := range strings.SplitSeq(filepath.ToSlash(shown), "\n") {
		if strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(strings.TrimRight(line, " ")) + ` *\n`)
		}
	}
	return regexp.MustCompile(`^` + pattern.String() + `\n*$`).MatchString(printed + "\n")
}

// examplesOf returns the commands of a page in Markdown, in order.
func examplesOf(page string) []example {
	var examples []example
	inConsole := false
	for line := range strings.Lines(page) {
		line = strings.TrimRight(line, "\r\n")
		switch {
		case strings.HasPrefix(line, "```"):
			inConsole = line == "```console"
		case inConsole && strings.HasPrefix(line, "$ "):
			examples = append(examples, example{line: line[2:]})
		case inConsole && len(examples) > 0:
			last := &examples[len(examples)-1]
			last.output = append(last.output, line)
		default:
			for _, call := range loosePattern.FindAllStringSubmatch(line, -1) {
				examples = append(examples, example{line: call[1]})
			}
		}
	}
	return examples
}

func TestManual(t *testing.T) {
	root := corpus.Repository(t)
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil || len(pages) == 0 {
		t.Fatalf("found no page: %v", err)
	}
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		examples := examplesOf(string(text))
		if len(examples) == 0 {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			enterFreshFolder(t)
			for _, shown := range examples {
				shown.run(t)
			}
		})
	}
}

func TestAnExampleMustShowWhatIsPrinted(t *testing.T) {
	examples := examplesOf("```console\n$ byrokit order # exits 2\none\n...\nfour\n```\nRun `sptwalk testdata/a`.\n")
	if len(examples) != 2 || examples[0].status() != 2 || examples[1].line != "sptwalk testdata/a" {
		t.Fatalf("read %q", examples)
	}
	cases := map[string]bool{"one\nfour\n": true, "one\n2\n3\nfour\n": true, "one\n": false, "one\nfour\n5\n": false}
	for printed, want := range cases {
		if got := examples[0].shows(printed); got != want {
			t.Errorf("shows(%q) = %t", printed, got)
		}
	}
}
