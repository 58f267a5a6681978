package check

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/compare"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/modrules"
	"github.com/byrokit/byrokit/internal/text"
)

// pluginCheck judges one plugin of a mod.
type pluginCheck struct {
	*modCheck
	plugin *esm.Plugin
	info   datadir.PluginInfo
	// unscaled names the absent masters of a Starfield plugin that may be small or medium. Its IDs depend on that.
	unscaled []string
	heritage heritage // of the last record that was asked for

	// What its records turn up, to be reported together.
	blindLinks      map[*esm.Plugin]int // by the absent master that they lead into
	noLayout        map[string]bool     // types of record
	blindProperties []string
	unvoiced        []MissingFile
	startingQuests  []startingQuest
	speaking        map[esm.FormID]bool // the quests that have a topic or a scene
	oldRecords      int
	newCells        int
	newActors       int
}

func newPluginCheck(m *modCheck, info datadir.PluginInfo) *pluginCheck {
	p := &pluginCheck{
		modCheck: m, plugin: m.order.Plugin(info.Name), info: info,
		blindLinks: map[*esm.Plugin]int{}, noLayout: map[string]bool{}, speaking: map[esm.FormID]bool{},
	}
	for _, master := range p.plugin.Masters {
		if m.game == game.Starfield && master.StandIn() && !strings.EqualFold(master.Name, m.game.MainMaster()) {
			p.unscaled = append(p.unscaled, master.Name)
		}
	}
	return p
}

func (p *pluginCheck) run(ctx context.Context) error {
	if p.plugin.Err() != nil || p.plugin.Slot.Index == esm.NoSlot {
		p.cannotJudgef(p.info.Path, "its records, for it is damaged or the load order has no slot left for it")
		return nil
	}
	warnings, err := p.plugin.Check(ctx)
	if err != nil {
		return err
	}
	for _, w := range warnings {
		p.warnIfOwn(w)
	}
	p.checkDirt(ctx)
	p.checkGroups()
	p.checkRecords(ctx)
	p.read[text.Fold(p.plugin.Name)] = p.game != game.Fallout76 // it has no layouts
	p.checkVoices()
	p.checkSEQ()
	p.checkFormVersion()
	p.noteLight()
	p.reportBlind()
	return context.Cause(ctx)
}

// warnAt reports a fault of the record or group at an offset of the plugin.
func (p *pluginCheck) warnAt(offset int64, code diag.Code, format string, args ...any) {
	p.warnf(p.info.Path, code, format, args...)
	p.found[len(p.found)-1].Offset = offset
}

// nameOf names a record by its type, editor ID and key.
func nameOf(form esm.Form) string {
	summary, _ := form.Summary() // a record that cannot be read has no editor ID
	return strings.Join(strings.Fields(form.Type.String()+" "+summary.EditorID), " ") + " " + form.Key().String()
}

// isBlind reports whether nothing is known of a master's records: it is absent, damaged, or an empty placeholder.
func (p *pluginCheck) isBlind(master *esm.Plugin) bool {
	return master != nil && master != p.plugin && !modrules.HasRecords(master)
}

func (p *pluginCheck) checkDirt(ctx context.Context) {
	dirt, err := compare.Dirty(ctx, p.order, p.plugin)
	if err != nil {
		p.cannotJudgef(p.info.Path, "which records are identical to their master or deleted: %v", err)
		return
	}
	for _, kind := range []struct {
		forms   []esm.Form
		code    diag.Code
		message string
	}{
		{dirt.Identical, CodeIdentical, "%s is identical to its master, and can undo other mods' changes; " +
			"byrokit clean removes it"},
		{dirt.DeletedReferences, CodeDeletedReference, "%s is deleted, which can crash the game if another mod " +
			"uses it; byrokit clean disables it instead"},
		{dirt.DeletedNavmeshes, CodeDeletedNavmesh, "%s is deleted, which can crash the game; in xEdit, give its ID " +
			"to the navmesh that replaces it"},
	} {
		for _, form := range kind.forms {
			p.warnAt(form.Offset, kind.code, kind.message, nameOf(form))
		}
	}
	var open []string
	for _, form := range slices.Concat(dirt.SameAsOverride, dirt.Unjudged) {
		injected := !p.isBlind(p.order.Owner(form.ID)) && p.order.Versions(form.ID)[0].Plugin != p.order.Owner(form.ID)
		if !injected {
			open = append(open, form.Key().String())
		}
	}
	if len(open) > 0 {
		p.cannotJudgef(p.info.Path, "%s, which may be identical to a master that is absent or cannot be compared: %s",
			text.Count(len(open), "override"), some(open))
	}
}

// checkGroups reports each group of children whose parent record is not in the plugin.
func (p *pluginCheck) checkGroups() {
	walker := p.plugin.File.Walk()
	for walker.Next() {
		group, isGroup := walker.Group()
		if !isGroup || !group.Type.HasParent() {
			continue
		}
		around := walker.Parents()
		if len(around) > 0 && around[len(around)-1].Type.HasParent() && around[len(around)-1].Label == group.Label {
			continue // it is a part of a cell's children, which have been judged as a whole
		}
		parent := esm.FormID(group.Label)
		isOwn := func(version esm.Form) bool { return version.Plugin == p.plugin }
		if !slices.ContainsFunc(p.order.Versions(p.plugin.Resolve(parent)), isOwn) {
			p.warnAt(group.Offset, CodeOrphanGroup, "a group of %s lacks its parent %s, so the game may miss them "+
				"or crash; copy the parent into the plugin", group.Type, p.plugin.Decoder().Key(parent))
		}
	}
}

func (p *pluginCheck) checkRecords(ctx context.Context) {
	forms := func(yield func(esm.Form) bool) {
		for form := range p.plugin.Forms() {
			if ctx.Err() != nil || !form.Deleted() && !yield(form) {
				return
			}
		}
	}
	var decoded schema.Record
	eachRecord(p.order, forms, p.needs.noteUnread, func(form esm.Form, record esm.Record) error {
		p.plugin.Decoder().Decode(record, &decoded)
		root := decoded.Root()
		if !decoded.HasLayout() {
			p.noLayout[form.Type.String()] = true
		}
		p.checkLinks(form, root)
		p.gather(form, record, root)
		if !mayNameFiles(form, record) {
			return nil
		}
		p.checkProperties(form, root)
		named, err := p.inRecord(form, root)
		isMastersFault := func(l link) bool {
			return !p.files.Has(l.path) && p.heritageOf(form).files[text.Fold(l.path)]
		}
		p.needs.add(slices.DeleteFunc(named, isMastersFault), askerOf(form, root), true)
		return err
	})
}

// gather takes from a record what is judged for the plugin as a whole.
func (p *pluginCheck) gather(form esm.Form, record esm.Record, root schema.Value) {
	isNew := p.order.Owner(form.ID) == p.plugin
	if isNew && record.Version < specialEditionForms {
		p.oldRecords++
	}
	switch {
	case form.Type == "QUST" && modrules.BelongsInSEQ(p.order, form):
		p.startingQuests = append(p.startingQuests, startingQuest{askerOf(form, root), record.FormID})
	case form.Type == "DIAL", form.Type == "SCEN":
		p.speaking[p.plugin.Resolve(esm.FormID(root.Get("quest").Int()))] = true
	case form.Type == "INFO" && isNew:
		p.gatherLines(form, root)
	case form.Type == "CELL" && isNew:
		p.newCells++
	case form.Type == "NPC_" && isNew:
		p.newActors++
	}
}

// reportBlind says what of the plugin's records could not be looked at.
func (p *pluginCheck) reportBlind() {
	var links int
	var masters []string
	for master, n := range p.blindLinks {
		links += n
		masters = append(masters, master.Name)
	}
	if links > 0 {
		p.cannotJudgef(p.info.Path, "%s into %s, whose records are not at hand; %s",
			text.Count(links, "link"), some(distinct(masters)), p.adviceOnMasters())
	}
	if len(p.unscaled) > 0 {
		p.cannotJudgef(p.info.Path, "its links or whether it could be light, for its IDs cannot be read without %s; %s",
			some(p.unscaled), p.adviceOnMasters())
	}
	if len(p.blindProperties) > 0 {
		p.cannotJudgef(p.info.Path, "the properties that it sets in %s, for a script or a parent of it is absent "+
			"or unreadable", some(distinct(p.blindProperties)))
	}
	if p.game == game.Starfield && p.newActors > 0 {
		p.report.notef(p.info.Path, CodeNotJudged, "could not judge the FaceGen files of %s, for Starfield's are not "+
			"sought", text.Count(p.newActors, "new actor"))
	}
	if len(p.noLayout) > 0 {
		p.report.notef(p.info.Path, CodeNotJudged, "could not judge the links and files of records whose layout is "+
			"unknown: %s", some(slices.Sorted(maps.Keys(p.noLayout))))
	}
}

func (p *pluginCheck) adviceOnMasters() string {
	if p.install.HasGame() {
		return "put the master into the install"
	}
	return nameAnInstall
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
