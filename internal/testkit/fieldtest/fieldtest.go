// Package fieldtest checks the properties that the tree of fields of every format has.
package fieldtest

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/byrokit/byrokit/field"
)

// Options relaxes the properties for formats that need it.
type Options struct {
	// SharedPayloads lets opaque and compressed leaves overlap, as the files of an archive may.
	SharedPayloads bool
}

// lookups is about how many leaves of a large tree are looked up by offset from the root. Every other leaf is found
// too, because each field is checked to be covered by its parts in order.
const lookups = 64

// Check fails the test unless [Verify] accepts the tree of a whole file.
func Check(tb testing.TB, name string, file []byte, fields field.Seq, options Options) {
	tb.Helper()
	err := Verify(file, fields, options)
	if err != nil {
		tb.Errorf("%s: %v", name, err)
	}
}

// Verify returns an error unless the leaves cover the file in order with no gap or overlap, each holds the bytes at
// its offset, the parts of each field have distinct names, and [field.At] finds the leaves.
func Verify(file []byte, fields field.Seq, options Options) error {
	v := verifier{Options: options, file: file, root: fields}
	return v.parts(field.Field{Size: int64(len(file)), Parts: fields})
}

type verifier struct {
	Options
	file       []byte // nil below a compressed leaf
	root       field.Seq
	nextLookup int64
}

// parts checks that the parts of parent cover it. The size of inflated data is not known, and is given as -1.
func (v *verifier) parts(parent field.Field) error {
	end, position := parent.Offset, 0
	names := map[string]bool{}
	for f, err := range parent.Parts {
		if err != nil {
			return err
		}
		step := parent.Step(position, f)
		position++
		if !parent.Is(field.List) {
			if step == "" || names[step] {
				return fmt.Errorf("the field at %d has the empty or repeated name %q", f.Offset, step)
			}
			names[step] = true
		}
		shared := v.SharedPayloads && f.Offset < end && f.Type.Width() == 0
		if f.Offset != end && !shared {
			return fmt.Errorf("%s begins at %d, but what comes before it ends at %d", step, f.Offset, end)
		}
		err = v.field(f, shared)
		if err != nil {
			return fmt.Errorf("%s: %w", step, err)
		}
		end = max(end, f.End())
	}
	if parent.Size >= 0 && end != parent.End() {
		return fmt.Errorf("its parts end at %d, not at %d", end, parent.End())
	}
	return nil
}

func (v *verifier) field(f field.Field, shared bool) error {
	switch {
	case f.Size < 0 || (f.Type == "") == f.IsLeaf():
		return fmt.Errorf("size %d, type %q, leaf %t", f.Size, f.Type, f.IsLeaf())
	case !f.IsLeaf():
		return v.parts(f)
	}
	err := v.value(f)
	if err == nil && !shared {
		err = v.lookUp(f)
	}
	if err == nil && f.Inner != nil {
		inner := verifier{root: f.Inner}
		err = inner.parts(field.Field{Size: -1, Traits: f.Traits, Parts: f.Inner})
	}
	return err
}

func (v *verifier) value(f field.Field) error {
	width := int64(f.Type.Width())
	switch {
	case f.Data == nil && width == 0 && f.Type != field.Text:
		return nil
	case int64(len(f.Data)) != f.Size:
		return fmt.Errorf("it holds %d bytes and has the size %d", len(f.Data), f.Size)
	case width > 0 && (f.Size%width != 0 || f.Size != width && !f.Is(field.List)):
		return fmt.Errorf("a %s of %d bytes", f.Type, f.Size)
	case v.file != nil && (f.End() > int64(len(v.file)) || !bytes.Equal(f.Data, v.file[f.Offset:f.End()])):
		return fmt.Errorf("it does not hold the bytes at offset %d", f.Offset)
	}
	return nil
}

func (v *verifier) lookUp(f field.Field) error {
	if v.file == nil || f.Size == 0 || f.Offset < v.nextLookup {
		return nil
	}
	v.nextLookup = f.Offset + int64(len(v.file)/lookups)
	found, path, err := field.At(v.root, f.End()-1)
	if err == nil && (found.Offset != f.Offset || found.Size != f.Size) {
		err = fmt.Errorf("its last byte is found in %s", path)
	}
	return err
}
