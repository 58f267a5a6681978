package bgsm

import (
	"bytes"
	"os"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/wire"
)

// WarnTrailingData is the code of the warning that bytes follow the last field.
const WarnTrailingData diag.Code = "bgsm-trailing-data"

// Field is one value that a file holds.
type Field struct {
	Name   string // the key in the JSON form, such as "sDiffuseTexture"
	Offset int64  // diag.NoOffset in the JSON form
	Value  any    // a bool, uint8, float32, string, Color or Blend
}

// ReadFile parses the named file.
func ReadFile(name string) (*Material, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// Parse reads a material of either kind and form. Damage gives a [*diag.CorruptError].
func Parse(data []byte) (*Material, error) { return parse(data, nil) }

// Fields returns the values that a material file holds, in the order of the binary form.
func Fields(data []byte) ([]Field, error) {
	fields := []Field{}
	if _, err := parse(data, &fields); err != nil {
		return nil, err
	}
	return fields, nil
}

func parse(data []byte, fields *[]Field) (*Material, error) {
	effect := bytes.HasPrefix(data, []byte("BGEM"))
	if !effect && !bytes.HasPrefix(data, []byte("BGSM")) {
		return parseJSON(data, fields)
	}
	r := wire.NewReader(data[4:], 4, "material version")
	m := defaultMaterial(effect)
	if m.Version = r.U32(); m.Version > lastVersion {
		return nil, diag.Unsupportedf("material version %d; the last one known is %d", m.Version, lastVersion)
	}
	m.read(binarySource{r, fields})
	if r.Err() != nil {
		return nil, r.Err()
	}
	if r.Len() > 0 {
		m.Warnings = append(m.Warnings, diag.Warnf(WarnTrailingData, r.Offset(), "%d bytes follow the last field", r.Len()))
	}
	return m, nil
}

// list adds a field to fields, unless that is nil.
func list[T any](fields *[]Field, name string, offset int64, value T) {
	if fields != nil {
		*fields = append(*fields, Field{name, offset, value})
	}
}

type binarySource struct {
	r      *wire.Reader
	fields *[]Field
}

func readField[T any](s binarySource, name string, v *T, read func() T) {
	offset := s.r.Offset()
	s.r.What = name
	*v = read()
	list(s.fields, name, offset, *v)
}

func (binarySource) stores(condition bool) bool      { return condition }
func (s binarySource) byte(name string, v *uint8)    { readField(s, name, v, s.r.U8) }
func (s binarySource) float(name string, v *float32) { readField(s, name, v, s.r.F32) }

func (s binarySource) flag(name string, v *bool) {
	readField(s, name, v, func() bool { return s.r.U8() != 0 })
}

func (s binarySource) text(name string, v *string) {
	readField(s, name, v, func() string {
		text, _, _ := bytes.Cut(s.r.Bytes(s.r.Count(s.r.U32(), 1)), []byte{0})
		return string(text)
	})
}

func (s binarySource) color(name string, v *Color) {
	readField(s, name, v, func() Color { return Color{s.r.F32(), s.r.F32(), s.r.F32()} })
}

func (s binarySource) blend(name string, v *Blend) {
	readField(s, name, v, func() Blend { return Blend{s.r.U8() != 0, s.r.U32(), s.r.U32()} })
}

func (s binarySource) bits(size int, v *uint8, names ...string) {
	offset := s.r.Offset()
	s.r.What = "material flags"
	*v = s.r.U8()
	s.r.Bytes(size - 1)
	for i, name := range names {
		list(s.fields, name, offset, *v>>i&1 != 0)
	}
}
