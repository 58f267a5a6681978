// Package byrokit holds no code: it is the root of a module that reads and edits the data of Bethesda's games.
//
// One package reads each format, such as bsa, esm and nif, and package format opens a file of any of them as a tree of
// fields. Package datadir opens a whole install, and scene and export load and draw it. Packages check, compare and
// edit say what is wrong, say what differs, and write changed copies. The packages below oracle compare byrokit with
// other readers. docs/packages.md has the map.
package byrokit
