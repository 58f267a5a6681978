package demo

import (
	"image"
	"image/color"

	"github.com/byrokit/byrokit/internal/ddsheader"
	"github.com/byrokit/byrokit/internal/testkit/ddstest"
)

func textures() map[string][]byte {
	files := map[string][]byte{
		"textures/demo/flat_n.dds":        ddstest.Raw(ddsheader.BGRA8, 1, 1, []byte{255, 128, 128, 255}),
		"textures/trees/leaves/oak.dds":   ddstest.BC1(tree(rgb{74, 122, 48}, 1)),
		"textures/trees/leaves/maple.dds": ddstest.BC1(tree(rgb{196, 104, 36}, 2)),
	}
	for name, img := range map[string]*image.NRGBA{
		"wall":   masonry(rgb{168, 156, 136}, 42, 16),
		"floor":  masonry(rgb{122, 120, 118}, 32, 32),
		"wood":   paint(128, 128, func(x, y int) rgb { return planks(rgb{132, 88, 50}, x, y) }),
		"crate":  paint(128, 128, crate),
		"rug":    paint(256, 128, rug),
		"banner": banner(rgb{40, 64, 140}),
		"plain":  speckled(rgb{215, 215, 215}, 32, 16),
		"grass":  speckled(rgb{92, 126, 58}, 64, 44),
		"dirt":   speckled(rgb{138, 112, 78}, 64, 36),
		"rock":   speckled(rgb{138, 136, 130}, 64, 40),
	} {
		files["textures/demo/"+name+".dds"] = ddstest.BC1(img)
	}
	return files
}

type rgb [3]int

var (
	hole = rgb{-1}
	gold = rgb{214, 170, 74}
)

// times scales the colour by a percentage.
func (c rgb) times(percent int) rgb {
	for i := range c {
		c[i] = min(c[i]*percent/100, 255)
	}
	return c
}

func paint(width, height int, at func(x, y int) rgb) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			if c := at(x, y); c != hole {
				img.SetNRGBA(x, y, color.NRGBA{byte(c[0]), byte(c[1]), byte(c[2]), 255})
			}
		}
	}
	return img
}

// random returns a number below n that depends only on the keys.
func random(n int, keys ...int) int {
	h := uint32(0x9E3779B9)
	for _, key := range keys {
		h = (h ^ uint32(key)) * 0x85EBCA6B
		h = (h ^ h>>15) * 0xC2B2AE35
	}
	return int((h ^ h>>16) % uint32(n))
}

// noise returns a number from 0 to 100 that changes smoothly over steps of size and repeats after period.
func noise(x, y, size, period int) int {
	corner := func(i, j int) int { return random(101, (x/size+i)%(period/size), (y/size+j)%(period/size), size) }
	u, v := x%size, y%size
	top, bottom := corner(0, 0)*(size-u)+corner(1, 0)*u, corner(0, 1)*(size-u)+corner(1, 1)*u
	return (top*(size-v) + bottom*v) / (size * size)
}

// grain returns a percentage within amount/2 of 100.
func grain(x, y, period, amount int) int {
	return 100 + (noise(x, y, 16, period)+noise(x, y, 4, period)+random(101, x, y)-150)*amount/300
}

func abs(n int) int { return max(n, -n) }

func speckled(c rgb, side, amount int) *image.NRGBA {
	return paint(side, side, func(x, y int) rgb { return c.times(grain(x, y, side, amount)) })
}

func masonry(c rgb, width, height int) *image.NRGBA {
	const side = 128
	return paint(side, side, func(x, y int) rgb {
		row, perRow := y/height, side/width
		along := (x + row%2*width/2 + random(width/4, row)) % side * perRow
		u, v := along%side/perRow, y%height
		light := 88 + random(22, along/side, row)
		switch {
		case u == 0 || v == 0:
			light = 58
		case u == 1 || v == 1:
			light += 9
		}
		return c.times(light).times(grain(x, y, side, 26))
	})
}

// planks run along x.
func planks(c rgb, x, y int) rgb {
	if y%16 == 0 {
		return c.times(55)
	}
	return c.times(78 + random(18, y/16) + noise(x, y*8, 16, 128)/4)
}

func crate(x, y int) rgb {
	pine := rgb{184, 140, 86}
	across, down := min(x, 127-x), min(y, 127-y)
	switch edge, brace := min(across, down), abs(x-y); {
	case abs(across-8)+abs(down-8) < 3:
		return rgb{60, 56, 54}
	case edge < 16 && across < down:
		return planks(pine, y, x).times(84)
	case edge < 16:
		return planks(pine, x, y).times(84)
	case edge < 18 || brace == 11 || brace == 12:
		return pine.times(42)
	case brace < 11:
		return planks(pine, x, brace+1).times(90)
	}
	return planks(pine, x, y)
}

func rug(x, y int) rgb {
	red, navy, cream := rgb{140, 34, 38}, rgb{36, 50, 88}, rgb{222, 204, 164}
	lozenge := func(period int) int { return abs(x%period-period/2) + abs(y%period-period/2) }
	c := red
	switch edge, medallion := min(x, 255-x, y, 127-y), abs(x-128)/2+abs(y-64); {
	case edge < 2 || edge == 14 || edge == 15:
		c = gold
	case edge < 14 && lozenge(16) < 4:
		c = cream
	case edge < 14:
		c = navy
	case medallion < 40:
		c = []rgb{gold, red, cream, navy, navy, navy, gold, red, red, cream}[medallion/4]
	case lozenge(16) < 2:
		c = gold
	}
	return c.times(grain(x, y, 256, 16))
}

func banner(field rgb) *image.NRGBA {
	return paint(64, 128, func(x, y int) rgb {
		across := abs(2*x-63) / 2
		hem, emblem := 127-y-across*3/4, across*3/2+abs(y-52)
		c := field
		switch {
		case hem < 0:
			return hole
		case hem < 5 || across > 27 || y < 6 || emblem < 9 || emblem > 21 && emblem < 28:
			c = gold
		}
		return c.times(88 + abs(x%22-11)*2)
	})
}

// tree paints a trunk under a crown of round clumps.
func tree(leaf rgb, seed int) *image.NRGBA {
	return paint(128, 128, func(x, y int) rgb {
		for clump := range 44 {
			row := random(62, clump, seed)
			spread := 16 + min(row, 26)
			dx, dy := x-(64-spread+random(2*spread, clump, seed, 1)), y-(18+row)
			if radius := 10 + random(7, x/2, y/2, clump); dx*dx+dy*dy < radius*radius {
				return leaf.times(120 - row/2 - dy*3/2 - dx/2 + random(24, x/2, y/2))
			}
		}
		if y > 60 && abs(x-64) < 4+max(y-116, 0)/3 {
			return rgb{92, 68, 46}.times(90 - (x-64)*4 + random(20, x, y/6))
		}
		return hole
	})
}
