// Package esmtest builds plugins and string tables for tests and sample data. It does not depend on their reader.
//
// A plugin is a tree of nodes:
//
//	esmtest.Plugin{Game: game.SkyrimSE, Masters: []string{"Base.esm"}}.Bytes(
//		esmtest.Top("STAT", esmtest.Record("STAT", 0x01000800, esmtest.Text("EDID", "Crate"))),
//		esmtest.Interiors(esmtest.Cell(0x01000801, []esmtest.Field{esmtest.Text("EDID", "Hall")},
//			esmtest.Ref(0x01000802, 0x01000800, [3]float32{1, 2, 3}, [3]float32{}))),
//	)
package esmtest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib" // pinned by go.mod, so the sample data does not change with the Go release

	"github.com/byrokit/byrokit/game"
)

// Record flags.
const (
	Deleted    = 0x20
	Persistent = 0x400
	Disabled   = 0x800
	Compressed = 0x40000
)

var le = binary.LittleEndian

// Pack returns values in little-endian order. An int is 32 bits, a float64 is a float32, a string is its bytes,
// and anything else is as encoding/binary writes it.
func Pack(values ...any) []byte {
	var out []byte
	for _, value := range values {
		switch v := value.(type) {
		case int:
			out = le.AppendUint32(out, uint32(v))
		case float64:
			out = le.AppendUint32(out, math.Float32bits(float32(v)))
		case string:
			out = append(out, v...)
		default:
			var err error
			out, err = binary.Append(out, le, v)
			if err != nil {
				panic(fmt.Sprintf("esmtest: cannot pack %T", v))
			}
		}
	}
	return out
}

// Field is the bytes of a subrecord.
type Field []byte

// Sub returns a subrecord of packed values, behind an XXXX if it needs one.
func Sub(kind string, values ...any) Field {
	data := Pack(values...)
	if len(data) > math.MaxUint16 {
		return Pack("XXXX", uint16(4), len(data), kind, uint16(0), data)
	}
	return Pack(kind, uint16(len(data)), data)
}

// Text returns a subrecord that holds s and a NUL.
func Text(kind, s string) Field { return Sub(kind, s+"\x00") }

// Node is a record, a group, or several of them side by side.
type Node struct {
	kind     string // "" for a plain list
	id       uint32 // or a group's label
	flags    uint32 // or a group's type
	data     []byte
	children []Node
}

// Record returns a record.
func Record(kind string, id uint32, fields ...Field) Node {
	return Node{kind: kind, id: id, data: slices.Concat(fields...)}
}

// With returns the record, or the cell or world, with more flags. [Compressed] compresses its data.
func (n Node) With(flags uint32) Node {
	if n.kind == "" {
		n.children = slices.Clone(n.children)
		n.children[0] = n.children[0].With(flags)
	} else {
		n.flags |= flags
	}
	return n
}

// Group returns a group of any type.
func Group(kind int, label uint32, children ...Node) Node {
	return Node{kind: "GRUP", id: label, flags: uint32(kind), children: children}
}

// Top returns the top group of a record type.
func Top(kind string, children ...Node) Node { return Group(0, le.Uint32([]byte(kind)), children...) }

// Ref returns a REFR that places base.
func Ref(id, base uint32, position, rotation [3]float32, more ...Field) Node {
	return Record("REFR", id, Sub("NAME", base), slices.Concat(more...), Sub("DATA", position, rotation))
}

// Actor returns an ACHR that places base.
func Actor(id, base uint32, position, rotation [3]float32, more ...Field) Node {
	n := Ref(id, base, position, rotation, more...)
	n.kind = "ACHR"
	return n
}

// Cell returns a CELL and the groups of its children, which are persistent or temporary by their flags.
func Cell(id uint32, fields []Field, children ...Node) Node {
	var groups []Node
	for kind, flag := range []uint32{Persistent, 0} {
		chosen := slices.DeleteFunc(slices.Clone(children), func(n Node) bool { return n.flags&Persistent != flag })
		if len(chosen) > 0 {
			groups = append(groups, Group(8+kind, id, chosen...))
		}
	}
	list := []Node{Record("CELL", id, fields...)}
	if len(groups) > 0 {
		list = append(list, Group(6, id, groups...))
	}
	return Node{children: list}
}

// Interior returns a [Cell] with an editor ID and the interior flag.
func Interior(id uint32, editorID string, children ...Node) Node {
	return Cell(id, []Field{Text("EDID", editorID), Sub("DATA", uint16(1))}, children...)
}

// Interiors returns the top group of cells.
func Interiors(cells ...Node) Node { return Top("CELL", Group(2, 0, Group(3, 0, cells...))) }

// Exterior returns a [Cell] at a place in the grid, inside its block and sub-block.
func Exterior(id uint32, x, y int, children ...Node) Node {
	label := func(shift int) uint32 { return uint32(uint16(x>>shift))<<16 | uint32(uint16(y>>shift)) }
	cell := Cell(id, []Field{Sub("DATA", uint16(0)), Sub("XCLC", x, y, 0)}, children...)
	return Group(4, label(5), Group(5, label(3), cell))
}

// World returns a WRLD and the group of its cells, to go in Top("WRLD"). A plain [Cell] there is the persistent one.
func World(id uint32, fields []Field, cells ...Node) Node {
	return Node{children: []Node{Record("WRLD", id, fields...), Group(1, id, cells...)}}
}

// Heights returns the VHGT of a LAND. height gives, for x and y from 0 to 32, the height in steps of 8 units.
// Neighbours must be within 127 steps.
func Heights(height func(x, y int) int) Field {
	var steps [33*33 + 3]int8
	for y := range 33 {
		steps[y*33] = int8(height(0, y) - height(0, max(y-1, 0)))
		for x := 1; x < 33; x++ {
			steps[y*33+x] = int8(height(x, y) - height(x-1, y))
		}
	}
	return Sub("VHGT", float32(height(0, 0)), steps)
}

// Plugin describes a plugin's header.
type Plugin struct {
	Game    game.Game // Skyrim SE if not set
	Flags   uint32
	Version float32 // the game's usual one if not set
	Masters []string
	Fields  []Field // further subrecords
}

var versions = map[game.Game]struct {
	file float32
	form uint16
}{
	game.Unknown: {1.7, 44}, game.Oblivion: {1, 0}, game.Fallout3: {0.94, 15}, game.FalloutNV: {1.34, 15},
	game.Skyrim: {1.7, 43}, game.SkyrimSE: {1.7, 44}, game.Fallout4: {1, 131}, game.Fallout76: {68, 195},
	game.Starfield: {0.96, 555},
}

// Bytes returns the plugin with the given top groups.
func (p Plugin) Bytes(groups ...Node) []byte {
	if p.Version == 0 {
		p.Version = versions[p.Game].file
	}
	fields := []Field{Sub("HEDR", p.Version, Node{children: groups}.count(), 0x800)}
	for _, master := range p.Masters {
		fields = append(fields, Text("MAST", master), Sub("DATA", uint64(0)))
	}
	out := p.append(nil, Record("TES4", 0, append(fields, p.Fields...)...).With(p.Flags))
	return p.append(out, Node{children: groups})
}

func (n Node) count() int {
	total := min(len(n.kind), 1)
	for _, child := range n.children {
		total += child.count()
	}
	return total
}

func (p Plugin) append(out []byte, n Node) []byte {
	start := len(out)
	switch n.kind {
	case "":
	case "GRUP":
		out = p.appendHeader(out, n.kind, 0, n.id, n.flags, 0)
	default:
		if n.flags&Compressed != 0 {
			n.data = compress(n.data)
		}
		return append(p.appendHeader(out, n.kind, len(n.data), n.flags, n.id, versions[p.Game].form), n.data...)
	}
	for _, child := range n.children {
		out = p.append(out, child)
	}
	if n.kind == "GRUP" {
		le.PutUint32(out[start+4:], uint32(len(out)-start))
	}
	return out
}

func (p Plugin) appendHeader(out []byte, kind string, size int, first, second uint32, version uint16) []byte {
	out = append(out, Pack(kind, size, int(first), int(second), 0)...)
	if p.Game == game.Oblivion {
		return out
	}
	return le.AppendUint32(out, uint32(version))
}

func compress(data []byte) []byte {
	out := bytes.NewBuffer(Pack(len(data)))
	w := zlib.NewWriter(out)
	_, _ = w.Write(data) // a bytes.Buffer does not fail
	_ = w.Close()
	return out.Bytes()
}

// StringTable returns a .strings file or, with sized set, a .dlstrings or .ilstrings file.
func StringTable(sized bool, texts map[uint32]string) []byte {
	var directory, data []byte
	for _, id := range slices.Sorted(maps.Keys(texts)) {
		directory = append(directory, Pack(id, len(data))...)
		if sized {
			data = append(data, Pack(len(texts[id])+1)...)
		}
		data = append(data, texts[id]+"\x00"...)
	}
	return Pack(len(texts), len(data), directory, data)
}
