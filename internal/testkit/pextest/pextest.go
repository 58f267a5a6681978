// Package pextest writes compiled Papyrus scripts for tests. It shares no code with package pex.
//
//	data := pextest.Script{
//		Game: game.SkyrimSE, Name: "Lever", Parent: "ObjectReference",
//		Properties: []pextest.Property{{Name: "Door", Type: "ObjectReference"}, {Name: "Keys", Type: "Key[]"}},
//	}.Bytes()
package pextest

import (
	"math"

	"github.com/byrokit/byrokit/game"
)

// Script describes a file with one script. What its game does not have, such as structs in Skyrim, is left out.
type Script struct {
	Game         game.Game // any game before Fallout 4, and the zero value, gives Skyrim's layout
	Name, Parent string
	Structs      []Struct
	Variables    []Variable
	Guards       []string
	Properties   []Property
	Functions    []Function // of the default state
	States       []State    // the others

	// Debug adds line numbers for Functions, a group of all properties, and the order of each struct.
	Debug bool
	// FirstStrings begin the string table, and so move every other string.
	FirstStrings []string
}

// Struct is a type with members.
type Struct struct {
	Name    string
	Members []Variable
}

// Variable is a variable, a member, a parameter or a local. The last two have only a name and a type.
type Variable struct {
	Name, Type string
	Initial    Value
	Const      bool
}

// Property is automatic, with a variable of its own, unless it has Get or Set.
type Property struct {
	Name, Type string
	Hidden     bool
	Get, Set   *Function
}

// State is a named set of functions.
type State struct {
	Name      string
	Functions []Function
}

// Function is a function or an event.
type Function struct {
	Name               string
	Result             string // "None" if empty
	Global, Native     bool
	Parameters, Locals []Variable
	Code               []Instruction
}

// Instruction is an opcode and the values after it. Nothing checks them, so it can be a damaged one.
type Instruction struct {
	Opcode byte
	Values []Value
}

// Op returns an instruction. The arguments of a call follow their count, which is an [Int].
func Op(opcode byte, values ...Value) Instruction { return Instruction{opcode, values} }

// Value is a constant or a name. The zero Value is none.
type Value struct {
	kind byte
	bits uint32
	text string
}

// Name returns an identifier.
func Name(name string) Value { return Value{kind: kindName, text: name} }

// Text returns a string constant.
func Text(text string) Value { return Value{kind: kindText, text: text} }

// Int returns an integer constant.
func Int(n int32) Value { return Value{kind: kindInt, bits: uint32(n)} }

// Float returns a floating-point constant.
func Float(n float32) Value { return Value{kind: kindFloat, bits: math.Float32bits(n)} }

// True returns the constant true.
func True() Value { return Value{kind: kindBool, bits: 1} }

const (
	kindName = 1 + iota
	kindText
	kindInt
	kindFloat
	kindBool
)
