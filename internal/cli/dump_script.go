package cli

import (
	"context"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/pex"
)

// scriptFileView is what dump shows of a compiled script.
type scriptFileView struct {
	assetHead
	Game    game.Game    `json:"game"`
	Source  string       `json:"source"`
	Scripts []scriptView `json:"scripts"`
}

type scriptView struct {
	Name       string            `json:"name"`
	Parent     string            `json:"parent"`
	AutoState  string            `json:"auto_state"`
	Structs    []structView      `json:"structs"`
	Variables  []declarationView `json:"variables"`
	Guards     []string          `json:"guards"`
	Properties []propertyView    `json:"properties"`
	States     []stateView       `json:"states"`
}

// declarationView is a variable, a member of a struct or a parameter.
type declarationView struct {
	Type    string `json:"type"`
	Name    string `json:"name"`
	Initial string `json:"initial,omitempty"` // as Papyrus spells it
}

func (d declarationView) String() string {
	if d.Initial == "" {
		return d.Type + " " + d.Name
	}
	return d.Type + " " + d.Name + " = " + d.Initial
}

type structView struct {
	Name    string            `json:"name"`
	Members []declarationView `json:"members"`
}

type propertyView struct {
	declarationView
	Variable  string         `json:"variable,omitempty"`
	Functions []functionView `json:"functions"`
}

type stateView struct {
	Name      string         `json:"name"`
	Functions []functionView `json:"functions"`
}

type functionView struct {
	Name         string            `json:"name"`
	Result       string            `json:"result"`
	Global       bool              `json:"global"`
	Native       bool              `json:"native"`
	Parameters   []declarationView `json:"parameters"`
	Locals       []declarationView `json:"locals"`
	Instructions []string          `json:"instructions"`
}

func (a *app) dumpScript(_ context.Context, in *input, flags dumpFlags) error {
	file, _, err := parseInput(in, pex.Parse)
	if err != nil {
		return err
	}
	viewer := scriptViewer{flags.page}
	view := scriptFileView{
		assetHead: headOf(in, file.Warnings...), Game: file.Header.Game, Source: viewer.Decode(file.Header.Source),
		Scripts: viewEach(file.Scripts, viewer.script),
	}
	return a.print(view, func() {
		a.linef("%s: compiled script for %s, from %s", in, view.Game.Title(), view.Source)
		for _, script := range view.Scripts {
			a.printScript(script)
		}
		a.printAssetWarnings(view.Warnings)
	})
}

// viewEach returns the view of each item. The result is never nil.
func viewEach[T, V any](items []T, view func(T) V) []V {
	views := make([]V, len(items))
	for i, item := range items {
		views[i] = view(item)
	}
	return views
}

// scriptViewer makes the views of a script's parts, with their text decoded.
type scriptViewer struct{ codepage.CodePage }

func (v scriptViewer) script(s pex.Script) scriptView {
	return scriptView{
		Name: v.Decode(s.Name), Parent: v.Decode(s.Parent), AutoState: v.Decode(s.AutoState),
		Structs: viewEach(s.Structs, v.structure), Variables: viewEach(s.Variables, v.variable),
		Guards: viewEach(s.Guards, v.Decode), Properties: viewEach(s.Properties, v.property),
		States: viewEach(s.States, v.state),
	}
}

func (v scriptViewer) local(l pex.Local) declarationView {
	return declarationView{Type: v.Decode(string(l.Type)), Name: v.Decode(l.Name)}
}

func (v scriptViewer) variable(variable pex.Variable) declarationView {
	view := v.local(pex.Local{Name: variable.Name, Type: variable.Type})
	if variable.Initial.Kind != pex.None {
		view.Initial = v.Decode(variable.Initial.String())
	}
	return view
}

func (v scriptViewer) structure(s pex.Struct) structView {
	return structView{v.Decode(s.Name), viewEach(s.Members, v.variable)}
}

func (v scriptViewer) property(p pex.Property) propertyView {
	view := propertyView{v.local(pex.Local{Name: p.Name, Type: p.Type}), v.Decode(p.Variable), []functionView{}}
	for _, accessor := range []*pex.Function{p.Get, p.Set} {
		if accessor != nil {
			view.Functions = append(view.Functions, v.function(*accessor))
		}
	}
	return view
}

func (v scriptViewer) state(s pex.State) stateView {
	return stateView{v.Decode(s.Name), viewEach(s.Functions, v.function)}
}

func (v scriptViewer) function(f pex.Function) functionView {
	return functionView{
		Name: v.Decode(f.Name), Result: v.Decode(string(f.Result)), Global: f.Global, Native: f.Native,
		Parameters: viewEach(f.Parameters, v.local), Locals: viewEach(f.Locals, v.local),
		Instructions: viewEach(f.Listing(), v.Decode),
	}
}

func (a *app) printScript(s scriptView) {
	a.linef("script %s", strings.TrimSuffix(s.Name+" extends "+s.Parent, " extends "))
	for _, structure := range s.Structs {
		a.linef("  struct %s: %s", structure.Name, joined(structure.Members))
	}
	for _, variable := range s.Variables {
		a.linef("  variable %s", variable)
	}
	for _, guard := range s.Guards {
		a.linef("  guard %s", guard)
	}
	for _, property := range s.Properties {
		if property.Variable != "" {
			a.linef("  property %s, kept in %s", property, property.Variable)
		} else {
			a.linef("  property %s", property)
		}
		a.printFunctions(property.Functions)
	}
	for _, state := range s.States {
		a.linef("  %s", state.heading(s.AutoState))
		a.printFunctions(state.Functions)
	}
}

func (s stateView) heading(autoState string) string {
	switch s.Name {
	case "":
		return "default state"
	case autoState:
		return "state " + s.Name + ", in which the script starts"
	}
	return "state " + s.Name
}

func (a *app) printFunctions(functions []functionView) {
	for _, f := range functions {
		a.linef("    function %s", f.signature())
		if len(f.Locals) > 0 {
			a.linef("      locals: %s", joined(f.Locals))
		}
		for i, instruction := range f.Instructions {
			a.linef("    %5d  %s", i, instruction)
		}
	}
}

func (f functionView) signature() string {
	signature := f.Result + " " + f.Name + "(" + joined(f.Parameters) + ")"
	if f.Global {
		signature += " global"
	}
	if f.Native {
		signature += " native"
	}
	return signature
}
