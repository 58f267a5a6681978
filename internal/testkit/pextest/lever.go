package pextest

import "github.com/byrokit/byrokit/game"

// Lever returns a script that has something in every list of the format.
func Lever(g game.Game) Script {
	const opIAdd, opLess, opJumpUnless, opCallMethod, opCallStatic, opReturn = 1, 16, 22, 23, 25, 26
	activate := Function{
		Name:       "OnActivate",
		Parameters: []Variable{{Name: "who", Type: "ObjectReference"}},
		Locals:     []Variable{{Name: "::temp0", Type: "Bool"}, {Name: "::NoneVar", Type: "None"}},
		Code: []Instruction{
			Op(opIAdd, Name("count"), Name("count"), Int(1)),
			Op(opLess, Name("::temp0"), Name("count"), Int(3)),
			Op(opJumpUnless, Name("::temp0"), Int(2)),
			Op(opCallMethod, Name("Activate"), Name("::Door_var"), Name("::NoneVar"),
				Int(2), Name("who"), True()),
			Op(opCallStatic, Name("Debug"), Name("Trace"), Name("::NoneVar"), Int(1), Text("Pulled")),
		},
	}
	getPulls := &Function{Result: "Int", Code: []Instruction{Op(opReturn, Name("count"))}}
	delay := Variable{Name: "Delay", Type: "Float", Initial: Float(1.5), Const: true}
	return Script{
		Game: g, Name: "Lever", Parent: "ObjectReference", Debug: true,
		Structs:   []Struct{{Name: "Timing", Members: []Variable{delay}}},
		Variables: []Variable{{Name: "count", Type: "Int", Initial: Int(-2)}},
		Guards:    []string{"Busy"},
		Properties: []Property{
			{Name: "Door", Type: "ObjectReference"},
			{Name: "Keys", Type: "Key[]"},
			{Name: "Pulls", Type: "Int", Hidden: true, Get: getPulls},
		},
		Functions: []Function{activate},
		States:    []State{{Name: "Stuck"}},
	}
}
