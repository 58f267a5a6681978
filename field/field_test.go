package field_test

import (
	"errors"
	"io"
	"testing"

	"github.com/byrokit/byrokit/field"
)

func TestValues(t *testing.T) {
	for want, leaf := range map[string]field.Field{
		"258":                  {Type: field.U16, Data: []byte{2, 1}},
		"513":                  {Type: field.U16, Data: []byte{2, 1}, Traits: field.BigEndian},
		"-1":                   {Type: field.Link, Data: []byte{0xFF, 0xFF, 0xFF, 0xFF}},
		"18446744073709551615": {Type: field.U64, Data: []byte{0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF}},
		"1.5 -2":               {Type: field.F16, Data: []byte{0, 0x3E, 0, 0xC0}, Traits: field.List},
		"-0":                   {Type: field.F32, Data: []byte{0, 0, 0, 0x80}},
		"3.4028235e+38":        {Type: field.F32, Data: []byte{0xFF, 0xFF, 0x7F, 0x7F}},
		"0100080A":             {Type: field.FormID, Data: []byte{0x0A, 8, 0, 1}},
		"Bip01":                {Type: field.U32, Data: []byte{4, 0, 0, 0}, Meaning: "Bip01", Traits: field.Indirect},
		"00ff":                 {Type: field.Bytes, Data: []byte{0, 0xFF}},
	} {
		if got := leaf.Value(); got != want {
			t.Errorf("%s % x is %q, want %q", leaf.Type, leaf.Data, got, want)
		}
	}
}

func TestWhatIsNotThere(t *testing.T) {
	_, _, err := field.At(sample(), 6)
	if !errors.Is(err, field.ErrNotFound) {
		t.Errorf("past the end: %v", err)
	}
	_, err = field.Find(sample(), field.ParsePath("pairs[2].x"))
	if !errors.Is(err, field.ErrNotFound) || err.Error() != "no such field: pairs[2]" {
		t.Errorf("past the list: %v", err)
	}
}

func TestDamageFollowsTheSoundFields(t *testing.T) {
	damaged := field.Join(sample(), field.Of(nil, io.ErrUnexpectedEOF), sample())
	fields, err := field.Collect(damaged)
	if len(fields) != 2 || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("%d fields, %v", len(fields), err)
	}
	_, path, err := field.At(damaged, 5)
	if err != nil || path.String() != "pairs[1].y" {
		t.Errorf("before the damage: %s, %v", path, err)
	}
	_, _, err = field.At(damaged, 6)
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("in the damage: %v", err)
	}
}
