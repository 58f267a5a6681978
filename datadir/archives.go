package datadir

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/internal/text"
)

// Archive is an archive that an install loads.
type Archive struct {
	Name   string `json:"name"`
	Path   string `json:"path"`   // on disk
	Reason string `json:"reason"` // why it is loaded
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
	if path := l.data.locate(name); path != "" && !l.seen[l.data.disk.key(name)] {
		l.seen[l.data.disk.key(name)] = true
		l.found = append(l.found, Archive{Name: l.data.disk.text(filepath.Base(path)), Path: path, Reason: reason})
	}
}

// gameArchives returns the archives that the game, its ini and the active plugins name, lowest priority first.
func gameArchives(data *folder, r *rules, ini settings, plugins []string, language string, rep *report) []Archive {
	l := archiveList{data: data, rules: r, seen: map[string]bool{}}
	l.all = data.files(func(name string) bool { return r.archiveExt != "" && extension(name) == r.archiveExt })
	complete := l.addListed(ini, r.archiveKeys, rep)
	if !complete || r.unlistedOwn {
		l.addOwn(ini)
	}
	l.addForPlugins(plugins, language)
	l.addListed(ini, r.lateArchiveKeys, rep)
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
				rep.warnf(WarnArchiveAbsent, "%s in %s names %s, which is not installed", key, v.file, l.data.disk.text(name))
			}
			l.add(name, fmt.Sprintf("named by %s in %s", key, v.file))
		}
	}
	return complete
}

func (v setting) names() []string {
	var names []string
	for name := range strings.SplitSeq(v.value, ",") {
		if name = unquote(name); name != "" {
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
		switch {
		case !l.rules.isOwn(name) || slices.ContainsFunc(late, func(n string) bool { return strings.EqualFold(n, name) }):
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

func (l *archiveList) addForPlugins(plugins []string, language string) {
	key := l.data.disk.key
	byStem := map[string][]string{}
	plugins = slices.DeleteFunc(slices.Clone(plugins), func(name string) bool {
		return l.rules.espArchivesOnly && extension(name) != ".esp"
	})
	for _, plugin := range plugins {
		var names []string
		for _, suffix := range l.rules.suffixes {
			names = append(names, stem(plugin)+strings.ReplaceAll(suffix, "%s", language)+l.rules.archiveExt)
		}
		byStem[key(stem(plugin))] = names
	}
	if l.rules.suffixes == nil {
		l.matchPrefixes(byStem)
	}
	for _, plugin := range plugins {
		for _, name := range byStem[key(stem(plugin))] {
			l.add(name, "loaded by "+plugin)
		}
	}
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
		archives = slices.DeleteFunc(archives, func(a Archive) bool { return samePlace(a.Path, path) })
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
