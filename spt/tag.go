package spt

import (
	"maps"
	"slices"
)

// Tag is the word that starts an entry. It alone decides the shape of the payload.
type Tag uint32

// The tags that name a tree's textures.
const (
	TagBarkTexture  Tag = 2000
	TagLeafTexture  Tag = 4003
	TagFrondTexture Tag = 14002
)

const (
	tagMagic        Tag = 1000
	tagFrondProfile Tag = 13005
)

// Kind is the type of a payload.
type Kind uint8

// The kinds of payload.
const (
	KindUnknown Kind = iota // the tag is not in the dictionary
	KindBare                // no payload
	KindU8
	KindU32
	KindI32
	KindFloats // 1 to 13 float32 values
	KindString // a 32-bit length and that many bytes
	KindCurve  // a string that holds a [Curve]
	KindQuads  // a 32-bit count and that many of [Quad]
	KindRaw    // bytes that an engine's [Dictionary] sizes wrongly
)

var kindNames = [...]string{"unknown", "bare", "u8", "u32", "i32", "floats", "string", "curve", "quads", "raw"}

// String returns a lower-case name, such as "u32".
func (k Kind) String() string { return nameOf(kindNames[:], k) }

func nameOf[T ~uint8](names []string, v T) string {
	if int(v) >= len(names) {
		return "unknown"
	}
	return names[v]
}

// Tags returns every known tag in ascending order.
func Tags() []Tag { return slices.Sorted(maps.Keys(definitions)) }

// Kind returns the type of the tag's payload, or [KindUnknown].
func (t Tag) Kind() Kind { return definitions[t].kind }

// Description says in a few words what the tag holds. It is empty for an unknown tag. Payload sizes are measured, but
// most meanings are inferred, and the wording may change.
func (t Tag) Description() string { return definitions[t].about }

// shape is the layout of a payload: size bytes, or if counted, a 32-bit count of items of size bytes each.
type shape struct {
	kind    Kind
	size    uint8
	counted bool
}

type definition struct {
	shape
	about  string
	closer Tag // of the section that this tag opens
	closes bool
}

// definitions is the dictionary, with an entry added for each section's closer.
var definitions = func() map[Tag]definition {
	all := make(map[Tag]definition)
	for _, part := range []map[Tag]definition{coreTags, shortTags, longTags} {
		for tag, d := range part {
			all[tag] = d
			if d.closer != 0 {
				all[d.closer] = definition{shape: shape{kind: KindBare}, about: "end of " + d.about, closes: true}
			}
		}
	}
	return all
}()

func marker(about string) definition { return definition{shape: shape{kind: KindBare}, about: about} }
func u8(about string) definition     { return definition{shape: shape{KindU8, 1, false}, about: about} }
func u32(about string) definition    { return definition{shape: shape{KindU32, 4, false}, about: about} }
func i32(about string) definition    { return definition{shape: shape{KindI32, 4, false}, about: about} }
func f32(about string) definition    { return floats(1, about) }
func str(about string) definition    { return definition{shape: shape{KindString, 1, true}, about: about} }
func curve(about string) definition {
	return definition{shape: shape{KindCurve, 1, true}, about: about}
}
func quads(about string) definition {
	return definition{shape: shape{KindQuads, quadSize, true}, about: about}
}

func floats(n uint8, about string) definition {
	return definition{shape: shape{KindFloats, 4 * n, false}, about: about}
}

func section(closer Tag, about string) definition { return marker(about).until(closer) }

func (d definition) until(closer Tag) definition {
	d.closer = closer
	return d
}
