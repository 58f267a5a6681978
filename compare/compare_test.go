package compare_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"log"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/compare"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

func number(name string, values ...uint32) field.Field {
	f := field.Field{Name: name, Type: field.U32, Size: int64(4 * len(values))}
	f.Data, _ = binary.Append(nil, binary.LittleEndian, values)
	return f
}

func with(f field.Field, traits field.Traits, key, meaning string) field.Field {
	f.Traits, f.Key, f.Meaning = traits, key, meaning
	return f
}

func parts(name string, traits field.Traits, all ...field.Field) field.Field {
	return field.Field{Name: name, Traits: traits, Parts: field.Of(all, nil)}
}

func list(values ...uint32) field.Field {
	var items []field.Field
	for _, value := range values {
		items = append(items, number("", value))
	}
	return parts("list", field.List, items...)
}

func lines(changes iter.Seq2[compare.Change, error]) []string {
	var all []string
	for c, err := range changes {
		if err != nil {
			all = append(all, "error: "+err.Error())
		} else {
			all = append(all, c.String())
		}
	}
	return all
}

func between(a, b field.Field) []string {
	return lines(compare.Fields(parts("", 0, a).Parts, parts("", 0, b).Parts, compare.Options{}))
}

func upTo(n uint32) []uint32 {
	values := make([]uint32, n)
	for i := range values {
		values[i] = uint32(i)
	}
	return values
}

func TestFields(t *testing.T) {
	keyed := func(key string, value uint32) field.Field { return with(number("", value), 0, key, "") }
	link := func(value uint32, meaning string) field.Field {
		return with(number("id", value), field.Indirect, "", meaning)
	}
	packed := field.Field{Name: "body", Type: field.Zlib, Size: 9, Inner: parts("", 0, number("n", 1)).Parts}
	for name, c := range map[string]struct {
		a, b field.Field
		want string
	}{
		"a value":      {number("n", 1), number("n", 2), "~ n: 1 -> 2"},
		"another name": {number("n", 1), number("m", 1), "+ m: 1; - n: 1"},
		"framing":      {with(number("n", 1), field.Framing, "", ""), with(number("n", 2), field.Framing, "", ""), ""},
		"one meaning":  {link(1, "a"), link(2, "a"), ""},
		"two meanings": {link(1, "a"), link(1, "b"), "~ id: a -> b"},
		"compression":  {packed, parts("body", 0, number("n", 1)), ""},
		"an insertion": {list(1, 2, 3), list(1, 9, 2, 3), "+ list[1]: 9"},
		"a removal":    {list(1, 2, 3), list(1, 3), "- list[1]: 2"},
		"a swap":       {list(1, 2), list(2, 1), "~ list[0]: 1 -> 2; ~ list[1]: 2 -> 1"},
		"a move":       {list(1, 2, 3, 4), list(2, 3, 4, 1), "> list[3]: [0] -> [3] (1)"},
		"a run": {
			number("n", upTo(99)...), number("n", slices.Replace(upTo(99), 7, 9, 0, 0)...),
			"~ n: 7 -> 0 (at [7]; 2 of 99 numbers differ)",
		},
		"a longer run": {
			number("n", upTo(99)...), number("n", slices.Insert(upTo(99), 7, 500)...),
			"~ n: 99 numbers -> 100 numbers (1 take the place of 0 at [7])",
		},
		"repeated keys": {
			parts("l", field.List, keyed("a", 1), keyed("a", 2), keyed("b", 3)),
			parts("l", field.List, keyed("B", 4), keyed("a", 2)),
			"~ l[B]: 3 -> 4; - l[a]: 1",
		},
	} {
		if got := strings.Join(between(c.a, c.b), "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestScatteredEditsOfALongListAreOneChangeEach(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edited := upTo(20_000)
	for i := range uint32(4) {
		edited = slices.Insert(edited, random.IntN(len(edited)), 50_000+i)
		at := random.IntN(len(edited))
		edited = slices.Delete(edited, at, at+1)
	}
	if got := between(list(upTo(20_000)...), list(edited...)); len(got) != 8 {
		t.Errorf("got %q", got)
	}
}

func TestAFloodInAListIsCounted(t *testing.T) {
	a, b := list(upTo(100)...), list(upTo(200)[100:]...)
	got := between(a, b)
	if len(got) != 11 || !strings.Contains(got[10], "90 more items differ") {
		t.Errorf("got %q", got)
	}
	all := lines(compare.Fields(parts("", 0, a).Parts, parts("", 0, b).Parts, compare.Options{All: true}))
	if len(all) != 100 {
		t.Errorf("got %d changes of all", len(all))
	}
}

func TestDamageIsNoRemoval(t *testing.T) {
	whole := []field.Field{number("a", 1), number("b", 2)}
	cut := field.Of([]field.Field{number("a", 3)}, errors.New("cut"))
	got := lines(compare.Fields(field.Of(whole, nil), cut, compare.Options{}))
	if !slices.Equal(got, []string{"~ a: 1 -> 3", "error: cut"}) {
		t.Errorf("got %q", got)
	}
}

// family returns a mesh whose root has children of those names. They are stored in the order of the names.
func family(names ...string) []byte {
	mesh := nif.New(nif.VersionOf(game.SkyrimSE))
	root := block.New("NiNode").(*block.NiNode)
	mesh.Roots = []int{mesh.Add(root)}
	for _, name := range names {
		child := block.New("NiNode").(*block.NiNode)
		child.Name = name
		root.Children = append(root.Children, block.To[block.NiAVObject](mesh.Add(child)))
	}
	return fixture.Must(mesh.Bytes())
}

func TestOneInsertedBlockIsOneChange(t *testing.T) {
	dir := fixture.Files{"a.nif": family("x", "y"), "b.nif": family("new", "x", "y")}.Folder(t)
	a, b := filepath.Join(dir, "a.nif"), filepath.Join(dir, "b.nif")
	got := slices.Concat(
		lines(compare.Paths(t.Context(), a, b, compare.Options{})),
		lines(compare.Paths(t.Context(), b, a, compare.Options{})),
	)
	const what = " blocks[1]: NiNode new (linked from blocks[0].children[0])"
	if !slices.Equal(got, []string{"+" + what, "-" + what}) {
		t.Errorf("got %q", got)
	}
}

func TestFoldersAndArchives(t *testing.T) {
	before := fixture.Files{
		"meshes/a.nif": family("x"), "meshes/cut.nif": family("x"), "docs/a.txt": []byte("abc"), "docs/gone.txt": {1},
		"meshes/junk.nif": []byte("junk"),
	}
	after := fixture.Files{
		"Meshes/A.nif": family("x", "y"), "Meshes/cut.nif": family("x")[:200], "docs/a.txt": []byte("abd"),
		"docs/new.txt": {1}, "Meshes/junk.nif": []byte("junk"),
	}
	packed := fixture.Files{
		"old.bsa": before.Archive(t, bsa.PackOptions{Game: game.SkyrimSE}),
		"old.ba2": before.Archive(t, bsa.PackOptions{Game: game.Fallout4}),
	}.Folder(t)
	oldBSA, oldBA2 := filepath.Join(packed, "old.bsa"), filepath.Join(packed, "old.ba2")
	for _, old := range []string{before.Folder(t), oldBSA} {
		var got []string
		for c, err := range compare.Paths(t.Context(), old, after.Folder(t), compare.Options{}) {
			got = append(got, fmt.Sprint(c.Kind, " ", c.File, " ", err != nil))
		}
		want := []string{
			"changed docs/a.txt false", "removed docs/gone.txt false", "added docs/new.txt false",
			"added Meshes/A.nif false", " Meshes/cut.nif true",
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	}
	if got := lines(compare.Paths(t.Context(), oldBSA, oldBA2, compare.Options{})); got != nil {
		t.Errorf("the same files in two archives: %q", got)
	}
}

func ExamplePaths() {
	const textures = "../testdata/Data/textures/demo/"
	for change, err := range compare.Paths(context.Background(), textures+"crate.dds", textures+"flat_n.dds",
		compare.Options{}) {
		if err != nil {
			log.Fatal(err)
		}
		if change.Path.String() == "header.width" {
			fmt.Println(change)
		}
	}
	// Output: ~ header.width: 128 -> 1
}
