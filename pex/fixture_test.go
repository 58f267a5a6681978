package pex_test

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/pextest"
	"github.com/byrokit/byrokit/pex"
)

var update = flag.Bool("update", false, "write testdata/Lever.pex again")

var games = []game.Game{game.Skyrim, game.Fallout4, game.Fallout76, game.Starfield}

// The opcodes that tests spell out.
const (
	opIAdd       = 1
	opLess       = 16
	opJump       = 20
	opJumpUnless = 22
	opCallMethod = 23
	opCallStatic = 25
	opReturn     = 26
	opLockGuards = 48
)

var (
	op   = pextest.Op
	name = pextest.Name
	num  = pextest.Int
)

// lever has something in every list of the format.
func lever(g game.Game) pextest.Script {
	activate := pextest.Function{
		Name:       "OnActivate",
		Parameters: []pextest.Variable{{Name: "who", Type: "ObjectReference"}},
		Locals:     []pextest.Variable{{Name: "::temp0", Type: "Bool"}, {Name: "::NoneVar", Type: "None"}},
		Code: []pextest.Instruction{
			op(opIAdd, name("count"), name("count"), num(1)),
			op(opLess, name("::temp0"), name("count"), num(3)),
			op(opJumpUnless, name("::temp0"), num(2)),
			op(opCallMethod, name("Activate"), name("::Door_var"), name("::NoneVar"),
				num(2), name("who"), pextest.True()),
			op(opCallStatic, name("Debug"), name("Trace"), name("::NoneVar"), num(1), pextest.Text("Pulled")),
		},
	}
	getPulls := &pextest.Function{Result: "Int", Code: []pextest.Instruction{op(opReturn, name("count"))}}
	delay := pextest.Variable{Name: "Delay", Type: "Float", Initial: pextest.Float(1.5), Const: true}
	return pextest.Script{
		Game: g, Name: "Lever", Parent: "ObjectReference", Debug: true,
		Structs:   []pextest.Struct{{Name: "Timing", Members: []pextest.Variable{delay}}},
		Variables: []pextest.Variable{{Name: "count", Type: "Int", Initial: num(-2)}},
		Guards:    []string{"Busy"},
		Properties: []pextest.Property{
			{Name: "Door", Type: "ObjectReference"},
			{Name: "Keys", Type: "Key[]"},
			{Name: "Pulls", Type: "Int", Hidden: true, Get: getPulls},
		},
		Functions: []pextest.Function{activate},
		States:    []pextest.State{{Name: "Stuck"}},
	}
}

// withCode returns a file whose one function has some code.
func withCode(g game.Game, code ...pextest.Instruction) []byte {
	return pextest.Script{Game: g, Name: "S", Functions: []pextest.Function{{Name: "F", Code: code}}}.Bytes()
}

func parse(t *testing.T, data []byte) *pex.File {
	t.Helper()
	file, err := pex.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestTheStoredScriptIsTheGenerators(t *testing.T) {
	const path = "testdata/Lever.pex"
	want := lever(game.Skyrim).Bytes()
	if *update {
		err := os.WriteFile(path, want, 0o644)
		if err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is out of date (%v); run go test ./pex -update", path, err)
	}
}
