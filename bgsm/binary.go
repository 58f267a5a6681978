package bgsm

import (
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/wire"
)

func parseBinary(data []byte, out outputs) (*Material, error) {
	r := wire.NewReader(data, 0, "material version")
	r.Tree, r.CodePage = out.tree, out.page
	m := defaultMaterial(string(r.Field("magic").Text(4)) == "BGEM")
	m.Version = r.Field("version").U32()
	if m.Version > lastVersion {
		return nil, diag.Unsupportedf("material version %d; the last one known is %d", m.Version, lastVersion)
	}
	m.read(binarySource{r, out.list})
	if r.Err() != nil {
		return nil, r.Err()
	}
	if r.Len() > 0 {
		warning := diag.Warnf(WarnTrailingData, r.Offset(), "%d bytes follow the last field", r.Len())
		m.Warnings = append(m.Warnings, warning)
		r.Rest("trailing_data")
	}
	return m, nil
}

// binarySource reads each value in the order of the layout.
type binarySource struct {
	r      *wire.Reader
	fields *[]Field
}

// readField sets v to what read returns. read is given the field's name if a tree is being recorded.
func readField[T any](s binarySource, key string, v *T, read func(name string) T) {
	offset, name := s.r.Offset(), ""
	if s.r.Tree != nil {
		name = fieldName(key)
	}
	s.r.What = key
	*v = read(name)
	list(s.fields, key, offset, *v)
}

func (binarySource) stores(condition bool) bool { return condition }

func (s binarySource) byte(key string, v *uint8) {
	readField(s, key, v, func(name string) uint8 { return s.r.Field(name).U8() })
}

func (s binarySource) float(key string, v *float32) {
	readField(s, key, v, func(name string) float32 { return s.r.Field(name).F32() })
}

func (s binarySource) flag(key string, v *bool) {
	readField(s, key, v, func(name string) bool { return s.r.Field(name).U8() != 0 })
}

func (s binarySource) text(key string, v *string) {
	readField(s, key, v, func(name string) string {
		length := s.r.Count(s.r.Framing(name+"_length").U32(), 1)
		path := string(s.r.Field(name).Text(length))
		if leaf := s.r.Last(); leaf != nil {
			leaf.Asset = assetOf(key, path)
		}
		return path
	})
}

func (s binarySource) color(key string, v *Color) {
	readField(s, key, v, func(name string) (c Color) {
		r := s.r
		r.Struct(name, func() { c = Color{r.Field("red").F32(), r.Field("green").F32(), r.Field("blue").F32()} })
		return c
	})
}

func (s binarySource) blend(key string, v *Blend) {
	readField(s, key, v, func(name string) (b Blend) {
		s.r.Struct(name, func() {
			b.Enabled = s.r.Field("enabled").U8() != 0
			b.Source = s.r.Field("source").U32()
			b.Destination = s.r.Field("destination").U32()
		})
		s.r.Means(b.modeName)
		return b
	})
}

func (s binarySource) bits(name string, size int, v *uint8, keys ...string) {
	offset := s.r.Offset()
	s.r.What = "material flags"
	var set uint32
	if size == 1 {
		set = uint32(s.r.Field(name).U8())
	} else {
		set = s.r.Field(name).U32()
	}
	s.r.Means(func() string {
		names := map[uint32]string{}
		for i, key := range keys {
			names[1<<i] = fieldName(key)
		}
		return wire.FlagNames(set, names)
	})
	*v = uint8(set)
	for i, key := range keys {
		list(s.fields, key, offset, set>>i&1 != 0)
	}
}
