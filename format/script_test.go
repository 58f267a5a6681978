package format_test

import (
	"bytes"
	"testing"

	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
	"github.com/byrokit/byrokit/internal/testkit/pextest"
)

func TestScriptsOfBothByteOrders(t *testing.T) {
	const names = `"name":"Lever","parent":"Quest","properties":["Door"],"functions":{"":["OnInit"]},`
	for g, want := range map[game.Game]string{
		game.SkyrimSE: `{"game":"skyrim","byte_order":"big","version":"3.2",` + names +
			`"structs":[],"guards":[]}`,
		game.Starfield: `{"game":"starfield","byte_order":"little","version":"3.12",` + names +
			`"structs":["S"],"guards":["G"]}`,
	} {
		data := pextest.Script{
			Game: g, Name: "Lever", Parent: "Quest", Guards: []string{"G"}, Structs: []pextest.Struct{{Name: "S"}},
			Properties: []pextest.Property{{Name: "Door", Type: "Form"}},
			Functions:  []pextest.Function{{Name: "OnInit"}},
		}.Bytes()
		data = append(data, "spare"...)
		f, err := format.NewFile("no extension", bytes.NewReader(data), int64(len(data)), format.Options{})
		if err != nil {
			t.Fatal(err)
		}
		warnings, err := f.Verify(t.Context())
		if err != nil || len(warnings) != 1 {
			t.Errorf("%v: got %v and %v, want a warning of the spare bytes", g, warnings, err)
		}
		facts, err := f.Facts(t.Context())
		if err != nil || string(facts) != want {
			t.Errorf("got %s and %v, want %s", facts, err, want)
		}
		fieldtest.Check(t, g.String(), data, f.Fields(), fieldtest.Options{})
	}
}
