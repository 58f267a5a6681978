package export

import (
	"context"
	"image"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/scene"
)

// planLayers prepares the decoding of a terrain's textures, each file once however its name is spelled.
func (l *library) planLayers(ctx context.Context, t *scene.Terrain) {
	for _, layer := range t.Layers {
		if l.layers[layer.Texture] != nil {
			continue
		}
		path := l.resolve(layer.Texture)
		if l.layerFiles[path] == nil {
			l.layerFiles[path] = sync.OnceValue(func() *image.NRGBA { return l.readLayer(ctx, path, t.Repeat) })
		}
		l.layers[layer.Texture] = l.layerFiles[path]
	}
}

// readLayer decodes a texture of terrain at about the size that one repeat has in the painting, or returns nil.
func (l *library) readLayer(ctx context.Context, path string, repeat float32) (img *image.NRGBA) {
	if path != "" {
		side := max(int(1.5*float32(l.terrainSide())/clamp(repeat, 1, terrainSide)), 1)
		l.read(ctx, path, false, side*side, func(decoded *image.NRGBA) { img = decoded })
	}
	return img
}

func (l *library) terrainSide() int {
	side := terrainSide
	for side*side > l.limit {
		side /= 2
	}
	return side
}

// paintTerrain blends the layers of a patch into one texture, which glTF and the rasteriser can both show.
// It returns nil if no layer has a texture.
func (l *library) paintTerrain(t *scene.Terrain) *image.NRGBA {
	sources := make([]*image.NRGBA, len(t.Layers))
	for i, layer := range t.Layers {
		sources[i] = l.layers[layer.Texture]()
	}
	if !slices.ContainsFunc(sources, func(img *image.NRGBA) bool { return img != nil }) {
		return nil
	}
	side, repeat := l.terrainSide(), clamp(t.Repeat, 1, terrainSide)
	painting := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		u, v := (float32(i%side)+0.5)/float32(side), (float32(i/side)+0.5)/float32(side)
		var sum mgl32.Vec3
		var total float32
		for k := len(sources) - 1; k >= 0; k-- {
			weight := 1 - total
			if k > 0 {
				weight = weightAt(t.Layers[k].Weights, t.Side, u, v)
			}
			if weight > 0 {
				sum = sum.Add(colorAt(sources[k], u*repeat, v*repeat).Mul(weight))
				total += weight
			}
		}
		for k, v := range sum {
			painting.Pix[4*i+k] = uint8(v/total + 0.5)
		}
		painting.Pix[4*i+3] = 255
	}
	return painting
}

// weightAt interpolates a square grid, for u and v below 1.
func weightAt(grid []float32, side int, u, v float32) float32 {
	if side < 2 || len(grid) != side*side {
		return 0
	}
	x, y := u*float32(side-1), v*float32(side-1)
	fx, fy, near := x-float32(int(x)), y-float32(int(y)), grid[int(y)*side+int(x):]
	return clamp((near[0]*(1-fx)+near[1]*fx)*(1-fy)+(near[side]*(1-fx)+near[side+1]*fx)*fy, 0, 1)
}

// colorAt returns the nearest texel of a repeating image, or grey if there is none.
func colorAt(img *image.NRGBA, u, v float32) mgl32.Vec3 {
	if img == nil {
		return mgl32.Vec3{missingGrey, missingGrey, missingGrey}
	}
	size := img.Rect.Size()
	c := img.NRGBAAt(int(u*float32(size.X))%size.X, int(v*float32(size.Y))%size.Y)
	return mgl32.Vec3{float32(c.R), float32(c.G), float32(c.B)}
}
