package edit_test

import (
	"bytes"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/byrokit/byrokit/edit"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
)

func twoMeshes(texture string) fixture.Files {
	return fixture.Files{"a/one.nif": meshWith(texture), "b/two.nif": meshWith(texture)}
}

func planFor(t *testing.T, input, output string) *edit.Plan {
	options := edit.ReplaceOptions{Old: "old", New: "new", Paths: []string{input}, Output: output}
	return &fixture.Must(edit.Replace(t.Context(), options)).Plan
}

func wantFolder(t *testing.T, dir string, want fixture.Files) {
	t.Helper()
	if got := filesBelow(dir); !maps.EqualFunc(got, want, bytes.Equal) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestAPlanWritesAllOrNone(t *testing.T) {
	input, inTheWay := twoMeshes("old.dds").Folder(t), fixture.Files{"b/two.nif": []byte("mine")}
	output := inTheWay.Folder(t)
	plan := planFor(t, input, output)
	wantError(t, plan.Write(t.Context(), edit.WriteOptions{}), fs.ErrExist, "two.nif")
	wantError(t, plan.Write(t.Context(), edit.WriteOptions{DryRun: true}), fs.ErrExist)
	fixture.Must(0, plan.Write(t.Context(), edit.WriteOptions{DryRun: true, Force: true}))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	wantError(t, plan.Write(cancelled, edit.WriteOptions{Force: true}), context.Canceled)
	wantFolder(t, output, inTheWay)

	fixture.Must(0, plan.Write(t.Context(), edit.WriteOptions{Force: true}))
	wantFolder(t, output, twoMeshes("new.dds"))

	inTheWay = fixture.Files{"a/one.nif": []byte("mine"), "b": []byte("no folder")}
	output = inTheWay.Folder(t)
	wantError(t, planFor(t, input, output).Write(t.Context(), edit.WriteOptions{Force: true}), nil, "two.nif")
	wantFolder(t, output, inTheWay)
}

func TestAPlanKnowsItsInputsUnderAnyName(t *testing.T) {
	input, links := twoMeshes("old.dds").Folder(t), fixture.Files{"hard/b/other": nil}.Folder(t)
	outputs := []string{input, input + "/a/.."}
	if os.Symlink(input, filepath.Join(links, "soft")) == nil {
		outputs = append(outputs, filepath.Join(links, "soft"))
	}
	if os.Link(filepath.Join(input, "b/two.nif"), filepath.Join(links, "hard/b/two.nif")) == nil {
		outputs = append(outputs, filepath.Join(links, "hard"))
	}
	for _, output := range outputs {
		wantError(t, planFor(t, input, output).Write(t.Context(), edit.WriteOptions{Force: true}), edit.ErrInPlace)
	}
	wantFolder(t, input, twoMeshes("old.dds"))
}
