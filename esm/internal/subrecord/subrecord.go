// Package subrecord reads and writes the frame of a subrecord: a signature of four bytes and a 16-bit size. Data of
// 64 KiB or more has an XXXX subrecord before it, which holds the size instead.
package subrecord

import (
	"encoding/binary"
	"math"
)

// HeaderSize is the size of a frame without an XXXX.
const HeaderSize = 6

// Oversize is the signature of the subrecord that holds the size of the next.
const Oversize = "XXXX"

// Bounds returns the bounds of the data of the subrecord at data[at:]. The end is -1 if it does not fit.
func Bounds(data []byte, at int) (start, end int) {
	start = at + HeaderSize
	if start > len(data) {
		return start, -1
	}
	size := int64(binary.LittleEndian.Uint16(data[at+4:]))
	if string(data[at:at+4]) == Oversize {
		if size != 4 || start+4+HeaderSize > len(data) {
			return start, -1
		}
		size = int64(binary.LittleEndian.Uint32(data[start:]))
		start += 4 + HeaderSize
	}
	if size > int64(len(data)-start) {
		return start, -1
	}
	return start, start + int(size)
}

// AppendFrame appends the frame for data of a size.
func AppendFrame(out []byte, signature string, size int) []byte {
	if size > math.MaxUint16 {
		out = binary.LittleEndian.AppendUint32(AppendFrame(out, Oversize, 4), uint32(size))
		size = 0
	}
	return binary.LittleEndian.AppendUint16(append(out, signature...), uint16(size))
}
