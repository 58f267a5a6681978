package pex_test

import (
	"testing"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/pextest"
	"github.com/byrokit/byrokit/pex"
)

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
	op    = pextest.Op
	name  = pextest.Name
	num   = pextest.Int
	lever = pextest.Lever
)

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
