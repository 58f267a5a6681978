package datadir

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/casepath"
	"github.com/byrokit/byrokit/internal/text"
)

// Install is a Data folder with its mods and its load order. It is safe for use by many goroutines.
type Install struct {
	opts    Options // with the game, Data folder and language filled in
	fsys    *FS
	plugins []*pluginFile
	planner *planner
	mods    []Mod
	layers  map[string]*layer // by folder
	hasGame bool
	// wholeFolder is set unless the Data folder is merely where a named plugin lies.
	wholeFolder bool

	mutex   sync.Mutex
	order   *esm.LoadOrder
	damaged []error // of the order, once Order has handed it out; a report of Inspect has its own
}

// Open finds an install and works out its load order from the headers of its plugins. Records are indexed by
// [Install.Order] and archives opened on first use, so neither a missing master nor a damaged archive stops Open.
// However many plugins and archives there are, few files are open at a time.
func Open(opts Options) (*Install, error) {
	rep := &report{}
	c, err := choose(opts, rep)
	if err != nil {
		return nil, err
	}
	p, err := newPlanner(c, rep)
	if err != nil {
		return nil, err
	}
	in := &Install{opts: c.Options, planner: p, mods: c.mods, layers: map[string]*layer{}, hasGame: c.hasGame}
	in.wholeFolder = opts.Data != "" || opts.PluginList != "" || opts.ModOrganizer != "" || len(opts.Plugins) == 0
	for _, top := range p.data.parts {
		in.layers[filepath.Clean(top.path)] = top.layer
	}
	in.plugins, err = p.plan(c)
	if err == nil {
		err = in.mountFiles()
	}
	if err != nil {
		_ = p.pool.close() // its files were only read
		return nil, err
	}
	return in, nil
}

// newPlanner finds the install's other folders and reads its settings. It fills in the game and the language.
func newPlanner(c *choice, rep *report) (p *planner, err error) {
	data := mergeLayers(c.layers(nil), c.CodePage)
	if c.Game == game.Unknown {
		c.Game, err = guessGame(data, c.Data, c.named, rep)
		if err != nil {
			return nil, err
		}
	}
	p = &planner{
		game: c.Game, rules: rulesFor(c.Game, data), rep: rep, known: map[string]*pluginFile{},
		pool: &handlePool{},
	}
	if p.rules.marker != "" {
		rep.assumef("the release is %s, because of %s", p.rules.title, p.rules.marker)
	}
	p.places = places{dir: absolute(c.Data), data: data}
	if c.hasGame {
		p.places = findPlaces(c.Game, p.rules, c.Data, data, c.located)
	}
	if userData := p.settings.descend("Data"); p.rules.userData && userData != nil {
		p.data = mergeLayers(c.layers(userData), c.CodePage)
	}
	p.readSettings(c.iniFolder())
	if c.Language == "" {
		c.Language = p.language()
	}
	p.encodings = NewEncodings(c.Options)
	p.encodings.data = p.data
	return p, nil
}

// plan returns the active plugins in load order.
func (p *planner) plan(c *choice) (plugins []*pluginFile, err error) {
	var given []*pluginFile
	for _, path := range c.named {
		if plugin := p.read(path, ""); plugin != nil {
			plugin.Reason = "named in the call"
			given = append(given, plugin)
		}
	}
	switch {
	case len(given) == 0 && len(c.named) > 0:
		return nil, p.broken[len(p.broken)-1]
	case c.PluginList != "":
		path := casepath.Find(c.PluginList)
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return nil, optionErrorf("%s: no such plugin list", c.PluginList)
		}
		plugins, err = p.asWritten(path)
	case c.organizer != nil:
		plugins, err = p.byProfile(c.organizer.profile)
	case given == nil || c.KeepOrder:
		plugins, err = p.byRules()
	}
	if err != nil {
		return nil, err
	}
	if given != nil {
		plugins = p.withNamed(plugins, given)
	}
	plugins = p.withModPlugins(plugins, c.mods)
	p.data.warnClashes(p.rep)
	p.warnOtherGame(plugins)
	for _, plugin := range plugins {
		if plugin.isGhost() {
			p.rep.warnf(WarnGhost, "%s is read as %s; the game would not see it until it is renamed",
				plugin.Path, plugin.Name)
		}
	}
	return plugins, nil
}

// mountFiles builds the file system from the settings and the active plugins.
func (in *Install) mountFiles() error {
	p := in.planner
	if p.game >= game.Skyrim {
		p.readPluginInis(in.plugins)
	}
	archives := p.gameArchives(in.plugins, cmp.Or(voices[in.opts.Language], "en"))
	archives, err := withExtra(archives, in.opts.Archives, p.data)
	if err != nil {
		return err
	}
	in.fsys = newFS(p.data.below(in.opts.Overlays), archives, p.pool)
	in.fsys.oldFilesLose, in.fsys.approximate = p.rules.earliestWins, p.rules.approximate
	if p.rules.looseByIni && p.hasIni {
		in.fsys.looseRule = newLooseRule(p.ini)
	}
	if why := in.fsys.looseRule.forbids("meshes/"); why != "" && len(in.mods) > 0 {
		p.rep.warnf(WarnLooseFilesOff, "the loose files of mods do not replace archived ones, since %s", why)
	}
	for _, plugin := range in.plugins {
		described, _ := plugin.file.Header.MarkedCodePage() // the load order warns of a wrong mark
		page := cmp.Or(plugin.chosenPage, described, plugin.markedPage)
		if page != codepage.Default && !slices.Contains(in.fsys.pluginPages, page) {
			in.fsys.pluginPages = append(in.fsys.pluginPages, page)
		}
	}
	return nil
}

// Close closes the install's plugins and archives. No other call may be under way.
func (in *Install) Close() error { return in.fsys.Close() }

// Game returns the game. It is [game.Unknown] only for a folder without plugins.
func (in *Install) Game() game.Game { return in.opts.Game }

// Dir returns the Data folder.
func (in *Install) Dir() string { return in.opts.Data }

// PluginList returns the path of the plugin list that the order comes from, or "" if there is none.
func (in *Install) PluginList() string { return in.planner.list }

// FS returns the archives and loose files as one file system.
func (in *Install) FS() *FS { return in.fsys }

// Encodings returns the code pages of the install's plugins.
func (in *Install) Encodings() *Encodings { return in.planner.encodings }

// Assumptions returns, in words, what the options left open and how it was decided.
func (in *Install) Assumptions() []string { return append([]string{}, in.planner.rep.assumed...) }

// Warnings returns what is odd about the install, and what reading its records has turned up so far.
func (in *Install) Warnings() []diag.Warning {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	warnings := append(in.planner.rep.list(), in.Encodings().Unused()...)
	if in.order != nil {
		warnings = append(warnings, in.order.Warnings()...)
	}
	return warnings
}

// Errors returns an error for each plugin that dropped out of the order because its header cannot be read, those
// of [FS.Errors], and one for each plugin that [Install.Order] found damaged; each of these is an [*fs.PathError].
// Those of [esm.LoadOrder.Errors] follow.
func (in *Install) Errors() []error {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	faults := slices.Concat(in.planner.broken, in.fsys.Errors(), in.damaged)
	if in.order != nil {
		faults = append(faults, in.order.Errors()...)
	}
	return faults
}

// damage returns an error for each plugin whose records the order has left out.
func (in *Install) damage(order *esm.LoadOrder) []error {
	var faults []error
	for _, plugin := range in.plugins {
		if err := order.Plugin(plugin.Name).Err(); err != nil {
			faults = append(faults, fileError(plugin.Path, fmt.Errorf("%w; its records are left out", err)))
		}
	}
	return faults
}

// Order returns the load order, whose index the first call builds. It fails with an [*esm.MasterError] for each
// master that is missing or late; [Install.Inspect] shows such an order anyway. A damaged plugin does not fail
// it: its records are left out, and [Install.Errors] names it.
func (in *Install) Order(ctx context.Context) (*esm.LoadOrder, error) {
	order, err := in.strictOrder(ctx)
	if err != nil {
		return nil, err
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.damaged = in.damage(order)
	return order, nil
}

func (in *Install) strictOrder(ctx context.Context) (*esm.LoadOrder, error) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.order != nil {
		return in.order, nil
	}
	var err error
	in.order, err = in.merge(ctx, false)
	return in.order, in.explain(err)
}

// merge indexes the plugins. If lenient, it goes on past missing and late masters and a lack of slots.
func (in *Install) merge(ctx context.Context, lenient bool) (*esm.LoadOrder, error) {
	if in.Game() == game.Unknown {
		if len(in.planner.broken) > 0 {
			return nil, fmt.Errorf("%s holds no plugin that can be read", in.Dir())
		}
		return nil, optionErrorf("%s holds no plugin", in.Dir())
	}
	return esm.NewLoadOrder(ctx, in.Game(), in.sources(), esm.Options{
		AllowMissingMasters: lenient || in.opts.AllowMissingMasters, AllowLateMasters: lenient, AllowTooMany: lenient,
		AllowDamaged: true,
		Strings:      tableFS{in.fsys}, Language: in.opts.Language, CodePage: in.opts.CodePage,
		Workers: in.opts.Workers,
	})
}

// tableFS lets the load order open string tables. It cannot be listed, which spares the order a search in other
// letter cases that would find nothing more.
type tableFS struct{ files *FS }

func (t tableFS) Open(name string) (fs.File, error) {
	if name == "." {
		return nil, fs.ErrNotExist
	}
	return t.files.Open(name)
}

// sources returns the active plugins. A master whose header cannot be read gets an empty stand-in, so that the
// plugins that need it still load.
func (in *Install) sources() []esm.Source {
	var sources []esm.Source
	for _, plugin := range in.plugins {
		for _, name := range plugin.Masters {
			if master, tried := in.planner.known[in.planner.key(name)]; tried && master == nil {
				sources = append(sources, esm.Source{Name: name})
			}
		}
		sources = append(sources, esm.Source{
			Name: plugin.Name, File: plugin.file, CodePage: plugin.chosenPage, Marked: plugin.markedPage,
		})
	}
	return sources
}

// Official reports whether a plugin or an archive is one of the game's own, going by its name.
func (in *Install) Official(name string) bool {
	r := in.planner.rules
	family, _, _ := strings.Cut(stem(name), " - ")
	if r.shipPlugins {
		family = strings.TrimPrefix(text.Fold(family), "blueprintships-")
	}
	isFamily := func(plugin string) bool { return strings.EqualFold(stem(plugin), family) }
	if isArchiveName(name) {
		return r.isOwn(name) || slices.ContainsFunc(r.fixed, isFamily)
	}
	official := slices.Concat(r.fixed, r.unasked, []string{in.Game().MainMaster()})
	return extension(name) == ".esm" && !strings.Contains(name, " - ") && slices.ContainsFunc(official, isFamily)
}

// Paths returns what makes up the install on disk: the Data folder, the mods, and any plugins and archives from
// elsewhere. For plugins named by path with no Data folder or list, the first is replaced by the plugins and archives
// that load from it. [Install.Hides] tells what in those folders the game does not see.
func (in *Install) Paths() []string {
	var paths []string
	if in.wholeFolder && in.hasGame {
		paths = append(paths, in.Dir())
	}
	for _, top := range slices.Backward(in.planner.data.parts) {
		if top.layer.mod != "" || top.layer.where != "" && in.wholeFolder {
			paths = append(paths, top.path)
		}
	}
	whole := map[string]bool{}
	for _, path := range paths {
		whole[filepath.Clean(path)] = true
	}
	add := func(path string) {
		dir := filepath.Dir(path)
		if !whole[dir] && (!in.wholeFolder || !casepath.Same(dir, in.Dir())) {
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
