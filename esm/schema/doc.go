// Package schema states the layout of each type of plugin record once, for every game. Reading, writing, fields and
// links all follow from that statement.
//
// It works on the data of one record. Package esm reads and writes whole plugins with it, and most programs should
// begin there.
//
//	Decode a record                       Record.Decode
//	Read a value                          Record.Root, Value.Get, Value.Int, Value.Text
//	List a record's links                 Value.Links
//	Learn what could not be explained     Record.Problems, Record.Undecoded
//	Show a record as fields               Record.Fields
//	Change a record, or make one          Record.Draft, Draft.Set, Build
//
// The layouts are in the files records_*.go: search for define("WEAP" to find that of a weapon. The words that they
// use are explained in vocabulary.go and scope.go.
package schema
