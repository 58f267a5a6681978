package datadir

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/casepath"
)

// Options chooses an install. It needs at least one of Data, Game, PluginList, Plugins, Mods and ModOrganizer.
type Options struct {
	// Data is the Data folder. By default it is that of ModOrganizer's game, or else the folder of the last of
	// Plugins, or else found by [Locate], or else the folder of PluginList.
	Data string
	// Game is by default told from the folder's main master, or else from the headers of its plugins.
	Game game.Game
	// PluginList is a file in the form of Plugins.txt. It replaces the game's own and is taken in its written order,
	// after the installed plugins that the game always loads. Ini files beside it, as in a mod manager's profile,
	// replace the user's.
	PluginList string
	// Plugins are the paths of plugins to load in this order: after those of PluginList or ModOrganizer if one is
	// set, and otherwise alone. Masters that they need are found beside them, and the files in their folders join
	// the Data folder's.
	Plugins []string
	// KeepOrder loads Plugins after the install's own load order, where they would otherwise load alone.
	KeepOrder bool
	// Mods are folders to lay over the install, lowest priority first. Their plugins are active, and so load their
	// archives. If no Data folder is found, the mods stand alone and absent masters get stand-ins.
	// A mod of ModOrganizer, active or not, can be given by its name.
	Mods []string
	// ModOrganizer is the folder of a Mod Organizer 2 instance. It gives the game, its Data folder, mods, a plugin
	// list and ini files, wherever the other options do not.
	ModOrganizer string
	// Profile names one of ModOrganizer's profiles. By default it is the selected one.
	Profile string
	// Archives are added above all other archives, lowest priority first, each with its numbered siblings.
	Archives []string
	// Overlays are folders whose loose files win over all others, the first above all. They bring no plugins or
	// archives.
	Overlays []string
	// AllowMissingMasters gives each absent master an empty stand-in.
	AllowMissingMasters bool
	// Language chooses string tables and voices. By default it is the one that the game is set to, or else English.
	Language esm.Language
	// CodePage decodes the names of files, and overrides the language's encoding of text.
	CodePage codepage.CodePage
	// PluginCodePages gives the encoding of the text of single plugins, by their names in any letter case.
	// See [Encodings.Of].
	PluginCodePages map[string]codepage.CodePage
	// Workers bounds the goroutines that read plugins. Zero means one for each processor.
	Workers int
}

// ErrOptions is matched by errors that lie in the options rather than in a file: a path that leads nowhere, or a
// game that cannot be found or told.
var ErrOptions = errors.New("wrong options")

type optionError struct{ error }

func (e optionError) Unwrap() []error { return []error{e.error, ErrOptions} }

func optionErrorf(format string, args ...any) error { return optionError{fmt.Errorf(format, args...)} }

// choice is the options, with the folders and files that they stand for.
type choice struct {
	Options
	organizer *organizer // or nil
	mods      []Mod
	named     []string // where Plugins are on disk
	located   bool     // Data is known to be the game's own, since it was found from the game
	hasGame   bool     // Data is not merely one of the mods
}

// choose finds what the options name, and fills in the Data folder.
func choose(opts Options, rep *report) (*choice, error) {
	c := &choice{Options: opts, hasGame: true}
	if err := c.findMods(rep); err != nil {
		return nil, err
	}
	if err := c.findData(rep); err != nil {
		return nil, err
	}
	all := mergeLayers(c.layers(nil), c.CodePage)
	for _, given := range c.Plugins {
		path := cmp.Or(pluginOnDisk(given), pluginPath(all, given))
		if path == "" {
			return nil, optionErrorf("%s: no such plugin, here or in %s", given, c.Data)
		}
		c.named = append(c.named, path)
	}
	return c, nil
}

func (c *choice) findMods(rep *report) (err error) {
	var installed *folder
	switch {
	case c.ModOrganizer != "":
		c.organizer, err = openOrganizer(c.ModOrganizer, c.Profile, c.CodePage, rep)
		if err != nil {
			return err
		}
		if c.Game == game.Unknown {
			c.Game = c.organizer.game()
			c.organizer.noteUnknownGame(rep)
		}
		installed, _ = c.organizer.folder("mod_directory", "mods")
		c.mods, err = c.organizer.mods(installed, rep)
		if err != nil {
			return err
		}
	case c.Profile != "":
		return optionErrorf("the profile %q needs a Mod Organizer instance; name one with --mo2", c.Profile)
	}
	c.mods, err = withNamedMods(c.mods, c.Mods, installed, rep)
	return err
}

func (c *choice) findData(rep *report) (err error) {
	if c.Data == "" {
		c.Data, err = c.defaultData(rep)
		if err != nil {
			return err
		}
	}
	if c.hasGame {
		c.Data, err = dataFolder(casepath.Find(c.Data))
	}
	return err
}

// defaultData tries the sources that [Options.Data] lists. If all fail, the error is that of the likeliest.
func (c *choice) defaultData(rep *report) (string, error) {
	var failure error
	if c.organizer != nil {
		dir, err := c.organizer.dataFolder()
		if err == nil {
			rep.assumef("the Data folder is %s, from %s", dir, organizerIni)
			return dir, nil
		}
		failure = err
	} else if len(c.Plugins) > 0 {
		last := c.Plugins[len(c.Plugins)-1]
		if path := pluginOnDisk(last); path != "" {
			return filepath.Dir(path), nil
		}
		failure = optionErrorf("%s: no such plugin", last)
	}
	if c.Game != game.Unknown {
		dir, how, err := locate(c.Game)
		if err == nil {
			rep.assumef("the Data folder is %s, %s", dir, how)
			c.located = true
			return dir, nil
		}
		failure = cmp.Or(failure, err)
	}
	if beside := c.listFolder(); beside != nil && len(beside.files(isPluginName)) > 0 {
		rep.assumef("the Data folder is %s, where the plugin list is", beside.path())
		return beside.path(), nil
	}
	if c.organizer == nil && len(c.mods) > 0 {
		rep.assumef("there is no Data folder below the mods, so the game's own files and records are unknown")
		c.hasGame, c.AllowMissingMasters = false, true
		return c.mods[0].Dir, nil
	}
	return "", cmp.Or(failure, optionErrorf("name a Data folder, a game or a plugin"))
}

// layers returns the folders that the game sees as one, highest priority first. userData, unless it is nil, is
// Starfield's second Data folder.
func (c *choice) layers(userData *folder) []*layer {
	var layers []*layer
	if c.hasGame {
		layers = append(layers, &layer{dir: c.Data})
	}
	if userData != nil {
		own := newFolder(c.Data, c.CodePage)
		layers = append(layers, &layer{
			dir: userData.path(), where: " in My Games",
			// The game takes a plugin from there only if its own folder has that name too.
			hidden: func(name string, top bool) bool { return top && isPluginName(name) && own.find(name) == nil },
		})
	}
	hiding := c.organizer.hiding()
	for _, mod := range c.mods {
		layers = append(layers, &layer{dir: mod.Dir, mod: mod.Name, hidden: hiding.hides})
	}
	for _, path := range c.named {
		dir := filepath.Dir(path)
		at := slices.IndexFunc(layers, func(l *layer) bool { return casepath.Same(l.dir, dir) })
		switch {
		case at < 0:
			layers = append(layers, &layer{dir: dir})
		case len(c.mods) == 0:
			layers = append(slices.Delete(layers, at, at+1), &layer{dir: dir})
		}
	}
	slices.Reverse(layers)
	return layers
}

// listFolder returns the folder of the plugin list, or nil if none is given.
func (c *choice) listFolder() *folder {
	if c.PluginList == "" {
		return nil
	}
	return newFolder(filepath.Dir(casepath.Find(c.PluginList)), c.CodePage)
}

// iniFolder returns the folder whose ini files, if it has any, replace the user's, or nil.
func (c *choice) iniFolder() *folder {
	if c.organizer != nil {
		return c.organizer.iniFolder()
	}
	return c.listFolder()
}

// onDisk returns the spelling on disk of a file that the caller named, or "".
func onDisk(path string) string {
	path = casepath.Find(path)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}

func pluginOnDisk(path string) string { return cmp.Or(onDisk(path), onDisk(path+ghostSuffix)) }
