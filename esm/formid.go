package esm

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/game"
)

// firstObject is the least object ID that is not set aside for the game's built-in forms.
const firstObject = 0x800

// FormID identifies a record, within one file or within a load order. The zero value refers to nothing.
type FormID uint32

// ParseFormID reads up to eight hexadecimal digits, with or without 0x before them.
func ParseFormID(s string) (FormID, error) {
	digits := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(s)), "0x")
	id, err := strconv.ParseUint(digits, 16, 32)
	if err != nil {
		return 0, fmt.Errorf("%q is not a FormID, which has up to eight hexadecimal digits", s)
	}
	return FormID(id), nil
}

// String returns eight upper-case hexadecimal digits.
func (id FormID) String() string { return fmt.Sprintf("%08X", uint32(id)) }

// MarshalText returns the same text as String.
func (id FormID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText reads what [ParseFormID] accepts.
func (id *FormID) UnmarshalText(s []byte) (err error) {
	*id, err = ParseFormID(string(s))
	return err
}

// BuiltIn reports whether a runtime ID lies in the range of the forms that the game's program defines.
func (id FormID) BuiltIn() bool { return id != 0 && id < firstObject }

// FormKey identifies a record whatever the load order.
type FormKey struct {
	Plugin string // the plugin whose ID space holds the record
	Object uint32
}

// ParseFormKey reads a key such as "012EB7:Skyrim.esm". It also takes the spellings that mods' own settings use:
// "Skyrim.esm:012EB7", "Skyrim.esm|012EB7" and "0x12EB7~Skyrim.esm".
func ParseFormKey(s string) (FormKey, error) {
	before, after, found := strings.Cut(strings.ReplaceAll(s, "|", ":"), ":")
	if !found { // a file's name can hold a tilde, but neither of the others
		before, after, _ = strings.Cut(s, "~")
	}
	for _, parts := range [][2]string{{before, after}, {after, before}} {
		object, err := ParseFormID(parts[0])
		if plugin := strings.TrimSpace(parts[1]); err == nil && plugin != "" && !strings.ContainsAny(plugin, `/\`) {
			return FormKey{Plugin: plugin, Object: uint32(object) & game.Full.MaxObject()}, nil
		}
	}
	return FormKey{}, fmt.Errorf("%q is not a form key such as 012EB7:Skyrim.esm", s)
}

// String returns the form that [ParseFormKey] reads, or "" for the zero key.
func (k FormKey) String() string {
	if k == (FormKey{}) {
		return ""
	}
	const digits, least = "0123456789ABCDEF", 6
	var room [64]byte // keys are spelled for every link, and fmt would take most of that time
	out := room[:0]
	for shift := 4 * (max((bits.Len32(k.Object)+3)/4, least) - 1); shift >= 0; shift -= 4 {
		out = append(out, digits[k.Object>>shift&0xF])
	}
	return string(append(append(out, ':'), k.Plugin...))
}

// MarshalText returns the same text as String.
func (k FormKey) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (k *FormKey) UnmarshalText(s []byte) (err error) {
	*k = FormKey{}
	if len(s) > 0 {
		*k, err = ParseFormKey(string(s))
	}
	return err
}

// Slot is a plugin's place in the runtime ID space. Each scale is counted apart.
type Slot struct {
	Scale game.Scale
	Index int
}

// NoSlot is the index of a plugin for which no slot is left. Such a slot's IDs are all 0, and its text is "none".
const NoSlot = -1

// FormID returns the runtime ID of an object in the slot. Bits of object that the scale cannot hold are dropped.
func (s Slot) FormID(object uint32) FormID {
	if s.Index == NoSlot {
		return 0
	}
	object &= s.Scale.MaxObject()
	switch s.Scale {
	case game.Medium:
		return FormID(0xFD000000 | uint32(s.Index)<<16 | object)
	case game.Light:
		return FormID(0xFE000000 | uint32(s.Index)<<12 | object)
	}
	return FormID(uint32(s.Index)<<24 | object)
}

// String returns the digits that begin the slot's IDs: "07", "FD01" or "FE002".
func (s Slot) String() string {
	if s.Index == NoSlot {
		return "none"
	}
	switch s.Scale {
	case game.Medium:
		return fmt.Sprintf("FD%02X", s.Index)
	case game.Light:
		return fmt.Sprintf("FE%03X", s.Index)
	}
	return fmt.Sprintf("%02X", s.Index)
}

// MarshalText returns the same text as String.
func (s Slot) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// slots holds plugins by scale and index.
type slots [3][]*Plugin

// owner returns the plugin in whose slot id lies, or nil.
func (s *slots) owner(id FormID) *Plugin {
	scale, index := game.Full, int(id>>24)
	switch {
	case index < len(s[game.Full]) && s[game.Full][index] != nil:
	case index == 0xFD:
		scale, index = game.Medium, int(id>>16&0xFF)
	case index == 0xFE:
		scale, index = game.Light, int(id>>12&0xFFF)
	}
	if index < len(s[scale]) {
		return s[scale][index]
	}
	return nil
}
