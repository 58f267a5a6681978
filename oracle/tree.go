package oracle

import (
	"context"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/spt"
)

// parseWhole hands the whole content of f to parse.
func parseWhole[T any](f *file, parse func([]byte) (*T, error)) (*T, error) {
	data, err := f.bytes()
	if err != nil {
		return nil, err
	}
	return parse(data)
}

func checkTree(_ context.Context, f *file) ([]diag.Warning, error) {
	tree, err := parseWhole(f, spt.Parse)
	if tree == nil {
		return nil, err
	}
	return tree.Warnings, err
}

type treeBody struct {
	EntryCount   int               `json:"entry_count"`
	Entries      map[int64]spt.Tag `json:"entries"`
	BarkTextures []string          `json:"bark_textures"`
	LeafTextures []string          `json:"leaf_textures"`
	Variant      spt.Variant       `json:"variant"`
	Stop         spt.Stop          `json:"stop"`
}

func treeFacts(_ context.Context, f *file) (any, error) {
	tree, err := parseWhole(f, spt.Parse)
	if err != nil {
		return nil, err
	}
	return newTreeBody(tree), nil
}

func newTreeBody(tree *spt.Tree) treeBody {
	texts := func(tag spt.Tag) []string {
		all := tree.Texts(tag)
		for i, raw := range all {
			all[i] = factText(raw)
		}
		return all
	}
	entries := make(map[int64]spt.Tag, len(tree.Entries))
	for _, e := range tree.Entries {
		entries[e.Offset] = e.Tag
	}
	return treeBody{
		EntryCount: len(entries), Entries: entries, BarkTextures: texts(spt.TagBarkTexture), LeafTextures: texts(spt.TagLeafTexture),
		Variant: tree.Variant(), Stop: tree.Stop,
	}
}
