package check

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/modrules"
	"github.com/byrokit/byrokit/internal/text"
)

// voiceIndex lists the files in one plugin's voice folder by the line that they speak, whoever speaks it.
type voiceIndex map[string][]link

// lineEnding matches the part of a voice file's name that tells the response and, before Starfield, its line. The two
// digits before it are the plugin's place in its author's load order, or zero.
var lineEnding = regexp.MustCompile(`[0-9a-f]{6}(_[0-9]+)?$`)

func voiceKey(name string) string {
	name = text.Fold(name)
	if ending := lineEnding.FindString(name); ending != "" {
		return ending
	}
	return name
}

// voicesIn returns the index of a plugin's voice folder.
func (f *finder) voicesIn(plugin string) voiceIndex {
	index, known := f.voices[text.Fold(plugin)]
	if known {
		return index
	}
	index = voiceIndex{}
	folder := modrules.Voices(plugin).Path
	_ = fs.WalkDir(f.files, folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() { // a folder that is not there holds no voices
			key := voiceKey(stem(entry.Name()))
			index[key] = append(index[key], link{path: path})
		}
		return nil
	})
	f.voices[text.Fold(plugin)] = index
	return index
}

// spokenLine is one line of a dialogue response.
type spokenLine struct {
	name  string // of its voice file, without the quest, the topic and the extension
	files []link // for any speaker, lip files included
	// silent is set if it needs no voice file: it has no text, plays a sound, borrows another response's lines,
	// or in Starfield names no file.
	silent bool
}

func (f *finder) spokenLines(info esm.Form, root schema.Value) []spokenLine {
	key := info.Key()
	index := f.voicesIn(key.Plugin)
	var lines []spokenLine
	for line := range root.Get("lines").Parts() {
		name := fmt.Sprintf("%08X_%d", key.Object, line.Get("data.number").Int())
		unassigned := false
		if f.game == game.Starfield {
			id := line.Get("data.voice_file_id").Int()
			name, unassigned = fmt.Sprintf("%08X", id), id == 0
		}
		files := index[voiceKey(name)]
		if given := root.Get("voice_file_name").Text(); given != "" && len(files) == 0 {
			name = given
			files = index[voiceKey(given)]
		}
		borrows := root.Get("shared_response").Int() != 0 || line.Get("data.sound").Int() != 0
		blank := strings.TrimSpace(line.Get("text").Text()) == ""
		lines = append(lines, spokenLine{name: name, files: files, silent: borrows || blank || unassigned})
	}
	return lines
}

// voicesOf returns the voice files that a response has.
func (f *finder) voicesOf(info esm.Form, root schema.Value) []link {
	if !f.thorough {
		return nil
	}
	var named []link
	for _, line := range f.spokenLines(info, root) {
		named = append(named, line.files...)
	}
	return named
}

// voicePattern returns where a game looks for a line, with a star for what depends on the speaker, quest and topic.
func voicePattern(g game.Game, plugin, line string) string {
	pattern := "%s/*/*_%s.fuz"
	switch {
	case g == game.Oblivion:
		pattern = "%s/*/*/*_%s.mp3"
	case g < game.Skyrim:
		pattern = "%s/*/*_%s.ogg"
	case g == game.Starfield:
		pattern = "%s/*/%s.wem"
	case g >= game.Fallout4:
		pattern = "%s/*/%s.fuz"
	}
	return fmt.Sprintf(pattern, modrules.Voices(plugin).Path, line)
}
