package engine

import (
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
)

// Walk is what spt_walk says of a tree.
type Walk struct {
	Entries int
	Stop    int64            // the offset of the first byte not read
	Last    map[int64]uint32 // the tags of the last 20 entries, by offset
	// Payloads holds those that it prints in full, as they would be stored. Sizes has the size of every one.
	Payloads map[int64][]byte
	Sizes    map[int64]int
}

// lastEntries is how many entries spt_walk prints.
const lastEntries = 20

// Walk runs spt_walk on a loose tree, or on the one entry of a BSA that is named.
func (e *Engine) Walk(ctx context.Context, file string, entry ...string) (Walk, error) {
	return ask(ctx, e, TreeWalk, ParseWalk, file, entry...)
}

// maxWalks bounds the runs of spt_walk on one tree. Real trees have a few hundred entries.
const maxWalks = 100

// WalkBack adds to a walk the entries before its last 20. It has spt_walk read ever shorter copies of the tree's
// data, each cut where the entries that are known begin.
func (e *Engine) WalkBack(ctx context.Context, walk *Walk, name string, data []byte) error {
	for range maxWalks {
		if len(walk.Last) == 0 || len(walk.Last) >= walk.Entries {
			break
		}
		end := slices.Min(slices.Collect(maps.Keys(walk.Last)))
		if end < 0 || end > int64(len(data)) {
			break
		}
		data = data[:end]
		earlier, err := withCopy(name, data, func(path string) (Walk, error) { return e.Walk(ctx, path) })
		if err != nil {
			return fmt.Errorf("on the first %d bytes: %w", end, err)
		}
		known := len(walk.Last)
		maps.Copy(walk.Last, earlier.Last)
		maps.Copy(walk.Payloads, earlier.Payloads)
		maps.Copy(walk.Sizes, earlier.Sizes)
		if len(walk.Last) == known {
			break
		}
	}
	return nil
}

// ParseWalk reads the output of spt_walk.
func ParseWalk(printed []byte) (Walk, error) {
	walk := Walk{Last: map[int64]uint32{}, Payloads: map[int64][]byte{}, Sizes: map[int64]int{}}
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
		_, err := fmt.Sscanf(line, " off %d tag %d", &offset, &tag)
		if err != nil || !walk.addPayload(offset, entryHead.ReplaceAllString(line, "")) {
			return walk, unexpected(line)
		}
		walk.Last[offset] = tag
	}
	if len(walk.Last) < min(walk.Entries, lastEntries) {
		return walk, lacking("list of its last entries")
	}
	return walk, nil
}

var (
	entryHead   = regexp.MustCompile(`^ *off +\d+ +tag +\d+ *`)
	textPayload = regexp.MustCompile(`^String\(len=\d+, (".*")\)$`)
)

// addPayload keeps a payload as spt_walk prints it, and reports whether it is one.
func (w *Walk) addPayload(offset int64, printed string) bool {
	var word uint32
	var size, stride, count int
	var vector [3]float32
	var stored []byte
	text := textPayload.FindStringSubmatch(printed)
	switch {
	case printed == "Bare":
	case scans(printed, "U8(%d)", &word):
		stored = []byte{byte(word)}
	case scans(printed, "U32(%d=", &word):
		stored = binary.LittleEndian.AppendUint32(nil, word)
	case scans(printed, "Vec3([%g, %g, %g])", &vector[0], &vector[1], &vector[2]):
		for _, v := range vector {
			stored = binary.LittleEndian.AppendUint32(stored, math.Float32bits(v))
		}
	case scans(printed, "Fixed(%d bytes)", &size):
	case scans(printed, "ArrayBytes(stride=%d, count=%d, total=%d bytes)", &stride, &count, &size):
		size += 4 // the count
	case text != nil:
		decoded, ok := unquote(text[1])
		if !ok || strings.ContainsRune(decoded, '\ufffd') {
			return ok // the engine has lost the bytes that are not UTF-8
		}
		stored = append(binary.LittleEndian.AppendUint32(nil, uint32(len(decoded))), decoded...)
	default:
		return false
	}
	w.Sizes[offset] = size + len(stored)
	if stored != nil {
		w.Payloads[offset] = stored
	}
	return true
}
