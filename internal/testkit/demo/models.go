package demo

import "github.com/byrokit/byrokit/nif/block"

// The hall is built from pieces of this size. A wall piece, and whatever stands against one, faces -Y.
const (
	tile       = 256
	wallHeight = 256
)

var (
	iron   = rgb{74, 74, 82}
	timber = rgb{150, 140, 135}
)

// models returns the meshes by their paths below the meshes folder.
func models() map[string]model {
	all := guardModels()
	for name, m := range map[string]model{
		"floor":   {newShape("floor", tile).quad(vec{-tile / 2, -tile / 2, 0}, vec{tile, 0, 0}, vec{0, tile, 0})},
		"wall":    wall(),
		"window":  append(wall(), window()...),
		"pillar":  pillar(),
		"hearth":  hearth(),
		"table":   trestle(vec{300, 92, 58}),
		"bench":   trestle(vec{250, 30, 32}),
		"shelf":   shelf(),
		"crate":   {newShape("crate", 0).box(vec{}, vec{64, 64, 64})},
		"barrel":  barrel(),
		"rug":     {newShape("rug", 0).quad(vec{-270, -150, 1}, vec{540, 0, 0}, vec{0, 300, 0})},
		"banner":  hanging(),
		"brazier": {plain(iron).lathe(vec{}, 10, 18, 0, 4, 10, 4, 56, 22, 70, 24, 78, 0, 72), fire(vec{0, 0, 72}, 1)},
		"candle":  candle(),
		"dish": {plain(rgb{225, 228, 232}).lathe(vec{}, 10, 7, 0, 12, 3, 7, 1, 0, 1).in(gold).
			lathe(vec{20, 6, 0}, 6, 3, 0, 1, 4, 4, 8, 4, 13, 0, 9)},
		"urn": {plain(rgb{60, 140, 150}).lathe(vec{}, 12, 11, 0, 21, 22, 22, 36, 10, 52).in(gold).
			lathe(vec{}, 12, 10, 52, 14, 60, 0, 54)},
		"boulder": {newShape("rock", 200).lathe(vec{}, 7, 150, -80, 160, 30, 110, 120, 0, 150)},
		"marker":  marker(),
	} {
		all["demo/"+name+".nif"] = m
	}
	return all
}

func plain(c rgb) *shape { return newShape("plain", 64).in(c) }
func wood() *shape       { return newShape("wood", 128) }

// panel adds an upright rectangle that lies a little in front of a wall, so that both vanish when seen from behind.
func (s *shape) panel(x, z, width, height, lift float64) *shape {
	return s.quad(vec{x - width/2, -lift, z}, vec{width, 0, 0}, vec{0, 0, height})
}

func wall() model {
	beams := wood().panel(0, 0, tile, 64, 1).in(timber).panel(0, 64, tile, 8, 2).panel(0, wallHeight-16, tile, 16, 2)
	beams.panel(4-tile/2, 0, 8, wallHeight, 3).panel(tile/2-4, 0, 8, wallHeight, 3)
	footing := newShape("wall", tile).box(vec{0, 8, -16}, vec{tile + 32, 16, 16})
	return model{newShape("wall", tile).panel(0, 0, tile, wallHeight, 0), beams, footing}
}

func window() model {
	panes := plain(rgb{150, 195, 240})
	panes.glow = block.Color3{0.25, 0.4, 0.6}
	for i := range 6 {
		panes.panel(float64(i%2*34-17), float64(108+i/2*36), 30, 32, 2)
	}
	return model{wood().in(timber).panel(0, 100, 80, 120, 1), panes}
}

func hanging() model {
	cloth := newShape("banner", 0).panel(0, 92, 68, 136, 4)
	cloth.cutout = true
	return model{cloth, plain(iron).panel(0, 226, 84, 5, 5)}
}

func pillar() model {
	s := newShape("rock", 128).in(rgb{255, 245, 225}).box(vec{}, vec{52, 52, 16}).
		box(vec{0, 0, wallHeight - 12}, vec{48, 48, 12})
	return model{s.lathe(vec{}, 14, 24, 16, 23, 26, 18, 32, 15, wallHeight-32, 22, wallHeight-12)}
}

func fire(base vec, size float64) *shape {
	s := plain(rgb{255, 150, 40})
	s.glow = block.Color3{1, 0.45, 0.08}
	for _, tongue := range []vec{{0, 0, 40}, {9, 4, 26}, {-8, 5, 30}, {0, -9, 22}} {
		s.lathe(base.Add(vec{tongue[0] * size, tongue[1] * size, 0}), 5, 6*size, 0, 9*size, tongue[2]*size/4, 0,
			tongue[2]*size)
	}
	return s
}

func hearth() model {
	stone := newShape("floor", 128).box(vec{0, -40, 0}, vec{200, 80, 8}).
		box(vec{0, -20, 112}, vec{130, 36, wallHeight - 112})
	stone.box(vec{-72, -26, 8}, vec{32, 48, 92}).box(vec{72, -26, 8}, vec{32, 48, 92}).in(rgb{70, 60, 55}).
		panel(0, 8, 112, 92, 4)
	logs := wood().in(timber).box(vec{0, -30, 100}, vec{196, 58, 12}).box(vec{0, -46, 8}, vec{76, 10, 9}).
		box(vec{0, -24, 8}, vec{64, 10, 9})
	return model{stone, logs, fire(vec{0, -36, 12}, 1.6)}
}

func trestle(size vec) model {
	const thickness = 6
	under := size[2] - thickness
	s := wood().box(vec{0, 0, under}, vec{size[0], size[1], thickness}).in(timber).
		box(vec{0, 0, under / 3}, vec{size[0] - 50, 6, 6})
	for _, x := range []float64{30 - size[0]/2, size[0]/2 - 30} {
		s.box(vec{x, 0, 0}, vec{10, size[1] * 0.9, 5}).box(vec{x, 0, 5}, vec{8, size[1] / 2, under - 5})
	}
	return model{s}
}

func shelf() model {
	frame, books := wood().box(vec{0, -6, 0}, vec{140, 4, 170}), plain(iron)
	frame.box(vec{-72, -20, 0}, vec{6, 32, 170}).box(vec{72, -20, 0}, vec{6, 32, 170}).
		box(vec{0, -21, 170}, vec{158, 36, 6})
	bindings := []rgb{{150, 44, 44}, {50, 76, 130}, {62, 112, 70}, {200, 170, 110}, {110, 70, 44}}
	for row := range 4 {
		z := float64(6 + 41*row)
		frame.box(vec{0, -21, z}, vec{138, 28, 4})
		for i := range 8 + random(5, row) {
			books.in(bindings[random(len(bindings), row, i)]).
				box(vec{float64((i*11 - 62) * (1 - row%2*2)), -22, z + 4}, vec{10, 22, float64(22 + random(11, i, row))})
		}
	}
	return model{frame, books}
}

func barrel() model {
	staves := wood().lathe(vec{}, 14, 23, 0, 29, 24, 29, 48, 23, 72, 21, 72, 21, 69, 0, 69)
	return model{staves, plain(iron).lathe(vec{}, 14, 26.5, 11, 28, 17).lathe(vec{}, 14, 28, 55, 26.5, 61)}
}

func candle() model {
	stick := plain(gold).lathe(vec{}, 8, 7, 0, 2, 3, 2, 12, 5, 14, 0, 14).in(rgb{255, 250, 230}).
		lathe(vec{}, 6, 2, 14, 2, 28)
	return model{stick, fire(vec{0, 0, 28}, 0.25)}
}

// marker is seen only in an editor.
func marker() model {
	s := plain(rgb{255, 0, 255}).lathe(vec{}, 4, 0, 0, 32, 64, 0, 128)
	s.name = "EditorMarker"
	return model{s}
}
