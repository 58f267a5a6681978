package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
)

// pluginFile is an installed plugin whose header has been read.
type pluginFile struct {
	Name, Path string
	Reason     string // why it loads
	Masters    []string
	esm.Kind
	file                   *esm.File
	time                   time.Time
	mod                    string // that supplies it, or ""
	chosenPage, markedPage codepage.CodePage
}

func (p *pluginFile) isGhost() bool { return unghost(p.Path) != p.Path }

// read opens the plugin at path, which the named mod supplies. If that fails it notes the error and returns nil.
func (p *planner) read(path, mod string) *pluginFile {
	name := p.data.disk.text(unghost(filepath.Base(path)))
	if plugin, ok := p.known[p.key(name)]; ok {
		return plugin
	}
	chosen, marked, err := p.encodings.lookUp(path)
	if err != nil {
		p.rep.warnf(esm.WarnEncoding, "%s: %v", name, err)
	}
	file, err := p.open(path)
	if err != nil {
		p.known[p.key(name)] = nil
		p.broken = append(p.broken, fileError(path, err))
		return nil
	}
	plugin := &pluginFile{
		Name: name, Path: path, Kind: file.Header.Kind(p.game, name),
		file: file, mod: mod, chosenPage: chosen, markedPage: marked,
	}
	page, _ := p.encodings.Of(path, &file.Header) // a wrong mark is reported above, or by the load order
	for _, master := range file.Header.Masters {
		plugin.Masters = append(plugin.Masters, p.masterName(master, page))
	}
	p.known[p.key(name)] = plugin
	return plugin
}

// masterName decodes the name of a master. Like the load order it tries the games' own code page first, since the
// plugin's may have been chosen for its text alone.
func (p *planner) masterName(raw string, own codepage.CodePage) string {
	for _, page := range []codepage.CodePage{codepage.Windows1252, own} {
		if file, ok := choosePlugin(p.data, page.Decode(raw)); ok && !isASCII(raw) {
			return p.data.disk.text(unghost(file.name))
		}
	}
	return p.data.disk.text(raw)
}

// ErrOtherGame is matched by the error for a plugin that is sound, but laid out so that this game cannot read it.
var ErrOtherGame = errors.New("a plugin for another game")

// open refuses a plugin whose record headers have another size than the game's, as Oblivion's have.
func (p *planner) open(path string) (*esm.File, error) {
	onDisk, err := p.pool.add(path)
	if err != nil {
		return nil, err
	}
	file, err := esm.NewFile(onDisk, onDisk.info.Size())
	if err != nil {
		return nil, err
	}
	games := file.Header.Games()
	if slices.Contains(games, game.Oblivion) == (p.game == game.Oblivion) {
		return file, nil
	}
	likeliest := append(games, game.Unknown)[0]
	return nil, fmt.Errorf("%w: its header is that of %s, not %s", ErrOtherGame, likeliest.Title(), p.game.Title())
}

// fileError returns err as an error that names path once.
func fileError(path string, err error) error {
	if named, ok := errors.AsType[*fs.PathError](err); ok && named.Path == path {
		return named
	}
	if cause := errors.Unwrap(err); cause != nil && strings.HasPrefix(err.Error(), path) {
		err = cause
	}
	return &fs.PathError{Op: "read", Path: path, Err: err}
}

// warnOtherGame warns if no plugin's header suits the game, since flags mean different things in each.
func (p *planner) warnOtherGame(plugins []*pluginFile) {
	suits := func(plugin *pluginFile) bool { return slices.Contains(plugin.file.Header.Games(), p.game) }
	if len(plugins) == 0 || slices.ContainsFunc(plugins, suits) {
		return
	}
	if games := plugins[0].file.Header.Games(); len(games) > 0 {
		p.rep.warnf(WarnOtherGame, "%s looks like a plugin for %s, and is read as one for %s", plugins[0].Name,
			games[0].Title(), p.game.Title())
	}
}

// guessGame tells the game from the main master in the folder. The headers of the plugins decide between the
// two Skyrims, and stand in where there is no main master.
func guessGame(data *folder, dir string, named []string, rep *report) (game.Game, error) {
	// New Vegas comes before Fallout 3 here, because Tale of Two Wastelands adds the older game's master to it.
	games := game.All()
	slices.Reverse(games)
	evidence := ""
	paths := slices.Clone(named)
	installed := func(g game.Game) bool { return pluginPath(data, g.MainMaster()) != "" }
	if i := slices.IndexFunc(games, installed); i >= 0 && named == nil {
		evidence = games[i].MainMaster()
		games = slices.DeleteFunc(games, func(g game.Game) bool { return g.MainMaster() != evidence })
		paths = append(paths, pluginPath(data, evidence))
	}
	for _, g := range games {
		if path := pluginPath(data, g.MainMaster()); path != "" {
			paths = append(paths, path)
		}
	}
	for _, name := range data.files(isPluginName) {
		paths = append(paths, data.locate(name))
	}
	readable := false
	for _, path := range paths {
		if len(games) == 1 {
			break
		}
		fitting, ok := headerGames(path)
		readable = readable || ok
		fitting = slices.DeleteFunc(fitting, func(g game.Game) bool { return !slices.Contains(games, g) })
		if len(fitting) > 0 {
			games = fitting
			if evidence == "" {
				evidence = "the header of " + data.disk.text(filepath.Base(path))
			}
		}
	}
	switch {
	case evidence == "" && readable:
		return game.Unknown, optionErrorf("the plugins in %s do not tell which game they are for; name it", dir)
	case evidence == "":
		return game.Unknown, nil
	case len(games) > 1:
		rep.assumef("the game is %s, going by %s; %s would fit too", games[0].Title(), evidence, games[1].Title())
	default:
		rep.assumef("the game is %s, going by %s", games[0].Title(), evidence)
	}
	return games[0], nil
}

func headerGames(path string) (games []game.Game, readable bool) {
	file, err := esm.Open(path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	return file.Header.Games(), true
}
