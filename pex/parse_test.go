package pex_test

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/pextest"
	"github.com/byrokit/byrokit/pex"
)

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestEveryGamesLayout(t *testing.T) {
	minors := map[game.Game]uint8{game.Skyrim: 2, game.Fallout4: 9, game.Fallout76: 15, game.Starfield: 12}
	for _, g := range games {
		t.Run(g.String(), func(t *testing.T) {
			file := parse(t, lever(g).Bytes())
			equal(t, "header", file.Header, pex.Header{
				BigEndian: g == game.Skyrim, Major: 3, Minor: minors[g], Game: g,
				Compiled: time.Unix(1_700_000_000, 0).UTC(), Source: "Lever.psc", User: "user", Computer: "computer",
			})
			equal(t, "warnings", file.Warnings, nil)
			s := file.Script()
			equal(t, "properties", s.PropertyNames(), []string{"Door", "Keys", "Pulls"})
			equal(t, "functions", s.FunctionNames(), map[string][]string{"": {"OnActivate"}, "Stuck": {}})
			equal(t, "variable", s.Variables[0].Initial, pex.Value{Kind: pex.Int, Int: -2})
			equal(t, "getter", s.Properties[2].Get.Listing(), []string{"return count"})
			equal(t, "has guards", slices.Equal(s.Guards, []string{"Busy"}), g == game.Starfield)
			if g != game.Skyrim {
				initial := pex.Value{Kind: pex.Float, Float: 1.5}
				members := []pex.Variable{{Name: "Delay", Type: "Float", Initial: initial, Const: true}}
				equal(t, "structs", s.Structs, []pex.Struct{{Name: "Timing", Members: members}})
			}
		})
	}
}

func TestPropertiesAreFoundInAnyCase(t *testing.T) {
	s := parse(t, lever(game.Skyrim).Bytes()).Script()
	keys, _ := s.Property("kEYS")
	equal(t, "property", keys, pex.Property{Name: "Keys", Type: "Key[]", Variable: "::Keys_var"})
	element, isArray := keys.Type.Element()
	equal(t, "array of keys", element == "Key" && isArray, true)
	_, found := s.Property("count")
	equal(t, "a variable is found", found, false)
}

func TestEveryOpcodeShowsAllItsOperands(t *testing.T) {
	const operandCounts = "0333333333" + "2222233333" + "1223231333" + "2233443133" + "5533131600" + "1"
	takesArguments := []int{23, 24, 25, 48, 49, 50}
	for opcode, count := range operandCounts {
		var values []pextest.Value
		words := []string{"<a>", "<b>", "<c>", "<d>", "<e>", "<f>"}[:count-'0']
		for _, word := range words {
			values = append(values, name(word))
		}
		if slices.Contains(takesArguments, opcode) {
			values, words = append(values, num(1), name("<z>")), append(words, "<z>")
		}
		file := parse(t, withCode(game.Starfield, op(byte(opcode), values...), op(opReturn, num(7))))
		lines := file.Script().States[0].Functions[0].Listing()
		equal(t, "the instruction after "+lines[0], lines[1], "return 7")
		for _, word := range words {
			equal(t, word+" in "+lines[0], strings.Count(lines[0], word), 1)
		}
	}
	equal(t, "past the last", pex.Opcode(len(operandCounts)).String(), "opcode 51")
}

func TestValuesOfDifferentKindsLookDifferent(t *testing.T) {
	values := []pextest.Value{{}, num(1), pextest.Float(1), pextest.Float(-0.25), pextest.Text("1\n\"$result\"")}
	file := parse(t, withCode(game.Starfield, op(opLockGuards, append([]pextest.Value{num(5)}, values...)...)))
	want := []string{`lock_guards none, 1, 1.0, -0.25, "1\n\"$result\""`}
	equal(t, "listing", file.Script().States[0].Functions[0].Listing(), want)
}

// patched returns the lever with the first byte of a field changed, and the offset of that byte.
func patched(t *testing.T, path string, change func(byte) byte) ([]byte, int64) {
	t.Helper()
	data := lever(game.Fallout4).Bytes()
	offset := find(t, data, path).Offset
	data[offset] = change(data[offset])
	return data, offset
}

func TestDamageIsFoundAtItsOffset(t *testing.T) {
	const call = "objects[0].states[0].functions[0].instructions[3]"
	for path, want := range map[string]string{
		"header.magic":                    "not the magic",
		"objects[0].parent":               "string 250 is used",
		"objects[0].variables[0].initial": "script Lever at offset",
		call + ".opcode":                  "function OnActivate at offset",
		call + ".argument_count":          "no value has the kind 250",
	} {
		data, offset := patched(t, path, func(byte) byte { return 250 })
		_, err := pex.Parse(data)
		corrupt, ok := errors.AsType[*diag.CorruptError](err)
		if !ok || corrupt.Offset != offset || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q at %d", path, err, want, offset)
		}
	}
}

func TestBadCountsOfArguments(t *testing.T) {
	for _, count := range []pextest.Value{num(-1), num(1 << 30), pextest.Float(0)} {
		_, err := pex.Parse(withCode(game.Starfield, op(opLockGuards, count)))
		if _, ok := errors.AsType[*diag.CorruptError](err); !ok {
			t.Errorf("%v: got %v", count, err)
		}
	}
}

func TestEveryCutIsAnUnexpectedEnd(t *testing.T) {
	for _, g := range games {
		data := lever(g).Bytes()
		for size := range data {
			_, err := pex.Parse(data[:size])
			corrupt, ok := errors.AsType[*diag.CorruptError](err)
			if !ok || corrupt.Offset > int64(size) || !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Fatalf("%v cut to %d bytes: %v", g, size, err)
			}
		}
	}
}

func TestUnsupported(t *testing.T) {
	version, _ := patched(t, "header.major_version", func(byte) byte { return 4 })
	gameID, _ := patched(t, "header.game", func(byte) byte { return 5 })
	lock := func(n int32) pextest.Instruction {
		return op(opLockGuards, append([]pextest.Value{num(n)}, make([]pextest.Value, n)...)...)
	}
	long := op(opReturn, pextest.Text(strings.Repeat("x", 60_000)))
	for want, data := range map[string][]byte{
		"version 4.9":     version,
		"ID 5":            gameID,
		"65535 arguments": withCode(game.Starfield, lock(65_536)),
		"1048576 items":   withCode(game.Starfield, slices.Repeat([]pextest.Instruction{lock(65_535)}, 17)...),
		"bytes of text":   withCode(game.Skyrim, slices.Repeat([]pextest.Instruction{long}, 600)...),
	} {
		_, err := pex.Parse(data)
		if !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	sizeWithoutItself, _ := patched(t, "objects[0].size", func(b byte) byte { return b - 4 })
	wrongSize, _ := patched(t, "objects[0].size", func(b byte) byte { return b + 1 })
	noScript, _ := patched(t, "object_count", func(byte) byte { return 0 })
	for i, c := range []struct {
		data []byte
		want []diag.Code
	}{
		{sizeWithoutItself, nil},
		{wrongSize, []diag.Code{pex.WarnSizeMismatch}},
		{noScript, []diag.Code{pex.WarnScriptCount, pex.WarnTrailingBytes}},
		{withCode(game.Fallout4, op(opLockGuards, num(0))), []diag.Code{pex.WarnForeignOpcode}},
		{withCode(game.Skyrim, op(opJump, num(1))), nil},
		{withCode(game.Skyrim, op(opJump, num(2))), []diag.Code{pex.WarnBadJump}},
		{withCode(game.Skyrim, op(opJump, num(-1))), []diag.Code{pex.WarnBadJump}},
	} {
		var got []diag.Code
		for _, warning := range parse(t, c.data).Warnings {
			got = append(got, warning.Code)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("case %d: got %v, want %v", i, got, c.want)
		}
	}
}
