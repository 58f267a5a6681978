package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

func (a *app) dumpStrings(ctx context.Context, in *input, flags dumpFlags) error {
	kind, _ := esm.TableKindOf(in.name())
	table, err := esm.ReadStringTable(io.NewSectionReader(in.r, 0, in.size), kind)
	if err != nil {
		return err
	}
	page := flags.textEncoding(game.SkyrimSE, esm.TableLanguage(in.name()))
	if a.json {
		a.beginObject(map[string]any{
			"file": in.name(), "format": in.format, "kind": kind.String(), "encoding": page.String(),
			"count": table.Len(),
		})
		fmt.Fprint(a.stdout, `,"strings":[`)
		defer fmt.Fprint(a.stdout, "\n]}\n")
	} else {
		a.linef("%s: %s table of %s, read as %s", in.name(), kind, text.Count(table.Len(), "string"), page)
	}
	// Entries can share their text, so a small file can stand for any amount of it.
	separator, left := "\n  ", 64*in.size
	for entry := range table.All() {
		left -= int64(len(entry.Text))
		if left < 0 {
			return diag.Corruptf(entry.Offset, "string table",
				"its entries repeat their text to more than 64 times the file's size")
		}
		if err := a.stopped(ctx); err != nil {
			return err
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
