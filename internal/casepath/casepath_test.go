package casepath

import (
	"os"
	"testing"
	"testing/fstest"
)

func TestFind(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", fstest.MapFS{"Data/Meshes/Épée.nif": {Data: []byte("blade")}}); err != nil {
		t.Fatal(err)
	}
	if data, err := os.ReadFile(Find(`data\MESHES/épée.NIF`)); string(data) != "blade" {
		t.Errorf("read %q, %v", data, err)
	}
	if got := Find(`data\none`); got != `data\none` {
		t.Errorf("a path that matches nothing became %q", got)
	}
}
