package datadir

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/game"
)

const (
	alwaysLoaded = "the game always loads it"
	listName     = "Plugins.txt"
)

// planner works out which plugins load, and in which order.
type planner struct {
	places
	game      game.Game
	rules     *rules
	ini       settings
	hasIni    bool // some ini file of the game or the user exists
	rep       *report
	pool      *handlePool
	encodings *Encodings

	known  map[string]*pluginFile // by key; nil for one that cannot be read
	broken []error
	list   string // the path of the plugin list, once it is read
}

func (p *planner) key(name string) string { return p.data.disk.key(name) }

// installed returns the plugin of that name, or nil if it is absent or unreadable.
func (p *planner) installed(name string) *pluginFile {
	if plugin, ok := p.known[p.key(name)]; ok {
		return plugin
	}
	file, ok := choosePlugin(p.data, name)
	if !ok {
		return nil
	}
	return p.read(file.path(), file.part.layer.mod)
}

// choosePlugin returns the file of the plugin with a name, which may be a ghost.
func choosePlugin(in *folder, name string) (spelling, bool) {
	if strings.Contains(name, "/") {
		return spelling{}, false
	}
	if file, ok := in.choose(name); ok {
		return file, true
	}
	return in.choose(name + ghostSuffix)
}

// pluginPath returns where the plugin with a name is on disk, or "".
func pluginPath(in *folder, name string) string {
	if file, ok := choosePlugin(in, name); ok {
		return file.path()
	}
	return ""
}

// activate returns the named plugins that are installed. One that has no reason to load yet is given this one.
func (p *planner) activate(reason string, names ...string) []*pluginFile {
	var plugins []*pluginFile
	for _, name := range names {
		if plugin := p.installed(name); plugin != nil {
			plugin.Reason = cmp.Or(plugin.Reason, reason)
			plugins = append(plugins, plugin)
		}
	}
	return plugins
}

// early returns the plugins that load first whatever the list says.
func (p *planner) early(withCCC bool) []*pluginFile {
	plugins := p.activate(alwaysLoaded, p.rules.fixed...)
	if !withCCC || p.rules.ccc == "" {
		return plugins
	}
	path := p.places.game.locate(p.rules.ccc)
	if p.rules.userData {
		path = cmp.Or(p.settings.locate(p.rules.ccc), path)
	}
	if path == "" {
		return plugins
	}
	content, err := readText(path)
	if err != nil {
		p.rep.warnf(WarnSettingsUnread, "%v", err)
	}
	lines, other := parseList(content)
	for _, line := range other {
		p.rep.warnf(WarnSettingsUnread, "%s: %s", path, line.complaint())
	}
	for _, line := range lines {
		plugins = append(plugins, p.activate("named by "+p.rules.ccc, line.name)...)
	}
	return distinct(plugins)
}

// unasked returns the plugins that are active at no fixed place.
func (p *planner) unasked() []*pluginFile {
	plugins := p.activate(alwaysLoaded, p.rules.unasked...)
	if p.rules.namFiles {
		for _, nam := range p.data.files(func(name string) bool { return extension(name) == ".nam" }) {
			plugins = append(plugins, p.activate("activated by "+nam, stem(nam)+".esm", stem(nam)+".esp")...)
		}
	}
	return plugins
}

func (p *planner) testFiles() []*pluginFile {
	var plugins []*pluginFile
	for n := 1; n <= 10; n++ {
		key := fmt.Sprint("sTestFile", n)
		if v, _ := p.ini.get("General", key); isPluginName(v.value) {
			plugins = append(plugins, p.activate(fmt.Sprintf("named by %s in %s", key, v.file), v.value)...)
		}
	}
	return plugins
}

func (p *planner) withShips(plugins []*pluginFile) []*pluginFile {
	if p.rules.shipPlugins {
		for _, plugin := range plugins {
			plugins = append(plugins,
				p.activate("goes with "+plugin.Name, "BlueprintShips-"+stem(plugin.Name)+".esm")...)
		}
	}
	return distinct(plugins)
}

// byRules returns the order that the game would use, given the list that it keeps. Without one, it falls back on
// a list that lies in the Data or game folder, and then on every plugin.
func (p *planner) byRules() ([]*pluginFile, error) {
	if plugins := p.onlyTestFiles(); plugins != nil {
		return plugins, nil
	}
	path := p.local.locate(listName)
	if p.rules.listInData {
		path = p.data.locate(listName)
	}
	if path != "" {
		p.rep.assumef("the plugin list is %s", path)
		if p.local != nil {
			p.local.warnClashes(p.rep)
		}
		return p.byList(path, p.rules.ordering)
	}
	if stray := p.strayList(); stray != "" {
		p.rep.assumef("the plugin list is %s, taken in its written order", stray)
		return p.asWritten(stray)
	}
	return p.byDependency(), nil
}

// byProfile returns the order of a Mod Organizer profile. Where a game goes by the times of files, Mod Organizer
// sets those from the profile's loadorder.txt.
func (p *planner) byProfile(profile *folder) ([]*pluginFile, error) {
	if plugins := p.onlyTestFiles(); plugins != nil {
		return plugins, nil
	}
	path := profile.locate(listName)
	if path == "" {
		p.rep.assumef("the profile has no plugins.txt, so only the plugins that the game always loads are active")
		early := p.early(true)
		return p.mastersFirst(early, slices.Concat(early, p.activate(alwaysLoaded, p.game.MainMaster()))), nil
	}
	if p.rules.ordering == byFileTime {
		return p.byList(path, byOrderFile)
	}
	return p.byList(path, p.rules.ordering)
}

// onlyTestFiles returns the order if the ini's test files turn the plugin list off, and otherwise nil.
func (p *planner) onlyTestFiles() []*pluginFile {
	if !p.rules.testsOnly {
		return nil
	}
	tests := p.testFiles()
	if len(tests) == 0 {
		return nil
	}
	p.rep.assumef("the ini names test files, so the game ignores %s and its ccc file", listName)
	early := p.early(false)
	return p.mastersFirst(early, p.withShips(slices.Concat(early, tests)))
}

// byList returns the order that the game makes of its list at path.
func (p *planner) byList(path string, by ordering) ([]*pluginFile, error) {
	tests, early := p.testFiles(), p.early(true)
	listed, err := p.readList(path, false)
	if err != nil {
		return nil, err
	}
	arrange := func(active []*pluginFile) []*pluginFile {
		if p.rules.keepsOrder {
			return active
		}
		return p.mastersFirst(early, active)
	}
	active := p.withShips(slices.Concat(early, listed, tests, p.unasked()))
	if by == byFileTime {
		sortByFileTime(active)
	}
	orderFile := newFolder(filepath.Dir(path), p.data.disk.page).locate("loadorder.txt")
	if by == byFileTime || by == byStars || orderFile == "" {
		return arrange(active), nil
	}
	rank, err := p.readOrderFile(orderFile)
	if err != nil {
		return nil, err
	}
	if len(rank) == 0 {
		p.rep.assumef("%s names no plugin, so the order is that of %s", orderFile, filepath.Base(path))
		return arrange(active), nil
	}
	byRank := func(a, b *pluginFile) int { return cmp.Compare(rank[p.key(a.Name)], rank[p.key(b.Name)]) }
	sorted := arrange(slices.SortedStableFunc(slices.Values(active), byRank))
	active = arrange(active)
	if by == byListOrder && !sameOrder(listed, active, sorted) {
		p.rep.warnf(WarnListsDisagree, "%s has another order than %s; the game reads only the latter, which is used",
			orderFile, filepath.Base(path))
		return active, nil
	}
	p.rep.assumef("the order is that of %s%s", orderFile, p.unranked(listed, rank))
	return sorted, nil
}

// sameOrder reports whether two orders agree on the given plugins.
func sameOrder(plugins, a, b []*pluginFile) bool {
	isOther := func(plugin *pluginFile) bool { return !slices.Contains(plugins, plugin) }
	return slices.Equal(slices.DeleteFunc(slices.Clone(a), isOther), slices.DeleteFunc(slices.Clone(b), isOther))
}

// strayList returns a list that lies where the game would not look, or "". One in a mod is that mod's own affair.
func (p *planner) strayList() string {
	if file, ok := p.data.choose(listName); ok && file.part.layer.mod == "" {
		return file.path()
	}
	if !strings.EqualFold(filepath.Base(p.dir), "Data") {
		return ""
	}
	return p.places.game.locate(listName)
}

func sortByFileTime(plugins []*pluginFile) {
	for _, plugin := range plugins {
		plugin.time = modified(plugin.Path)
	}
	slices.SortFunc(plugins, func(a, b *pluginFile) int {
		return cmp.Or(a.time.Compare(b.time), strings.Compare(strings.ToUpper(b.Name), strings.ToUpper(a.Name)))
	})
}

// readOrderFile returns the places in a loadorder.txt by key. They are below zero, so a plugin that it lacks goes last.
func (p *planner) readOrderFile(path string) (map[string]int, error) {
	content, err := readText(path)
	if err != nil {
		return nil, err
	}
	lines, other := parseList(content)
	for _, line := range other {
		p.rep.warnf(WarnListLine, "%s: %s", path, line.complaint())
	}
	rank := map[string]int{}
	for i, line := range lines {
		rank[p.key(line.name)] = i - len(lines)
	}
	return rank, nil
}

// unranked returns the end of a sentence that tells of the plugins that a loadorder.txt lacks, or "".
func (p *planner) unranked(plugins []*pluginFile, rank map[string]int) string {
	lacking := slices.DeleteFunc(slices.Clone(plugins), func(plugin *pluginFile) bool {
		return rank[p.key(plugin.Name)] < 0
	})
	switch len(lacking) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("; it lacks %s, which goes last", lacking[0].Name)
	}
	return fmt.Sprintf("; it lacks %s and %d more, which go last", lacking[0].Name, len(lacking)-1)
}

// asWritten returns a list's plugins in its own order. The games leave the plugins that they always load out of
// their lists, so those are added.
func (p *planner) asWritten(path string) ([]*pluginFile, error) {
	early := p.early(true)
	plugins, err := p.readList(path, true)
	if err != nil {
		return nil, err
	}
	for _, extra := range p.unasked() {
		if !slices.Contains(plugins, extra) {
			at := slices.IndexFunc(plugins, func(other *pluginFile) bool {
				return !other.Master || slices.Contains(p.mastersOf(other), extra)
			})
			if at < 0 {
				at = len(plugins)
			}
			plugins = slices.Insert(plugins, at, extra)
		}
	}
	// An early plugin that the list lacks takes those before it along, since it may need them.
	for len(early) > 0 && slices.Contains(plugins, early[len(early)-1]) {
		early = early[:len(early)-1]
	}
	return p.withShips(slices.Concat(early, plugins)), nil
}

// byDependency returns every plugin in the folder, each after its masters, and otherwise masters first and by name.
func (p *planner) byDependency() []*pluginFile {
	early := p.early(true)
	var all []*pluginFile
	for _, name := range pluginNames(p.data) {
		// A plugin that only mods have gets its place from the order of the mods.
		if e := p.data.find(name); e == nil || e.files[len(e.files)-1].part.layer.mod == "" {
			all = append(all, p.activate("in the folder", name)...)
		}
	}
	if len(all) > 0 {
		p.rep.assumef("no plugin list was found, so the folder's plugins load in dependency order")
	}
	sortByTier(all)
	all = slices.Concat(p.activate("", p.game.MainMaster()), early, all)
	return p.afterMasters(all, func(_, _ *pluginFile) bool { return true })
}

// withNamed appends plugins that the caller named by path. Installed masters that nobody named go before them.
func (p *planner) withNamed(plugins, named []*pluginFile) []*pluginFile {
	plugins = distinct(slices.Concat(plugins, named))
	var added []string
	plugins = p.afterMasters(plugins, func(plugin, master *pluginFile) bool {
		if slices.Contains(plugins, master) || !slices.Contains(named, plugin) && slices.Contains(plugins, plugin) {
			return false
		}
		master.Reason, added = "a master of "+plugin.Name, append(added, master.Name)
		return true
	})
	if added != nil {
		p.rep.assumef("installed masters are loaded too: %s", strings.Join(added, ", "))
	}
	return plugins
}

// mastersFirst applies the game's rule: early plugins, masters, the rest, blueprint masters. A master pulls its
// own masters in front of it.
func (p *planner) mastersFirst(early, active []*pluginFile) []*pluginFile {
	sortByTier(active)
	return p.afterMasters(slices.Concat(early, active), func(plugin, master *pluginFile) bool {
		return plugin.Master && !slices.Contains(early, plugin) && slices.Contains(active, master) &&
			(plugin.tier() == lastTier || master.tier() != lastTier)
	})
}

const lastTier = 2

func (p *pluginFile) tier() int {
	switch {
	case p.Master && p.Blueprint:
		return lastTier
	case p.Master:
		return 0
	}
	return 1
}

func sortByTier(plugins []*pluginFile) {
	slices.SortStableFunc(plugins, func(a, b *pluginFile) int { return cmp.Compare(a.tier(), b.tier()) })
}

// afterMasters returns plugins, each once, with the installed masters that pulls accepts moved in front of the
// plugins that need them. A cycle is cut where it closes, and then shows as a late master.
func (p *planner) afterMasters(plugins []*pluginFile, pulls func(plugin, master *pluginFile) bool) []*pluginFile {
	type visit struct {
		plugin *pluginFile
		next   int
	}
	var order []*pluginFile
	seen := map[*pluginFile]bool{}
	for _, plugin := range plugins {
		if seen[plugin] {
			continue
		}
		seen[plugin] = true
		for stack := []visit{{plugin, 0}}; len(stack) > 0; {
			top := &stack[len(stack)-1]
			if top.next == len(top.plugin.Masters) {
				order, stack = append(order, top.plugin), stack[:len(stack)-1]
				continue
			}
			master := p.installed(top.plugin.Masters[top.next])
			top.next++
			if master != nil && !seen[master] && pulls(top.plugin, master) {
				seen[master], stack = true, append(stack, visit{master, 0})
			}
		}
	}
	return order
}

func (p *planner) mastersOf(plugin *pluginFile) []*pluginFile {
	masters := make([]*pluginFile, len(plugin.Masters))
	for i, name := range plugin.Masters {
		masters[i] = p.known[p.key(name)]
	}
	return masters
}

// distinct keeps the first mention of each plugin.
func distinct(plugins []*pluginFile) []*pluginFile {
	seen := map[*pluginFile]bool{}
	return slices.DeleteFunc(plugins, func(p *pluginFile) bool {
		repeated := seen[p]
		seen[p] = true
		return repeated
	})
}
