package pex

import (
	"slices"
	"strings"
	"time"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

// File is a compiled script. Its debug information, which says where things stand in the source, is in [Tree] alone.
type File struct {
	Header Header
	// UserFlags names the bits of every UserFlags in the file.
	UserFlags []UserFlag
	// Scripts are what the format calls objects. Compilers write exactly one; see [File.Script].
	Scripts  []Script
	Warnings []diag.Warning
}

// Script returns the file's first script, or the zero Script if it holds none.
func (f *File) Script() Script {
	if len(f.Scripts) == 0 {
		return Script{}
	}
	return f.Scripts[0]
}

// Header says for which game a file was compiled, and when and where.
type Header struct {
	BigEndian    bool
	Major, Minor uint8
	// Game is [game.Skyrim] for Special Edition too, whose scripts do not differ.
	Game     game.Game
	Compiled time.Time
	// Source, User and Computer name the source file, and who compiled it on which machine.
	Source, User, Computer string
}

// UserFlag names one bit, such as "hidden" or "conditional".
type UserFlag struct {
	Name string
	Bit  uint8
}

// Script is one class of Papyrus.
type Script struct {
	// Name has a colon after each namespace, as in "Mod:Quests:Main".
	Name string
	// Parent names the script that this one extends. If the source names none, it is empty or, from Fallout 4 on,
	// may be "ScriptObject".
	Parent    string
	Doc       string
	Const     bool
	UserFlags uint32
	// AutoState names the state that the script starts in.
	AutoState string

	Structs    []Struct // from Fallout 4 on
	Variables  []Variable
	Guards     []string // Starfield's locks
	Properties []Property
	States     []State
}

// Property returns the property of a name, in any letter case. It does not look in the script's parents.
func (s Script) Property(name string) (Property, bool) {
	name = text.Fold(name)
	i := slices.IndexFunc(s.Properties, func(p Property) bool {
		return len(p.Name) == len(name) && text.Fold(p.Name) == name
	})
	if i < 0 {
		return Property{}, false
	}
	return s.Properties[i], true
}

// PropertyNames returns the names of the properties in the file's order. The result is never nil.
func (s Script) PropertyNames() []string {
	names := make([]string, len(s.Properties))
	for i, property := range s.Properties {
		names[i] = property.Name
	}
	return names
}

// FunctionNames returns the names of the functions and events of each state, by the state's name. They are as stored:
// Skyrim's compiler adds GetState and GotoState, and the remote event A.B is called "::remote_A_B".
func (s Script) FunctionNames() map[string][]string {
	states := make(map[string][]string, len(s.States))
	for _, state := range s.States {
		names := states[state.Name]
		if names == nil {
			names = []string{}
		}
		for _, function := range state.Functions {
			names = append(names, function.Name)
		}
		states[state.Name] = names
	}
	return states
}

// Path returns where the game looks for the script of a name, below the Data folder. Each namespace is a folder.
func Path(name string) string { return "scripts/" + strings.ReplaceAll(name, ":", "/") + ".pex" }

// Type names a type as the source spells it: "Int", "Actor", "Form[]", or "Script#Struct" for a struct of a script.
type Type string

// Element returns the type of an array's elements, and true. For any other type it returns that type, and false.
func (t Type) Element() (Type, bool) {
	element, isArray := strings.CutSuffix(string(t), "[]")
	return Type(element), isArray
}

// Struct is a type with named members.
type Struct struct {
	Name    string
	Members []Variable
}

// Variable is a variable of a script or a member of a struct.
type Variable struct {
	Name      string
	Type      Type
	UserFlags uint32
	Initial   Value
	Const     bool
	Doc       string // only members have one
}

// Property is a value that plugins and other scripts can reach.
type Property struct {
	Name      string
	Type      Type
	Doc       string
	UserFlags uint32
	// Variable names the variable that holds an automatic property. Any other property has Get, Set or both.
	Variable string
	Get, Set *Function
}

// State is a set of functions that apply while the script is in it. The default state has the empty name.
type State struct {
	Name      string
	Functions []Function
}

// Function is a function or an event.
type Function struct {
	Name      string // "get" or "set" in a property
	Result    Type
	Doc       string
	UserFlags uint32
	Global    bool
	Native    bool // the game or an extender supplies the code

	Parameters   []Local
	Locals       []Local
	Instructions []Instruction
}

// Listing returns one line for each instruction, such as `iadd total = total + 1`. A jump names the position of its
// target in the listing.
func (f Function) Listing() []string {
	lines := make([]string, len(f.Instructions))
	for i, instruction := range f.Instructions {
		lines[i] = instruction.line(i)
	}
	return lines
}

// Local is a parameter or a local variable.
type Local struct {
	Name string
	Type Type
}

// String returns the declaration, as in "Int count".
func (l Local) String() string { return string(l.Type) + " " + l.Name }
