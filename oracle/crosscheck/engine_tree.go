package crosscheck

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"unicode/utf8"

	"github.com/byrokit/byrokit/internal/describe"
	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/spt"
)

// walkFacts is how far a reader walks a tree.
type walkFacts struct {
	EntryCount int              `json:"entry_count"`
	StopOffset int64            `json:"stop_offset"`
	Entries    map[int64]uint32 `json:"entries"`
	Payloads   map[int64]string `json:"payloads"`
	Sizes      map[int64]int    `json:"payload_sizes"`
}

func looseTreeQuestion(path string) question {
	return treeQuestion(func() ([]byte, error) { return os.ReadFile(path) }, path)
}

// treeQuestion asks about a loose tree or an archive's entry, whose bytes content returns.
func treeQuestion(content func() ([]byte, error), path string, entry ...string) question {
	return question{program: engine.TreeWalk, ask: func(ctx context.Context, e *engine.Engine) (any, error) {
		walk, err := e.Walk(ctx, path, entry...)
		if err != nil {
			return nil, err
		}
		if data, unread := content(); unread == nil { // the comparison reports a tree that we cannot read
			err = e.WalkBack(ctx, &walk, filepath.Base(path), data)
		}
		payloads := map[int64]string{}
		for offset, stored := range walk.Payloads {
			payloads[offset] = describe.Payload(stored)
		}
		return walkFacts{
			EntryCount: walk.Entries, StopOffset: walk.Stop, Entries: walk.Last, Payloads: payloads, Sizes: walk.Sizes,
		}, err
	}}
}

// treeAsAsked walks a tree. The engine has had two dictionaries; where theirs stopped says which to try.
func treeAsAsked(f *sweep.File, theirs object, q *quirks) (object, error) {
	data, err := f.Bytes()
	if err != nil {
		return nil, err
	}
	tree, err := spt.Parse(data)
	if err != nil {
		return nil, err
	}
	if q != nil {
		wrong, err := spt.Specified.Parse(data)
		if err != nil || theirs["stop_offset"] != json.Number(strconv.FormatInt(wrong.Stop.Offset, 10)) {
			wrong, err = spt.Published.Parse(data)
		}
		if err == nil && wrong.Stop.Offset != tree.Stop.Offset && q.makes(causeTreeDictionary) {
			tree = wrong
		}
	}
	walk := walkFacts{
		EntryCount: len(tree.Entries), StopOffset: tree.Stop.Offset,
		Entries: map[int64]uint32{}, Payloads: describe.Payloads(tree), Sizes: map[int64]int{},
	}
	for _, entry := range tree.Entries {
		walk.Entries[entry.Offset], walk.Sizes[entry.Offset] = uint32(entry.Tag), len(entry.Payload)
	}
	ours := objectOf(walk)
	markPart(ours, Trees)
	for _, key := range []string{"entries", "payloads", "payload_sizes"} {
		for _, entry := range tree.Entries {
			markKey(keysAt(ours, key), string(integer(entry.Offset)), entry.Offset)
		}
	}
	markKey(ours, "stop_offset", tree.Stop.Offset)
	addTextures(ours, "bark_textures", tree, spt.TagBarkTexture, q)
	addTextures(ours, "leaf_textures", tree, spt.TagLeafTexture, q)
	return ours, nil
}

// addTextures lists a tag's texts under key. The mistakes of q change them, and their payloads with them.
func addTextures(ours object, key string, tree *spt.Tree, tag spt.Tag, q *quirks) {
	names := []any{}
	for _, entry := range tree.Entries {
		if entry.Tag != tag {
			continue
		}
		if len(names) == 0 {
			markKey(ours, key, entry.Offset)
		}
		name := entry.Text()
		if !utf8.ValidString(name) && q.makes(causeLossyNames) {
			name = engine.Text(name)
			stored := append(binary.LittleEndian.AppendUint32(nil, uint32(len(name))), name...)
			keysAt(ours, "payloads")[string(integer(entry.Offset))] = describe.Payload(stored)
		}
		names = append(names, describe.Text(name))
	}
	ours[key] = names
}
