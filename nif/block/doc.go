// Package block holds the block types of NIF files, field for field. Most programs need only package nif, which reads
// and writes whole files and offers a scene view; come here to look at or change particular fields, or to build a file.
//
// Each struct has the name that files give its type, and embeds the type that it extends. Types that differ only by
// name share a struct: a BSFadeNode is a [NiNode] whose TypeName says so.
//
//   - To treat a block as one of the types that it extends, use [As].
//   - To link blocks, use [Ref] and [To].
//   - To visit fields by name, use [Fields]; for links alone, [Links].
//   - To make a block from its name, use [New]; [Types] lists the names.
//
// A struct has the fields of every version, and those that a file's version lacks are neither read nor written. Counts
// come from the lengths of slices. Where the format flags an array as present, a nil slice is absent and an empty one
// is present. Strings are the file's bytes, in no particular encoding. Nothing is converted: Z is up.
package block
