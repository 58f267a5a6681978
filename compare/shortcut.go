package compare

import (
	"bytes"
	"context"
	"io"

	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/format"
)

// shortcut spares the decoding of records that have the same bytes in two files, as most do in two versions of a
// large plugin.
type shortcut struct {
	ctx   context.Context
	valid bool // whether the same bytes mean the same in both files
	files [2]window
}

func newShortcut(ctx context.Context, a, b *format.File) *shortcut {
	return &shortcut{ctx: ctx, valid: format.ReadAlike(a, b), files: [2]window{{file: a}, {file: b}}}
}

// same reports whether two keyed fields are known to be equal. Its error is that of the context, which is asked here
// because a long stretch of equal records gives no other occasion.
func (s *shortcut) same(a, b field.Field) (bool, error) {
	if s == nil {
		return false, nil
	}
	if !s.valid || a.Size != b.Size || a.Size > windowSize {
		return false, s.ctx.Err()
	}
	before, after := s.files[oldSide].read(a), s.files[newSide].read(b)
	return before != nil && bytes.Equal(before, after), s.ctx.Err()
}

const windowSize = 64 << 10

// window holds a stretch of a file, so that many small fields take one read.
type window struct {
	file  io.ReaderAt
	start int64
	held  []byte
}

// read returns the bytes of a field that is no larger than the window, or nil if they cannot be read.
func (w *window) read(f field.Field) []byte {
	if f.Offset < w.start || f.End() > w.start+int64(len(w.held)) {
		if w.held == nil {
			w.held = make([]byte, windowSize)
		}
		n, _ := w.file.ReadAt(w.held[:windowSize], f.Offset) // decoding the field says why it is short
		w.start, w.held = f.Offset, w.held[:n]
		if int64(n) < f.Size {
			return nil
		}
	}
	return w.held[f.Offset-w.start:][:f.Size]
}
