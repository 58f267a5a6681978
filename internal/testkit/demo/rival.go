package demo

import (
	"github.com/byrokit/byrokit/internal/testkit/ddstest"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
)

// Mods returns the content of testdata/Mods by path. Its one mod has the faults that mods often have: a copy of the
// crate that undoes Mod.esp's change, a deleted reference, a mesh that it lacks and a texture that nothing uses.
func Mods() map[string][]byte {
	plugin := header(0, "Adds a throne.", "Base.esm").Bytes(
		esmtest.Top("STAT", static(idCrate, "Crate"), static(idOwn+0x1000, "Throne")),
		esmtest.Interiors(hall("Throne Room",
			esmtest.Record("REFR", idMoved).With(esmtest.Deleted),
			place(idOwn+0x1000, 0, 300, 0, 180).ref(idOwn+0x1001))))
	return map[string][]byte{
		"Rival/Rival.esp":               plugin,
		"Rival/textures/demo/spare.dds": ddstest.BC1(banner(rgb{40, 120, 60})),
	}
}
