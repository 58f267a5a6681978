package bsa

import (
	"hash/crc32"
	"math/bits"
	"strings"

	"github.com/byrokit/byrokit/internal/text"
)

// gamePathLimit is the length from which the games take a path for ".".
const gamePathLimit = 260

// Hash is what the games find an entry by.
//
// Morrowind has only File, with the first stored word in the upper half, which is how its table is sorted. A BA2 has
// 32 bits in Folder, the stem's hash in the lower half of File, and the extension's first four bytes in the upper.
// The hashes of an Xbox archive are given in the PC's byte order.
type Hash struct {
	Folder, File uint64
}

// Hash returns the hash that an archive of this format has for a path. The path is raw bytes, not UTF-8,
// in either letter case and with either slash.
func (f Format) Hash(rawPath string) Hash {
	path := strings.Trim(gameSpelling(rawPath), `\`)
	if f == Morrowind {
		return Hash{File: morrowindHash(path)}
	}
	folder, name := splitPath(path)
	if f == BSA {
		return Hash{Folder: folderHash(folder), File: fileHash(name)}
	}
	return ba2Hash(folder, name, crc)
}

// gameSpelling returns a raw path as the games hash it.
func gameSpelling(path string) string { return strings.ReplaceAll(text.Fold(path), "/", `\`) }

func splitPath(path string) (folder, name string) {
	i := strings.LastIndexByte(path, '\\')
	return path[:max(i, 0)], path[i+1:]
}

// splitExtension leaves the dot on the extension.
func splitExtension(name string) (stem, extension string) {
	if i := strings.LastIndexByte(name, '.'); i >= 0 {
		return name[:i], name[i:]
	}
	return name, ""
}

func morrowindHash(path string) uint64 {
	var first, second uint32
	half := len(path) / 2
	for i := range half {
		first ^= uint32(path[i]) << (i % 4 * 8)
	}
	for i := range len(path) - half {
		shifted := uint32(path[half+i]) << (i % 4 * 8)
		second = bits.RotateLeft32(second^shifted, -int(shifted%32))
	}
	return uint64(first)<<32 | uint64(second)
}

func folderHash(path string) uint64 {
	if path == "" || len(path) >= gamePathLimit {
		path = "."
	}
	return stemHash(path, "")
}

func fileHash(name string) uint64 {
	stem, extension := splitExtension(name)
	if stem == "" || len(extension) >= 16 {
		return 0
	}
	return stemHash(stem, extension)
}

func stemHash(stem, extension string) uint64 {
	n := len(stem)
	low, high := uint32(stem[n-1])|uint32(byte(n))<<16|uint32(stem[0])<<24, polynomial(extension)
	if n > 2 {
		low |= uint32(stem[n-2]) << 8
		high += polynomial(stem[1 : n-2])
	}
	return uint64(high)<<32 | uint64(low^extensionBits(extension))
}

// extensionBits marks a few extensions. The games add 0x80 to each of these bytes, which flips its top bit.
func extensionBits(extension string) uint32 {
	switch extension {
	case ".kf":
		return 0x80
	case ".nif":
		return 0x8000
	case ".dds":
		return 0x8080
	case ".wav":
		return 0x80000000
	case ".adp":
		return 0x80008000
	}
	return 0
}

func polynomial(s string) (h uint32) {
	for i := range len(s) {
		h = h*0x1003F + uint32(s[i])
	}
	return h
}

// storedHash converts between a hash and its form in the file, where the Xbox reverses the upper four bytes.
func (h Header) storedHash(hash uint64) uint64 {
	if h.Flags&FlagXbox == 0 {
		return hash
	}
	return uint64(bits.ReverseBytes32(uint32(hash>>32)))<<32 | hash&0xFFFFFFFF
}

// sortKey returns what a BSA's records ascend by.
func (h Header) sortKey(hash uint64) uint64 {
	if h.Flags&FlagXbox == 0 {
		return hash
	}
	return bits.ReverseBytes64(hash)
}

func ba2Hash(folder, name string, sum func(string) uint32) Hash {
	stem, extension := splitExtension(name)
	var code [4]byte
	copy(code[:], strings.TrimPrefix(extension, "."))
	return Hash{Folder: uint64(sum(folder)), File: uint64(le.Uint32(code[:]))<<32 | uint64(sum(stem))}
}

// crc is CRC-32 without its inversions.
func crc(s string) uint32 { return ^crc32.Update(0xFFFFFFFF, crc32.IEEETable, []byte(s)) }

// asciiCRC is BSArch's variant, which leaves out bytes above 127.
func asciiCRC(s string) uint32 {
	var ascii []byte
	for i := range len(s) {
		if s[i] < 0x80 {
			ascii = append(ascii, s[i])
		}
	}
	return crc(string(ascii))
}
