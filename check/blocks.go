package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/internal/describe"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// BlockCounts says how the blocks of meshes were read; see [nif.Status].
type BlockCounts struct {
	Clean     int `json:"clean"`
	Recovered int `json:"recovered"`
	Unknown   int `json:"unknown"`
}

func (c *BlockCounts) add(more BlockCounts) {
	c.Clean += more.Clean
	c.Recovered += more.Recovered
	c.Unknown += more.Unknown
}

// BlockTotals counts the blocks of all meshes.
type BlockTotals struct {
	BlockCounts
	Types []BlockTypeCounts `json:"types"` // sorted by type
}

// BlockTypeCounts counts the blocks of one type.
type BlockTypeCounts struct {
	Type string `json:"type"`
	BlockCounts
}

// blockTally is one worker's counts by type.
type blockTally map[string]*BlockCounts

// otherBlockTypes takes the unknown types that would make the table longer than maxBlockTypes.
const otherBlockTypes = "(other)"

func (t *blockTally) of(typeName string) *BlockCounts {
	if counts := (*t)[typeName]; counts != nil {
		return counts
	}
	if *t == nil {
		*t = blockTally{}
	}
	if typeName != otherBlockTypes && !block.Known(typeName) && len(*t) >= maxBlockTypes {
		return t.of(otherBlockTypes)
	}
	counts := new(BlockCounts)
	(*t)[strings.Clone(typeName)] = counts
	return counts
}

func (t *blockTally) merge(other blockTally) {
	for _, name := range slices.Sorted(maps.Keys(other)) {
		t.of(name).add(*other[name])
	}
}

func (t *blockTally) totals() BlockTotals {
	totals := BlockTotals{Types: []BlockTypeCounts{}}
	for _, name := range slices.Sorted(maps.Keys(*t)) {
		totals.Types = append(totals.Types, BlockTypeCounts{describe.Text(name), *(*t)[name]})
		totals.add(*(*t)[name])
	}
	return totals
}

func (t *blockTally) count(mesh *nif.File) {
	for i, span := range mesh.Spans {
		counts := t.of(block.TypeOf(mesh.Blocks[i]))
		switch span.Status {
		case nif.Clean:
			counts.Clean++
		case nif.Recovered:
			counts.Recovered++
		default:
			counts.Unknown++
		}
	}
}
