// Package bsa reads, verifies, extracts and writes the archives of Bethesda's games.
//
// It reads Morrowind's BSA, BSA versions 103, 104 and 105, and BA2 versions 1, 2, 3, 7 and 8, both general and
// texture. It writes all but Morrowind's. The console formats XMem and GNMF give errors that match
// [errors.ErrUnsupported]; damage gives a [*diag.CorruptError].
//
//   - To open an archive: [Open], [NewArchive]. Only the directory is read. [HasMagic] and [ReadHeader] read less.
//   - To use it as an [io/fs.FS]: [Archive] is one. Names match with A to Z in either case.
//   - To find an entry by a path from a plugin or a mesh: [Archive.Lookup].
//   - To see every entry as stored: [Archive.Entries].
//   - To get the data: [Entry.ReadAll] into a reusable buffer, or [Entry.Open] and [Entry.WriteTo] as a stream.
//   - To look for faults: [Archive.Verify] for the directory and [Entry.Verify] and [Entry.Warnings] for the data.
//   - To see every field with its offset: [Tree].
//   - To write files to disk: [Archive.Extract].
//   - To make an archive: [PackFolder] by name, or a [Writer] for any sources and destination.
//
// An open archive is safe for use by many goroutines.
package bsa
