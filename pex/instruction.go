package pex

import (
	"os"
	"slices"
	"strconv"
	"strings"
)

// Instruction is one step of a function.
type Instruction struct {
	Opcode Opcode
	// Operands are as many as the opcode takes, in the file's order.
	Operands []Value
	// Arguments are those of a call, or the guards to lock or unlock.
	Arguments []Value
}

// Opcode says what an instruction does. It is numbered as in the file.
type Opcode uint8

// String returns the opcode's name, such as "callmethod".
func (o Opcode) String() string {
	if int(o) >= len(operations) {
		return "opcode " + strconv.Itoa(int(o))
	}
	return operations[o].name
}

// operation is the layout of an opcode's instructions, and how they are shown.
type operation struct {
	name         string
	operands     []string
	hasArguments bool   // a counted list follows the operands
	shown        string // with $name for each operand
}

// operator returns an operation. Spaces part the names of its operands, of which "arguments" may be the last.
func operator(name, operands, shown string) operation {
	fixed, hasArguments := strings.CutSuffix(operands, "arguments")
	return operation{name: name, operands: strings.Fields(fixed), hasArguments: hasArguments, shown: shown}
}

// operations is indexed by opcode.
var operations = [...]operation{
	operator("nop", "", ""),
	operator("iadd", "result left right", "$result = $left + $right"),
	operator("fadd", "result left right", "$result = $left + $right"),
	operator("isub", "result left right", "$result = $left - $right"),
	operator("fsub", "result left right", "$result = $left - $right"),
	operator("imul", "result left right", "$result = $left * $right"),
	operator("fmul", "result left right", "$result = $left * $right"),
	operator("idiv", "result left right", "$result = $left / $right"),
	operator("fdiv", "result left right", "$result = $left / $right"),
	operator("imod", "result left right", "$result = $left % $right"),
	operator("not", "result value", "$result = !$value"),
	operator("ineg", "result value", "$result = -$value"),
	operator("fneg", "result value", "$result = -$value"),
	operator("assign", "result value", "$result = $value"),
	operator("cast", "result value", "$result = $value"),
	operator("cmp_eq", "result left right", "$result = $left == $right"),
	operator("cmp_lt", "result left right", "$result = $left < $right"),
	operator("cmp_lte", "result left right", "$result = $left <= $right"),
	operator("cmp_gt", "result left right", "$result = $left > $right"),
	operator("cmp_gte", "result left right", "$result = $left >= $right"),
	operator("jmp", "distance", "to $distance"),
	operator("jmpt", "condition distance", "to $distance if $condition"),
	operator("jmpf", "condition distance", "to $distance unless $condition"),
	operator("callmethod", "function object result arguments", "$result = $object.$function($arguments)"),
	operator("callparent", "function result arguments", "$result = parent.$function($arguments)"),
	operator("callstatic", "script function result arguments", "$result = $script.$function($arguments)"),
	operator("return", "value", "$value"),
	operator("strcat", "result left right", "$result = $left + $right"),
	operator("propget", "property object result", "$result = $object.$property"),
	operator("propset", "property object value", "$object.$property = $value"),
	operator("array_create", "result length", "$result = new [$length]"),
	operator("array_length", "result array", "$result = $array.Length"),
	operator("array_getelement", "result array index", "$result = $array[$index]"),
	operator("array_setelement", "array index value", "$array[$index] = $value"),
	operator("array_findelement", "array result value start", "$result = $array.Find($value, $start)"),
	operator("array_rfindelement", "array result value start", "$result = $array.RFind($value, $start)"),

	// From Fallout 4 on.
	operator("is", "result value type", "$result = $value is $type"),
	operator("struct_create", "result", "$result"),
	operator("struct_get", "result struct member", "$result = $struct.$member"),
	operator("struct_set", "struct member value", "$struct.$member = $value"),
	operator("array_findstruct", "array result member value start",
		"$result = $array.FindStruct($member, $value, $start)"),
	operator("array_rfindstruct", "array result member value start",
		"$result = $array.RFindStruct($member, $value, $start)"),
	operator("array_add", "array value count", "$array.Add($value, $count)"),
	operator("array_insert", "array value index", "$array.Insert($value, $index)"),
	operator("array_removelast", "array", "$array.RemoveLast()"),
	operator("array_remove", "array index count", "$array.Remove($index, $count)"),
	operator("array_clear", "array", "$array.Clear()"),

	// From Fallout 76 on.
	operator("array_getallmatchingstructs", "array result member value start count",
		"$result = $array.GetMatchingStructs($member, $value, $start, $count)"),

	// From Starfield on.
	operator("lock_guards", "arguments", "$arguments"),
	operator("unlock_guards", "arguments", "$arguments"),
	operator("try_lock_guards", "result arguments", "$result = try($arguments)"),
}

// target returns where the instruction at a position jumps to, if it is a jump. The distance counts instructions.
func (in Instruction) target(position int) (int64, bool) {
	if int(in.Opcode) >= len(operations) {
		return 0, false
	}
	i := slices.Index(operations[in.Opcode].operands, "distance")
	if i < 0 || i >= len(in.Operands) || in.Operands[i].Kind != Int {
		return 0, false
	}
	return int64(position) + int64(in.Operands[i].Int), true
}

// line returns the instruction at a position as text. One without its opcode's operands shows the opcode alone.
func (in Instruction) line(position int) string {
	if int(in.Opcode) >= len(operations) || len(in.Operands) != len(operations[in.Opcode].operands) {
		return in.Opcode.String()
	}
	op := operations[in.Opcode]
	target, jumps := in.target(position)
	shown := os.Expand(op.shown, func(operand string) string {
		switch {
		case operand == "arguments":
			return join(in.Arguments)
		case operand == "distance" && jumps:
			return "[" + strconv.FormatInt(target, 10) + "]"
		}
		return in.Operands[slices.Index(op.operands, operand)].String()
	})
	return strings.TrimSuffix(op.name+" "+shown, " ")
}

// join returns items with commas between them.
func join[T interface{ String() string }](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	return strings.Join(texts, ", ")
}
