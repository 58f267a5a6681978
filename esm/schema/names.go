package schema

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"sync"
)

// names holds the names of a number's values or bits.
type names struct {
	list string // in the notation of [node.enum]
	bits bool

	once    sync.Once
	byValue map[int64]string
	byName  map[string]int64
}

func (n *names) parse() *names {
	n.once.Do(func() {
		n.byValue, n.byName = map[int64]string{}, map[string]int64{}
		value := int64(0)
		for name := range strings.FieldsSeq(n.list) {
			digits, after, jumps := strings.Cut(name, "=")
			if jumps {
				value, _ = strconv.ParseInt(digits, 0, 64) // a test parses every list strictly
				name = after
			}
			if name != "_" {
				n.byValue[value], n.byName[strings.ToLower(name)] = name, value
			}
			value++
		}
	})
	return n
}

// name returns the name of a value or of a bit's position, or "" if it has none.
func (n *names) name(value int64) string { return n.parse().byValue[value] }

// setBits returns the names of the bits that are set, with commas between them. A bit with no name is given in hex.
func (n *names) setBits(value uint64) string {
	var set []string
	for ; value != 0; value &= value - 1 {
		bit := bits.TrailingZeros64(value)
		name := n.name(int64(bit))
		if name == "" {
			name = fmt.Sprintf("0x%X", uint64(1)<<bit)
		}
		set = append(set, name)
	}
	return strings.Join(set, ", ")
}
