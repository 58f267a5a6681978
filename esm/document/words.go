package document

import (
	"encoding/hex"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

// This file spells the headers of records and groups for the text form, and reads them back.

// textVersion is the version of the text form.
const textVersion = "1"

// automatic stands for a count that is worked out. "auto+2" keeps a count that was two too high.
const automatic = "auto"

// The paths of the header's fields that follow from the records.
const (
	recordCountPath   = "summary.record_count"
	interiorCountPath = "interior_cell_count"
	nextObjectPath    = "summary.next_object"
	responseCountPath = "response_count"
)

// groupWords holds the name of each type of group. A top group is called by its type of record instead.
var groupWords = []string{
	"top", "world-children", "interior-block", "interior-sub-block", "exterior-block", "exterior-sub-block",
	"cell-children", "topic-children", "persistent", "temporary", "distant",
}

const questChildren = "quest-children" // what GroupCellDistant is from Fallout 4 on

func isPlainType(t string) bool {
	return len(t) == 4 && strings.Trim(t, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

func spellType(t esm.Type) string {
	if isPlainType(string(t)) {
		return string(t)
	}
	return hex.EncodeToString([]byte(t))
}

func parseType(word string) (t esm.Type, ok bool) {
	raw, err := hex.DecodeString(word)
	if err == nil && len(raw) == 4 {
		return esm.Type(raw), true
	}
	word = strings.ToUpper(word)
	return esm.Type(word), isPlainType(word)
}

// spellID returns a FormID's key, or its digits if the key would not give it back.
func (d *Document) spellID(id esm.FormID) string {
	again, err := d.parseID(d.decoder.Key(id).String())
	if err != nil || again != id {
		return id.String()
	}
	return d.decoder.Key(id).String()
}

func (d *Document) parseID(word string) (esm.FormID, error) {
	id, err := esm.ParseFormID(word)
	if err == nil && len(word) == 8 {
		return id, nil
	}
	key, err := esm.ParseFormKey(word)
	if err != nil {
		return 0, err
	}
	return d.decoder.FormID(key)
}

// flagWords returns the names that one bit has in a record's header. The first is the one to write.
func flagWords(g game.Game, t esm.Type, bit int) []string {
	names := []string{esm.Flags(1<<bit).Names(g, t)[0], schema.FlagName(g, string(t), bit)}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || strings.HasPrefix(name, "0x") })
}

func spellFlags(g game.Game, t esm.Type, flags esm.Flags) string {
	var words []string
	for rest := uint32(flags); rest != 0; rest &= rest - 1 {
		bit := bits.TrailingZeros32(rest)
		word := fmt.Sprintf("0x%X", uint32(1)<<bit)
		if names := flagWords(g, t, bit); len(names) > 0 && flagNamed(g, t, names[0]) == 1<<bit {
			word = names[0]
		}
		words = append(words, word)
	}
	return strings.Join(words, ", ")
}

// flagNamed returns the lowest flag with a name, or 0.
func flagNamed(g game.Game, t esm.Type, name string) esm.Flags {
	for bit := range 32 {
		if slices.Contains(flagWords(g, t, bit), name) {
			return 1 << bit
		}
	}
	return 0
}

func parseFlags(g game.Game, t esm.Type, words string) (esm.Flags, error) {
	var flags esm.Flags
	for _, word := range splitWords(strings.ToLower(words)) {
		number, err := parseNumber(word, 32)
		if err != nil {
			number = uint64(flagNamed(g, t, word))
		}
		if err != nil && number == 0 && word != "none" {
			var allowed []string
			for bit := range 32 {
				allowed = append(allowed, flagWords(g, t, bit)...)
			}
			return 0, notAllowed(word, "a flag of a "+t.String(), slices.Compact(allowed))
		}
		flags |= esm.Flags(number)
	}
	return flags, nil
}

func splitWords(words string) []string {
	return strings.FieldsFunc(words, func(r rune) bool { return strings.ContainsRune(", |", r) })
}

func notAllowed(word, what string, allowed []string) error {
	return fmt.Errorf("%.40q is not %s (allowed: %s)%s", word, what, strings.Join(allowed, ", "),
		text.Suggest(word, slices.Values(allowed)))
}

// parseNumber reads decimal digits, or hexadecimal ones after 0x.
func parseNumber(word string, width int) (uint64, error) {
	base := 10
	digits, isHex := strings.CutPrefix(strings.ToLower(word), "0x")
	if isHex {
		base = 16
	}
	number, err := strconv.ParseUint(digits, base, width)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a whole number from 0 to %d", word, uint64(1)<<width-1)
	}
	return number, nil
}

// spellGroup returns the type and the label of a group, such as "WEAP" or "exterior-block -1,0".
func (d *Document) spellGroup(g *Group, o *outline) string {
	if g.Type < 0 || int(g.Type) >= len(groupWords) {
		return fmt.Sprintf("type-%d %d", uint32(g.Type), g.Label)
	}
	word := groupWords[g.Type]
	if g.Type == esm.GroupCellDistant && o.game >= game.Fallout4 {
		word = questChildren
	}
	switch {
	case g.Type == esm.GroupTop:
		return spellType(topType(g))
	case g.Type == esm.GroupExteriorBlock || g.Type == esm.GroupExteriorSubBlock:
		return fmt.Sprintf("%s %d,%d", word, int16(g.Label>>16), int16(g.Label))
	case !g.Type.HasParent():
		return fmt.Sprintf("%s %d", word, g.Label)
	case o.isCurrent(g):
		return word
	}
	return word + " " + d.spellID(esm.FormID(g.Label))
}

func (d *Document) parseGroup(words string, o *outline) (*Group, error) {
	word, label, _ := strings.Cut(words, " ")
	if recordType, isType := parseType(words); isType {
		return &Group{Type: esm.GroupTop, Label: le.Uint32([]byte(recordType))}, nil
	}
	g := &Group{Type: esm.GroupType(slices.Index(groupWords, word))}
	number, err := parseNumber(strings.TrimPrefix(word, "type-"), 32)
	switch {
	case word == questChildren:
		g.Type = esm.GroupCellDistant
	case err == nil:
		g.Type = esm.GroupType(number)
	case g.Type <= esm.GroupTop:
		return nil, notAllowed(word, "a group", slices.Concat([]string{"a type of record"}, groupWords[1:],
			[]string{questChildren}))
	}
	g.Label, err = d.parseLabel(g.Type, strings.TrimSpace(label), o)
	return g, err
}

func (d *Document) parseLabel(groupType esm.GroupType, label string, o *outline) (uint32, error) {
	switch {
	case groupType == esm.GroupExteriorBlock || groupType == esm.GroupExteriorSubBlock:
		var x, y int16
		_, err := fmt.Sscanf(label, "%d,%d", &x, &y)
		if err != nil {
			return 0, fmt.Errorf("%.40q is not a place such as -1,0", label)
		}
		return uint32(uint16(x))<<16 | uint32(uint16(y)), nil
	case !groupType.HasParent():
		number, err := parseNumber(label, 32)
		return uint32(number), err
	case label != "":
		id, err := d.parseID(label)
		return uint32(id), err
	case o.parentOf(groupType) == nil:
		return 0, fmt.Errorf("no record above it can have %s", groupType)
	}
	return uint32(o.parentOf(groupType).FormID), nil
}
