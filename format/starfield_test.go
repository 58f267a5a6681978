package format_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
	"github.com/byrokit/byrokit/internal/testkit/mattest"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
)

func TestStarfieldsFiles(t *testing.T) {
	for name, test := range map[string]struct {
		data  []byte
		facts string
	}{
		"quad.MESH": {niftest.MeshFile(niftest.QuadMesh(true)), `"cull_data":1,"min":[0,0,0],"max":[2,2,0]`},
		"quad.mat":  {mattest.Layers([]string{"a.dds"}), `"textures":["a.dds"],"layers":[{"color":"a.dds"}]`},
	} {
		open := func(data []byte) *format.File {
			f, err := format.NewFile(name, bytes.NewReader(data), int64(len(data)), format.Options{})
			if err != nil {
				t.Fatal(err)
			}
			return f
		}
		f := open(test.data)
		if warnings, err := f.Verify(t.Context()); err != nil || warnings != nil {
			t.Errorf("%s: got %v and %v", name, warnings, err)
		}
		if facts, err := f.Facts(t.Context()); err != nil || !strings.Contains(string(facts), test.facts) {
			t.Errorf("%s: got %s and %v", name, facts, err)
		}
		fieldtest.Check(t, name, test.data, f.Fields(), fieldtest.Options{})
		if _, err := open(test.data[:40]).Verify(t.Context()); err == nil {
			t.Errorf("%s is taken for sound when it is cut", name)
		}
	}
}
