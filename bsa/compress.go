package bsa

import (
	"bytes"

	"github.com/klauspost/compress/flate"

	"github.com/byrokit/byrokit/internal/lz4frame"
)

// segmentSize is how much of a chunk is compressed by itself. Both codecs look back 64 KiB at most, so little is
// lost, while a large file takes no more memory than a small one and is shared among the workers.
const segmentSize = 1 << 20

// segment is a part of a chunk on its way through a compressor.
type segment struct {
	file        *source
	chunk       *chunk
	first, last bool
	adler       uint32 // of the chunk up to this segment's end
	in, out     []byte
	err         error
	ready       chan struct{}
}

// compressor holds a worker's tables.
type compressor struct {
	deflate *flate.Writer
	lz4     lz4frame.Compressor
}

// compress appends the segment's part of the chunk's stream to dst.
func (c *compressor) compress(dst []byte, s *segment, codec Codec) ([]byte, error) {
	switch codec {
	case LZ4Block:
		return c.lz4.AppendBlock(dst, s.in)
	case LZ4Frame:
		return c.lz4.AppendFramePart(dst, s.in, s.first, s.last)
	}
	return c.appendZlibPart(dst, s)
}

func (c *compressor) appendZlibPart(dst []byte, s *segment) (_ []byte, err error) {
	if c.deflate == nil {
		c.deflate, err = flate.NewWriter(nil, 6)
		if err != nil {
			return nil, err
		}
	}
	if s.first {
		dst = append(dst, 0x78, 0x9C)
	}
	out := bytes.NewBuffer(dst)
	c.deflate.Reset(out)
	if _, err := c.deflate.Write(s.in); err != nil {
		return nil, err
	}
	if !s.last {
		err = c.deflate.Flush() // ends on a byte boundary, without ending the stream
		return out.Bytes(), err
	}
	err = c.deflate.Close()
	return append(out.Bytes(), byte(s.adler>>24), byte(s.adler>>16), byte(s.adler>>8), byte(s.adler)), err
}
