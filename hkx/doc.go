// Package hkx reads the Havok packfiles of Skyrim, Skyrim Special Edition and Fallout 4: skeletons, and clips that
// are spline-compressed or uncompressed, with their bindings and annotations.
//
// [ReadFile] and [Parse] decode a file, and [Tree] gives the same as fields. [ParseHeader] tells a 32-bit file from a
// 64-bit one by its first bytes. [Clip.Pose] returns one frame.
//
// Objects of other classes, such as behaviour graphs, ragdolls and cloth, are only listed. Havok's tagfiles and XML
// files are recognised by [Sniff] and not read. Names are the file's bytes, in no particular code page.
package hkx
