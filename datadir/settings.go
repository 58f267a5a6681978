package datadir

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/esm"
)

// readIni lays the files that a folder has of those named over s, lowest priority first.
func (p *planner) readIni(s settings, in *folder, names ...string) (found bool) {
	for _, name := range names {
		path := in.locate(name)
		if path == "" {
			misnamed := in.locate(name + ".txt")
			if misnamed != "" {
				p.rep.warnf(WarnSettingsUnread, "the game does not read %s; rename it to %s", misnamed, name)
			}
			continue
		}
		content, err := readText(path)
		if err != nil {
			p.rep.warnf(WarnSettingsUnread, "%v", err)
		}
		own := settings{}
		own.merge(p.data.disk.text(filepath.Base(path)), content)
		p.warnMisplaced(path, own)
		maps.Copy(s, own)
		found = true
	}
	return found
}

// warnMisplaced reports the settings for archives and loose files that an ini file has only outside their section.
func (p *planner) warnMisplaced(path string, ini settings) {
	names := slices.Concat(p.rules.archiveKeys, p.rules.lateArchiveKeys)
	if p.rules.looseByIni {
		names = append(names, "bInvalidateOlderFiles", "sResourceDataDirsFinal")
	}
	anywhere := map[string]bool{}
	for key := range ini {
		anywhere[key[1]] = true
	}
	for _, name := range names {
		if _, placed := ini.get("Archive", name); !placed && anywhere[strings.ToLower(name)] {
			p.rep.warnf(WarnSettingsUnread, "%s: the game ignores %s, since it is not below the line [Archive]",
				path, name)
		}
	}
}

// readSettings merges the game's ini files. Those in profile, if it has any, replace the user's.
func (p *planner) readSettings(profile *folder) {
	if p.rules.portable {
		own := settings{}
		p.readIni(own, p.places.game, p.rules.userInis...)
		v, _ := own.get("General", "bUseMyGamesDirectory")
		if n, ok := v.number(); ok && n == 0 {
			p.local, p.settings = p.places.game, p.places.game
		}
	}
	user := cmp.Or(p.settings, p.places.game)
	if slices.ContainsFunc(p.rules.userInis, func(name string) bool { return profile.find(name) != nil }) {
		user = profile
	}
	p.ini = settings{}
	hasOwn := p.readIni(p.ini, p.places.game, p.rules.gameInis...)
	if p.rules.steamLanguage {
		p.readSteamLanguage()
	}
	hasUsers := p.readIni(p.ini, user, p.rules.userInis...)
	p.hasIni = hasOwn || hasUsers
}

// readPluginInis lays X.ini of each active plugin X over the settings, in load order.
func (p *planner) readPluginInis(plugins []*pluginFile) {
	for _, plugin := range plugins {
		p.readIni(p.ini, p.data, stem(plugin.Name)+".ini")
	}
}

// steamLanguages holds Steam's names for languages, where they are not the usual ones.
var steamLanguages = map[string]string{
	"schinese": "chinese", "tchinese": "traditionalchinese", "brazilian": "portuguese", "latam": "mexican",
	"koreana": "korean",
}

// starfieldCodes holds the codes in the names of Starfield's ini files for languages.
var starfieldCodes = map[esm.Language]string{
	"english": "en", "french": "fr", "german": "de", "italian": "it", "spanish": "es", "japanese": "ja",
	"polish": "pl", "portuguese": "ptbr", "chinese": "zhhans",
}

// readSteamLanguage sets the language that Steam's manifest of the game names, and reads that language's ini file.
func (p *planner) readSteamLanguage() {
	manifest := enclosing(p.dir, "steamapps").locate(p.rules.steam[0].manifest())
	pairs := readPairs(manifest)
	at := slices.IndexFunc(pairs, func(pair pair) bool { return pair.key == "language" })
	if at < 0 {
		return
	}
	name := cmp.Or(steamLanguages[strings.ToLower(pairs[at].value)], pairs[at].value)
	p.ini[settingKey("General", "sLanguage")] = setting{value: name, file: filepath.Base(manifest)}
	language, _ := esm.ParseLanguage(name) // an unknown one is reported when the language is chosen
	if code := starfieldCodes[language]; code != "" {
		p.readIni(p.ini, p.places.game, "Starfield_"+code+".ini")
	}
}

// language returns the language that the settings name, or "" for English or one that is unknown.
func (p *planner) language() esm.Language {
	v, ok := p.ini.get("General", "sLanguage")
	name, _, _ := strings.Cut(v.value, "#") // only here is that a comment: a file's name can hold one
	language, err := esm.ParseLanguage(trim(name))
	if ok && err != nil {
		p.rep.warnf(WarnSettingsUnread, "sLanguage in %s is %.80q, which is no known language; English is used",
			v.file, v.value)
	}
	if !ok || err != nil || language == "english" {
		return ""
	}
	p.rep.assumef("the language is %s, from %s", language, v.file)
	return language
}
