package pex

import (
	"slices"

	"github.com/byrokit/byrokit/field"
)

// The flags of a function.
const (
	global = 1 << iota
	native
)

var functionFlagNames = []string{"global", "native"}

func (d *decoder) function() (f Function) {
	outer := d.What
	d.Struct("", func() {
		f.Name = d.indexed("name")
		d.enter("function", f.Name)
		d.functionBody(&f)
	})
	d.What = outer
	d.key(f.Name)
	d.explain(f.signature)
	return f
}

// accessor reads a function of a property, which is stored without a name.
func (d *decoder) accessor(name string) *Function {
	f := &Function{Name: name}
	d.Struct(name, func() { d.functionBody(f) })
	d.explain(f.signature)
	return f
}

func (f Function) signature() string {
	return string(f.Result) + " " + f.Name + "(" + join(f.Parameters) + ")"
}

func (d *decoder) functionBody(f *Function) {
	f.Result = Type(d.indexed("result"))
	f.Doc = d.indexed("doc")
	f.UserFlags = d.userFlags()
	flags := d.flags(functionFlagNames)
	f.Global, f.Native = flags&global != 0, flags&native != 0
	f.Parameters = list(d, "parameters", d.count("parameter"), (*decoder).parameter)
	f.Locals = list(d, "locals", d.count("local"), (*decoder).local)
	d.position, d.instructions = 0, d.count("instruction")
	f.Instructions = list(d, "instructions", d.instructions, (*decoder).instruction)
}

// parameter reads an item without a key, because callers know a parameter by its position.
func (d *decoder) parameter() (l Local) {
	d.Struct("", func() {
		l.Name = d.indexed("name")
		l.Type = Type(d.indexed("type"))
	})
	d.explain(l.String)
	return l
}

func (d *decoder) local() Local {
	l := d.parameter()
	d.key(l.Name)
	return l
}

func (d *decoder) instruction() (in Instruction) {
	offset := d.Offset()
	d.Struct("", func() {
		in.Opcode = Opcode(d.Field("opcode").U8())
		d.explain(in.Opcode.String)
		if int(in.Opcode) >= len(operations) {
			d.corrupt(offset, "no game has the opcode %d", uint8(in.Opcode))
			return
		}
		op := &operations[in.Opcode]
		d.countItems(len(op.operands))
		in.Operands = slices.Grow(in.Operands, len(op.operands))
		for _, name := range op.operands {
			in.Operands = append(in.Operands, d.value(name))
		}
		if op.hasArguments {
			in.Arguments = list(d, "arguments", d.argumentCount(), (*decoder).argument)
		}
	})
	d.explain(func() string { return in.line(d.position) })
	d.checkInstruction(in, offset)
	d.position++
	return in
}

func (d *decoder) checkInstruction(in Instruction, offset int64) {
	if int(in.Opcode) >= d.dialect.opcodes {
		title := d.dialect.game.Title()
		d.warn(WarnForeignOpcode, offset, "%s uses %s, which %s does not have", d.What, in.Opcode, title)
	}
	// A jump to just past the last instruction ends the function.
	if target, jumps := in.target(d.position); jumps && (target < 0 || target > int64(d.instructions)) {
		d.warn(WarnBadJump, offset, "%s jumps to instruction %d of %d", d.What, target, d.instructions)
	}
}

// argumentCount reads the length of a list of arguments, which is stored as a value.
func (d *decoder) argumentCount() int {
	offset := d.Offset()
	count := d.value("argument_count")
	d.mark(field.Framing)
	switch {
	case count.Kind != Int:
		d.corrupt(offset, "the count of arguments is of the kind %s, not an int", count.Kind)
	case count.Int < 0:
		d.corrupt(offset, "the count of arguments is %d", count.Int)
	case d.Count(uint32(count.Int), 1) > maxArguments:
		d.pastLimit(maxArguments, "arguments in one call")
	}
	if d.Err() != nil {
		return 0
	}
	return int(count.Int)
}

func (d *decoder) argument() Value { return d.value("") }

func (d *decoder) value(name string) (v Value) {
	offset := d.Offset()
	d.Struct(name, func() {
		v.Kind = Kind(d.Field("kind").U8())
		d.explain(v.Kind.String)
		switch v.Kind {
		case None:
		case Identifier, String:
			v.Text = d.indexed("value")
		case Int:
			v.Int = d.Field("value").I32()
		case Float:
			v.Float = d.Field("value").F32()
		case Bool:
			v.Bool = d.boolean("value")
		default:
			d.corrupt(offset, "no value has the kind %d", uint8(v.Kind))
		}
	})
	d.explain(v.String)
	return v
}
