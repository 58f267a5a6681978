// Package esm reads the plugins (.esm, .esp, .esl) of the games from Oblivion to Starfield, alone or as a load order.
//
// A plugin is never loaded whole. Opening one reads its header, and opening a load order builds an index of about
// 24 bytes a record. The package does not read Morrowind's plugins. Package document changes and writes a plugin,
// and package datadir finds an install.
//
//	Read a header, and guess the game        ReadHeader, Header.Games, Header.Kind
//	Walk the groups and records of a file    Open, File.Walk, Record.Subrecords
//	Read all of a file to test it            File.Verify
//	Merge plugins                            NewLoadOrder
//	Find the winning record, or every one    LoadOrder.Winner, LoadOrder.Versions, LoadOrder.Find
//	Go through the records of a type         LoadOrder.Forms, LoadOrder.Records
//	Decode a record                          Get, Form.Decode
//	Read any field or link of a record       NewDecoder, Plugin.Decoder, Decoder.Decode, Decoder.Links
//	Find the records that use a form         LoadOrder.LinksTo
//	List what is in a cell                   LoadOrder.References, LoadOrder.Land, LoadOrder.CellAt
//	Read localised text                      Options.Strings, ParseStringTable
//
// A [FormID] in a [File] or a [Record] is the file's own; everywhere else it is a runtime ID of the load order.
// Text in a [Header] or a [Subrecord] is the file's bytes; in a decoded record it is UTF-8.
// Everything but a [Walker] is safe for use from several goroutines.
package esm
