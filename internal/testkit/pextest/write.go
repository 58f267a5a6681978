package pextest

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/byrokit/byrokit/game"
)

// Bytes returns the file.
func (s Script) Bytes() []byte {
	w := writer{order: binary.LittleEndian, indexes: map[string]int{}, modern: s.Game >= game.Fallout4}
	if !w.modern {
		w.order = binary.BigEndian
	}
	for _, text := range s.FirstStrings {
		w.intern(text)
	}
	body := w.aside(func() { w.body(s) })

	w.header(s)
	each(&w, w.strings, w.sized)
	return append(w.out, body...)
}

type writer struct {
	out     []byte
	order   binary.AppendByteOrder
	modern  bool // Fallout 4 or later
	strings []string
	indexes map[string]int
}

// aside returns what write writes, and keeps it out of the file.
func (w *writer) aside(write func()) []byte {
	before := w.out
	w.out = nil
	write()
	written := w.out
	w.out = before
	return written
}

func (w *writer) u8(n byte)    { w.out = append(w.out, n) }
func (w *writer) u16(n int)    { w.out = w.order.AppendUint16(w.out, uint16(n)) }
func (w *writer) u32(n uint32) { w.out = w.order.AppendUint32(w.out, n) }
func (w *writer) time()        { w.out = w.order.AppendUint64(w.out, 1_700_000_000) }

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}

func (w *writer) sized(text string) {
	w.u16(len(text))
	w.out = append(w.out, text...)
}

func (w *writer) intern(text string) int {
	index, known := w.indexes[text]
	if !known {
		index = len(w.strings)
		w.indexes[text] = index
		w.strings = append(w.strings, text)
	}
	return index
}

func (w *writer) names(texts ...string) {
	for _, text := range texts {
		w.u16(w.intern(text))
	}
}

// each writes a count and the items.
func each[T any](w *writer, items []T, write func(T)) {
	w.u16(len(items))
	for _, item := range items {
		write(item)
	}
}

func (w *writer) header(s Script) {
	minor, id := byte(2), 1
	switch s.Game {
	case game.Fallout4:
		minor, id = 9, 2
	case game.Fallout76:
		minor, id = 15, 3
	case game.Starfield:
		minor, id = 12, 4
	default:
	}
	w.u32(0xFA57C0DE)
	w.u8(3)
	w.u8(minor)
	w.u16(id)
	w.time()
	w.sized(s.Name + ".psc")
	w.sized("user")
	w.sized("computer")
}

// body writes all that follows the string table.
func (w *writer) body(s Script) {
	w.u8(bit(s.Debug))
	if s.Debug {
		w.debug(s)
	}
	w.u16(1) // user flags
	w.names("hidden")
	w.u8(0)

	w.u16(1) // scripts
	w.names(s.Name)
	script := w.aside(func() { w.script(s) })
	w.u32(uint32(4 + len(script)))
	w.out = append(w.out, script...)
}

func (w *writer) debug(s Script) {
	w.time()
	line := 0
	each(w, s.Functions, func(f Function) {
		w.names(s.Name, "", f.Name)
		w.u8(0)
		each(w, f.Code, func(Instruction) {
			line++
			w.u16(line)
		})
	})
	if !w.modern {
		return
	}
	w.u16(1) // groups
	w.names(s.Name, "", "")
	w.u32(0)
	each(w, s.Properties, func(p Property) { w.names(p.Name) })
	each(w, s.Structs, func(t Struct) {
		w.names(s.Name, t.Name)
		each(w, t.Members, func(v Variable) { w.names(v.Name) })
	})
}

func (w *writer) script(s Script) {
	w.names(s.Parent, "")
	if w.modern {
		w.u8(0) // not constant
	}
	w.u32(0)
	w.names("") // the state to start in
	if w.modern {
		each(w, s.Structs, w.structType)
	}
	variables := slices.Clone(s.Variables)
	for _, p := range s.Properties {
		if p.isAuto() {
			variables = append(variables, Variable{Name: p.variable(), Type: p.Type})
		}
	}
	each(w, variables, w.variable)
	if s.Game == game.Starfield {
		each(w, s.Guards, func(name string) { w.names(name) })
	}
	each(w, s.Properties, w.property)
	each(w, append([]State{{Functions: s.Functions}}, s.States...), w.state)
}

func (w *writer) structType(t Struct) {
	w.names(t.Name)
	each(w, t.Members, func(v Variable) {
		w.variable(v)
		w.names("")
	})
}

func (w *writer) variable(v Variable) {
	w.names(v.Name, v.Type)
	w.u32(0)
	w.value(v.Initial)
	if w.modern {
		w.u8(bit(v.Const))
	}
}

func (p Property) isAuto() bool     { return p.Get == nil && p.Set == nil }
func (p Property) variable() string { return "::" + p.Name + "_var" }

func (w *writer) property(p Property) {
	w.names(p.Name, p.Type, "")
	w.u32(uint32(bit(p.Hidden)))
	if p.isAuto() {
		w.u8(7) // read, write and automatic
		w.names(p.variable())
		return
	}
	w.u8(bit(p.Get != nil) | bit(p.Set != nil)<<1)
	for _, f := range []*Function{p.Get, p.Set} {
		if f != nil {
			w.function(*f)
		}
	}
}

func (w *writer) state(s State) {
	w.names(s.Name)
	each(w, s.Functions, func(f Function) {
		w.names(f.Name)
		w.function(f)
	})
}

func (w *writer) function(f Function) {
	w.names(cmp.Or(f.Result, "None"), "")
	w.u32(0)
	w.u8(bit(f.Global) | bit(f.Native)<<1)
	local := func(v Variable) { w.names(v.Name, v.Type) }
	each(w, f.Parameters, local)
	each(w, f.Locals, local)
	each(w, f.Code, func(in Instruction) {
		w.u8(in.Opcode)
		for _, v := range in.Values {
			w.value(v)
		}
	})
}

func (w *writer) value(v Value) {
	w.u8(v.kind)
	switch v.kind {
	case kindName, kindText:
		w.names(v.text)
	case kindInt, kindFloat:
		w.u32(v.bits)
	case kindBool:
		w.u8(byte(v.bits))
	}
}
