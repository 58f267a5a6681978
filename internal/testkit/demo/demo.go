// Package demo makes testdata/Data, a small Skyrim SE Data folder in which every byte is our own.
//
// Textures use integer arithmetic and geometry is snapped to a grid, so every processor makes the same bytes.
package demo

//go:generate go run ../../cmd/gendata ../../../testdata

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/ddstest"
	"github.com/byrokit/byrokit/internal/testkit/spttest"
)

// Files returns the content of the Data folder by path.
func Files(ctx context.Context) (map[string][]byte, error) {
	files := textures()
	files["trees/oak.spt"] = spttest.Oak("oak.dds")
	files["trees/maple.spt"] = spttest.Oak("maple.dds")
	if err := addGuardFiles(files); err != nil {
		return nil, err
	}
	for name, m := range models() {
		data, err := m.bytes(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		files["meshes/"+name] = data
	}

	data := map[string][]byte{
		"Base.esm": basePlugin(), "Mod.esp": modPlugin(), "Light.esl": lightPlugin(),
		// The archive has a blue banner, which this one overrides.
		"textures/demo/banner.dds": ddstest.BC1(banner(rgb{158, 38, 40})),
	}
	// The loose models have loose textures, so that they export without the archive.
	for _, name := range []string{
		"meshes/demo/crate.nif", "textures/demo/crate.dds", "textures/demo/flat_n.dds", "trees/oak.spt",
		"textures/trees/leaves/oak.dds",
	} {
		data[name] = files[name]
		delete(files, name)
	}
	var err error
	data["Base.bsa"], err = pack(ctx, bsa.PackOptions{Game: game.SkyrimSE}, files)
	return data, err
}

func pack(ctx context.Context, opts bsa.PackOptions, files map[string][]byte) ([]byte, error) {
	folder := fstest.MapFS{}
	for name, data := range files {
		folder[name] = &fstest.MapFile{Data: data}
	}
	w, err := bsa.NewWriter(opts)
	if err != nil {
		return nil, err
	}
	if err := w.AddFS(folder); err != nil {
		return nil, err
	}
	var archive memory
	_, err = w.Pack(ctx, &archive)
	return archive, err
}

// memory is a file that grows as it is written.
type memory []byte

func (m *memory) WriteAt(p []byte, offset int64) (int, error) {
	*m = append(*m, make([]byte, max(int(offset)+len(p)-len(*m), 0))...)
	return copy((*m)[offset:], p), nil
}
