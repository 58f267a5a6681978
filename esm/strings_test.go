package esm_test

import (
	"fmt"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
)

func TestStringTables(t *testing.T) {
	for _, kind := range []esm.TableKind{esm.Strings, esm.DLStrings, esm.ILStrings} {
		data := et.StringTable(kind != esm.Strings, map[uint32]string{7: "seven", 9: "", 2: "two"})
		table, err := esm.ParseStringTable(data, kind)
		if err != nil {
			t.Fatal(err)
		}
		entry, _ := table.Lookup(7)
		_, found := table.Lookup(8)
		equal(t, kind.String(), fmt.Sprintf("%d %s %v", table.Len(), entry.Text, found), "3 seven false")
		for n := range data {
			_, err = esm.ParseStringTable(data[:n], kind)
			failsWith(t, err, "unexpected EOF")
		}
		copy(data[12:], et.Pack(-1))
		_, err = esm.ParseStringTable(data, kind)
		failsWith(t, err, "string 00000002 at offset 8")
	}
}

func TestLocalisedNames(t *testing.T) {
	table := func(text string) *fstest.MapFile {
		return &fstest.MapFile{Data: et.StringTable(false, map[uint32]string{1: text})}
	}
	var data fs.FS = fstest.MapFS{
		"Strings/Base_English.STRINGS": table("Caf\xE9"), "strings/base_polish.strings": table("\xB3\xF3d\x9F"),
		"Strings/Base_pl.STRINGS": table("łódź"), "Strings/Base_russian.STRINGS": table("\xEC\xE5\xF7"),
		"Strings/Base_german.STRINGS": {Data: []byte("cut")},
	}
	for _, c := range []struct {
		game     game.Game
		options  esm.Options
		want     string
		warnings int
	}{
		{game.SkyrimSE, esm.Options{}, "Café", 0},
		{game.Starfield, esm.Options{Language: "en"}, "Café", 0},
		{game.Skyrim, esm.Options{Language: "pl"}, "łódź", 0},
		{game.Starfield, esm.Options{Language: "Polish"}, "łódź", 0},
		{game.SkyrimSE, esm.Options{Language: "ru", CodePage: codepage.Windows1251}, "меч", 0},
		{game.SkyrimSE, esm.Options{Language: "french"}, "", 1},
		{game.SkyrimSE, esm.Options{Language: "german"}, "", 1},
	} {
		c.options.Strings = data
		// The localised plugin is not the last, whose tables alone would not do.
		o := load(t, c.game, c.options,
			source(t, "Base.esm", et.Plugin{Game: c.game, Flags: 0x80}.Bytes(et.Top("MISC",
				et.Record("MISC", 0x800, et.Sub("FULL", 1))))),
			source(t, "Mod.esp", et.Plugin{Game: c.game}.Bytes(et.Top("MISC",
				et.Record("MISC", 0x800, et.Text("FULL", "Axe"))))))
		what := fmt.Sprint(c.game, c.options.Language)
		equal(t, what, get[*esm.Summary](t, o, 0x800).Name, c.want)
		equal(t, what, get[*esm.Summary](t, o, 0x01000800).Name, "Axe")
		equal(t, what, len(o.Warnings()), c.warnings)
	}
	_, err := esm.ParseLanguage("polsh")
	failsWith(t, err, `did you mean "polish"`)
}
