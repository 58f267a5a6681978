package facegen_test

import (
	"errors"
	"image"
	"io"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/facegen"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/facegentest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestTRI(t *testing.T) {
	tri := must(facegen.ParseTRI(facegentest.TRI()))
	positions := slices.Clone(tri.Positions)
	tri.Morph("SMILE").Apply(positions, 2)
	tri.Morph("blink").Apply(positions, 0.5)
	tri.Morph("blink").Apply(positions, float32(math.NaN()))
	if want := [][3]float32{{2, -4, 0}, {1, 0, 0}, {0, 0.75, 1.5}}; !slices.Equal(positions, want) ||
		tri.Morph("Frown") != nil || tri.Warnings != nil {
		t.Errorf("%v, %v", positions, tri.Warnings)
	}
}

func TestTRIWithQuadsLabelsAndVertexUVs(t *testing.T) {
	tri := must(facegen.ParseTRI(facegentest.File("FRTRI003", []uint32{1, 0, 1, 1, 1, 0, 3, 1},
		[]float32{1, 2, 3}, []uint32{0, 0, 0, 9}, uint32(0), "nose", [4]uint32{}, uint32(2), []uint16{'a', 0},
		[]float32{0.5, 0.25}, "Still", float32(math.NaN()), []int16{0, 0, 0})))
	tri.Morph("Still").Apply(tri.Positions, 1)
	if tri.UVs[0] != [2]float32{0.5, 0.25} || tri.Positions[0] != [3]float32{1, 2, 3} || len(tri.Warnings) != 1 ||
		tri.Warnings[0].Code != facegen.WarnIndex || tri.Warnings[0].Offset != 88 {
		t.Errorf("%+v", tri)
	}
}

func TestEGM(t *testing.T) {
	egm := must(facegen.ParseEGM(facegentest.EGM()))
	both, first := make([][3]float32, 2), make([][3]float32, 1)
	egm.Apply(both, []float32{2, 9}, []float32{-1})
	egm.Apply(first, []float32{1}, nil)
	if !slices.Equal(both, [][3]float32{{2, -6, 0}, {0, 0, -4}}) || first[0] != [3]float32{1, 0, 0} {
		t.Errorf("%v, %v", both, first)
	}
}

func TestEGT(t *testing.T) {
	skin := image.NewNRGBA(image.Rect(0, 0, 4, 1))
	for i := range skin.Pix {
		skin.Pix[i] = 160
	}
	must(facegen.ParseEGT(facegentest.EGT())).Apply(skin, []float32{1}, nil)
	if want := []byte{
		180, 140, 160, 160, 200, 145, 110, 160, 240, 155, 10, 160, 255, 160, 0, 160,
	}; !slices.Equal(skin.Pix, want) {
		t.Errorf("%v", skin.Pix)
	}
}

// use parses a file of any kind and applies its morphs.
func use(data []byte) ([]diag.Warning, error) {
	weights := []float32{1, -1e30, 1e30}
	f, err := facegen.Parse(data)
	switch {
	case err != nil:
		return nil, err
	case f.EGM != nil:
		f.EGM.Apply(make([][3]float32, 2), weights, weights)
	case f.EGT != nil:
		f.EGT.Apply(image.NewNRGBA(image.Rect(0, 0, 3, 5)), weights, weights)
	default:
		for _, m := range f.TRI.Morphs {
			m.Apply(f.TRI.Positions, 1)
		}
	}
	return f.Warnings(), nil
}

func TestDamage(t *testing.T) {
	for _, whole := range [][]byte{facegentest.TRI(), facegentest.EGM(), facegentest.EGT()} {
		for n := 5; n < len(whole); n++ {
			if _, err := use(whole[:n]); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("%s cut at %d: %v", whole[:5], n, err)
			}
		}
		if warnings, _ := use(append(whole, 0)); len(warnings) != 1 || warnings[0].Code != facegen.WarnTrailingData {
			t.Errorf("%s with a trailing byte: %v", whole[:5], warnings)
		}
		for at := 8; at < 24 && whole[4] == 'T'; at += 4 {
			huge := slices.Replace(slices.Clone(whole), at, at+4, 0xFF, 0xFF, 0xFF, 0xFF)
			if _, err := use(huge); !errors.As(err, new(*diag.CorruptError)) {
				t.Errorf("four billion at %d: %v", at, err)
			}
		}
	}
	for _, other := range []string{"PIRT\x00\x00\x00\x00", "FRTRI002"} {
		if _, err := use([]byte(other)); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%q: %v", other, err)
		}
	}
}

func TestCorpusReadsToTheLastByte(t *testing.T) {
	for _, name := range corpus.Files(t, "corpus/facegen", ".tri", ".egm", ".egt") {
		data := must(os.ReadFile(name))
		warnings, err := use(data)
		if (err != nil) != (facegen.Identify(data) == facegen.KindBodySlide) || warnings != nil {
			t.Errorf("%s: %v, %v", name, warnings, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(facegentest.TRI())
	f.Add(facegentest.EGM())
	f.Add(facegentest.EGT())
	f.Fuzz(func(t *testing.T, data []byte) {
		readers.Check(t, data)
		if _, err := use(data); err != nil && !errors.Is(err, errors.ErrUnsupported) &&
			!errors.As(err, new(*diag.CorruptError)) {
			t.Fatalf("an error of no known kind: %v", err)
		}
	})
}

func BenchmarkParseAndApplyEGM(b *testing.B) {
	const vertices, modes = 1500, 50
	data := facegentest.File("FREGM002", []uint32{vertices, modes}, make([]byte, modes*(4+6*vertices)))
	positions, weights := make([][3]float32, vertices), slices.Repeat([]float32{1}, modes)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		must(facegen.ParseEGM(data)).Apply(positions, weights, nil)
	}
}

func BenchmarkParseTRI(b *testing.B) {
	data := facegentest.File("FRTRI003", []uint32{1500, 3000}, make([]byte, 12*4500))
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		must(facegen.ParseTRI(data))
	}
}
