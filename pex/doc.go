// Package pex reads compiled Papyrus scripts, the .pex files of Skyrim, Fallout 4, Fallout 76 and Starfield.
//
//	Read a script                      ReadFile, Parse, File.Script
//	Ask what it extends and declares   Script.Parent, Script.Property, Script.FunctionNames
//	Find the file of another script    Path
//	List the code of a function        Function.Instructions, Function.Listing
//	Account for every byte             Tree
//
// Names and other text are the bytes that the file holds; package codepage decodes them. Papyrus ignores the case of
// names. The package does not decompile.
package pex
