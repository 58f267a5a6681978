// Package installtest builds Data folders for tests.
package installtest

import (
	"context"
	"os"
	"path/filepath"
	"testing/fstest"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// Files maps paths with forward slashes to contents.
type Files map[string][]byte

// Write writes the files below dir.
func (f Files) Write(dir string) error {
	for name, content := range f {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Archive returns the files as an archive for a game. It panics if they cannot be packed.
func (f Files) Archive(g game.Game) []byte {
	fsys := fstest.MapFS{}
	for name, content := range f {
		fsys[name] = &fstest.MapFile{Data: content}
	}
	var out buffer
	writer := must(bsa.NewWriter(bsa.PackOptions{Game: g, Workers: 1}))
	must(0, writer.AddFS(fsys))
	must(writer.Pack(context.Background(), &out))
	return out
}

type buffer []byte

func (b *buffer) WriteAt(data []byte, at int64) (int, error) {
	*b = append(*b, make([]byte, max(int(at)+len(data)-len(*b), 0))...)
	return copy((*b)[at:], data), nil
}

// Mesh returns a NIF without geometry, whose one shader has a name and textures.
func Mesh(g game.Game, shaderName string, textures ...string) []byte {
	file := nif.New(nif.VersionOf(g))
	file.Add(&block.NiNode{})
	shader := &block.BSLightingShaderProperty{}
	shader.Name = shaderName
	shader.TextureSet.Set(file.Add(&block.BSShaderTextureSet{Textures: textures}))
	file.Add(shader)
	return must(file.Bytes())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
