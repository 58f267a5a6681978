package block

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/byrokit/byrokit/diag"
)

// stream is what a block's layout method works on. It reads the block's fields or writes them, and while reading it can
// record them as a tree. The first failure sticks, and after it every count is zero. Writing never changes a block.
type stream struct {
	Version
	writing  bool
	outline  bool
	typeName string // of the current block

	data []byte // the whole file when reading, and the output so far when writing
	pos  int    // when reading

	err       error
	errOffset int
	warnings  []diag.Warning
	links     []Link
	nesting   int

	table     *StringTable
	out       *tableWriter
	spellings []spelling
	turn      uint32 // how many values with more than one spelling the block has had so far

	arena       arena
	budget      int
	listedLinks int // read so far
	textBytes   int // read so far

	recorder *recorder // nil unless a tree is wanted
}

func (s *stream) offset() int {
	if s.writing {
		return len(s.data)
	}
	return s.pos
}

// recording reports whether what was just read belongs in a tree.
func (s *stream) recording() bool { return s.recorder != nil && s.err == nil }

// failf records that the block is corrupt or cannot be written.
func (s *stream) failf(format string, args ...any) {
	if s.err == nil {
		s.err, s.errOffset = fmt.Errorf(format, args...), s.offset()
		if !s.writing {
			s.pos = len(s.data)
		}
	}
}

// warnf records something odd that was read just before.
func (s *stream) warnf(code diag.Code, format string, args ...any) {
	const perBlock = 4
	if !s.writing && s.err == nil && len(s.warnings) < perBlock {
		s.warnings = append(s.warnings, diag.Warnf(code, int64(s.pos), format, args...))
	}
}

// take returns the next n bytes of input, or nil on failure.
func (s *stream) take(n int) []byte {
	if uint(n) > uint(len(s.data)-s.pos) {
		s.short(n)
		return nil
	}
	s.pos += n
	return s.data[s.pos-n : s.pos]
}

func (s *stream) short(n int) {
	if s.err == nil {
		s.failf("%w: %d bytes needed, %d left", io.ErrUnexpectedEOF, n, len(s.data)-s.pos)
	}
}

// holds reports whether the input can hold n more items of at least size bytes, and fails if not.
func (s *stream) holds(n, size int) bool {
	left := len(s.data) - s.pos
	if s.err == nil && (n < 0 || uint64(n)*uint64(size) > uint64(left)) {
		s.failf("%w: %d items of %d bytes declared, %d bytes left", io.ErrUnexpectedEOF, uint(n), size, left)
	}
	return s.err == nil
}

// spend charges n bytes of memory to the file, and fails if it has had its share.
func (s *stream) spend(n int) bool {
	s.budget -= n
	if s.budget < 0 {
		s.failf("%w", ErrTooLarge)
	}
	return s.err == nil
}

// spendText is spend for a string of n bytes.
func (s *stream) spendText(n int) bool {
	s.textBytes += n
	if s.textBytes > maxText {
		s.failf("%w: their strings take more than %d MiB", ErrTooLarge, maxText>>20)
	}
	return s.spend(n)
}

// word writes v or reads a 32-bit value, and returns it. It records nothing.
func (s *stream) word(v uint32) uint32 {
	if s.writing {
		s.data = binary.LittleEndian.AppendUint32(s.data, v)
		return v
	}
	if b := s.take(4); b != nil {
		return binary.LittleEndian.Uint32(b)
	}
	return 0
}

// nested runs a layout that may come back here, to a limited depth.
func (s *stream) nested(layout func()) {
	s.nesting++
	if s.nesting > maxNesting {
		s.failf("nested more than %d deep", maxNesting)
	} else {
		layout()
	}
	s.nesting--
}
