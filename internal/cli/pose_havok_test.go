package cli

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/hkxtest"
)

func TestAHavokSkeletonThatLacksBonesPointsToTheMesh(t *testing.T) {
	testdata := filepath.Join(corpus.Repository(t), "testdata")
	bare := hkxtest.File{Skeleton: []hkxtest.Bone{{Name: "Root", Parent: -1}}}
	dir := fixture.Files{"bare.hkx": bare.Bytes()}.Folder(t)
	for skeleton, want := range map[string]bool{
		filepath.Join(dir, "bare.hkx"):                                          true,
		filepath.Join(testdata, "Samples/Havok/meshes/demo/guard/skeleton.hkx"): false,
	} {
		var messages strings.Builder
		status := Byrokit([]string{
			"export", filepath.Join(testdata, "Data", "Base.bsa"), "meshes/demo/guard/cuirass.nif",
			"--skeleton", skeleton, "-o", filepath.Join(t.TempDir(), "out.glb"),
		}, io.Discard, &messages)
		if status != 0 || strings.Contains(messages.String(), "name the skeleton's .nif") != want {
			t.Errorf("%s: status %d and %q", skeleton, status, messages.String())
		}
	}
}
