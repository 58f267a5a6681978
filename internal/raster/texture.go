package raster

import (
	"encoding/binary"
	"image"
	"math"
)

// Texture is an image with its mip levels.
type Texture struct {
	levels []level
	solid  bool // every texel is opaque
}

type level struct {
	width, height int
	pix           []uint8
}

// NewTexture makes a texture that shares the pixels of an image, which must not be empty or part of a larger one.
func NewTexture(img *image.NRGBA) *Texture {
	t := &Texture{solid: img.Opaque()}
	for {
		size := img.Rect.Size()
		t.levels = append(t.levels, level{size.X, size.Y, img.Pix})
		if size.X == 1 && size.Y == 1 {
			return t
		}
		img = Halve(img)
	}
}

// Brightness returns the greatest linear channel of the texture's mean colour.
func (t *Texture) Brightness() float32 {
	r, g, b := load(t.levels[len(t.levels)-1].pix, 0).rgb()
	return decodeTable[max(r, g, b)]
}

// Halve returns an image of half the width and height, each at least 1.
func Halve(img *image.NRGBA) *image.NRGBA {
	width, height := img.Rect.Dx(), img.Rect.Dy()
	half := image.NewNRGBA(image.Rect(0, 0, max(width/2, 1), max(height/2, 1)))
	for y := range half.Rect.Dy() {
		upper, lower := img.Pix[2*y*img.Stride:], img.Pix[min(2*y+1, height-1)*img.Stride:]
		for x := range half.Rect.Dx() {
			left, right := 2*x, min(2*x+1, width-1)
			sum := load(upper, left) + load(upper, right) + load(lower, left) + load(lower, right)
			mean := (sum + 2*laneOnes) >> 2 & laneMask
			binary.LittleEndian.PutUint32(half.Pix[y*half.Stride+4*x:], uint32(mean|mean>>24))
		}
	}
	return half
}

// texel holds red, blue, green and alpha in 16 bits each, so that one multiplication weighs all four.
type texel uint64

const (
	laneOnes = 0x0001_0001_0001_0001
	laneMask = 0xff * laneOnes
)

func load(pix []uint8, i int) texel {
	v := texel(binary.LittleEndian.Uint32(pix[4*i:]))
	return (v | v<<24) & laneMask
}

// mix moves from t to other by weight/256.
func (t texel) mix(other, weight texel) texel {
	return (t*(256-weight) + other*weight + 128*laneOnes) >> 8 & laneMask
}

func (t texel) rgb() (r, g, b uint8) { return uint8(t), uint8(t >> 32), uint8(t >> 16) }
func (t texel) alpha() float32       { return float32(uint8(t>>48)) * (1.0 / 255) }

// neighbours returns the two texels on either side of a coordinate, and the weight of the second.
func neighbours(v float32, size int, clamp bool) (first, second int, weight texel) {
	if !clamp {
		v -= float32(math.Floor(float64(v)))
	}
	fixed := int(saturate(v)*float32(size<<8)) - 128
	first, second = fixed>>8, fixed>>8+1
	switch {
	case first < 0 && clamp:
		first = 0
	case first < 0:
		first = size - 1
	case second == size && clamp:
		second = first
	case second == size:
		second = 0
	}
	return first, second, texel(fixed & 255)
}

func (l *level) bilinear(u, v float32, s *Surface) texel {
	x0, x1, wx := neighbours(u, l.width, s.ClampU)
	y0, y1, wy := neighbours(v, l.height, s.ClampV)
	y0, y1 = y0*l.width, y1*l.width
	upper := load(l.pix, y0+x0).mix(load(l.pix, y0+x1), wx)
	return upper.mix(load(l.pix, y1+x0).mix(load(l.pix, y1+x1), wx), wy)
}

// footprint is where a pixel lies in a texture, and how far the next pixel to the right and below lie from it.
type footprint struct{ u, v, ux, vx, uy, vy float32 }

// axes returns the longer of the footprint's two steps, and the squares of both lengths in texels.
func (t *Texture) axes(f *footprint) (du, dv, long, short float32) {
	w, h := float32(t.levels[0].width), float32(t.levels[0].height)
	x, y := f.ux*f.ux*w*w+f.vx*f.vx*h*h, f.uy*f.uy*w*w+f.vy*f.vy*h*h
	if x > y {
		return f.ux, f.vx, x, y
	}
	return f.uy, f.vy, y, x
}

// depth returns the mip level in 256ths for a step whose square is given. A float's bits are nearly its logarithm.
func (t *Texture) depth(square float32) int {
	return min(max((int(math.Float32bits(square)&math.MaxInt32)-127<<23)>>16, 0), (len(t.levels)-1)<<8)
}

// sample filters between two mip levels, with up to four taps along a footprint that is stretched.
func (t *Texture) sample(f *footprint, s *Surface) texel {
	du, dv, long, short := t.axes(f)
	shift := 0
	for ; shift < 2 && long > 2*short && long > 1; shift++ {
		long, du, dv = long/4, du/2, dv/2
	}
	depth, taps := t.depth(long), 1<<shift
	var sum texel
	for i := range taps {
		along := float32(i) - float32(taps-1)/2
		u, v := f.u+du*along, f.v+dv*along
		tap := t.levels[depth>>8].bilinear(u, v, s)
		if weight := texel(depth & 255); weight != 0 {
			tap = tap.mix(t.levels[depth>>8+1].bilinear(u, v, s), weight)
		}
		sum += tap
	}
	return sum >> shift & laneMask
}
