package cli

import (
	"io"
	"strings"
	"testing"
)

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
			enterFreshFolder(t)
			for line := range strings.SplitSeq(examples, "\n") {
				example{line: line}.run(t)
			}
		})
	}
}
