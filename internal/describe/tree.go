package describe

import (
	"context"

	"github.com/byrokit/byrokit/internal/source"
	"github.com/byrokit/byrokit/spt"
)

type treeBody struct {
	EntryCount   int               `json:"entry_count"`
	Entries      map[int64]spt.Tag `json:"entries"`
	BarkTextures []string          `json:"bark_textures"`
	LeafTextures []string          `json:"leaf_textures"`
	Variant      spt.Variant       `json:"variant"`
	Stop         spt.Stop          `json:"stop"`
	Payloads     map[int64]string  `json:"payloads"`
	Billboard    BillboardFacts    `json:"billboard"`
}

// Tree describes a SpeedTree file.
func Tree(_ context.Context, f *source.File) (any, error) {
	tree, err := source.Parse(f, spt.Parse)
	if err != nil {
		return nil, err
	}
	return newTreeBody(tree), nil
}

func newTreeBody(tree *spt.Tree) treeBody {
	texts := func(tag spt.Tag) []string {
		all := tree.Texts(tag)
		for i, raw := range all {
			all[i] = Text(raw)
		}
		return all
	}
	entries := make(map[int64]spt.Tag, len(tree.Entries))
	for _, e := range tree.Entries {
		entries[e.Offset] = e.Tag
	}
	return treeBody{
		EntryCount: len(entries), Entries: entries, BarkTextures: texts(spt.TagBarkTexture),
		LeafTextures: texts(spt.TagLeafTexture),
		Variant:      tree.Variant(), Stop: tree.Stop,
		Payloads: Payloads(tree), Billboard: Billboard(tree, spt.Record{}),
	}
}
