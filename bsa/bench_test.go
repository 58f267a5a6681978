package bsa_test

import (
	"fmt"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/game"
)

func manyFiles(n, size int) files {
	input := files{}
	for i := range n {
		input[fmt.Sprintf("meshes/architecture/set%03d/piece%05d.nif", i%200, i)] = prose(size+i%7, byte(i))
	}
	return input
}

func eachCodec(b *testing.B, run func(*testing.B, bsa.PackOptions)) {
	for _, g := range []game.Game{game.SkyrimSE, game.Fallout4} {
		b.Run(g.String(), func(b *testing.B) {
			b.ReportAllocs()
			run(b, bsa.PackOptions{Game: g})
		})
	}
}

func BenchmarkOpenAndLookup(b *testing.B) {
	eachCodec(b, func(b *testing.B, opts bsa.PackOptions) {
		data := pack(b, manyFiles(5000, 1), opts)
		for b.Loop() {
			if _, ok := open(b, data).Lookup(`Meshes\Architecture\Set001\Piece00001.nif`); !ok {
				b.Fatal("not found")
			}
		}
	})
}

func BenchmarkReadAll(b *testing.B) {
	eachCodec(b, func(b *testing.B, opts bsa.PackOptions) {
		a, buf := open(b, pack(b, manyFiles(100, 100_000), opts)), []byte{}
		b.SetBytes(100 * 100_000)
		for b.Loop() {
			for e := range a.Entries() {
				buf = must(e.ReadAll(buf))
			}
		}
	})
}

func BenchmarkPack(b *testing.B) {
	eachCodec(b, func(b *testing.B, opts bsa.PackOptions) {
		input := manyFiles(100, 100_000)
		b.SetBytes(100 * 100_000)
		for b.Loop() {
			pack(b, input, opts)
		}
	})
}
