package datadir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/casepath"
)

// Options chooses an install. It needs at least one of Data, Game, PluginList and Plugins.
type Options struct {
	// Data is the Data folder. By default it is the folder of the last of Plugins, or else found by [Locate], or else
	// the folder of PluginList.
	Data string
	// Game is by default told from the folder's main master, or else from the headers of its plugins.
	Game game.Game
	// PluginList is a file in the form of Plugins.txt. It replaces the game's own and is taken in its written order,
	// after the installed plugins that the game always loads. Ini files beside it, as in a mod manager's profile,
	// replace the user's.
	PluginList string
	// Plugins are the paths of plugins to load in this order, after PluginList if that is set and otherwise alone.
	// Masters that they need are found beside them, and the files in their folders join the Data folder's.
	Plugins []string
	// Archives are added above all other archives, lowest priority first, each with its numbered siblings.
	Archives []string
	// Overlays are folders whose loose files win over the Data folder's, the first above all. They bring no plugins or archives.
	Overlays []string
	// AllowMissingMasters gives each absent master an empty stand-in.
	AllowMissingMasters bool
	// Language chooses string tables and voices. By default it is the one in the game's ini, or else English.
	Language esm.Language
	// CodePage decodes the names of files, and overrides the language's encoding of text.
	CodePage codepage.CodePage
	// Workers bounds the goroutines that read plugins. Zero means one for each processor.
	Workers int
}

// ErrOptions is matched by errors that lie in the options rather than in a file: a path that leads nowhere, or a
// game that cannot be found or told.
var ErrOptions = errors.New("wrong options")

type optionError struct{ error }

func (e optionError) Unwrap() []error { return []error{e.error, ErrOptions} }

func optionErrorf(format string, args ...any) error { return optionError{fmt.Errorf(format, args...)} }

// Install is a Data folder with its load order. It is safe for use by many goroutines.
type Install struct {
	opts    Options // with the game, Data folder and language filled in
	fsys    *FS
	plugins []*pluginFile
	planner *planner
	// wholeFolder is set unless the Data folder is merely where a named plugin lies.
	wholeFolder bool

	mutex sync.Mutex
	order *esm.LoadOrder
}

// Open finds an install and works out its load order from the headers of its plugins. Records are indexed by
// [Install.Order] and archives opened on first use, so neither a missing master nor a damaged archive stops Open.
func Open(opts Options) (*Install, error) {
	rep := &report{}
	wholeFolder := opts.Data != "" || opts.PluginList != "" || len(opts.Plugins) == 0
	data, named, located, err := opts.resolve(rep)
	if err != nil {
		return nil, err
	}
	if opts.Game == game.Unknown {
		if opts.Game, err = guessGame(data, named, rep); err != nil {
			return nil, err
		}
	}
	r := rulesFor(opts.Game, data)
	if r.marker != "" {
		rep.assumef("the release is %s, because of %s", r.title, r.marker)
	}
	p := &planner{
		places: findPlaces(opts.Game, r, opts.Data, data, located),
		game:   opts.Game, rules: r, rep: rep, known: map[string]*pluginFile{},
	}
	p.ini = p.readSettings(r, opts.listFolder(), rep)
	if opts.Language == "" {
		opts.Language = p.language()
	}
	in := &Install{opts: opts, planner: p, wholeFolder: wholeFolder}
	if err := in.plan(named); err != nil {
		p.close()
		return nil, err
	}
	return in, nil
}

// resolve fills in the Data folder, and returns it with the paths of the named plugins.
func (o *Options) resolve(rep *report) (data *folder, named []string, located bool, err error) {
	if o.Data == "" && len(o.Plugins) > 0 {
		if path := pluginOnDisk(o.Plugins[len(o.Plugins)-1]); path != "" {
			o.Data = filepath.Dir(path)
		}
	}
	if located = o.Data == "" && o.Game != game.Unknown; located {
		var how string
		if o.Data, how, err = locate(o.Game); err == nil {
			rep.assumef("the Data folder is %s, %s", o.Data, how)
		}
	}
	if beside := o.listFolder(); o.Data == "" && beside != nil && len(beside.files(isPluginName)) > 0 {
		o.Data, located = beside.paths[0], false
		rep.assumef("the Data folder is %s, where the plugin list is", o.Data)
	}
	switch {
	case o.Data == "" && len(o.Plugins) > 0:
		return nil, nil, false, optionErrorf("%s: no such plugin", o.Plugins[len(o.Plugins)-1])
	case o.Data == "":
		return nil, nil, false, cmp.Or(err, optionErrorf("name a Data folder, a game or a plugin"))
	}
	if o.Data, err = dataFolder(casepath.Find(o.Data)); err != nil {
		return nil, nil, false, err
	}
	roots := []string{o.Data}
	for _, given := range o.Plugins {
		path := cmp.Or(pluginOnDisk(given), pluginPath(newFolder(o.Data, o.CodePage), given))
		if path == "" {
			return nil, nil, false, optionErrorf("%s: no such plugin, here or in %s", given, o.Data)
		}
		named = append(named, path)
		roots = slices.Insert(slices.DeleteFunc(roots, func(root string) bool { return samePlace(root, filepath.Dir(path)) }), 0, filepath.Dir(path))
	}
	return &folder{paths: roots, disk: &disk{page: o.CodePage}}, named, located, nil
}

// listFolder returns the folder of the plugin list, or nil if none is given.
func (o *Options) listFolder() *folder {
	if o.PluginList == "" {
		return nil
	}
	return newFolder(filepath.Dir(casepath.Find(o.PluginList)), o.CodePage)
}

func (in *Install) plan(named []string) (err error) {
	p, opts := in.planner, in.opts
	var given []*pluginFile
	for _, path := range named {
		plugin := p.read(path)
		if plugin == nil {
			return p.broken[len(p.broken)-1]
		}
		plugin.Reason, given = "named in the call", append(given, plugin)
	}
	switch {
	case opts.PluginList != "":
		path := casepath.Find(opts.PluginList)
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return optionErrorf("%s: no such plugin list", opts.PluginList)
		}
		in.plugins, err = p.asWritten(path)
	case given == nil:
		in.plugins, err = p.byRules()
	}
	if err != nil {
		return err
	}
	if given != nil {
		in.plugins = p.withNamed(in.plugins, given)
	}
	p.data.warnClashes(p.rep)
	p.warnOtherGame(in.plugins)
	names := make([]string, len(in.plugins))
	for i, plugin := range in.plugins {
		if names[i] = plugin.Name; plugin.isGhost() {
			p.rep.warnf(WarnGhost, "%s is read as %s; the game would not see it until it is renamed", plugin.Path, plugin.Name)
		}
	}
	archives := gameArchives(p.data, p.rules, p.ini, names, cmp.Or(voices[opts.Language], "en"), p.rep)
	if archives, err = withExtra(archives, opts.Archives, p.data); err != nil {
		return err
	}
	loose := p.data
	if len(opts.Overlays) > 0 {
		loose = &folder{paths: slices.Concat(opts.Overlays, p.data.paths), disk: p.data.disk}
	}
	in.fsys = newFS(loose, archives)
	in.fsys.oldFilesLose, in.fsys.approximate = p.rules.earliestWins, p.rules.approximate
	return nil
}

// Close closes the install's plugins and archives. No other call may be under way.
func (in *Install) Close() error {
	in.planner.close()
	return in.fsys.Close()
}

// Game returns the game. It is [game.Unknown] only for a folder without plugins.
func (in *Install) Game() game.Game { return in.opts.Game }

// Dir returns the Data folder.
func (in *Install) Dir() string { return in.opts.Data }

// PluginList returns the path of the plugin list that the order comes from, or "" if there is none.
func (in *Install) PluginList() string { return in.planner.list }

// FS returns the archives and loose files as one file system.
func (in *Install) FS() *FS { return in.fsys }

// Assumptions returns, in words, what the options left open and how it was decided.
func (in *Install) Assumptions() []string { return append([]string{}, in.planner.rep.assumed...) }

// Warnings returns what is odd about the install, and what reading its records has turned up so far.
func (in *Install) Warnings() []diag.Warning {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	warnings := in.planner.rep.list()
	if in.order != nil {
		warnings = append(warnings, in.order.Warnings()...)
	}
	return warnings
}

// Errors returns an error for each plugin that dropped out of the order because its header cannot be read,
// and those of [FS.Errors]; each of these is an [*fs.PathError]. Those of [esm.LoadOrder.Errors] follow.
func (in *Install) Errors() []error {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	faults := slices.Concat(in.planner.broken, in.fsys.Errors())
	if in.order != nil {
		faults = append(faults, in.order.Errors()...)
	}
	return faults
}

// Order returns the load order, whose index the first call builds. It fails with an [*esm.MasterError] for each
// master that is missing or late; [Install.Inspect] shows such an order anyway.
func (in *Install) Order(ctx context.Context) (*esm.LoadOrder, error) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.order != nil {
		return in.order, nil
	}
	var err error
	in.order, err = in.merge(ctx, nil, false)
	return in.order, in.explain(err)
}

// merge indexes the plugins, with empty stand-ins for the skipped ones.
func (in *Install) merge(ctx context.Context, skipped map[*pluginFile]bool, lenient bool) (*esm.LoadOrder, error) {
	if in.Game() == game.Unknown {
		if len(in.planner.broken) > 0 {
			return nil, fmt.Errorf("%s holds no plugin that can be read", in.Dir())
		}
		return nil, optionErrorf("%s holds no plugin", in.Dir())
	}
	sources := make([]esm.Source, len(in.plugins))
	for i, plugin := range in.plugins {
		if sources[i].Name = plugin.Name; !skipped[plugin] {
			sources[i].File = plugin.file
		}
	}
	return esm.NewLoadOrder(ctx, in.Game(), sources, esm.Options{
		AllowMissingMasters: lenient || in.opts.AllowMissingMasters, AllowLateMasters: lenient, AllowTooMany: lenient,
		Strings: in.fsys, Language: in.opts.Language, CodePage: in.opts.CodePage, Workers: in.opts.Workers,
	})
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

func samePlace(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Paths returns what makes up the install on disk: the Data folder, and any plugins and archives from elsewhere.
// For plugins named by path with no Data folder or list, it is only the plugins and archives that load.
func (in *Install) Paths() []string {
	var paths []string
	if in.wholeFolder {
		paths = append(paths, in.Dir())
	}
	add := func(path string) {
		if !in.wholeFolder || !samePlace(filepath.Dir(path), in.Dir()) {
			paths = append(paths, path)
		}
	}
	for _, plugin := range in.plugins {
		add(plugin.Path)
	}
	for _, archive := range in.fsys.Archives() {
		add(archive.Path)
	}
	return paths
}
