package lz4frame

import (
	"encoding/binary"
	"math/bits"
)

const (
	prime1 uint32 = 2654435761
	prime2 uint32 = 2246822519
	prime3 uint32 = 3266489917
	prime4 uint32 = 668265263
	prime5 uint32 = 374761393
)

// digest is xxHash32 with seed 0, the checksum of LZ4 frames. The lz4 package keeps its own copy internal.
type digest struct {
	lanes [4]uint32
	tail  [16]byte
	total uint64
}

func newDigest() digest {
	one := prime1
	return digest{lanes: [4]uint32{one + prime2, prime2, 0, -one}}
}

func checksum(data []byte) uint32 {
	d := newDigest()
	d.write(data)
	return d.sum()
}

func (d *digest) write(data []byte) {
	held := int(d.total % 16)
	d.total += uint64(len(data))
	if held > 0 {
		n := copy(d.tail[held:], data)
		if held+n < 16 {
			return
		}
		d.stripes(d.tail[:])
		data = data[n:]
	}
	copy(d.tail[:], d.stripes(data))
}

// stripes takes in every whole 16 bytes and returns the rest.
func (d *digest) stripes(data []byte) []byte {
	v1, v2, v3, v4 := d.lanes[0], d.lanes[1], d.lanes[2], d.lanes[3]
	for ; len(data) >= 16; data = data[16:] {
		v1 = bits.RotateLeft32(v1+binary.LittleEndian.Uint32(data[0:4])*prime2, 13) * prime1
		v2 = bits.RotateLeft32(v2+binary.LittleEndian.Uint32(data[4:8])*prime2, 13) * prime1
		v3 = bits.RotateLeft32(v3+binary.LittleEndian.Uint32(data[8:12])*prime2, 13) * prime1
		v4 = bits.RotateLeft32(v4+binary.LittleEndian.Uint32(data[12:16])*prime2, 13) * prime1
	}
	d.lanes = [4]uint32{v1, v2, v3, v4}
	return data
}

func (d *digest) sum() uint32 {
	h := prime5
	if d.total >= 16 {
		h = bits.RotateLeft32(d.lanes[0], 1) + bits.RotateLeft32(d.lanes[1], 7) +
			bits.RotateLeft32(d.lanes[2], 12) + bits.RotateLeft32(d.lanes[3], 18)
	}
	h += uint32(d.total)
	tail := d.tail[:d.total%16]
	for ; len(tail) >= 4; tail = tail[4:] {
		h = bits.RotateLeft32(h+binary.LittleEndian.Uint32(tail)*prime3, 17) * prime4
	}
	for _, b := range tail {
		h = bits.RotateLeft32(h+uint32(b)*prime5, 11) * prime1
	}
	h = (h ^ h>>15) * prime2
	h = (h ^ h>>13) * prime3
	return h ^ h>>16
}
