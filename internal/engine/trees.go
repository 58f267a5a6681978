package engine

import (
	"context"
	"fmt"
	"strings"
)

// Walk is what spt_walk says of a tree.
type Walk struct {
	Entries int
	Stop    int64            // the offset of the first byte not read
	Last    map[int64]uint32 // the tags of the last 20 entries, by offset
}

// lastEntries is how many entries spt_walk prints.
const lastEntries = 20

// Walk runs spt_walk on a loose tree, or on the one entry of a BSA that is named.
func (e *Engine) Walk(ctx context.Context, file string, entry ...string) (Walk, error) {
	return ask(ctx, e, TreeWalk, ParseWalk, file, entry...)
}

// ParseWalk reads the output of spt_walk.
func ParseWalk(printed []byte) (Walk, error) {
	walk := Walk{Last: map[int64]uint32{}}
	all := lines(printed)
	if len(all) < 2 {
		return walk, lacking("count of entries")
	}
	if _, err := fmt.Sscanf(all[0], "entries = %d", &walk.Entries); err != nil {
		return walk, unexpected(all[0])
	}
	if _, err := fmt.Sscanf(all[1], "tail_offset = %d", &walk.Stop); err != nil {
		return walk, unexpected(all[1])
	}
	for _, line := range all[2:] {
		var offset int64
		var tag uint32
		if !strings.HasPrefix(line, "  off ") {
			continue
		}
		if _, err := fmt.Sscanf(line, " off %d tag %d", &offset, &tag); err != nil {
			return walk, unexpected(line)
		}
		walk.Last[offset] = tag
	}
	if len(walk.Last) < min(walk.Entries, lastEntries) {
		return walk, lacking("list of its last entries")
	}
	return walk, nil
}
