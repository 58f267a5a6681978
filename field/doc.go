// Package field describes a file of any format as a tree of named fields.
//
// A [Field] has a name, an offset and a size, and either parts or a type and a value. The leaves cover the file in
// order, so counts, sizes and padding are fields too. Each format produces the tree from the statement of its layout
// that also decodes it, and package format finds the tree of any file. Code that consumes a tree knows no format.
//
//	Go through a tree                  Seq, Field.Parts, Walk
//	Ask what a byte is                 At
//	Find a field by its path           Find
//	Read a leaf                        Field.Value, Field.Number, Field.Meaning
//
// Trees are lazy. The parts of a field are decoded when they are asked for, so a large file is never held whole, and
// the file must stay open while its tree is in use.
package field
