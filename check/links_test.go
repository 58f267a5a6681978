package check

import (
	"os"
	"testing"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
)

func TestInstallParsesEachMeshOnce(t *testing.T) {
	dir := fixture.Files{
		"A.esm": esmtest.Plugin{}.Bytes(
			esmtest.Top("STAT", esmtest.Record("STAT", 0x800, esmtest.Text("MODL", "a.nif")))),
		"meshes/a.nif": installtest.Mesh(game.SkyrimSE, "", "first.dds"),
	}.Folder(t)
	install := fixture.OpenInstall(t, datadir.Options{Data: dir})
	l := installLinks(t.Context(), install, fixture.Must(install.Order(t.Context())))
	c := newChecker(Options{Install: install})
	// The mesh changes once it has been checked, so a second parse would find another texture.
	c.suits = func(f *sweep.File) []diag.Warning {
		if f.Format == format.Mesh {
			fixture.Must(0, os.WriteFile(f.Disk.Path, installtest.Mesh(game.SkyrimSE, "", "later.dds"), 0o644))
		}
		return nil
	}
	fixture.Must(0, l.follow(t.Context(), c, install.Paths()))
	absent := l.absent()
	if len(absent) != 1 || absent[0].Path != "textures/first.dds" {
		t.Errorf("got %+v", absent)
	}
}
