package bsa

import (
	"errors"
	"io"
	"io/fs"
	"path"
)

// streamPiece is how much of a large chunk is decoded at a time.
const streamPiece = 256 << 10

// file reads an entry one piece at a time. A piece is the DDS header, a whole small chunk, or a part of a large one.
type file struct {
	entry  Entry
	header []byte
	chunks []Chunk
	size   int64
	pos    int64 // of the next byte to return

	piece   []byte
	decoded int64     // the position after piece
	next    int       // the chunk to start when stream ends
	stream  io.Reader // the rest of chunks[next-1], or nil
	buf     *[]byte
	err     error
}

func (e Entry) open() (*file, error) {
	header, chunks, size, err := e.layout(nil)
	if err != nil {
		return nil, err
	}
	f := &file{entry: e, header: header, chunks: chunks, size: size}
	f.rewind()
	return f, nil
}

func (f *file) rewind() {
	f.piece, f.decoded, f.next, f.stream = f.header, int64(len(f.header)), 0, nil
}

func (f *file) Stat() (fs.FileInfo, error) {
	return fileInfo{name: path.Base(f.entry.Path()), size: f.size, entry: f.entry}, nil
}

func (f *file) Close() error {
	f.release()
	f.piece, f.err = nil, fs.ErrClosed
	return nil
}

func (f *file) release() {
	if f.buf != nil {
		putBuffer(f.buf)
		f.buf = nil
	}
}

func (f *file) scratch(n int64) []byte {
	f.release()
	f.buf = getBuffer(n)
	return *f.buf
}

// waiting returns decoded bytes from pos on, at least one unless there is an error.
func (f *file) waiting() ([]byte, error) {
	if f.pos < f.decoded-int64(len(f.piece)) {
		f.rewind()
	}
	for f.err == nil && f.pos >= f.decoded {
		if f.stream == nil && f.next == len(f.chunks) {
			return nil, io.EOF
		}
		if err := f.advance(); err != nil {
			f.err = f.entry.damaged(f.chunks[f.next-1], err)
		}
	}
	if f.err != nil {
		return nil, f.err
	}
	return f.piece[int64(len(f.piece))-(f.decoded-f.pos):], nil
}

// advance decodes the next piece.
func (f *file) advance() (err error) {
	if f.stream == nil {
		c := f.chunks[f.next]
		f.next++
		if !c.Compressed { // what is sought past need not be read
			skip := min(f.pos-f.decoded, c.Size)
			c.Offset, c.Size, c.StoredSize, f.decoded = c.Offset+skip, c.Size-skip, c.Size-skip, f.decoded+skip
		}
		if c.Compressed && c.Size <= wholeChunk || c.Size <= streamPiece {
			f.piece = f.scratch(c.Size)
			f.decoded += c.Size
			return f.entry.a.decode(f.piece, c)
		}
		f.stream, err = f.entry.a.stream(c)
		if err != nil {
			return err
		}
	}
	buf := f.scratch(streamPiece)
	n, err := f.stream.Read(buf)
	f.piece, f.decoded = buf[:n], f.decoded+int64(n)
	if errors.Is(err, io.EOF) {
		f.stream, err = nil, nil
	}
	return err
}

func (f *file) Read(p []byte) (int, error) {
	data, err := f.waiting()
	n := copy(p, data)
	f.pos += int64(n)
	return n, err
}

func (f *file) WriteTo(w io.Writer) (int64, error) {
	for start := f.pos; ; {
		data, err := f.waiting()
		if errors.Is(err, io.EOF) {
			return f.pos - start, nil
		}
		if err == nil {
			var n int
			n, err = w.Write(data)
			f.pos += int64(n)
		}
		if err != nil {
			return f.pos - start, err
		}
	}
}

func (f *file) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += f.pos
	case io.SeekEnd:
		offset += f.size
	}
	if offset < 0 || whence < io.SeekStart || whence > io.SeekEnd {
		return 0, &fs.PathError{Op: "seek", Path: f.entry.Path(), Err: fs.ErrInvalid}
	}
	f.pos = offset
	return offset, nil
}
