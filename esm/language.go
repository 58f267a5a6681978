package esm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

// Language is a language of the games' text, by its English name in lower case. The zero value is English.
type Language string

type languageInfo struct {
	name   Language
	codes  []string          // other spellings in the names of string tables, the newest games' first
	legacy codepage.CodePage // up to the original Skyrim
}

var languages = []languageInfo{
	{"english", []string{"en"}, codepage.Windows1252},
	{"french", []string{"fr"}, codepage.Windows1252},
	{"german", []string{"de"}, codepage.Windows1252},
	{"italian", []string{"it"}, codepage.Windows1252},
	{"spanish", []string{"es"}, codepage.Windows1252},
	{"mexican", []string{"esmx"}, codepage.Windows1252},
	{"portuguese", []string{"ptbr", "pt"}, codepage.Windows1252},
	{"danish", []string{"da"}, codepage.Windows1252},
	{"finnish", []string{"fi"}, codepage.Windows1252},
	{"norwegian", []string{"no"}, codepage.Windows1252},
	{"swedish", []string{"sv"}, codepage.Windows1252},
	{"polish", []string{"pl"}, codepage.Windows1250},
	{"czech", []string{"cs", "cz"}, codepage.Windows1250},
	{"hungarian", []string{"hu"}, codepage.Windows1250},
	{"russian", []string{"ru"}, codepage.Windows1251},
	{"greek", []string{"el"}, codepage.Windows1253},
	{"turkish", []string{"tr"}, codepage.Windows1254},
	{"arabic", []string{"ar"}, codepage.Windows1256},
	{"japanese", []string{"ja", "jp"}, codepage.UTF8},
	{"korean", []string{"ko"}, codepage.UTF8},
	{"chinese", []string{"zhhans", "cn", "zh"}, codepage.UTF8},
	{"traditionalchinese", []string{"zhhant"}, codepage.UTF8},
}

// ParseLanguage returns the language with a name or a code, such as "polish" or "pl", in any letter case.
func ParseLanguage(name string) (Language, error) {
	if info, ok := Language(name).info(); ok {
		return info.name, nil
	}
	var names []string
	for _, l := range languages {
		names = append(names, string(l.name))
	}
	return "", fmt.Errorf("unknown language %q%s (the languages are %s)",
		name, text.Suggest(name, slices.Values(names)), strings.Join(names, ", "))
}

var languageSeparators = strings.NewReplacer("-", "", "_", "", " ", "")

func (l Language) info() (languageInfo, bool) {
	plain := languageSeparators.Replace(strings.ToLower(string(l)))
	for _, info := range languages {
		if plain == "" || plain == string(info.name) || slices.Contains(info.codes, plain) {
			return info, true
		}
	}
	return languageInfo{name: Language(plain), legacy: codepage.Windows1252}, false
}

// CodePage returns the encoding of the text that a game shows in this language.
func (l Language) CodePage(g game.Game) codepage.CodePage {
	info, _ := l.info()
	if info.name == "english" || g != game.Unknown && g <= game.Skyrim {
		return info.legacy
	}
	return codepage.UTF8
}

// suffixes returns the spellings of the language in the names of string tables, the game's own first.
func (l Language) suffixes(g game.Game) []string {
	info, _ := l.info()
	if generationOf(g) >= generationFallout4 {
		return append(slices.Clone(info.codes), string(info.name))
	}
	return append([]string{string(info.name)}, info.codes...)
}

// plainEncoding is that of paths, whatever the plugin. Archives spell names in it too, so the same bytes match.
func (o *LoadOrder) plainEncoding() codepage.CodePage { return o.options.CodePage }

// CodePage returns the encoding of the text that the game shows, from the order's options and game.
// A plugin can have another; see [Plugin.CodePage].
func (o *LoadOrder) CodePage() codepage.CodePage {
	if o.options.CodePage != codepage.Default {
		return o.options.CodePage
	}
	return o.options.Language.CodePage(o.game)
}
