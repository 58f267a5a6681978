package cli

import (
	"bytes"
	"encoding/hex"
	"fmt"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/internal/text"
)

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
	p.closeTo(depth)
	if p.follows {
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
		Type       string      `json:"type"`
		Offset     int64       `json:"offset"`
		Size       uint32      `json:"size"`
		FormID     esm.FormID  `json:"form_id"`
		Key        esm.FormKey `json:"key"`
		Flags      esm.Flags   `json:"flags"`
		FlagNames  []string    `json:"flag_names"`
		Version    uint16      `json:"form_version"`
		DataOffset int64       `json:"data_offset"`
	}{
		r.Type.String(), r.Offset, r.Size, r.FormID, p.decoder.Key(r.FormID),
		r.Flags, r.Flags.Names(p.game, r.Type), r.Version, r.DataOffset,
	})
	fmt.Fprint(p.stdout, `,"subrecords":[`)
	separator := ""
	for s := range r.Subrecords() {
		shown, _ := likelyText(string(s.Type), s.Data, p.page)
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
