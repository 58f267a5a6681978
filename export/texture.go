package export

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/dds"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/parallel"
	"github.com/byrokit/byrokit/internal/raster"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/scene"
)

// recipe says how to make one texture of the output. The zero value is no texture.
type recipe struct {
	path    string
	normal  bool
	gloss   float32 // if positive, the smoothness that the texture's green multiplies; the result is a roughness
	palette string
	row     float32
	blend   scene.BlendMode // to be baked in
	terrain *scene.Terrain
}

// recipes are the textures that one material shows.
type recipes struct{ base, normal, glow, roughness recipe }

// textureForm is what an output wants of its textures.
type textureForm[T any] struct {
	texels, textureTexels int  // the budget of all, and of one
	bakesBlend            bool // the output cannot add or multiply
	mapsRoughness         bool
	finish                func(recipe, *image.NRGBA) (*T, error)
}

// textures holds the textures of a subject's materials.
type textures[T any] struct {
	*library
	uses   map[*scene.Material]recipes
	loaded map[recipe]*T // without those that could not be made
}

// library reads texture files, and remembers how each one fared. Only resolve is for one goroutine at a time.
type library struct {
	files  *datadir.FS
	limit  int // texels in one texture
	paths  map[string]string
	layers map[string]func() *image.NRGBA // of terrain, by name; each is decoded once
	memory *semaphore.Weighted

	mutex    sync.Mutex
	outcomes map[string]error
	reduced  map[string]bool
}

func loadTextures[T any](ctx context.Context, s *subject, options Options, form textureForm[T]) (*textures[T], error) {
	t := &textures[T]{
		library: &library{
			files: options.Files, paths: map[string]string{}, layers: map[string]func() *image.NRGBA{},
			memory: semaphore.NewWeighted(decodeBytes), outcomes: map[string]error{}, reduced: map[string]bool{},
		},
		uses: map[*scene.Material]recipes{}, loaded: map[recipe]*T{},
	}
	var all []recipe
	present, seen := 0, map[recipe]bool{{}: true}
	for _, m := range s.materials {
		use := t.uses[m]
		use.base, use.normal, use.glow = t.plan(ctx, m, form.bakesBlend)
		if form.mapsRoughness {
			use.roughness = t.planRoughness(m)
		}
		t.uses[m] = use
		for _, r := range []recipe{use.base, use.normal, use.glow, use.roughness} {
			if !seen[r] {
				seen[r], all = true, append(all, r)
				if t.outcomes[r.path] == nil {
					present++
				}
			}
		}
	}
	t.limit = min(max(form.texels/max(present, 1), 1), form.textureTexels)
	results, failures := make([]*T, len(all)), make([]error, len(all))
	err := parallel.For(ctx, options.Workers, len(all), func(_, i int) {
		t.cook(ctx, all[i], func(img *image.NRGBA) { results[i], failures[i] = form.finish(all[i], img) })
	})
	if err := errors.Join(append(failures, err)...); err != nil {
		return nil, err
	}
	for i, r := range all {
		t.loaded[r] = results[i]
	}
	t.account(s)
	return t, nil
}

// plan returns the recipes of the textures that the outputs show.
func (l *library) plan(ctx context.Context, m *scene.Material, bakesBlend bool) (base, normal, glow recipe) {
	if m.Terrain != nil {
		base.terrain = m.Terrain
		l.planLayers(ctx, m.Terrain)
	} else if base.path = l.resolve(m.Textures.BaseColor); base.path != "" {
		base.palette, base.row = l.resolve(m.Textures.Palette), clamp(m.PaletteRow, 0, 1)
		if bakesBlend && (m.Blend == scene.BlendAdd || m.Blend == scene.BlendMultiply) {
			base.blend = m.Blend
		}
	}
	if m.Unlit {
		return base, normal, glow
	}
	if !m.ModelSpaceNormals {
		normal.path = l.resolve(m.Textures.Normal)
		normal.normal = normal.path != ""
	}
	if m.EmissiveSource != scene.EmissiveNone {
		glow.path = l.resolve(m.Textures.Glow)
	}
	return base, normal, glow
}

// planRoughness returns the recipe of a material whose file gives a smoothness. That only scales the green of its
// specular map, and is 1 even for bricks, which without the map would be mirrors.
func (l *library) planRoughness(m *scene.Material) recipe {
	if m.File == "" || m.Unlit || m.Glass || m.Smoothness <= 0 || m.Textures.Specular == "" {
		return recipe{}
	}
	return recipe{path: l.resolve(m.Textures.Specular), gloss: clamp(m.Smoothness, 0, 1)}
}

// resolve returns one path for all spellings of a texture's name, and "" for a blank one.
func (l *library) resolve(name string) string {
	path, found := strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"), false
	if l.files != nil {
		if path, found = l.files.Texture(name); !found && path != "" {
			if verbatim, ok := l.files.Resolve(name); ok {
				path, found = verbatim, true
			}
		}
	}
	path = memo(l.paths, text.Fold(path), func() string { return path })
	if !found && path != "" {
		l.outcomes[path] = fs.ErrNotExist
	}
	return path
}

// account reports on every texture that was asked for.
func (l *library) account(s *subject) {
	for _, path := range slices.Sorted(maps.Keys(l.outcomes)) {
		err := l.outcomes[path]
		if err == nil {
			s.report.Textures++
			continue
		}
		s.report.MissingTextures = append(s.report.MissingTextures, path)
		if !errors.Is(err, fs.ErrNotExist) {
			s.warnf(WarnBadTexture, "%s: %v", path, err)
		}
	}
}

// cook makes a texture and hands it to use, unless its file is missing.
func (l *library) cook(ctx context.Context, r recipe, use func(*image.NRGBA)) {
	if r.terrain != nil {
		if img := l.paintTerrain(r.terrain); img != nil {
			use(img)
		}
		return
	}
	var palette *image.NRGBA
	if r.palette != "" {
		l.read(ctx, r.palette, false, paletteTexels, func(img *image.NRGBA) { palette = img })
	}
	l.read(ctx, r.path, r.normal, l.limit, func(img *image.NRGBA) {
		if r.normal { // its alpha is a specular mask
			eachTexel(img, func(p *[4]uint8) { p[3] = 255 })
		}
		if palette != nil {
			row := palette.Pix[int(r.row*float32(palette.Rect.Dy()-1))*palette.Stride:]
			eachTexel(img, func(p *[4]uint8) { copy(p[:3], row[4*(int(p[1])*(palette.Rect.Dx()-1)/255):]) })
		}
		use(img)
	})
}

// read decodes a file to at most limit texels and hands them to use, or notes why it cannot.
func (l *library) read(ctx context.Context, path string, normal bool, limit int, use func(*image.NRGBA)) {
	reduced, err := l.decode(ctx, path, normal, limit, use)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.outcomes[path] == nil {
		l.outcomes[path] = err
	}
	if reduced && limit == l.limit {
		l.reduced[path] = true
	}
}

func (l *library) decode(ctx context.Context, path string, normal bool, limit int, use func(*image.NRGBA)) (reduced bool, err error) {
	if l.files == nil {
		return false, fs.ErrNotExist
	}
	info, err := l.files.Stat(path)
	if err != nil {
		return false, err
	} else if info.Size() > maxTextureBytes {
		return false, diag.Unsupportedf("a texture file of %d bytes; the limit is %d MiB", info.Size(), maxTextureBytes>>20)
	}
	const growth = 8 // from BC1 to pixels
	share := min(info.Size()*growth, decodeBytes)
	if err := l.memory.Acquire(ctx, share); err != nil {
		return false, err
	}
	defer l.memory.Release(share)
	data, err := l.files.ReadFile(path)
	if err != nil {
		return false, err
	}
	img, reduced, err := decodeWithin(data, normal, limit)
	if err == nil {
		use(img)
	}
	return reduced, err
}

func decodeWithin(data []byte, normal bool, limit int) (img *image.NRGBA, reduced bool, err error) {
	texture, err := dds.Parse(data)
	if err != nil {
		return nil, false, err
	}
	texels := func(mip int) int64 { width, height := texture.MipSize(mip); return int64(width) * int64(height) }
	mip := 0
	for mip < texture.Mips-1 && texels(mip) > int64(limit) {
		mip++
	}
	if texels(mip) > maxDecodedTexels {
		return nil, false, fmt.Errorf("its smallest mip has %d texels; the limit is %d", texels(mip), maxDecodedTexels)
	}
	if img, err = texture.Image(dds.ImageOptions{Mip: mip, NormalMap: normal}); err != nil {
		return nil, false, err
	}
	for img.Rect.Dx()*img.Rect.Dy() > limit {
		img = raster.Halve(img)
	}
	return img, texels(0) > int64(limit), nil
}

func eachTexel(img *image.NRGBA, change func(*[4]uint8)) {
	for i := 0; i < len(img.Pix); i += 4 {
		change((*[4]uint8)(img.Pix[i:]))
	}
}
