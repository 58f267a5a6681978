package document

import (
	"cmp"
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

// The names by which a [schema.Draft] keeps what a layout cannot say.
const (
	rawName   = "_raw"
	orderName = "_order"
)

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
	key := d.decoder.Key(id).String()
	again, err := d.parseID(key)
	if err != nil || again != id {
		return id.String()
	}
	return key
}

// digitsOfID reads a FormID that is given as eight hexadecimal digits.
func digitsOfID(word string) (id esm.FormID, ok bool) {
	if len(word) != 8 {
		return 0, false
	}
	number, err := strconv.ParseUint(word, 16, 32)
	return esm.FormID(number), err == nil
}

func (d *Document) parseID(word string) (esm.FormID, error) {
	if id, isDigits := digitsOfID(word); isDigits {
		return id, nil
	}
	key, err := esm.ParseFormKey(word)
	if err != nil {
		return 0, err
	}
	return d.decoder.FormID(key)
}

// flagNames holds the names of the bits in the header of one type of record.
type flagNames struct {
	written [32]string // a name, or the bit's value
	byName  map[string]esm.Flags
	allowed []string
}

// flagTables holds the names of flags for the types that have come so far.
type flagTables map[esm.Type]*flagNames

func (tables flagTables) of(g game.Game, t esm.Type) *flagNames {
	if t != "TES4" && !hasLayout(g, t) {
		t = "????" // these share one table, so that a text cannot make any number of them
	}
	if tables[t] != nil {
		return tables[t]
	}
	table := &flagNames{byName: map[string]esm.Flags{}}
	for bit := range table.written {
		flag := esm.Flags(1) << bit
		for _, name := range []string{flag.Names(g, t)[0], schema.FlagName(g, string(t), bit)} {
			if name != "" && !strings.HasPrefix(name, "0x") && table.byName[name] == 0 {
				table.byName[name], table.allowed = flag, append(table.allowed, name)
				table.written[bit] = cmp.Or(table.written[bit], name)
			}
		}
		table.written[bit] = cmp.Or(table.written[bit], fmt.Sprintf("0x%X", uint32(flag)))
	}
	tables[t] = table
	return table
}

func (n *flagNames) spell(flags esm.Flags) string {
	var words []string
	for rest := uint32(flags); rest != 0; rest &= rest - 1 {
		words = append(words, n.written[bits.TrailingZeros32(rest)])
	}
	return strings.Join(words, ", ")
}

func (n *flagNames) parse(words string) (esm.Flags, error) {
	var flags esm.Flags
	for _, word := range splitWords(strings.ToLower(words)) {
		if flag, named := n.byName[word]; named || word == "none" {
			flags |= flag
			continue
		}
		number, err := parseNumber(word, 32)
		if err != nil {
			return 0, notAllowed(word, "a flag of this record", n.allowed)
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
	word := questChildren
	switch {
	case g.Type < 0 || int(g.Type) >= len(groupWords):
		word = fmt.Sprintf("type-%d", uint32(g.Type))
	case g.Type != esm.GroupCellDistant || o.game < game.Fallout4:
		word = groupWords[g.Type]
	}
	switch {
	case g.Type == esm.GroupTop:
		return spellType(topType(g))
	case g.Type == esm.GroupExteriorBlock || g.Type == esm.GroupExteriorSubBlock:
		return fmt.Sprintf("%s %d,%d", word, int16(g.Label>>16), int16(g.Label))
	case !g.Type.HasParent():
		return fmt.Sprintf("%s %d", word, g.Label)
	case o.isCurrent(g) && !o.followsParent(g):
		return word
	}
	return word + " " + d.spellID(esm.FormID(g.Label))
}

func (d *Document) parseGroup(words string, o *outline) (*Group, error) {
	word, label, _ := strings.Cut(words, " ")
	word = strings.ToLower(word)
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
		_, err := fmt.Sscanf(label+"\n", "%d,%d\n", &x, &y)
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
