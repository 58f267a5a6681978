package datadir

import (
	"fmt"
	"maps"
	"slices"

	"github.com/byrokit/byrokit/diag"
)

// The codes of this package's warnings.
const (
	WarnCaseClash      diag.Code = "install-case-clash"      // names on disk differ only by case
	WarnGhost          diag.Code = "install-ghost"           // an active plugin is on disk as Name.esp.ghost
	WarnListedTwice    diag.Code = "install-listed-twice"    // the plugin list repeats a name
	WarnListLine       diag.Code = "install-list-line"       // a line of the plugin list is no plugin's name
	WarnListStars      diag.Code = "install-list-stars"      // the list's stars do not suit the game
	WarnPluginAbsent   diag.Code = "install-plugin-absent"   // a listed plugin is not installed
	WarnArchiveAbsent  diag.Code = "install-archive-absent"  // an archive that the ini names is not installed
	WarnSettingsUnread diag.Code = "install-settings-unread" // an ini or ccc file, or a line or value of one, cannot be read
	WarnOtherGame      diag.Code = "install-other-game"      // the plugins look like another game's
	WarnLightRange     diag.Code = "install-light-range"     // a light or medium plugin has new records out of its range
	WarnRecordMissing  diag.Code = "actor-record-missing"    // an actor names a record that no plugin holds
	WarnCycle          diag.Code = "actor-cycle"             // a template or levelled list leads back to itself
	WarnTooComplex     diag.Code = "actor-too-complex"       // templates or levelled lists go past a limit
)

// report collects assumptions and warnings, and keeps a flood of one kind short.
type report struct {
	assumed  []string
	warnings []diag.Warning
	counts   map[diag.Code]int
}

func (r *report) assumef(format string, args ...any) {
	r.assumed = append(r.assumed, fmt.Sprintf(format, args...))
}

func (r *report) warnf(code diag.Code, format string, args ...any) {
	if r.counts == nil {
		r.counts = map[diag.Code]int{}
	}
	if r.counts[code]++; !r.full(code) {
		r.warnings = append(r.warnings, diag.Warnf(code, diag.NoOffset, format, args...))
	}
}

// full reports whether warnings of a kind are only being counted.
func (r *report) full(code diag.Code) bool { return r.counts[code] > maxWarningsPerCode }

func (r *report) list() []diag.Warning {
	all := append([]diag.Warning{}, r.warnings...)
	for _, code := range slices.Sorted(maps.Keys(r.counts)) {
		if r.full(code) {
			all = append(all, diag.Warnf(code, diag.NoOffset, "%d more of this kind", r.counts[code]-maxWarningsPerCode))
		}
	}
	return all
}
