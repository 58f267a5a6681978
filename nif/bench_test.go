package nif_test

import (
	"os"
	"testing"

	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/nif"
)

// benchmark runs work over the Skyrim SE meshes of the reference corpus.
func benchmark(b *testing.B, work func([]byte) error) {
	var files [][]byte
	var total int64
	for _, path := range corpus.Files(b, "corpus/nif/skyrimse", ".nif") {
		data, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		files, total = append(files, data), total+int64(len(data))
	}
	b.SetBytes(total)
	b.ReportAllocs()
	for b.Loop() {
		for _, data := range files {
			if err := work(data); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// then returns work that parses a file and goes on with it.
func then(parse func([]byte) (*nif.File, error), next func(*nif.File) error) func([]byte) error {
	return func(data []byte) error {
		f, err := parse(data)
		if err != nil || next == nil {
			return err
		}
		return next(f)
	}
}

func eachShape(decode func(nif.Shape)) func(*nif.File) error {
	return func(f *nif.File) error {
		scene, err := f.Scene()
		if err != nil {
			return err
		}
		for _, shape := range scene.Shapes {
			decode(shape)
			shape.Textures()
		}
		return nil
	}
}

func BenchmarkParse(b *testing.B) { benchmark(b, then(nif.Parse, nil)) }

func BenchmarkCheck(b *testing.B) {
	benchmark(b, then(new(nif.Parser).Parse, func(f *nif.File) error {
		_, err := f.Check()
		return err
	}))
}

func BenchmarkVertices(b *testing.B) {
	benchmark(b, then(nif.Parse, eachShape(func(s nif.Shape) { s.Geometry() })))
}

func BenchmarkVerticesWithParser(b *testing.B) {
	var g nif.Geometry
	benchmark(b, then(new(nif.Parser).Parse, eachShape(func(s nif.Shape) { s.GeometryInto(&g) })))

}

func BenchmarkRewrite(b *testing.B) {
	benchmark(b, then(nif.Parse, func(f *nif.File) error {
		_, err := f.Bytes()
		return err
	}))
}
