package datadir

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/internal/casepath"
	"github.com/byrokit/byrokit/internal/text"
)

// Archive is an archive that an install loads.
type Archive struct {
	Name   string `json:"name"`
	Path   string `json:"path"`          // on disk
	Reason string `json:"reason"`        // why it is loaded
	Mod    string `json:"mod,omitempty"` // the name of the mod that supplies it
}

// archiveList gathers archives, lowest priority first. An archive keeps the place of its first mention.
type archiveList struct {
	data  *folder
	rules *rules
	all   []string // the archives in data
	found []Archive
	seen  map[string]bool
}

func (l *archiveList) add(name, reason string) {
	file, ok := l.data.choose(name)
	if key := l.data.disk.key(name); ok && !l.seen[key] {
		l.seen[key] = true
		l.found = append(l.found, Archive{
			Name: l.data.disk.text(file.name), Path: file.path(), Reason: reason, Mod: file.part.layer.mod,
		})
	}
}

// gameArchives returns the archives that the game, its ini and the active plugins name, lowest priority first.
func (p *planner) gameArchives(plugins []*pluginFile, language string) []Archive {
	r := p.rules
	l := archiveList{data: p.data, rules: r, seen: map[string]bool{}}
	l.all = p.data.files(func(name string) bool { return r.archiveExt != "" && extension(name) == r.archiveExt })
	complete := l.addListed(p.ini, r.archiveKeys, p.rep)
	if !complete || r.unlistedOwn {
		l.addOwn(p.ini)
	}
	l.addForPlugins(plugins, language)
	l.addListed(p.ini, r.lateArchiveKeys, p.rep)
	if r.earliestWins {
		slices.Reverse(l.found)
	}
	return l.found
}

// addListed adds the archives under the ini keys, and reports whether every key is set.
func (l *archiveList) addListed(ini settings, keys []string, rep *report) (complete bool) {
	complete = true
	for _, key := range keys {
		v, ok := ini.get("Archive", key)
		complete = complete && ok
		for _, name := range v.names() {
			if l.data.find(name) == nil {
				shown := l.data.disk.text(name)
				rep.warnf(WarnArchiveAbsent, "%s in %s names %s, which is not installed%s", key, v.file,
					legible(shown), rep.suggest(WarnArchiveAbsent, shown, func() []string { return l.unlisted(v) }))
			}
			l.add(name, fmt.Sprintf("named by %s in %s", key, v.file))
		}
	}
	return complete
}

// unlisted returns the installed archives that a setting does not name.
func (l *archiveList) unlisted(v setting) []string {
	listed := map[string]bool{}
	for _, name := range v.names() {
		listed[l.data.disk.key(name)] = true
	}
	return slices.DeleteFunc(slices.Clone(l.all), func(name string) bool { return listed[l.data.disk.key(name)] })
}

func (v setting) names() []string {
	var names []string
	for name := range strings.SplitSeq(v.value, ",") {
		name = unquote(name)
		if name != "" {
			names = append(names, strings.ReplaceAll(name, `\`, "/"))
		}
	}
	return names
}

// addOwn adds the game's own archives that no ini lists: below the listed ones, but for patches, which go above.
func (l *archiveList) addOwn(ini settings) {
	const reason = "one of the game's own archives"
	var late, patches []string
	for _, key := range l.rules.lateArchiveKeys {
		v, _ := ini.get("Archive", key)
		late = append(late, v.names()...)
	}
	listed := l.found
	l.found = nil
	for _, name := range l.all {
		folded := text.Fold(name)
		isLate := slices.ContainsFunc(late, func(other string) bool { return strings.EqualFold(other, name) })
		switch {
		case !l.rules.isOwn(name) || isLate:
		case strings.Contains(folded, "patch") || strings.Contains(folded, "update"):
			patches = append(patches, name)
		default:
			l.add(name, reason)
		}
	}
	l.found = append(l.found, listed...)
	for _, name := range patches {
		l.add(name, reason)
	}
}

func (r *rules) isOwn(archive string) bool {
	return slices.ContainsFunc(r.ownArchives, func(prefix string) bool {
		return strings.HasPrefix(text.Fold(archive), text.Fold(prefix))
	})
}

func (l *archiveList) addForPlugins(plugins []*pluginFile, language string) {
	key := l.data.disk.key
	plugins = slices.DeleteFunc(slices.Clone(plugins), func(plugin *pluginFile) bool {
		return l.rules.espArchivesOnly && extension(plugin.Name) != ".esp"
	})
	numbered := l.numbered()
	byStem := map[string][]string{}
	for _, plugin := range plugins {
		var names []string
		for _, suffix := range l.rules.suffixes {
			base := stem(plugin.Name) + strings.ReplaceAll(suffix, "%s", language)
			names = append(names, base+l.rules.archiveExt)
			names = append(names, numbered[key(base)]...)
		}
		byStem[key(stem(plugin.Name))] = names
	}
	if l.rules.suffixes == nil {
		l.matchPrefixes(byStem)
	}
	for _, plugin := range plugins {
		for _, name := range byStem[key(stem(plugin.Name))] {
			l.add(name, "loaded by "+plugin.Name)
		}
	}
}

// numbered returns the archives whose names end in digits, in rising order, by the key of what precedes the digits.
func (l *archiveList) numbered() map[string][]string {
	if !l.rules.numbered {
		return nil
	}
	byBase := map[string][]string{}
	shorterFirst := func(a, b string) int { return cmp.Compare(len(a), len(b)) }
	for _, name := range slices.SortedStableFunc(slices.Values(l.all), shorterFirst) {
		if base := strings.TrimRight(stem(name), "0123456789"); base != stem(name) {
			key := l.data.disk.key(base)
			byBase[key] = append(byBase[key], name)
		}
	}
	return byBase
}

// matchPrefixes gives each archive to the plugin with the longest name that begins its own.
func (l *archiveList) matchPrefixes(byStem map[string][]string) {
	for _, name := range l.all {
		for prefix := l.data.disk.key(stem(name)); prefix != ""; prefix = prefix[:len(prefix)-1] {
			if names, ok := byStem[prefix]; ok {
				byStem[prefix] = append(names, name)
				break
			}
		}
	}
}

// withExtra adds archives named by the caller, each with its numbered siblings, above all the others.
// A bare name is also sought in the Data folder.
func withExtra(archives []Archive, extra []string, data *folder) ([]Archive, error) {
	add := func(path, reason string) {
		archives = slices.DeleteFunc(archives, func(a Archive) bool { return casepath.Same(a.Path, path) })
		archives = append(archives, Archive{Name: data.disk.text(filepath.Base(path)), Path: path, Reason: reason})
	}
	for _, given := range extra {
		path := cmp.Or(onDisk(given), data.locate(filepath.ToSlash(given)))
		if path == "" {
			return nil, optionErrorf("no archive %s", given)
		}
		add(path, "added by name")
		beside := newFolder(filepath.Dir(path), data.disk.page)
		for _, name := range siblings(filepath.Base(path)) {
			if sibling := beside.locate(name); sibling != "" {
				add(sibling, "a numbered sibling of "+data.disk.text(filepath.Base(path)))
			}
		}
	}
	return archives, nil
}

// siblings returns the archives that ByroRedux opens along with one: Name brings Name2 to Name9, Name0 brings
// Name1 to Name9, and Name01 brings Name02 to Name09.
func siblings(name string) []string {
	base := strings.TrimRight(stem(name), "0123456789")
	first := 2
	switch stem(name)[len(base):] {
	case "":
	case "0":
		first = 1
	case "01":
		base += "0"
	default:
		return nil
	}
	var names []string
	for n := first; n <= 9; n++ {
		names = append(names, fmt.Sprint(base, n, name[len(stem(name)):]))
	}
	return names
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
