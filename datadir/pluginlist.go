package datadir

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/internal/text"
)

const ghostSuffix = ".ghost"

// listed is one line of a plugin list.
type listed struct {
	name    string
	line    int
	starred bool
}

// parseList returns the plugins that a Plugins.txt, loadorder.txt or ccc file names, and the lines that name none.
func parseList(content string) (plugins, other []listed) {
	for number, line := range lines(content) {
		if line[0] == '#' {
			continue
		}
		name, starred := strings.CutPrefix(unquote(line), "*")
		name = unquote(name)
		if before, _, ok := strings.Cut(name, "#"); ok && isPluginName(unquote(before)) {
			name = unquote(before)
		}
		if isPluginName(name) {
			plugins = append(plugins, listed{unghost(name), number, starred})
		} else {
			other = append(other, listed{line, number, starred})
		}
	}
	return plugins, other
}

// unghost returns the name that a file stands for: Name.esp for Name.esp.ghost.
func unghost(name string) string {
	if strings.HasSuffix(text.Fold(name), ghostSuffix) {
		return name[:len(name)-len(ghostSuffix)]
	}
	return name
}

func isPluginName(name string) bool {
	return slices.Contains([]string{".esm", ".esp", ".esl"}, extension(unghost(name)))
}

// extension returns a name's extension in lower case.
func extension(name string) string { return text.Fold(path.Ext(name)) }

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// complaint says why a line names no plugin.
func (l listed) complaint() string {
	return fmt.Sprintf("line %d, %.80q, is not a name that ends in .esm, .esp or .esl", l.line, l.name)
}
