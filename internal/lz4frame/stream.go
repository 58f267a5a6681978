package lz4frame

import (
	"bufio"
	"errors"
	"io"
)

// history is decoded data: the window that matches may reach, then what the reader has not taken yet.
type history struct {
	buf        []byte
	start, end int
	err        error
}

// read serves p, and calls fill to decode at least room more bytes' worth when nothing is waiting.
func (h *history) read(p []byte, room int, fill func() error) (int, error) {
	for h.start == h.end && h.err == nil {
		if h.buf == nil {
			h.buf = make([]byte, 2*window+room)
		}
		if len(h.buf)-h.end < room {
			h.end = copy(h.buf, h.buf[h.end-window:h.end])
			h.start = h.end
		}
		h.err = fill()
	}
	if h.start == h.end {
		return 0, h.err
	}
	n := copy(p, h.buf[h.start:h.end])
	h.start += n
	return n, nil
}

type frameReader struct {
	frame
	history
}

// NewReader returns a reader of the frame in r. It holds one block at a time.
func NewReader(r *bufio.Reader) (io.Reader, error) {
	f := &frameReader{frame: frame{stream: r}}
	return f, f.header()
}

func (f *frameReader) Read(p []byte) (int, error) {
	return f.read(p, f.blockSize, func() error {
		n, last, err := f.block(f.buf, f.end)
		if f.end += n; last && err == nil {
			return io.EOF
		}
		return err
	})
}

// blockReader decodes a bare block piece by piece, which the lz4 package cannot do.
type blockReader struct {
	history
	src             *bufio.Reader
	token           byte
	inSequence      bool // the token's literals have been announced, and its match has not
	literals, match int64
	distance        int
}

// NewBlockReader returns a reader of the bare block that is all of r. Its memory does not depend on the block's size.
func NewBlockReader(r *bufio.Reader) io.Reader { return &blockReader{src: r} }

func (b *blockReader) Read(p []byte) (int, error) { return b.read(p, 4*window, b.fill) }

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
			if b.token, err = b.src.ReadByte(); err == nil {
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
	if b.distance = int(high)<<8 | int(low); b.distance == 0 || b.distance > b.end {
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
