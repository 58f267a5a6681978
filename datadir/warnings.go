package datadir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/internal/text"
)

// The codes of warnings about an install.
const (
	WarnCaseClash      diag.Code = "install-case-clash"      // names on disk differ only by case
	WarnGhost          diag.Code = "install-ghost"           // an active plugin is on disk as Name.esp.ghost
	WarnListedTwice    diag.Code = "install-listed-twice"    // the plugin list repeats a name
	WarnListLine       diag.Code = "install-list-line"       // a line of the plugin list is no plugin's name
	WarnListStars      diag.Code = "install-list-stars"      // the list's stars do not suit the game
	WarnListsDisagree  diag.Code = "install-lists-disagree"  // loadorder.txt has another order than Plugins.txt
	WarnPluginAbsent   diag.Code = "install-plugin-absent"   // a listed plugin is not installed
	WarnArchiveAbsent  diag.Code = "install-archive-absent"  // an archive that the ini names is not installed
	WarnModAbsent      diag.Code = "install-mod-absent"      // a mod that modlist.txt names is not installed
	WarnSettingsUnread diag.Code = "install-settings-unread" // an ini or ccc file, or a part of one, cannot be read
	WarnLooseFilesOff  diag.Code = "install-loose-files-off" // there are mods, and the ini turns loose files off
	WarnEncodingUnused diag.Code = "install-encoding-unused" // an encoding is given for a plugin that is not read
	WarnOtherGame      diag.Code = "install-other-game"      // the plugins look like another game's
	WarnLightRange     diag.Code = "install-light-range"     // a plugin has new records out of its scale's range
)

// The codes of warnings about an actor.
const (
	WarnRecordMissing diag.Code = "actor-record-missing" // an actor names a record that no plugin holds
	WarnCycle         diag.Code = "actor-cycle"          // a template or levelled list leads back to itself
	WarnTooComplex    diag.Code = "actor-too-complex"    // templates or levelled lists go past a limit
)

// report collects assumptions and warnings, and keeps a flood of one kind short.
type report struct {
	assumed  []string
	warnings limit.Warnings
}

func (r *report) assumef(format string, args ...any) {
	r.assumed = append(r.assumed, fmt.Sprintf(format, args...))
}

func (r *report) warnf(code diag.Code, format string, args ...any) {
	r.warnings.PerCode = maxWarningsPerCode
	r.warnings.Addf(code, diag.NoOffset, format, args...)
}

// suggest returns the end of a warning that names the likeliest of some names. It searches for no warning that
// would be left out.
func (r *report) suggest(code diag.Code, name string, candidates func() []string) string {
	if r.warnings.Full(code) {
		return ""
	}
	return text.Suggest(name, slices.Values(candidates()))
}

// legible returns a name, in quotes and with escapes if a part of it would not show, as a no-break space would not.
func legible(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}

func (r *report) list() []diag.Warning { return append([]diag.Warning{}, r.warnings.List()...) }
