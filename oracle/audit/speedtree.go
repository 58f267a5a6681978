package audit

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/spt"
)

// SpeedTree answers the engine's SpeedTree checklist from every .spt file in an install's folder, loose or
// archived, and from its winning TREE records. Bad data makes a row fail; the error is only ever that of ctx.
func SpeedTree(ctx context.Context, install *datadir.Install, opts check.Options) (*Audit, error) {
	a, err := newAuditor(ctx, install, opts, func(a *auditor) sweep.Survey[*ledger] {
		return sweep.Survey[*ledger]{
			Fresh: newLedger, Merge: (*ledger).merge, File: a.seeTreeFile,
			Archive: func(l *ledger, f *sweep.File, archive *bsa.Archive) []bsa.Entry {
				l.test("archives-open", true, "%s", f.Label())
				return sweep.EntriesOf(archive, format.Tree)
			},
		}
	})
	if err != nil {
		return nil, err
	}
	if report := a.inspect(ctx); report != nil {
		a.seeTreeRecords(ctx, report.Order)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return a.conclude("speedtree", "SpeedTree audit", speedTreeChecklist()), nil
}

const (
	treeFiles   = ".spt files"
	treeRecords = "TREE records with a .spt model"
	// cleanPercent is the share of a game's trees that the checklist wants free of unknown tags.
	cleanPercent = 95
	// The engine's walker is right to stop only on a tag in this band.
	firstTailTag, lastTailTag = 14000, 23000
)

func speedTreeChecklist() []dimension {
	return []dimension{{"Walker byte-accounting", []question{
		required("archives-open", "The archive opens, so that none of its trees is left out", "archives"),
		required("trees-parse", "The tree extracts, and parses with no cut payload or oversized string or array",
			treeFiles),
		required("trees-clean", "The tree is free of unknown tags (the line is 95%)", treeFiles).atLeast(cleanPercent),
		expected("trees-whole", "The walk reaches the last byte, with balanced sections and sound curves", treeFiles),
		expected("engine-clean", "The engine's walker, as specified, meets no unknown tag (the line is 95%)",
			treeFiles).atLeast(cleanPercent),
		expected("engine-boundary", "The engine's walker, as specified, ends at the last byte or on a true tag "+
			"from 14000 to 23000", treeFiles),
		counted("published-boundary", "The walker of the engine's commit e3c956b6 ends at the last byte or "+
			"on such a tag", treeFiles),
		counted("tag-13005", "Tag 13005 holds a curve, and is not bare", "entries of tag 13005"),
	}, []Table{
		tableOf("tree-sources", "Trees by archive", "Archive", "Files", "Parsed", "Clean", "Clean for the engine",
			"Engine on a boundary"),
		tableOf("tree-stops", "Where each walk stops", "Walker and stop", "Files"),
	}}, {"Placeholder fallback", []question{
		expected("placeholder-size", "A field of the record sizes the billboard, and not the default of 256 by 512",
			treeRecords),
		expected("placeholder-texture", "The billboard gets a texture from ICON or tag 4003", treeRecords),
		counted("size-disputed", "Without OBND, BNAM and MODB are both usable and give different sizes", treeRecords),
		counted("leaf-path-usable", "The first tag 4003 is a relative path, which can stand in for ICON", treeFiles),
		beyondData("billboard-facing", "The quad faces -Z and turns about world up only", inEngineSource),
	}, []Table{
		tableOf("size-fields", "Which field sizes the billboard", "Field", "Records that have it",
			"Records sized by it"),
		tableOf("texture-fields", "Which field textures the billboard", "Field", "Records"),
	}}, {"TREE to billboard wiring", []question{
		required("load-order", "The plugin loads, after its masters", "plugins"),
		required("tree-records", "The record decodes", "TREE records"),
		required("tree-models", "The TREE's model resolves", treeRecords),
		required("tree-icons", "The TREE's icon resolves", "SpeedTree records with an ICON"),
		expected("tree-meshes", "The model resolves where it is a mesh", "TREE records with a mesh"),
		counted("bare-models", "MODL is a bare name behind a separator", treeRecords),
		counted("bare-icons", "ICON is a bare name", "SpeedTree records with an ICON"),
		counted("shared-models", "An earlier record has the same model and another billboard, so the cache "+
			"needs both keys", treeRecords),
		expected("tree-parameters", "CNAM is eight floats", "SpeedTree records with a CNAM"),
		beyondData("tree-wind", "Wind bends the billboard, and unloading a cell frees it", inRunningEngine),
	}, []Table{
		tableOf("tree-folders", "Where models and icons are found", "Folder", "Models", "Icons"),
		tableOf("each-tree", "Each TREE record", "Record", "Model found", "Icon found"),
	}}, {"Per-game variants and route divergence", []question{
		required("tree-magic", "The file begins with the exact 20 bytes of __IdvSpt_02_", treeFiles),
		counted("tail-bands", "The tree has tags from 14000 up, which the engine leaves unread", treeFiles),
		counted("route-divergence", "The cell route gives another size or texture than the loose route", treeRecords),
		beyondData("games-alike", "The tail bands are alike in all games",
			"an audit reads one game; compare the tag tables of several reports"),
	}, []Table{
		tableOf("tree-variants", "Variants", "Variant", "Files"),
	}}, {"Tag dictionary", []question{
		expected("engine-sizes", "Each entry that the engine's walker reads, as specified, has the size that it "+
			"has in the file", treeFiles),
		expected("engine-tags", "The engine's dictionary has every tag below 14000 that occurs", treeFiles),
		expected("confounders", "No walk stops on 4096 or 5376, which are lengths and not tags", treeFiles),
	}, []Table{
		tableOf("tag-frequencies", "Tag frequencies", "Tag", "Files", "Entries", "Files in which the engine reads it"),
	}}, {"Material translation for placeholders", []question{
		beyondData("foliage-material", "Whatever its texture is called, the material is two-sided cut-out foliage: "+
			"metalness 0, roughness 0.85, alpha at least 0.5, no blending, emission, glass or PBR",
			onlyOurOwnCode),
		beyondData("one-material-path", "Both of the engine's routes reach its one material function", inEngineSource),
	}, nil}}
}

func (a *auditor) seeTreeFile(l *ledger, f *sweep.File) {
	if f.Format == format.Archive && f.Entry == "" {
		l.test("archives-open", false, "%s%s", f.Label(), because(f.Err))
	}
	if f.Format != format.Tree {
		return
	}
	name, err := f.Label(), f.Err
	var data []byte
	var tree *spt.Tree
	if err == nil {
		data, err = f.Bytes()
	}
	if err == nil {
		tree, err = spt.Parse(data)
	}
	l.test("trees-parse", err == nil, "%s%s", name, because(err))
	l.test("tree-magic", tree != nil, "%s", name)
	if err != nil {
		// A tree that fails stays in every denominator.
		for _, id := range []string{
			"trees-clean", "trees-whole", "engine-clean", "engine-boundary", "published-boundary",
		} {
			l.test(id, false, "%s%s", name, because(err))
		}
		l.tally("tree-sources", place(f), 1)
		return
	}
	clean := tree.Stop.Reason != spt.StopUnknownTag && tree.Stop.Reason != spt.StopLimit
	l.test("trees-clean", clean, "%s %v", name, tree.Stop)
	l.test("trees-whole", tree.Stop.Reason == spt.StopEnd && len(tree.Warnings) == 0, "%s%s", name,
		suchAs(tree.Warnings))
	l.tally("tree-variants", tree.Variant().String(), 1).addExample("%s", name)
	engine, engineClean, onBoundary := l.seeWalks(name, data, tree)
	l.tally("tree-sources", place(f), 1, 1, countIf(clean), countIf(engineClean), countIf(onBoundary))
	l.seeTags(name, tree, engine)
	loose := spt.NewPlaceholder(tree, spt.Record{})
	l.test("leaf-path-usable", loose.Texture != "", "%s: %s", name, a.opts.CodePage.Decode(loose.Texture))
}

// seeWalks reads a tree as the engine does, and holds that against the truth.
func (l *ledger) seeWalks(name string, data []byte, tree *spt.Tree) (engine *spt.Tree, clean, onBoundary bool) {
	engine, _ = spt.Specified.Parse(data) // the magic is right, and any other failure shows in the stop
	published, _ := spt.Published.Parse(data)
	stopsWell := func(walker string, walk *spt.Tree) bool {
		stop := walk.Stop
		where := fmt.Sprintf("%v on %d after tag %d", stop.Reason, stop.Word, stop.After)
		e, within := tree.EntryAt(stop.Offset)
		if stop.Reason == spt.StopEnd {
			where = fmt.Sprintf("the last byte, after tag %d", stop.After)
		} else if within && e.Offset < stop.Offset {
			where = fmt.Sprintf("inside the payload of tag %d", e.Tag)
		}
		l.tally("tree-stops", walker+": "+where, 1).addExample("%s at offset %d", name, stop.Offset)
		atEntry := within && e.Offset == stop.Offset || stop.Offset == tree.Stop.Offset
		return stop.Reason == spt.StopEnd || atEntry && stop.Word >= firstTailTag && stop.Word <= lastTailTag
	}
	stopsWell("byrokit", tree)
	clean = engine.Stop.Reason == spt.StopEnd || engine.Stop.Reason == spt.StopOutOfRange
	onBoundary = stopsWell("engine as specified", engine)
	l.test("engine-clean", clean, "%s %v", name, engine.Stop)
	l.test("engine-boundary", onBoundary, "%s %v", name, engine.Stop)
	l.test("published-boundary", stopsWell("engine at e3c956b6", published), "%s", name)
	isLength := func(stop spt.Stop) bool { return stop.Word == 4096 || stop.Word == 5376 }
	l.test("confounders", !isLength(tree.Stop) && !isLength(engine.Stop), "%s", name)
	return engine, clean, onBoundary
}

func (l *ledger) seeTags(name string, tree, engine *spt.Tree) {
	const curveOrBare = 13005
	var misread, unknown []string
	read, entries := map[spt.Tag]bool{}, map[spt.Tag]int{}
	var first []spt.Entry // of each tag
	for i, e := range tree.Entries {
		entries[e.Tag]++
		if entries[e.Tag] == 1 {
			first = append(first, e)
		}
		if e.Tag == curveOrBare {
			l.test("tag-13005", e.Kind == spt.KindCurve, "%s", name)
		}
		if i >= len(engine.Entries) || misread != nil {
			continue
		}
		if theirs := engine.Entries[i]; theirs.End() != e.End() {
			misread = append(misread, fmt.Sprintf("tag %d at offset %d has %d bytes, and it reads %d", e.Tag, e.Offset,
				len(e.Payload), len(theirs.Payload)))
		} else {
			read[e.Tag] = true
		}
	}
	for _, e := range first {
		l.tally("tag-frequencies", fmt.Sprintf("%d, %v: %s", e.Tag, e.Tag.Kind(), e.Tag.Description()), 1,
			entries[e.Tag], countIf(read[e.Tag]))
		if e.Tag < firstTailTag && !spt.Specified.Knows(e.Tag) {
			unknown = append(unknown, fmt.Sprint("tag ", e.Tag))
		}
	}
	if stop := tree.Stop; stop.Reason == spt.StopUnknownTag {
		l.tally("tag-frequencies", fmt.Sprintf("%d, unknown", stop.Word), 1, 1).addExample("%s", name)
		if stop.Word < firstTailTag {
			unknown = append(unknown, fmt.Sprint("tag ", stop.Word))
		}
	}
	l.test("engine-sizes", misread == nil, "%s%s", name, suchAs(misread))
	l.test("engine-tags", unknown == nil, "%s%s", name, suchAs(unknown))
	inTail := func(e spt.Entry) bool { return e.Tag >= firstTailTag }
	l.test("tail-bands", slices.ContainsFunc(first, inTail), "%s", name)
}

func (a *auditor) seeTreeRecords(ctx context.Context, order *esm.LoadOrder) {
	billboards := map[string]spt.Placeholder{} // of the first record with each model
	for decoded, err := range order.DecodeAll(living(ctx, order, "TREE")) {
		name := recordName(decoded.Common())
		a.test("tree-records", err == nil, "%s%s", name, because(err))
		record, ok := decoded.(*esm.Tree)
		if err != nil || !ok || record.Model == "" {
			continue
		}
		model, found := a.files.TreeModel(record.Model)
		if !record.IsSpeedTree() {
			a.test("tree-meshes", found, "%s: %s", name, model)
			continue
		}
		p := a.seeTreeRecord(name, record, model, found)
		first, shared := billboards[sweep.Loosely(model)]
		if !shared && len(billboards) < maxAuditRows {
			billboards[sweep.Loosely(model)] = p
		}
		a.test("shared-models", shared && !looksAlike(first, p), "%s: %s", name, model)
	}
}

func looksAlike(a, b spt.Placeholder) bool {
	return a.Width == b.Width && a.Height == b.Height && strings.EqualFold(a.Texture, b.Texture)
}

func (a *auditor) seeTreeRecord(name string, record *esm.Tree, model string, found bool) spt.Placeholder {
	var tree *spt.Tree
	if found {
		a.tally("tree-folders", path.Dir(sweep.Loosely(model)), 1)
		// A tree that cannot be read still gets a billboard, and the sweep has said what is wrong with it.
		data, _ := a.files.ReadFile(model)
		tree, _ = spt.Parse(data)
	}
	a.test("tree-models", found, "%s: %s", name, whereFound(record.Model, model, found))
	a.test("bare-models", strings.LastIndexAny(record.Model, `\/`) == 0, "%s: %s", name, record.Model)
	icon, iconFound := a.files.TreeIcon(record.Icon)
	if record.Icon != "" {
		a.test("tree-icons", iconFound, "%s: %s", name, whereFound(record.Icon, icon, iconFound))
		a.test("bare-icons", !strings.ContainsAny(record.Icon, `\/`), "%s: %s", name, record.Icon)
	}
	if iconFound {
		a.tally("tree-folders", path.Dir(sweep.Loosely(icon)), 0, 1)
	}
	if raw, err := record.Read(); err == nil {
		if cnam, ok := raw.Subrecord("CNAM"); ok {
			a.test("tree-parameters", len(cnam.Data) == 8*4, "%s: %d bytes", name, len(cnam.Data))
		}
	}
	p := a.seePlaceholder(name, record, tree)
	a.tally("each-tree", name, countIf(found), countIf(iconFound)).
		addExample("model %s", whereFound(record.Model, model, found)).
		addExample("icon %s", whereFound(record.Icon, icon, iconFound)).
		addExample("%g by %g from %s", p.Width, p.Height, sourceName(p.SizeSource))
	return p
}

// whereFound says where a name led.
func whereFound(name, path string, found bool) string {
	if found || name == "" {
		return orNone(path)
	}
	return name + " is not found"
}

func sourceName(source spt.Source) string {
	switch source {
	case spt.SourceNone:
		return "the default"
	case spt.SourceLeafTexture:
		return "tag 4003"
	}
	return string(source)
}

func (l *ledger) seePlaceholder(name string, record *esm.Tree, tree *spt.Tree) spt.Placeholder {
	fields := spt.Record{Icon: record.Icon, BillboardSize: record.Billboard, BoundRadius: record.BoundRadius}
	if record.Bounds != nil {
		fields.Bounds = &[2][3]float32{record.Bounds.Min, record.Bounds.Max}
	}
	p, loose := spt.NewPlaceholder(tree, fields), spt.NewPlaceholder(tree, spt.Record{})
	l.tally("size-fields", string(spt.SourceBounds), countIf(record.Bounds != nil))
	l.tally("size-fields", string(spt.SourceBillboardSize), countIf(record.Billboard != nil))
	l.tally("size-fields", string(spt.SourceBoundRadius), countIf(record.BoundRadius != 0))
	l.tally("size-fields", sourceName(p.SizeSource), 0, 1).addExample("%s", name)
	l.tally("texture-fields", sourceName(p.TextureSource), 1).addExample("%s", name)
	l.test("placeholder-size", p.SizeSource != spt.SourceNone, "%s", name)
	l.test("placeholder-texture", p.Texture != "", "%s", name)
	l.test("route-divergence", !looksAlike(p, loose), "%s: %g by %g", name, p.Width, p.Height)
	round := spt.NewPlaceholder(tree, spt.Record{Icon: record.Icon, BoundRadius: record.BoundRadius})
	bothUsable := p.SizeSource == spt.SourceBillboardSize && round.SizeSource == spt.SourceBoundRadius
	l.test("size-disputed", bothUsable && !looksAlike(p, round),
		"%s: %g by %g against %g by %g", name, p.Width, p.Height, round.Width, round.Height)
	return p
}
