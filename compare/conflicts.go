package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/parallel"
	"github.com/byrokit/byrokit/internal/text"
)

// Conflicts holds the changes that a load order loses.
type Conflicts struct {
	// Pairs counts the lost changes by the two plugins concerned, the most first.
	Pairs []ConflictPair `json:"pairs"`
	// Records is in the order of the winning plugins.
	Records []ConflictRecord `json:"records"`
	// Files holds the files that one mod hides from another.
	Files []datadir.HiddenFile `json:"files"`
	// Overridden is how many records have more than one version. No other record can lose a change.
	Overridden int `json:"overridden"`
	// NotJudged says, in words, what could not be looked at or is uncertain.
	NotJudged []string `json:"not_judged"`
	// Errors says which records could not be read. Nothing is known of their conflicts.
	Errors []error `json:"-"`
}

// ConflictPair counts the changes that one plugin loses to another.
type ConflictPair struct {
	Loser   string `json:"loser"`
	Winner  string `json:"winner"`
	Records int    `json:"records"`
	Fields  int    `json:"fields"`
}

// ConflictRecord is a record of which some change is lost.
type ConflictRecord struct {
	Key      esm.FormKey `json:"key"`
	Type     esm.Type    `json:"type"`
	EditorID string      `json:"editor_id"`
	Winner   string      `json:"winner"`
	// Plugins holds those that have a version of the record, in load order. The winner is the last.
	Plugins []string    `json:"plugins"`
	Fields  []LostField `json:"fields"`
	// MoreFields counts the lost fields past the first few, which are left out unless [ConflictOptions.All] is set.
	MoreFields int `json:"more_fields"`
}

// LostField is a field whose winning value is not the one that an earlier plugin gave it.
type LostField struct {
	Path string `json:"path"`
	// Values has one value for each of the record's plugins.
	Values []PluginValue `json:"values"`
}

// PluginValue is what one plugin has in a field.
type PluginValue struct {
	Plugin string `json:"plugin"`
	// Value is for people, and is cut short if it is long. It is "(absent)" if the plugin's version lacks the field.
	Value string `json:"value"`
	Lost  bool   `json:"lost"` // the plugin changed the field to this value
}

// ConflictOptions holds the settings of [FindConflicts]. The zero value is ready to use.
type ConflictOptions struct {
	// Plugin, if not empty, keeps only the conflicts that this plugin loses or wins, and the files of its mod.
	Plugin string
	// All gives every lost field of a record. Otherwise only the first twenty are given.
	All bool
	// Workers bounds the goroutines. Zero means one for each processor.
	Workers int
	// Progress, if not nil, is told how many of the overridden records are done.
	Progress func(done, total int64)
}

// maxLostFields is how many lost fields of one record are given without [ConflictOptions.All].
const maxLostFields = 20

// FindConflicts returns the changes that an install's load order loses: each field that one plugin changed from its
// master, and that the winning version puts back or replaces. A change that the winner carries forward is not lost.
// Neither is one that a patch replaces, a patch being a later plugin that has the changing one as a master.
func FindConflicts(ctx context.Context, install *datadir.Install, opts ConflictOptions) (*Conflicts, error) {
	found, err := lostChanges(ctx, install, opts)
	if err != nil {
		return nil, err
	}
	found.Files, err = install.HiddenFiles(ctx)
	if opts.Plugin != "" {
		found.Files = filesOf(found.Files, opts.Plugin, install.ModOfPlugin(opts.Plugin))
	}
	found.noteUnread(install.Errors())
	return found, err
}

// lostChanges is [FindConflicts] for the records alone.
func lostChanges(ctx context.Context, install *datadir.Install, opts ConflictOptions) (*Conflicts, error) {
	if install.Game() == game.Unknown && len(install.Mods()) > 0 && opts.Plugin == "" {
		return &Conflicts{
			Pairs: []ConflictPair{}, Records: []ConflictRecord{},
			NotJudged: []string{"records and archives, for no plugin loads; only loose files were compared"},
		}, nil
	}
	order, err := install.Order(ctx)
	if err != nil {
		return nil, err
	}
	search := conflictSearch{order: order, opts: opts, masters: allMasters(order)}
	if opts.Plugin != "" {
		search.only = order.Plugin(opts.Plugin)
		if search.only == nil {
			return nil, fmt.Errorf("%w: %q%s", ErrNoPlugin, opts.Plugin, hintOnPlugin(install, order, opts.Plugin))
		}
	}
	return search.run(ctx)
}

// hintOnPlugin returns the end of the message about a name that is no active plugin's.
func hintOnPlugin(install *datadir.Install, order *esm.LoadOrder, name string) string {
	if format.ByName(name) == format.Plugin && install.FS().Has(name) {
		return "; it is installed, but does not load"
	}
	var names []string
	for _, plugin := range order.Plugins() {
		names = append(names, plugin.Name)
	}
	return cmp.Or(text.Suggest(name, slices.Values(names)), text.Suggest(name+".esp", slices.Values(names)))
}

// noteUnread says which plugins and archives are left out, given the errors of an install.
func (c *Conflicts) noteUnread(errs []error) {
	var names []string
	for _, err := range errs {
		if fault, isFile := errors.AsType[*fs.PathError](err); isFile {
			names = append(names, filepath.Base(fault.Path))
		}
	}
	if names != nil {
		c.NotJudged = append(c.NotJudged, "what could not be read: "+strings.Join(names, ", "))
	}
}

// noteUnsure says in how many records a difference may be no change, given their numbers by absent master.
func (c *Conflicts) noteUnsure(unsure map[string]int) {
	for _, master := range slices.Sorted(maps.Keys(unsure)) {
		c.NotJudged = append(c.NotJudged, fmt.Sprintf("who changed what in %s, for the originals in %s are not at "+
			"hand; every difference is listed as lost", text.Count(unsure[master], "record"), master))
	}
}

// filesOf keeps the files of which a plugin's mod has a copy. Without a mod, those of its archives count.
func filesOf(files []datadir.HiddenFile, plugin, mod string) []datadir.HiddenFile {
	stem := func(name string) string {
		before, _, _ := strings.Cut(strings.TrimSuffix(name, path.Ext(name)), " - ")
		return strings.ToLower(before)
	}
	isOwn := func(s datadir.Source) bool {
		return s.Mod == mod && (mod != "" || s.Archive && stem(s.Supplier()) == stem(plugin))
	}
	return slices.DeleteFunc(files, func(f datadir.HiddenFile) bool {
		return !isOwn(f.Winner) && !slices.ContainsFunc(f.Hidden, isOwn)
	})
}

// ErrNoPlugin is matched by the error for a [ConflictOptions.Plugin] that is not active.
var ErrNoPlugin = errors.New("the load order has no such plugin")

// pluginSet holds plugins by their index in the load order.
type pluginSet []uint64

func (s pluginSet) has(p *esm.Plugin) bool { return s[p.Index/64]>>(p.Index%64)&1 != 0 }

// allMasters returns, for each plugin, its masters and theirs.
func allMasters(order *esm.LoadOrder) []pluginSet {
	plugins := order.Plugins()
	sets := make([]pluginSet, len(plugins))
	for i, plugin := range plugins {
		sets[i] = make(pluginSet, len(plugins)/64+1)
		for _, master := range plugin.Masters {
			sets[i][master.Index/64] |= 1 << (master.Index % 64)
			for word, bits := range sets[master.Index] {
				sets[i][word] |= bits
			}
		}
	}
	return sets
}

// conflictSearch is one call of [FindConflicts].
type conflictSearch struct {
	order   *esm.LoadOrder
	opts    ConflictOptions
	only    *esm.Plugin // or nil
	masters []pluginSet
}

// knows reports whether one version's plugin has another's among its masters.
func (s *conflictSearch) knows(later, earlier esm.Form) bool {
	return s.masters[later.Plugin.Index].has(earlier.Plugin)
}

// mergedTypes are the records whose versions the games merge, so that none wins.
var mergedTypes = []esm.Type{"NAVI", "DOBJ"}

// candidates returns the records whose winner does not know all the other versions, and counts the overridden ones.
func (s *conflictSearch) candidates() (ids []esm.FormID, overridden int) {
	for winner := range s.order.Forms() {
		versions := s.order.Versions(winner.ID)
		if len(versions) < 2 {
			continue
		}
		overridden++
		unknown := func(v esm.Form) bool { return v.Plugin != winner.Plugin && !s.knows(winner, v) }
		wanted := func(v esm.Form) bool { return s.only == nil || v.Plugin == s.only }
		if slices.ContainsFunc(versions, unknown) && slices.ContainsFunc(versions, wanted) &&
			!slices.Contains(mergedTypes, winner.Type) {
			ids = append(ids, winner.ID)
		}
	}
	return ids, overridden
}

// judged is the outcome for one record.
type judged struct {
	record ConflictRecord
	losses map[*esm.Plugin]int // the number of fields that each plugin loses
	// absentMaster names the plugin that has the original, if a loss was judged without it.
	absentMaster string
	err          error
}

func (s *conflictSearch) run(ctx context.Context) (*Conflicts, error) {
	const batch = 64
	ids, overridden := s.candidates()
	found := &Conflicts{Records: []ConflictRecord{}, Overridden: overridden, NotJudged: []string{}}
	pairs, unsure := map[[2]string]ConflictPair{}, map[string]int{}
	judges := make([]lossJudge, parallel.Workers(s.opts.Workers))
	produce := func(worker, job int) []judged {
		var results []judged
		judges[worker].conflictSearch = s
		for _, id := range ids[job*batch : min((job+1)*batch, len(ids))] {
			results = append(results, judges[worker].judge(id))
		}
		return results
	}
	consume := func(job int, results []judged) error {
		for _, result := range results {
			found.add(result, pairs)
			if result.absentMaster != "" {
				unsure[result.absentMaster]++
			}
		}
		if s.opts.Progress != nil {
			s.opts.Progress(int64(job*batch+len(results)), int64(len(ids)))
		}
		return nil
	}
	err := parallel.Ordered(ctx, s.opts.Workers, (len(ids)+batch-1)/batch, produce, consume)
	found.noteUnsure(unsure)
	found.Pairs = slices.AppendSeq([]ConflictPair{}, maps.Values(pairs))
	slices.SortFunc(found.Pairs, func(a, b ConflictPair) int {
		return cmp.Or(cmp.Compare(b.Records, a.Records), cmp.Compare(a.Loser, b.Loser), cmp.Compare(a.Winner, b.Winner))
	})
	return found, err
}

func (c *Conflicts) add(result judged, pairs map[[2]string]ConflictPair) {
	if result.err != nil {
		c.Errors = append(c.Errors, result.err)
	}
	if len(result.losses) == 0 {
		return
	}
	c.Records = append(c.Records, result.record)
	for loser, fields := range result.losses {
		names := [2]string{loser.Name, result.record.Winner}
		before := pairs[names]
		pairs[names] = ConflictPair{names[0], names[1], before.Records + 1, before.Fields + fields}
	}
}
