package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/game"
)

var (
	fieldName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	valueWord = regexp.MustCompile(`^((-?\d+|0x[0-9A-Fa-f]+)=)?(_|[A-Za-z0-9][A-Za-z0-9_-]*)$`)
	onlyDigit = regexp.MustCompile(`^(0x[0-9A-Fa-f]+|\d+)$`)
)

// layoutChecker finds the slips in a layout that reading real files would not show.
type layoutChecker struct {
	t    *testing.T
	game game.Game
}

func TestLayoutsAreWellFormed(t *testing.T) {
	for recordType, all := range definitions {
		t.Run(recordType, func(t *testing.T) {
			for _, g := range game.All() {
				inGame := slices.DeleteFunc(slices.Clone(all), func(d *definition) bool { return !d.games.has(g) })
				if len(inGame) > 1 {
					t.Errorf("%s has %d layouts", g, len(inGame))
				}
				if len(inGame) > 0 {
					layoutChecker{t, g}.check(layoutOf(g, recordType).root, g.String(), false)
				}
			}
		})
	}
}

func (c layoutChecker) check(n *node, path string, inside bool) {
	path += "." + n.name
	for _, fault := range faultsOf(n, inside) {
		c.t.Errorf("%s: %s", path, fault)
	}
	for _, member := range n.members {
		c.check(member, path, inside || n.signature != "" && n.kind != kindChoice)
	}
}

func faultsOf(n *node, inside bool) []string {
	var faults []string
	deny := func(wrong bool, fault string) {
		if wrong {
			faults = append(faults, fault)
		}
	}
	amongSubrecords := n.kind == kindGroup || n.kind == kindRepeat
	deny(n.kind != kindChoice && !fieldName.MatchString(n.name), "the name is not snake_case")
	deny(n.name == frameName, "the name is that of a subrecord's frame")
	deny(inside && (amongSubrecords || n.signature != ""), "a subrecord or group is inside a subrecord")
	deny(!inside && n.signature == "" && !amongSubrecords && n.kind != kindChoice, "a value is in no subrecord")
	deny(n.signature != "" && (len(n.signature) != 4 || amongSubrecords), "the signature is wrong")
	deny(n.isList() && len(n.members) != 1, "a list has no item in this game")
	deny(n.kind >= kindStruct && n.kind != kindAgain && len(n.members) == 0, "it is empty in this game")
	deny(len(n.members) > maxMembers, "it has too many members")
	deny(n.kind == kindAgain && n.target == nil, "nothing around it has that name")
	deny(n.prefix > 0 && (n.size != rest || n.kind == kindStruct || n.kind == kindChoice), "it cannot have a prefix")
	deny(n.names != nil && (n.kind != kindNumber || n.stored.IsFloat()), "only an integer has names")
	deny(slices.ContainsFunc(n.targets, func(t string) bool { return len(t) != 4 }), "a target is not a type")
	for _, alternative := range n.members {
		deny(n.deferred && (!alternative.plain || alternative.size != n.size), "a late choice varies in size")
	}
	if n.kind == kindGroup || n.kind == kindStruct {
		faults = append(faults, repeatedNames(n)...)
	}
	if n.names != nil {
		faults = append(faults, faultsOfNames(n.names)...)
	}
	return faults
}

// repeatedNames allows a name twice only among members that have conditions.
func repeatedNames(parent *node) []string {
	var faults []string
	first := map[string]*node{}
	for _, member := range parent.members {
		for _, name := range member.aliases {
			other := first[name]
			if other != nil && other != member && (other.condition == nil || member.condition == nil) {
				faults = append(faults, fmt.Sprintf("two members are named %s", name))
			}
			first[name] = member
		}
	}
	return faults
}

func faultsOfNames(n *names) []string {
	var faults []string
	seen := map[string]bool{}
	for word := range strings.FieldsSeq(n.list) {
		name := word[strings.IndexByte(word, '=')+1:]
		if !valueWord.MatchString(word) || onlyDigit.MatchString(name) || seen[name] || n.bits && name == none {
			faults = append(faults, fmt.Sprintf("the name %q is malformed or repeated", word))
		}
		seen[name] = name != "_"
	}
	return faults
}
