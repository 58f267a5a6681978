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

func isArchiveName(name string) bool { return extension(name) == ".bsa" || extension(name) == ".ba2" }

// pluginNames returns the plugins that a folder holds, in an order that ignores case.
func pluginNames(in *folder) []string {
	var names []string
	for _, name := range in.files(isPluginName) {
		if !strings.HasPrefix(name, "._") { // macOS keeps a file's attributes under such a name
			names = append(names, unghost(name))
		}
	}
	return names
}

// extension returns a name's extension in lower case.
func extension(name string) string { return text.Fold(path.Ext(name)) }

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// complaint says why a line names no plugin.
func (l listed) complaint() string {
	return fmt.Sprintf("line %d, %.80q, is not a name that ends in .esm, .esp or .esl", l.line, l.name)
}

// readList returns the active plugins of a list, in its order. A list that the game does not keep itself may have
// been typed, so there a lack of stars does not mean that every plugin is off.
func (p *planner) readList(path string, foreign bool) ([]*pluginFile, error) {
	content, err := readText(path)
	if err != nil {
		return nil, err
	}
	p.list = path
	lines, other := parseList(content)
	if len(lines) == 0 && len(other) > 0 {
		return nil, fmt.Errorf("%s is not a plugin list: %s", path, other[0].complaint())
	}
	if len(lines) == 0 {
		p.rep.assumef("%s names no plugin, so only those that the game always loads are active", path)
	}
	for _, line := range other {
		p.rep.warnf(WarnListLine, "%s: %s", path, line.complaint())
	}
	needStar := p.needsStars(path, lines, foreign)
	last := map[string]int{}
	for _, line := range lines {
		last[p.key(line.name)] = line.line
	}
	var plugins []*pluginFile
	for _, line := range lines {
		name := p.data.disk.text(line.name)
		switch kept := last[p.key(name)]; {
		case kept != line.line:
			p.rep.warnf(WarnListedTwice, "%s: lines %d and %d both name %s; the last counts", path, line.line, kept,
				name)
		case needStar && !line.starred:
		case pluginPath(p.data, name) == "":
			p.rep.warnf(WarnPluginAbsent, "%s: line %d names %s, which is not installed%s", path, line.line,
				legible(name), p.rep.suggest(WarnPluginAbsent, name, p.pluginFiles))
		default:
			plugins = append(plugins, p.activate("in the plugin list", name)...)
		}
	}
	return plugins, nil
}

// needsStars reports whether only the starred lines of a list are active.
func (p *planner) needsStars(path string, lines []listed, foreign bool) bool {
	starred := slices.ContainsFunc(lines, func(l listed) bool { return l.starred })
	plain := slices.ContainsFunc(lines, func(l listed) bool { return !l.starred })
	switch usesStars := p.rules.ordering == byStars; {
	case usesStars && plain && !starred && foreign:
		p.rep.assumef("no line of %s has a star, so every plugin in it is taken as active", path)
	case usesStars && plain && !starred:
		p.rep.assumef("no line of %s has a star, so the game loads none of its plugins", path)
		return true
	case !usesStars && starred && (plain || !foreign):
		p.rep.warnf(WarnListStars, "%s has stars, which %s does not use; the starred plugins are taken as active", path,
			p.game.Title())
	}
	return starred
}

func (p *planner) pluginFiles() []string { return p.data.files(isPluginName) }
