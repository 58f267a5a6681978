package demo

import (
	"math"

	"github.com/byrokit/byrokit/internal/testkit/esmtest"
)

// placement is a reference that has no FormID yet.
type placement struct {
	base               uint32
	position, rotation [3]float32
	scale              float32
	flags              uint32
}

// place turns the object clockwise by degrees.
func place(base uint32, x, y, z, degrees int) placement {
	return placement{base: base, position: [3]float32{float32(x), float32(y), float32(z)},
		rotation: [3]float32{2: radians(degrees)}}
}

func radians(degrees int) float32 { return float32(float64(degrees) * (math.Pi / 180)) }

func (p placement) scaled(scale float32) placement {
	p.scale = scale
	return p
}

func (p placement) ref(id uint32) esmtest.Node {
	var more []esmtest.Field
	if p.scale != 0 {
		more = append(more, sub("XSCL", p.scale))
	}
	return esmtest.Ref(id, p.base, p.position, p.rotation, more...).With(p.flags)
}

func hall(name string, references ...esmtest.Node) esmtest.Node {
	ambient, directional := [4]byte{70, 64, 60}, [4]byte{120, 116, 110}
	return esmtest.Cell(idHall, []esmtest.Field{
		text("EDID", "DemoHall"), text("FULL", name), sub("DATA", uint16(1)), sub("XCLL", ambient, directional, [84]byte{}),
	}, references...)
}

// shell returns a floor of four tiles by three around the origin, and its walls.
func shell() []placement {
	var all []placement
	for i, x := range []int{-384, -128, 128, 384} {
		piece := []uint32{idWindow, idWall, idWall, idWindow}[i]
		all = append(all, place(piece, x, 384, 0, 0), place(piece, x, -384, 0, 180))
		for y := -tile; y <= tile; y += tile {
			all = append(all, place(idFloor, x, y, 0, 0))
		}
	}
	for i, piece := range []uint32{idWall, idWindow, idWall} {
		all = append(all, place(piece, 512, (i-1)*tile, 0, 90), place(piece, -512, (i-1)*tile, 0, 270))
	}
	return all
}

// furniture keeps tall things to the south and west walls, which are the far ones in a picture.
func furniture() []placement {
	tilted := place(idCrate, 444, -162, 14, 0)
	tilted.rotation = [3]float32{radians(-25), 0, radians(8)}
	disabled := place(idCrate, 0, 260, 0, 0)
	disabled.flags = esmtest.Disabled
	all := []placement{
		place(idRug, 0, 0, 0, 0), place(idTable, 0, 0, 0, 0), place(idBench, 0, 80, 0, 0), place(idBench, -8, -112, 0, 3),
		place(idHearth, 0, -384, 0, 180), place(idFirelight, 0, -290, 60, 0), place(idCandle, -60, -4, 58, 0),
		place(idShelf, -512, 268, 0, 270), place(idShelf, -512, -268, 0, 270),
		place(idBanner, -152, -384, 0, 180), place(idBanner, 152, -384, 0, 180), place(idBanner, -128, 384, 0, 0),
		place(idBanner, 128, 384, 0, 0),
		place(idBrazier, -350, 190, 0, 0), place(idBrazier, 360, 60, 0, 0),
		place(idCrate, 450, -320, 0, 4), place(idCrate, 378, -326, 0, -10), place(idCrate, 446, -250, 0, -6),
		place(idCrate, 446, -300, 64, 25).scaled(0.75), tilted, disabled,
		place(idBarrel, 462, 336, 0, 0), place(idBarrel, 450, 270, 0, 40), place(idMarker, -200, -260, 0, 0),
	}
	for _, x := range []int{-100, 0, 100} {
		all = append(all, place(idDish, x, -26, 58, 0), place(idDish, x+10, 28, 58, 180))
	}
	for _, side := range []int{-1, 1} {
		all = append(all, place(idPillar, side*tile, -356, 0, 0), place(idPillar, -484, side*tile/2, 0, 0))
	}
	return all
}

func hallReferences() []esmtest.Node {
	guard := place(idGuard, -300, -170, 0, 40)
	refs := []esmtest.Node{
		esmtest.Actor(idGuardRef, guard.base, guard.position, guard.rotation).With(esmtest.Persistent),
		// Mod.esp moves this barrel to the wall and deletes this crate.
		place(idBarrel, 200, -220, 0, 0).ref(idMoved), place(idCrate, -280, -200, 0, 30).ref(idDeleted),
	}
	for i, p := range append(shell(), furniture()...) {
		refs = append(refs, p.ref(idHallRefs+uint32(i)))
	}
	return refs
}
