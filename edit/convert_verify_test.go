package edit

import (
	"strings"
	"testing"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

func TestReadingBackNoticesAWrongMesh(t *testing.T) {
	input := niftest.Sample(nif.VersionOf(game.Skyrim)).Encode()
	c := newMeshConverter(fixture.Must(nif.Parse(input)), ConvertOptions{Game: game.SkyrimSE})
	result := fixture.Must(c.convert())
	floor := func(f *nif.File) *block.BSTriShape { return f.Blocks[1].(*block.BSTriShape) }
	for want, spoil := range map[string]func(*nif.File){
		"its positions differ": func(f *nif.File) { floor(f).Vertices.Positions[3][0]++ },
		"its normals differ":   func(f *nif.File) { floor(f).Vertices.Normals[3][0] += 2 },
		"its triangles differ": func(f *nif.File) { floor(f).Triangles = floor(f).Triangles[:1] },
		"transform":            func(f *nif.File) { floor(f).Transform.Scale = 2 },
		"is lost":              func(f *nif.File) { floor(f).Shader.Set(-1) },
		"its bytes differ":     func(f *nif.File) { f.Blocks[0].(*block.NiNode).Children[0].Set(2) },
		"its weights or partitions differ": func(f *nif.File) {
			f.Blocks[len(f.Blocks)-1].(*block.NiSkinPartition).Vertices.BoneIndices[0][0] = 1
		},
	} {
		file := fixture.Must(nif.Parse(result))
		spoil(file)
		if err := c.verify(input, fixture.Must(file.Bytes())); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}
