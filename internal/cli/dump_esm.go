package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

// pluginHead is what a dump says of a plugin before its tree.
type pluginHead struct {
	File        string        `json:"file"`
	Format      format.Format `json:"format"`
	Game        game.Game     `json:"game"`
	OtherGames  []game.Game   `json:"other_games"` // that the header fits as well
	Version     text.Float    `json:"header_version"`
	Scale       game.Scale    `json:"scale"`
	Master      bool          `json:"master"`
	Localized   bool          `json:"localized"`
	FlagNames   []string      `json:"flag_names"`
	Author      string        `json:"author"`
	Description string        `json:"description"`
	Masters     []string      `json:"masters"`

	Types []esm.TypeCount `json:"types"`
}

// pluginPrinter prints a plugin's tree as it is read, since a plugin can be larger than memory.
type pluginPrinter interface {
	begin(pluginHead)
	group(depth int, g esm.Group)
	record(depth int, r esm.Record)
	end(warnings []diag.Warning, err error)
}

// pluginView is how a plugin's flags, fields and text are to be read.
type pluginView struct {
	*app
	plugin  *esm.File
	decoder *esm.Decoder
	game    game.Game
	page    codepage.CodePage
}

// withPlugin calls show with the view of a plugin. If the flags name an install, links have their targets' editor IDs.
func (a *app) withPlugin(ctx context.Context, f *format.File, flags dumpFlags, show func(pluginView) error) error {
	plugin, err := esm.NewFile(f, f.Size())
	if err != nil {
		return err
	}
	view := func(options esm.DecodeOptions, label func(esm.FormKey) string) error {
		decoder, err := esm.NewDecoder(&plugin.Header, options)
		if err != nil && !errors.Is(err, esm.ErrUnknownGame) {
			return err
		}
		a.noteAssumedScales(decoder)
		if label != nil {
			decoder = decoder.Labelled(label)
		}
		g := cmp.Or(decoder.Game(), append(plugin.Header.Games(), game.Unknown)[0])
		return show(pluginView{a, plugin, decoder, g, flags.textEncoding(g, "")})
	}
	options := f.DecodeOptions()
	if !flags.install.named() {
		return view(options, nil)
	}
	return a.withOrder(ctx, flags.install, func(install *datadir.Install, order *esm.LoadOrder) error {
		options.Game = install.Game()
		if order.Plugin(options.Name) != nil {
			options.Folder = install.FS() // its string tables can lie in an archive
		}
		return view(options, datadir.EditorIDs(order))
	})
}

func (a *app) dumpPlugin(ctx context.Context, in *input, flags dumpFlags) error {
	return a.withPlugin(ctx, in.file, flags, func(view pluginView) error {
		first, err := view.plugin.RecordAt(0)
		if err != nil {
			return err
		}
		var printer pluginPrinter = &pluginText{pluginView: view}
		if a.json {
			printer = &pluginJSON{pluginView: view}
		}
		printer.begin(view.head(ctx, in, flags))
		printer.record(0, first)
		err = a.printPluginTree(ctx, view.plugin.Walk(), printer)
		var contents esm.Contents
		if err == nil {
			contents, err = view.plugin.Verify(ctx, esm.VerifyOptions{Game: view.decoder.Game()})
		}
		printer.end(contents.Warnings, err)
		return err
	})
}

// dumpPluginRecord shows the one record that --record picks.
func (a *app) dumpPluginRecord(ctx context.Context, f *format.File, flags dumpFlags) error {
	s, err := selectFields(ctx, f, flags)
	if err != nil {
		return err
	}
	return a.withPlugin(ctx, f, flags, func(view pluginView) error {
		record, err := view.plugin.RecordAt(s.field.Offset)
		if err != nil {
			return a.dumpFields(ctx, f, flags) // that shows what comes before the damage
		}
		printer := pluginText{pluginView: view}
		printer.record(0, record)
		switch {
		case view.decoder.Game() == game.Unknown:
			a.notef("no field is decoded: %v", esm.ErrUnknownGame)
		case !printer.decoded.HasLayout():
			a.noteNoLayout(view.game, record.Type)
		}
		return field.Walk(s.field.Parts, func(field.Path, field.Field) error { return nil })
	})
}

func (a *app) noteAssumedScales(decoder *esm.Decoder) {
	for _, w := range decoder.Warnings() {
		a.notef("warning: %s [%s]", w.Message, w.Code)
	}
}

func (a *app) noteNoLayout(g game.Game, t esm.Type) {
	a.notef("only the subrecords that all records share are known in %s's %s; the rest is not decoded", g.Title(), t)
}

func (f dumpFlags) textEncoding(g game.Game, language esm.Language) codepage.CodePage {
	return cmp.Or(f.page, cmp.Or(f.language, language).CodePage(cmp.Or(f.game, g)))
}

func (v pluginView) head(ctx context.Context, in *input, flags dumpFlags) pluginHead {
	h := &v.plugin.Header
	head := pluginHead{
		File: in.name(), Format: in.format, Version: text.Float(h.Version),
		Game: v.game, OtherGames: []game.Game{}, Masters: []string{},
		Author: flags.page.Decode(h.Author), Description: flags.page.Decode(h.Description),
	}
	if games := h.Games(); len(games) > 0 && flags.game == game.Unknown && !flags.install.named() {
		head.Game, head.OtherGames = games[0], games[1:]
	}
	kind := h.Kind(head.Game, in.name())
	head.Scale, head.Master, head.Localized = kind.Scale, kind.Master, kind.Localized
	head.FlagNames = h.Flags.Names(head.Game, "TES4")
	for _, master := range h.Masters {
		head.Masters = append(head.Masters, flags.page.Decode(master))
	}
	types, _ := v.decoder.CountTypes(ctx, v.plugin) // the listing meets the same damage
	head.Types = orEmpty(types)
	return head
}

func (a *app) printPluginTree(ctx context.Context, w *esm.Walker, printer pluginPrinter) error {
	for w.Next() {
		if err := a.stopped(ctx); err != nil {
			return err
		}
		if g, isGroup := w.Group(); isGroup {
			printer.group(len(w.Parents()), g)
			continue
		}
		record, err := w.Record()
		if err != nil {
			return err
		}
		printer.record(len(w.Parents()), record)
	}
	return w.Err()
}

type pluginText struct {
	pluginView
	decoded schema.Record
}

func (p *pluginText) begin(head pluginHead) {
	kind := "plugin"
	if head.Master {
		kind = "master"
	}
	p.linef("%s: %s %s, header version %v", head.File, head.Scale, kind, float32(head.Version))
	titles := head.Game.Title()
	for _, other := range head.OtherGames {
		titles += ", or " + other.Title()
	}
	if p.decoder.Game() == game.Unknown {
		titles += "; name it with --game to have the fields decoded"
	}
	p.linef("game: %s", titles)
	p.linef("flags: %s", cmp.Or(joined(head.FlagNames), "none"))
	for i, master := range head.Masters {
		p.linef("master %d: %s", i, master)
	}
	p.linef("")
	if len(head.Types) > 0 {
		p.printTypes(head.Types)
		p.linef("")
	}
}

func (p *pluginText) printTypes(types []esm.TypeCount) {
	rows := newTable("type", "new", "overrides", "deleted", "")
	var all esm.TypeCount
	for _, count := range types {
		title := cmp.Or(schema.Title(p.decoder.Game(), string(count.Type)), "(not decoded)")
		rows.add(string(count.Type), count.New, count.Overrides, count.Deleted, title)
		all.New, all.Overrides, all.Deleted = all.New+count.New, all.Overrides+count.Overrides, all.Deleted+count.Deleted
	}
	rows.add("all", all.New, all.Overrides, all.Deleted, "")
	p.printTable(rows)
}

func (p *pluginText) group(depth int, g esm.Group) {
	p.linef("%10d  %sGRUP %s (%s)", g.Offset, indentFor(depth), g, text.Count(int64(g.Size), "byte"))
}

func (p *pluginText) record(depth int, r esm.Record) {
	notes := append([]string{text.Count(len(r.Data), "byte")}, r.Flags.Names(p.game, r.Type)...)
	name := strings.TrimSpace(fmt.Sprint(r.Type, " ", r.FormID, " ", p.decoder.Key(r.FormID)))
	p.linef("%10d  %s%s (%s)", r.Offset, indentFor(depth), name, joined(notes))
	p.decoder.Decode(r, &p.decoded)
	const offsetColumn = "            "
	namedLister{p.app, p.page, offsetColumn}.list(field.Field{Parts: p.decoded.Fields(0)}, depth+1)
}

func (p *pluginText) end(warnings []diag.Warning, _ error) { p.noteWarnings(warnings) }
