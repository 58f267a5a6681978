package field

import (
	"iter"
	"slices"
)

// Seq yields fields in the file's order, and may be ranged over more than once. For a damaged file it yields the
// fields before the damage, and then an error, which ends it.
type Seq = iter.Seq2[Field, error]

// Field is a named range of a file's bytes. A leaf has a Type, and any other field has Parts.
type Field struct {
	// Name is in snake_case, unless the format has its own word, such as a record's type. The items of a list are
	// told apart by their position, so they may share a name or have none.
	Name string
	// Offset counts from the start of the file or, below Inner, from the start of the inflated data.
	Offset int64
	Size   int64

	// Type is how a leaf is stored. It is empty if the field has parts.
	Type Type
	// Data holds the leaf's bytes as stored. It is borrowed and must not be changed. It is nil for a payload that
	// has not been read, such as a file in an archive.
	Data []byte
	// Text is the decoded value of a leaf of type [Text]. An [Indirect] number has one too if only a part of its
	// Meaning counts, as with flags of which one says how the content is stored.
	Text string
	// Meaning says what the value stands for: flag names, a form key, a string from a table. A field with parts may
	// have a summary here, such as an editor ID.
	Meaning string

	// Key identifies an item of a list across versions of the file, where the format has a better identity than
	// position: a record's form key, an archive entry's path, a string's ID.
	Key string
	// Asset is set if the field names another file. [Field.Value] is then the path.
	Asset  Asset
	Traits Traits

	// Parts cover the field in order. It is nil for a leaf.
	Parts Seq
	// Inner holds the fields of a compressed leaf's inflated data. It is nil for any other field.
	Inner Seq
}

// Traits says how a field relates to the rest of its file.
type Traits uint16

// The traits of a field.
const (
	// List marks a field whose parts are items of one kind, or a leaf that is a run of numbers.
	List Traits = 1 << iota
	// Framing marks what follows from the content, such as a count, a size, an offset, a hash or a checksum.
	// Two files that differ only in framing hold the same thing.
	Framing
	// Unused marks padding, which may hold rubbish.
	Unused
	// Undecoded marks bytes that no layout explains, unlike those that are opaque by nature, such as pixels.
	Undecoded
	// Indirect marks a number that only stands for its Meaning, such as a FormID or an index into a string table.
	Indirect
	// BigEndian marks numbers that are stored with their highest byte first.
	BigEndian
	// Wrapper marks a field that is only framing around its last part, such as a subrecord that holds one number.
	// A path may pass through it without naming that part.
	Wrapper
	// Container marks a field that only files keyed fields, such as a plugin's group. They are the same wherever they
	// lie below it, and its other parts are framing.
	Container
	// Flags marks a number whose bits each mean something of their own.
	Flags
)

// Asset is the kind of file that a path names.
type Asset string

// The kinds of asset.
const (
	Mesh     Asset = "mesh"     // also an animation, a behaviour graph or a FaceGen file: below meshes/
	Texture  Asset = "texture"  // below textures/
	Material Asset = "material" // below materials/
	Geometry Asset = "geometry" // Starfield's .mesh, named without its extension: below geometries/
	Sound    Asset = "sound"    // below sound/
	Music    Asset = "music"    // below music/
	Script   Asset = "script"   // a compiled script, named without its extension: below scripts/
	Tree     Asset = "tree"     // below trees/
	File     Asset = "file"     // any other file, named from the Data folder
)

// Is reports whether f has any of the traits.
func (f Field) Is(traits Traits) bool { return f.Traits&traits != 0 }

// IsLeaf reports whether f has a value instead of parts.
func (f Field) IsLeaf() bool { return f.Parts == nil }

// End returns the offset of the first byte after f.
func (f Field) End() int64 { return f.Offset + f.Size }

// Content returns the part that a [Wrapper] frames, under the wrapper's name and key. It returns any other field as
// it is.
func (f Field) Content() Field {
	if !f.Is(Wrapper) {
		return f
	}
	return f.lastPart()
}

// lastPart is apart from [Field.Content] because its loop moves f to the heap, which most fields can be spared.
func (f Field) lastPart() Field {
	content := f
	for part, err := range f.Parts {
		if err != nil {
			return f
		}
		content = part
	}
	content.Name, content.Key = f.Name, f.Key
	return content
}

// Children returns the parts of f, or the inner fields of a compressed leaf. For another leaf it yields nothing.
func (f Field) Children() Seq {
	switch {
	case f.Parts != nil:
		return f.Parts
	case f.Inner != nil:
		return f.Inner
	}
	return Of(nil, nil)
}

// Of returns a sequence of fields that are already decoded. If err is not nil, it follows them.
func Of(fields []Field, err error) Seq {
	return func(yield func(Field, error) bool) {
		for _, f := range fields {
			if !yield(f, nil) {
				return
			}
		}
		if err != nil {
			yield(Field{}, err)
		}
	}
}

// Join returns the fields of several sequences in turn, up to the first error.
func Join(sequences ...Seq) Seq {
	return func(yield func(Field, error) bool) {
		for _, fields := range sequences {
			for f, err := range fields {
				if !yield(f, err) || err != nil {
					return
				}
			}
		}
	}
}

// Collect returns the fields of a sequence, or those before the damage together with the error.
func Collect(fields Seq) ([]Field, error) {
	var all []Field
	for f, err := range fields {
		if err != nil {
			return all, err
		}
		all = append(all, f)
	}
	return slices.Clip(all), nil
}
