// Package datadir answers what a game would load from its Data folder, and why.
//
//	Find and open an install                     Open, Options, Locate
//	List mods, their files and what they hide    Install.Mods, Install.ModFiles, Install.HiddenFiles
//	Tell the encoding of a plugin's text         Install.Encodings, NewEncodings
//	See what was assumed or is odd               Install.Assumptions, Install.Warnings, Install.Errors
//	Read the winning records                     Install.Order
//	List slots, flags and faults with masters    Install.Inspect
//	Read the winning files                       Install.FS, OpenFolder
//	List every copy of a file                    FS.Sources
//	Turn a name in a record or mesh into a path  FS.Mesh, FS.Texture, FS.Material, FS.TreeModel, FS.TreeIcon
//	Search, and compare overrides                Search, History
//	List cells and what stands in them           Cells, FindCell, ListCell
//	See what an actor wears and carries          Dress
//
// Names match in any letter case, as on Windows. The package never changes an install, does not sort a load order
// as LOOT does, and reads no mod manager's settings but those of Mod Organizer 2.
package datadir
