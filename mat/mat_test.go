package mat_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
	"github.com/byrokit/byrokit/internal/testkit/mattest"
	"github.com/byrokit/byrokit/mat"
)

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func parse(t *testing.T, data []byte) *mat.Material {
	t.Helper()
	m, err := mat.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	fieldtest.Check(t, m.Name, data, mat.Tree(data), fieldtest.Options{})
	return m
}

func TestSamples(t *testing.T) {
	dir, tried := corpus.Path(t, "samples", "mesh"), 0
	for line := range bytes.Lines(read(t, filepath.Join(dir, "expected.jsonl"))) {
		var want struct {
			File              string
			Objects           int
			Imports, Textures []string
		}
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(want.File, ".mat") {
			continue
		}
		tried++
		m := parse(t, read(t, filepath.Join(dir, want.File)))
		// The answers also list the names of shaders.
		paths := slices.DeleteFunc(want.Textures, func(text string) bool { return !strings.Contains(text, `\`) })
		if m.NumObjects != want.Objects || !slices.Equal(m.Imports, want.Imports) ||
			!slices.Equal(slices.Sorted(slices.Values(m.Textures)), paths) {
			t.Errorf("%s: got %+v", want.File, m)
		}
		if len(m.Layers) != 1 || m.Layers[0][mat.Color] != m.Textures[0] || m.Inherits != nil {
			t.Errorf("%s: has the layers %v and inherits %v", want.File, m.Layers, m.Inherits)
		}
	}
	if tried == 0 {
		t.Error("the samples have no material")
	}
}

func TestLayersAndTheirTree(t *testing.T) {
	plain := mattest.Layers([]string{"a.dds", "", "c.dds"}, []string{"d.dds", "a.dds"})
	saved := append([]byte("\xEF\xBB\xBF"), bytes.ReplaceAll(plain, []byte("\n"), []byte("\r\n"))...)
	for _, data := range [][]byte{plain, saved} {
		m := parse(t, data)
		const want = "[map[color:a.dds opacity:c.dds] map[color:d.dds normal:a.dds]] [a.dds c.dds d.dds]"
		if got := fmt.Sprint(m.Layers, m.Textures); got != want {
			t.Errorf("got %s", got)
		}
		path, err := field.Find(mat.Tree(data), field.ParsePath("objects[3].components[2].data.file_name"))
		if err != nil || path.Value() != "c.dds" || path.Asset != field.Texture || string(path.Data) != `"c.dds"` {
			t.Errorf("got %+v and %v", path, err)
		}
	}
}

func TestTexturesWithoutLayersMakeOne(t *testing.T) {
	texture := mattest.Component("BSMaterial::MRTextureFile", 1, "FileName", "n.dds")
	m, err := mat.Parse(mattest.File(mattest.Object("", "", texture)))
	if err != nil || len(m.Layers) != 1 || m.Layers[0][mat.Normal] != "n.dds" {
		t.Errorf("got %+v and %v", m, err)
	}
}

func TestParentsFillWhatAnObjectLeavesOut(t *testing.T) {
	texture := func(slot int, path string) string {
		return mattest.Component("BSMaterial::MRTextureFile", slot, "FileName", path)
	}
	m := parse(t, mattest.File(
		mattest.Object("", `materials\rock.mat`, mattest.Component("BSMaterial::LayerID", 0, "ID", "res:a")),
		mattest.Object("res:A", "", mattest.Component("BSMaterial::MaterialID", 0, "ID", "res:B")),
		mattest.Object("res:B", "", mattest.Component("BSMaterial::TextureSetID", 0, "ID", "res:C")),
		mattest.Object("res:C", "res:D", texture(0, "own.dds"), texture(2, "")),
		mattest.Object("res:D", "res:E", texture(0, "hidden.dds"), texture(1, "inherited.dds"),
			texture(2, "cleared.dds")),
	))
	got := fmt.Sprint(m.Layers, m.Inherits)
	if got != `[map[color:own.dds normal:inherited.dds]] [materials\rock.mat res:E]` {
		t.Errorf("got %s", got)
	}
}

func TestBadFilesNameTheirCause(t *testing.T) {
	for cause, data := range map[string]string{
		"not with JSON":     "%YAML 1.1",
		"no list of":        `{"Version": 1}`,
		"closing brace":     `{"Objects": []}}`,
		"invalid character": `{"Objects": [,]}`,
		"form a cycle":      string(mattest.File(mattest.Object("res:A", "res:A"))),
		"unsupported: a material saved as UTF-16": "\xFF\xFE{\x00}\x00",
		"unsupported: a material of more than":    `{"Objects": ` + strings.Repeat("[", 100),
	} {
		_, err := mat.Parse([]byte(data))
		_, isCorrupt := errors.AsType[*diag.CorruptError](err)
		if err == nil || !strings.Contains(err.Error(), cause) || isCorrupt == errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func TestACutFileShowsWhatComesBefore(t *testing.T) {
	data := mattest.Layers([]string{"a.dds"})
	for size := range bytes.LastIndexByte(data, '}') {
		_, err := field.Collect(mat.Tree(data[:size]))
		if corrupt, ok := errors.AsType[*diag.CorruptError](err); !ok || corrupt.Offset > int64(size) {
			t.Fatalf("cut at %d: %v", size, err)
		}
	}
	name, err := field.Find(mat.Tree(data[:len(data)/2]), field.ParsePath("objects[0].components[0].data.name"))
	if err != nil || name.Text != "Test" {
		t.Errorf("got %q and %v", name.Text, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(mattest.Layers([]string{"a.dds"}))
	f.Add([]byte(`{"Objects":[{"ID":"a","Parent":"a"}],"Import":["x",1,null,[]],"":{},"a":true,"A":2}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, err := mat.Parse(data)
		end := int64(0)
		treeErr := field.Walk(mat.Tree(data), func(path field.Path, f field.Field) error {
			if f.Offset != end {
				t.Fatalf("%v is at %d, not at %d", path, f.Offset, end)
			}
			if f.IsLeaf() {
				end = f.End()
			}
			return nil
		})
		if (err == nil) != (treeErr == nil) || err == nil && end != int64(len(data)) {
			t.Fatalf("parsing gives %v; the tree ends at %d with %v", err, end, treeErr)
		}
	})
}
