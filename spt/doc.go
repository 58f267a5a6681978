// Package spt reads the SpeedTree files (.spt) of Oblivion, Fallout 3 and New Vegas.
//
// A file is a recipe for growing a tree: a stream of tagged numbers, curves and texture names. This package reads the
// recipe and grows nothing; a flat [Placeholder] stands in for the tree.
//
//   - Read a file: [Parse], [ReadFile].
//   - Go through it: [Tree.Entries] in file order, or [Tree.Nodes] by section.
//   - See every field with its offset: [FieldTree].
//   - Read a value: [Entry.Int], [Entry.Floats], [Entry.Text], [Entry.Curve], [Entry.Quads].
//   - Learn what a tag is: [Tag.Kind], [Tag.Description], [Tags].
//   - Learn why a walk ended early: [Tree.Stop].
//   - See the file as the ByroRedux engine does: [Dictionary.Parse].
//   - Show a tree: [NewPlaceholder].
package spt
