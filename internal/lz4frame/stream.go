package lz4frame

import (
	"bufio"
	"errors"
	"io"
)

// piece is the least that a blockReader decodes at a time.
const piece = 4 * window

// blockReader decodes a bare block piece by piece, which the lz4 package cannot do.
type blockReader struct {
	src *bufio.Reader
	// buf holds the window that matches may reach, and from start to end what has not been read yet.
	buf        []byte
	start, end int
	err        error

	token           byte
	inSequence      bool // the token's literals have been announced, and its match has not
	literals, match int64
	distance        int
}

// NewBlockReader returns a reader of the bare block that is all of r. Its memory does not depend on the block's size.
func NewBlockReader(r *bufio.Reader) io.Reader {
	return &blockReader{src: r, buf: make([]byte, window+piece)}
}

func (b *blockReader) Read(p []byte) (int, error) {
	if b.start == b.end && b.err == nil {
		b.end = copy(b.buf, b.buf[max(b.end-window, 0):b.end])
		b.start = b.end
		b.err = b.fill()
	}
	if b.start == b.end {
		return 0, b.err
	}
	n := copy(p, b.buf[b.start:b.end])
	b.start += n
	return n, nil
}

func (b *blockReader) fill() (err error) {
	for b.end < len(b.buf) && err == nil {
		room := int64(len(b.buf) - b.end)
		switch {
		case b.literals > 0:
			var n int
			n, err = io.ReadFull(b.src, b.buf[b.end:][:min(b.literals, room)])
			b.end, b.literals, err = b.end+n, b.literals-int64(n), cut(err)
		case b.match > 0:
			n := min(b.match, room)
			for from, stop := b.end-b.distance, b.end+int(n); b.end < stop; {
				b.end += copy(b.buf[b.end:stop], b.buf[from:b.end])
			}
			b.match -= n
		case b.inSequence:
			err = b.readMatch()
		default:
			b.token, err = b.src.ReadByte()
			if err == nil {
				b.inSequence = true
				b.literals, err = b.length(b.token >> 4)
			}
		}
	}
	return err
}

// readMatch returns io.EOF at the end of the block, whose last sequence has no match.
func (b *blockReader) readMatch() error {
	low, err := b.src.ReadByte()
	if errors.Is(err, io.EOF) && b.token&15 != 0 {
		return errCut
	} else if err != nil {
		return err
	}
	high, err := b.src.ReadByte()
	if err != nil {
		return cut(err)
	}
	b.distance = int(high)<<8 | int(low)
	if b.distance == 0 || b.distance > b.end {
		return errBlock
	}
	length, err := b.length(b.token & 15)
	b.match, b.inSequence = length+4, false
	return err
}

func (b *blockReader) length(nibble byte) (int64, error) {
	total := int64(nibble)
	for more := nibble == 15; more; {
		next, err := b.src.ReadByte()
		if err != nil {
			return 0, cut(err)
		}
		total, more = total+int64(next), next == 255
	}
	return total, nil
}
