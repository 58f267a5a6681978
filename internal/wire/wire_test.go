package wire

import (
	"errors"
	"io"
	"testing"

	"github.com/byrokit/byrokit/diag"
)

func TestFields(t *testing.T) {
	r := NewReader([]byte("\x01\x02\x00\x00\x00\x80\x3fab\x00\x03\x00\x00\x00\x00\x00\x00\x00"), 0, "fields")
	if r.U8() != 1 || r.U16() != 2 || r.F32() != 1 || string(r.CString()) != "ab" || r.U64() != 3 || r.Err() != nil {
		t.Errorf("misread before offset %d: %v", r.Offset(), r.Err())
	}
}

func TestFirstFailureSticks(t *testing.T) {
	for name, read := range map[string]func(*Reader){
		"short":    func(r *Reader) { r.U32() },
		"negative": func(r *Reader) { r.Bytes(-1) },
		"count":    func(r *Reader) { r.Count(1<<32-1, 8) },
		"text":     func(r *Reader) { r.CString() },
	} {
		r := NewReader([]byte{1, 2, 3}, 100, "header")
		r.U8()
		read(r)
		after := r.U8()
		corrupt, ok := errors.AsType[*diag.CorruptError](r.Err())
		if !ok || corrupt.Offset != 101 || !errors.Is(corrupt, io.ErrUnexpectedEOF) || after != 0 {
			t.Errorf("%s: error %v, then read %d", name, r.Err(), after)
		}
	}
}
