package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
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
	Author      string        `json:"author"`
	Description string        `json:"description"`
	Masters     []string      `json:"masters"`
}

// pluginPrinter prints a plugin's tree as it is read, since a plugin can be larger than memory.
type pluginPrinter interface {
	begin(pluginHead)
	group(depth int, g esm.Group)
	record(depth int, r esm.Record)
	end(warnings []diag.Warning, err error)
}

// pluginView is how a plugin's flags and text are to be read.
type pluginView struct {
	*app
	game game.Game
	page codepage.CodePage
}

func (a *app) dumpPlugin(ctx context.Context, in *input, flags dumpFlags) error {
	plugin, err := esm.NewFile(in.r, in.size)
	if err != nil {
		return err
	}
	first, err := plugin.RecordAt(0)
	if err != nil {
		return err
	}
	head := newPluginHead(in, &plugin.Header, flags)
	view := pluginView{a, head.Game, flags.textEncoding(head.Game, "")}
	var printer pluginPrinter = pluginText{view}
	if a.json {
		printer = &pluginJSON{pluginView: view}
	}
	printer.begin(head)
	printer.record(0, first)
	err = a.printPluginTree(ctx, plugin.Walk(), printer)
	var contents esm.Contents
	if err == nil {
		contents, err = plugin.Verify(ctx, esm.VerifyOptions{})
	}
	printer.end(contents.Warnings, err)
	return err
}

func (f dumpFlags) textEncoding(g game.Game, language esm.Language) codepage.CodePage {
	return cmp.Or(f.page, cmp.Or(f.language, language).CodePage(cmp.Or(f.game, g)))
}

func newPluginHead(in *input, h *esm.Header, flags dumpFlags) pluginHead {
	head := pluginHead{
		File: in.name(), Format: in.format, Version: text.Float(h.Version), OtherGames: []game.Game{}, Masters: []string{},
		Author: flags.page.Decode(h.Author), Description: flags.page.Decode(h.Description),
	}
	head.Game = flags.game
	if games := h.Games(); len(games) > 0 && flags.game == game.Unknown {
		head.Game, head.OtherGames = games[0], games[1:]
	}
	kind := h.Kind(head.Game, in.name())
	head.Scale, head.Master, head.Localized = kind.Scale, kind.Master, kind.Localized
	for _, master := range h.Masters {
		head.Masters = append(head.Masters, flags.page.Decode(master))
	}
	return head
}

func (a *app) printPluginTree(ctx context.Context, w *esm.Walker, printer pluginPrinter) error {
	for w.Next() {
		if _, err := a.stdout.Write(nil); cmp.Or(err, ctx.Err()) != nil {
			return cmp.Or(err, ctx.Err())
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

type pluginText struct{ pluginView }

func (p pluginText) begin(head pluginHead) {
	kind := "plugin"
	if head.Master {
		kind = "master"
	}
	p.linef("%s: %s %s, header version %v", head.File, head.Scale, kind, float32(head.Version))
	titles := head.Game.Title()
	for _, other := range head.OtherGames {
		titles += ", or " + other.Title()
	}
	p.linef("game: %s", titles)
	for i, master := range head.Masters {
		p.linef("master %d: %s", i, master)
	}
	p.linef("")
}

func (p pluginText) group(depth int, g esm.Group) {
	p.linef("%10d  %*sGRUP %s (%s)", g.Offset, 2*depth, "", g, text.Count(int64(g.Size), "byte"))
}

func (p pluginText) record(depth int, r esm.Record) {
	notes := append([]string{text.Count(len(r.Data), "byte")}, r.Flags.Names(p.game, r.Type)...)
	p.linef("%10d  %*s%s %s (%s)", r.Offset, 2*depth, "", r.Type, r.FormID, strings.Join(notes, ", "))
	for s := range r.Subrecords() {
		// Inflated bytes have no place in the file.
		offset := fmt.Sprint(r.DataOffset + int64(s.Offset))
		if r.Flags&esm.FlagCompressed != 0 {
			offset = fmt.Sprintf("+%d", s.Offset)
		}
		p.linef("%10s  %*s%s %5d  %s", offset, 2*depth+2, "", s.Type, len(s.Data), previewField(s, p.page))
	}
}

func (p pluginText) end(warnings []diag.Warning, _ error) {
	for _, warning := range warnings {
		p.notef("warning: %s", warning)
	}
}

// fieldText returns a subrecord's text if it looks like text: no control bytes, and one NUL at the end.
func fieldText(s esm.Subrecord, page codepage.CodePage) (string, bool) {
	const longest = 1 << 20
	raw, closed := bytes.CutSuffix(s.Data, []byte{0})
	control := func(b byte) bool { return b < ' ' && b != '\t' && b != '\n' && b != '\r' }
	// Four bytes or fewer are more often a number.
	named := s.Type == "EDID" || s.Type == "FULL" && len(raw) > 0
	if !closed || len(s.Data) <= 4 && !named || len(raw) > longest || slices.ContainsFunc(raw, control) {
		return "", false
	}
	return page.Decode(string(raw)), true
}

// previewField returns a one-line view of a subrecord whose layout is not known: text, or words, or bytes.
func previewField(s esm.Subrecord, page codepage.CodePage) string {
	const mostRunes, mostBytes = 200, 24
	if shown, ok := fieldText(s, page); ok {
		if short := fmt.Sprintf("%.*s", mostRunes, shown); short != shown {
			return `"` + short + `"...`
		}
		return `"` + shown + `"`
	}
	head, more := s.Data[:min(len(s.Data), mostBytes)], ""
	if len(head) < len(s.Data) {
		more = " ..."
	}
	if len(s.Data)%4 != 0 {
		return fmt.Sprintf("% x%s", head, more)
	}
	var words []string
	for word := range slices.Chunk(head, 4) {
		bits := binary.LittleEndian.Uint32(word)
		if v := math.Float32frombits(bits); max(v, -v) >= 1e-4 && max(v, -v) < 1e7 {
			words = append(words, fmt.Sprintf("%08X(%.6g)", bits, v))
		} else {
			words = append(words, fmt.Sprintf("%08X", bits))
		}
	}
	return strings.Join(words, " ") + more
}

// pluginJSON prints one object whose "items" are records and groups, each group with "items" of its own.
type pluginJSON struct {
	pluginView
	open    int  // groups whose items are being printed
	follows bool // the next item is not the first of its list
}

// beginObject prints an object without its closing brace, so that more keys can follow.
func (a *app) beginObject(object any) {
	encoded, _ := text.JSON(object, "") // the callers' types always encode
	a.printed = true
	fmt.Fprintf(a.stdout, "%s", bytes.TrimSuffix(encoded, []byte("}\n")))
}

func (p *pluginJSON) begin(head pluginHead) {
	p.beginObject(head)
	fmt.Fprint(p.stdout, `,"items":[`)
}

func (p *pluginJSON) closeTo(depth int) {
	for ; p.open > depth; p.open-- {
		fmt.Fprint(p.stdout, "]}")
		p.follows = true
	}
}

func (p *pluginJSON) item(depth int, object any) {
	if p.closeTo(depth); p.follows {
		fmt.Fprint(p.stdout, ",")
	}
	fmt.Fprintf(p.stdout, "\n%*s", 2*depth+2, "")
	p.beginObject(object)
}

func (p *pluginJSON) group(depth int, g esm.Group) {
	p.item(depth, struct {
		Type      string        `json:"type"`
		Offset    int64         `json:"offset"`
		Size      uint32        `json:"size"`
		GroupType esm.GroupType `json:"group_type"`
		Label     uint32        `json:"label"`
		Name      string        `json:"name"`
	}{"GRUP", g.Offset, g.Size, g.Type, g.Label, g.String()})
	fmt.Fprint(p.stdout, `,"items":[`)
	p.open, p.follows = depth+1, false
}

func (p *pluginJSON) record(depth int, r esm.Record) {
	p.item(depth, struct {
		Type       string     `json:"type"`
		Offset     int64      `json:"offset"`
		Size       uint32     `json:"size"`
		FormID     esm.FormID `json:"form_id"`
		Flags      esm.Flags  `json:"flags"`
		FlagNames  []string   `json:"flag_names"`
		Version    uint16     `json:"form_version"`
		DataOffset int64      `json:"data_offset"`
	}{r.Type.String(), r.Offset, r.Size, r.FormID, r.Flags, r.Flags.Names(p.game, r.Type), r.Version, r.DataOffset})
	fmt.Fprint(p.stdout, `,"subrecords":[`)
	separator := ""
	for s := range r.Subrecords() {
		shown, _ := fieldText(s, p.page)
		fmt.Fprint(p.stdout, separator)
		p.beginObject(struct {
			Type   string `json:"type"`
			Offset int    `json:"offset"` // in the record's data, inflated
			Size   int    `json:"size"`
			Text   string `json:"text,omitempty"`
		}{s.Type.String(), s.Offset, len(s.Data), shown})
		fmt.Fprint(p.stdout, `,"hex":"`)
		_, _ = hex.NewEncoder(p.stdout).Write(s.Data) // a failed write shows when flushing
		fmt.Fprint(p.stdout, `"}`)
		separator = ","
	}
	fmt.Fprint(p.stdout, "]}")
	p.follows = true
}

func (p *pluginJSON) end(warnings []diag.Warning, err error) {
	tail := struct {
		Warnings []diag.Warning `json:"warnings"`
		Error    string         `json:"error,omitempty"`
	}{Warnings: orEmpty(warnings)}
	if err != nil {
		tail.Error = err.Error()
	}
	p.closeTo(0)
	encoded, _ := text.JSON(tail, "") // text and numbers always encode
	fmt.Fprintf(p.stdout, "\n],%s", encoded[1:])
}

func (a *app) dumpStrings(ctx context.Context, in *input, flags dumpFlags) error {
	kind, _ := esm.TableKindOf(in.name())
	table, err := esm.ReadStringTable(io.NewSectionReader(in.r, 0, in.size), kind)
	if err != nil {
		return err
	}
	page := flags.textEncoding(game.SkyrimSE, esm.TableLanguage(in.name()))
	if a.json {
		a.beginObject(map[string]any{"file": in.name(), "format": in.format, "kind": kind.String(), "encoding": page.String(), "count": table.Len()})
		fmt.Fprint(a.stdout, `,"strings":[`)
		defer fmt.Fprint(a.stdout, "\n]}\n")
	} else {
		a.linef("%s: %s table of %s, read as %s", in.name(), kind, text.Count(table.Len(), "string"), page)
	}
	// Entries can share their text, so a small file can stand for any amount of it.
	separator, left := "\n  ", 64*in.size
	for entry := range table.All() {
		if left -= int64(len(entry.Text)); left < 0 {
			return diag.Corruptf(entry.Offset, "string table", "its entries repeat their text to more than 64 times the file's size")
		}
		if _, err := a.stdout.Write(nil); cmp.Or(err, ctx.Err()) != nil {
			return cmp.Or(err, ctx.Err())
		}
		const longest = 4 << 20
		shown := page.Decode(string(entry.Text[:min(len(entry.Text), longest)]))
		if !a.json {
			a.linef("%10d  %08X  %s", entry.Offset, entry.ID, shown)
			continue
		}
		fmt.Fprint(a.stdout, separator)
		a.beginObject(map[string]any{"id": entry.ID, "offset": entry.Offset, "text": shown})
		fmt.Fprint(a.stdout, "}")
		separator = ",\n  "
	}
	return nil
}
