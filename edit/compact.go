package edit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/document"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/modrules"
)

// The codes of the warnings of [Compact].
const (
	WarnSaves        diag.Code = "compact-saves"         // saved games know the records by their old IDs
	WarnScripts      diag.Code = "compact-scripts"       // scripts and settings may name old IDs
	WarnScriptNumber diag.Code = "compact-script-number" // a script's property holds an old ID as a plain number
	WarnNewCells     diag.Code = "compact-new-cells"     // a light plugin's own cells are fragile
	WarnDanglingLink diag.Code = "compact-dangling-link" // a link leads to an ID that no record has
	WarnInactive     diag.Code = "compact-inactive"      // a dependent is not active, so its archives are not read
	WarnMasterAbsent diag.Code = "compact-master-absent" // the SEQ file is made without knowing a master's quests
	WarnPrecombined  diag.Code = "compact-precombined"   // precombined meshes and visibility data hold old IDs
)

// Compaction says what [Compact] changes.
type Compaction struct {
	Plugin string `json:"plugin"`
	// NewRecords counts the records that have an ID of the plugin, and Room how many a light plugin like it can have.
	NewRecords int `json:"new_records"`
	Room       int `json:"room"`
	// Renumbered is sorted by the old ID.
	Renumbered []Renumbered `json:"renumbered"`
	// Dependents names the other plugins that are rewritten.
	Dependents []string `json:"dependents"`
	// Renamed holds the FaceGen and voice files that are copied to new names.
	Renamed []Renamed `json:"renamed"`

	Warnings []diag.Warning `json:"-"`
	Plan
}

// Renumbered is a record that gets another ID.
type Renumbered struct {
	Old      esm.FormKey `json:"old"`
	New      esm.FormKey `json:"new"`
	Type     esm.Type    `json:"type"`
	EditorID string      `json:"editor_id"`
}

// Renamed is a file that gets another path below the Data folder.
type Renamed struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// Compact plans a light copy of one of an install's plugins, in the folder output. New records whose IDs do not fit a
// light plugin get others, and every link follows. So do the install's plugins that depend on it, whether they are
// active or not, and the files that a game finds by a record's ID. The folder is to be laid over the install.
//
// Too many records give a [*RoomError], and undecoded bytes that might hold a changed ID an error that matches
// [document.ErrUndecoded].
func Compact(ctx context.Context, install *datadir.Install, plugin, output string) (*Compaction, error) {
	s, err := findSubject(ctx, install, plugin)
	if err != nil {
		return nil, err
	}
	c := &compactor{subject: s, game: install.Game(), output: output}
	c.result = &Compaction{
		Plugin: s.plugin.Name, Renumbered: []Renumbered{}, Dependents: []string{}, Renamed: []Renamed{},
		Plan: s.newPlan(),
	}
	for _, step := range []func(context.Context) error{
		c.checkSubject, c.readMembers, c.chooseIDs, c.warnOfScriptNumbers, c.rewriteMembers, c.copyFiles, c.warn,
		c.checkInstall,
	} {
		err = step(ctx)
		if err != nil {
			return nil, err
		}
	}
	return c.result, nil
}

// compactor compacts one plugin.
type compactor struct {
	*subject
	game   game.Game
	output string
	result *Compaction

	members []*member         // the plugin itself, and then its dependents
	moved   map[uint32]uint32 // from old object IDs to new ones
	nextID  uint32            // the first one after the highest that is taken
}

// member is a plugin that can name the records which get new IDs.
type member struct {
	*pluginFile
	path   string
	header *esm.Header
	// target is the name by which it knows the plugin that is compacted.
	target string
	// before and after spell its FormIDs. They differ in Starfield, where light plugins are numbered apart.
	before, after *esm.Decoder
}

func (c *compactor) warnf(code diag.Code, format string, args ...any) {
	c.result.Warnings = append(c.result.Warnings, diag.Warnf(code, diag.NoOffset, format, args...))
}

func (c *compactor) checkSubject(context.Context) error {
	switch {
	case c.game.Plugins().LightFlag == 0:
		return diag.Unsupportedf("%s has no light plugins, so %s cannot become one", c.game.Title(), c.plugin.Name)
	case c.install.Official(c.plugin.Name):
		return fmt.Errorf("%s is one of the game's own plugins, whose IDs the game relies on", c.plugin.Name)
	case c.plugin.Update:
		return fmt.Errorf("%s is an update plugin, which has no IDs of its own to compact", c.plugin.Name)
	}
	return nil
}

// checkInstall fails if a plugin or an archive could not be read, since it may hold something that has to change.
func (c *compactor) checkInstall(context.Context) error {
	if faults := c.install.Errors(); len(faults) > 0 {
		return fmt.Errorf("%w; it may depend on %s or hold its files, so repair it or take it out of the install",
			faults[0], c.plugin.Name)
	}
	return nil
}

func (c *compactor) readMembers(ctx context.Context) error {
	err := c.addMember(c.pathOf(c.plugin), &c.plugin.File.Header, optionsOf(c.game, c.plugin), c.plugin.Name)
	for _, plugin := range c.order.Plugins() {
		at := slices.Index(plugin.Masters, c.plugin)
		if err == nil && at >= 0 && plugin != c.plugin {
			options := optionsOf(c.game, plugin)
			target := options.CodePage.Decode(plugin.File.Header.Masters[at])
			err = c.addMember(c.pathOf(plugin), &plugin.File.Header, options, target)
		}
	}
	for _, name := range c.report.Inactive {
		if err == nil {
			err = c.addIfDependent(name)
		}
	}
	return errors.Join(err, context.Cause(ctx))
}

// headerOf reads the header of a plugin that the install has but may not load.
func (c *compactor) headerOf(name string) (path string, header *esm.Header, err error) {
	path, _ = c.install.FS().Find(name)
	if path == "" {
		return "", nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	file, err := esm.Open(path)
	if err != nil {
		return "", nil, err
	}
	return path, &file.Header, file.Close()
}

// addIfDependent adds a plugin that is not active, if it has the compacted one among its masters.
func (c *compactor) addIfDependent(name string) error {
	path, header, err := c.headerOf(name)
	if err != nil {
		c.warnf(WarnInactive, "%s is not active and cannot be read, so it is left as it is: %v", name, err)
		return nil
	}
	page := c.plugin.Decoder().Context().NamePage
	for _, raw := range header.Masters {
		if target := page.Decode(raw); strings.EqualFold(target, c.plugin.Name) {
			c.warnf(WarnInactive, "%s depends on %s but is not active, so no file in its archives is looked at",
				name, c.plugin.Name)
			c.result.protect(path)
			return c.addMember(path, header, esm.DecodeOptions{Name: name, Game: c.game, CodePage: page}, target)
		}
	}
	return nil
}

func (c *compactor) addMember(path string, header *esm.Header, options esm.DecodeOptions, target string) error {
	var err error
	options.MasterScales, err = c.masterScales(header, options)
	if err != nil {
		return err
	}
	file, err := readPlugin(path, options)
	if err != nil {
		return err
	}
	m := &member{pluginFile: file, path: path, header: header, target: target, before: file.Decoder()}
	changed := *header
	if len(c.members) == 0 {
		changed.Flags = c.lightFlags(header.Flags)
	}
	options.MasterScales = withEntry(options.MasterScales, target, game.Light)
	m.after, err = esm.NewDecoder(&changed, options)
	c.members = append(c.members, m)
	return err
}

func (c *compactor) lightFlags(flags esm.Flags) esm.Flags {
	rules := c.game.Plugins()
	return flags&^esm.Flags(rules.MediumFlag|rules.UpdateFlag) | esm.Flags(rules.LightFlag)
}

func withEntry(scales map[string]game.Scale, name string, scale game.Scale) map[string]game.Scale {
	copied := maps.Clone(scales)
	copied[name] = scale
	return copied
}

// masterScales returns the scales of a plugin's masters, where its IDs cannot be read without them.
func (c *compactor) masterScales(header *esm.Header, options esm.DecodeOptions) (map[string]game.Scale, error) {
	scales := map[string]game.Scale{}
	for _, raw := range header.Masters {
		name := options.CodePage.Decode(raw)
		loaded := c.order.Plugin(name)
		switch {
		case !c.game.Plugins().MastersByScale || strings.EqualFold(name, c.game.MainMaster()):
			scales[name] = game.Full
		case loaded != nil && !loaded.StandIn():
			scales[name] = loaded.Scale
		default:
			_, master, err := c.headerOf(name)
			if err != nil {
				return nil, fmt.Errorf("the IDs in %s cannot be read without its master: %w", options.Name, err)
			}
			scales[name] = master.Kind(c.game, name).Scale
		}
	}
	return scales, nil
}

// objectOf returns the object ID that a FormID of the member names, if it is one of the compacted plugin's.
func (m *member) objectOf(id esm.FormID) (uint32, bool) {
	key := m.before.Key(id)
	return key.Object, !isNull(id) && key.Plugin == m.target
}

// newKey returns the key that a FormID of a member has once the plugin is compacted.
func (c *compactor) newKey(m *member, id esm.FormID) esm.FormKey {
	key := m.before.Key(id)
	if key.Plugin != m.target {
		return key
	}
	if object, moves := c.moved[key.Object]; moves {
		key.Object = object
	} else if c.game.Plugins().MastersByScale {
		key.Object &= game.Light.MaxObject() // it leads nowhere, before and after
	}
	return key
}

func (c *compactor) newID(m *member, id esm.FormID) (esm.FormID, error) {
	key := c.newKey(m, id)
	if c.game.Plugins().MastersByScale {
		return m.after.FormID(key)
	}
	return id&^esm.FormID(game.Full.MaxObject()) | esm.FormID(key.Object), nil
}

func (c *compactor) rewriteMembers(ctx context.Context) error {
	for i, m := range c.members {
		err := errors.Join(context.Cause(ctx), c.renumber(m))
		if err == nil && i == 0 {
			err = c.markLight(m)
		}
		var data []byte
		if err == nil {
			data, err = m.encode()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", m.Name(), err)
		}
		if i > 0 && slices.Equal(data, m.original) {
			continue
		}
		if i > 0 {
			c.result.Dependents = append(c.result.Dependents, m.Name())
		}
		c.result.Warnings = append(c.result.Warnings, m.warnings...)
		err = c.result.add(filepath.Join(c.output, filepath.Base(m.path)), data, m.verify)
		if err != nil {
			return err
		}
	}
	return nil
}

// renumber gives a member the new IDs, and checks that each record means what it did.
func (c *compactor) renumber(m *member) error {
	meant, err := m.meanings(func(id esm.FormID) esm.FormKey { return c.newKey(m, id) })
	if err != nil {
		return err
	}
	err = m.Renumber(func(id esm.FormID) (esm.FormID, error) { return c.newID(m, id) })
	if err != nil {
		return err
	}
	now, err := m.meanings(m.after.Key)
	if err != nil {
		return err
	}
	for record, before := range meant {
		if now[record] != before {
			return fmt.Errorf("%s would not keep its links and its place under the new IDs", record)
		}
	}
	return nil
}

// meaning is what a record says, with each FormID as the key that it stands for.
type meaning struct {
	key, parent esm.FormKey
	content     digest
}

func (m *member) meanings(keyOf func(esm.FormID) esm.FormKey) (map[*document.Record]meaning, error) {
	spell := func(_ field.Path, f field.Field) (string, bool) {
		if f.Type != field.FormID || f.Len() != 1 || isNull(esm.FormID(f.Number(0).Bits)) {
			return "", false
		}
		return keyOf(esm.FormID(f.Number(0).Bits)).String(), true
	}
	meanings := map[*document.Record]meaning{}
	for record, parent := range m.withParents() {
		decoded, err := record.Decode()
		if err != nil {
			return nil, err
		}
		content, err := digestOf(decoded.Fields(0), spell)
		if err != nil {
			return nil, err
		}
		meanings[record] = meaning{keyOf(record.FormID), keyOf(parent), content}
	}
	return meanings, nil
}

// markLight sets the light flag, and makes the ID that the editor gives out next one in the light range.
func (c *compactor) markLight(m *member) error {
	m.Header.Flags = c.lightFlags(m.Header.Flags)
	next := m.header.NextObject
	if next < c.nextID || next > game.Light.MaxObject() {
		next = c.nextID
	}
	if next > game.Light.MaxObject() {
		next = modrules.FirstHighID // the editor passes over the IDs that are taken
	}
	return errors.Join(m.Header.Set("summary.next_object", strconv.Itoa(int(next))), m.Refresh())
}
