package datadir

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

// Encodings tells the code page of each plugin's text, inside an install or not. It never guesses from the text.
// It is safe for use by many goroutines.
type Encodings struct {
	opts Options
	disk *disk
	data *folder // of the install, or nil

	mutex   sync.Mutex
	chosen  map[string]codepage.CodePage // by key
	asked   map[string]string            // the names of the plugins asked about, by key
	folders map[string]*folder           // by path
}

// NewEncodings returns the encodings that the Game, Language, CodePage and PluginCodePages of opts choose.
// [Install.Encodings] gives those of an install.
func NewEncodings(opts Options) *Encodings {
	e := &Encodings{
		opts: opts, disk: &disk{page: opts.CodePage},
		chosen: map[string]codepage.CodePage{}, asked: map[string]string{}, folders: map[string]*folder{},
	}
	for name, page := range opts.PluginCodePages {
		e.chosen[e.disk.key(unghost(name))] = page
	}
	return e
}

// Of returns the code page of the plugin at path. That is the first that is set of its entry in
// [Options.PluginCodePages], the mark in its description, the .cpoverride file beside it, [Options.CodePage], and
// the page of the game and language. The error is about a mark that had to be ignored, and the page is valid even so.
func (e *Encodings) Of(path string, header *esm.Header) (codepage.CodePage, error) {
	chosen, marked, err := e.lookUp(path)
	if chosen != codepage.Default {
		return chosen, nil
	}
	described, descriptionErr := header.MarkedCodePage()
	g := e.opts.Game
	if games := header.Games(); g == game.Unknown && len(games) > 0 {
		g = games[0]
	}
	return cmp.Or(described, marked, e.opts.CodePage, e.opts.Language.CodePage(g)), cmp.Or(descriptionErr, err)
}

// lookUp returns the page that the options choose for a plugin or, if there is none, that of its .cpoverride file.
func (e *Encodings) lookUp(path string) (chosen, marked codepage.CodePage, err error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	name := e.disk.text(unghost(filepath.Base(path)))
	e.asked[e.disk.key(name)] = name
	if page := e.chosen[e.disk.key(name)]; page != codepage.Default {
		return page, codepage.Default, nil
	}
	dir, markName := filepath.Dir(path), stem(name)+".cpoverride"
	mark := e.data.locate(markName)
	if mark == "" && e.data.find(name) == nil {
		if e.folders[dir] == nil {
			e.folders[dir] = newFolder(dir, e.disk.page)
		}
		mark = e.folders[dir].locate(markName)
	}
	if mark != "" {
		marked, err = readMark(mark)
	}
	return codepage.Default, marked, err
}

func readMark(path string) (codepage.CodePage, error) {
	file, err := os.Open(path)
	if err != nil {
		return codepage.Default, err
	}
	defer file.Close()
	page, err := esm.ParseMark(file)
	if err != nil {
		err = fmt.Errorf("%s is ignored: %w", filepath.Base(path), err)
	}
	return page, err
}

// Unused returns a warning for each entry of [Options.PluginCodePages] whose plugin has not been read.
func (e *Encodings) Unused() []diag.Warning {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	var warnings []diag.Warning
	for _, name := range slices.Sorted(maps.Keys(e.opts.PluginCodePages)) {
		if _, used := e.asked[e.disk.key(unghost(name))]; !used {
			nearest := text.Suggest(name, slices.Values(slices.Sorted(maps.Values(e.asked))))
			warnings = append(warnings, diag.Warnf(WarnEncodingUnused, diag.NoOffset,
				"an encoding is given for %s, but no plugin of that name was read%s", name, nearest))
		}
	}
	return warnings
}
