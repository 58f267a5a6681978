// Package modrules states what the games tie to a plugin's name and to the IDs of its records: the range of a light
// plugin, the SEQ file, and the names of FaceGen and voice files. Checking a mod and compacting it both go by these.
//
// Paths are below the Data folder, with forward slashes.
package modrules

import (
	"encoding/binary"
	"path"
	"regexp"
	"strings"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
)

// FirstHighID is the least object ID that every plugin can own and name. Lower ones are the game's built-in forms,
// except in a plugin that has masters and a recent header.
const FirstHighID = 0x800

// Range is a range of object IDs, with both ends.
type Range struct{ First, Last uint32 }

// Has reports whether an object ID lies in the range.
func (r Range) Has(object uint32) bool { return r.First <= object && object <= r.Last }

// Len returns how many IDs the range holds.
func (r Range) Len() int { return int(r.Last-r.First) + 1 }

// LightRange returns the object IDs that a plugin can give to its new records if it is light.
func LightRange(g game.Game, header *esm.Header) Range {
	rules := g.Plugins()
	if rules.LowIDsSince != 0 && header.Version >= rules.LowIDsSince && len(header.Masters) > 0 {
		return Range{rules.FirstLowID, game.Light.MaxObject()}
	}
	return Range{FirstHighID, game.Light.MaxObject()}
}

// HasSEQ reports whether a game reads SEQ files, which list the quests that start with the game.
func HasSEQ(g game.Game) bool { return g == game.Skyrim || g == game.SkyrimSE }

// SEQPath returns the path of a plugin's SEQ file.
func SEQPath(plugin string) string {
	return "seq/" + strings.TrimSuffix(plugin, path.Ext(plugin)) + ".seq"
}

// ParseSEQ returns the quests of a SEQ file, by their FormIDs as its plugin stores them.
func ParseSEQ(data []byte) []esm.FormID {
	var quests []esm.FormID
	for ; len(data) >= 4; data = data[4:] {
		quests = append(quests, esm.FormID(binary.LittleEndian.Uint32(data)))
	}
	return quests
}

// EncodeSEQ is the inverse of [ParseSEQ].
func EncodeSEQ(quests []esm.FormID) []byte {
	data := make([]byte, 0, 4*len(quests))
	for _, quest := range quests {
		data = binary.LittleEndian.AppendUint32(data, uint32(quest))
	}
	return data
}

// BelongsInSEQ reports whether it is this version of a quest that makes it start with the game. That is not known,
// and the answer is no, for an override whose original is not at hand.
func BelongsInSEQ(order *esm.LoadOrder, quest esm.Form) bool {
	if !HasSEQ(order.Game()) || !startsWithGame(quest) {
		return false
	}
	owner, original := order.Owner(quest.ID), order.Versions(quest.ID)[0]
	switch {
	case owner == quest.Plugin:
		return true
	case original == quest: // it is injected, unless its master is only a placeholder
		return HasRecords(owner)
	}
	return HasRecords(owner) && !startsWithGame(original)
}

func startsWithGame(quest esm.Form) bool {
	record, _ := quest.Read() // one that cannot be read has no flags
	var decoded schema.Record
	quest.Plugin.Decoder().Decode(record, &decoded)
	return decoded.Root().Get("data.flags").Int()&1 != 0
}

// HasRecords reports whether a plugin's records are at hand: it is not absent, damaged or an empty placeholder.
func HasRecords(plugin *esm.Plugin) bool {
	if plugin == nil {
		return false
	}
	for range plugin.Forms() {
		return true
	}
	return false
}

// Folder is a folder in which a game finds files by the ID of a record that a plugin adds.
type Folder struct {
	Path string
	// name matches the base name of such a file. Its first group is the six digits of the object ID; the two before
	// them are the plugin's place in its author's load order, or zero.
	name *regexp.Regexp
}

var (
	faceName  = regexp.MustCompile(`(?i)^[0-9a-f]{2}([0-9a-f]{6})[._]`)
	voiceName = regexp.MustCompile(`(?i)([0-9a-f]{6})_[0-9]+(?:\.[^.]*)?$`)
)

// FaceMeshes returns the folder of the heads that the editor builds for a plugin's actors, from Skyrim on.
func FaceMeshes(plugin string) Folder {
	return Folder{"meshes/actors/character/facegendata/facegeom/" + plugin, faceName}
}

// FaceTextures returns the folder of the textures of those heads.
func FaceTextures(g game.Game, plugin string) Folder {
	if g >= game.Fallout4 {
		return Folder{"textures/actors/character/facecustomization/" + plugin, faceName}
	}
	return Folder{"textures/actors/character/facegendata/facetint/" + plugin, faceName}
}

// Voices returns the folder of the voice and lip files of a plugin's dialogue responses. Their names end with the
// response's ID and the line's number, except in Starfield, where each line states a number for its file.
func Voices(plugin string) Folder { return Folder{"sound/voice/" + plugin, voiceName} }

// Precombined returns the folders of the joined meshes and the visibility data of a plugin's cells in Fallout 4.
func Precombined(plugin string) []string {
	return []string{"meshes/precombined/" + plugin, "vis/" + plugin}
}

// ObjectAt returns where the six digits of an object ID begin in the base name of one of the folder's files, or -1.
func (f Folder) ObjectAt(name string) int {
	found := f.name.FindStringSubmatchIndex(name)
	if found == nil {
		return -1
	}
	return found[2]
}
