package export

import (
	"context"
	"errors"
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
	opacity string  // a texture whose red becomes the alpha
	palette string
	row     int             // of the palette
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
	files      *datadir.FS
	limit      int // texels in one texture
	paths      map[string]string
	layers     map[string]func() *image.NRGBA // of terrain, by name; each file is decoded once
	palettes   map[string]*image.NRGBA        // by path; nil for one that cannot be had
	layerFiles map[string]func() *image.NRGBA // the same as layers, by path
	memory     *semaphore.Weighted

	mutex    sync.Mutex
	outcomes map[string]error
	reduced  map[string]bool
}

func newLibrary(files *datadir.FS) *library {
	return &library{
		files:      files,
		paths:      map[string]string{},
		layers:     map[string]func() *image.NRGBA{},
		layerFiles: map[string]func() *image.NRGBA{},
		palettes:   map[string]*image.NRGBA{},
		memory:     semaphore.NewWeighted(decodeBytes),
		outcomes:   map[string]error{},
		reduced:    map[string]bool{},
	}
}

// loadTextures makes the textures of a subject's materials. A file is decoded once for all the textures that are made
// from it, however many palette rows, blend modes or degrees of gloss they differ by.
func loadTextures[T any](ctx context.Context, s *subject, options Options, form textureForm[T]) (*textures[T], error) {
	t := &textures[T]{library: newLibrary(options.Files), uses: map[*scene.Material]recipes{}, loaded: map[recipe]*T{}}
	all := t.planAll(ctx, s.materials, form)
	present := 0
	for _, r := range all {
		if t.outcomes[r.path] == nil {
			present++
		}
	}
	t.limit = min(max(form.texels/max(present, 1), 1), form.textureTexels)
	batches := bySource(all)
	failures := make([]error, len(batches))
	err := parallel.For(ctx, options.Workers, len(batches), func(_, i int) {
		t.makeBatch(ctx, batches[i], func(r recipe, img *image.NRGBA) {
			texture, err := form.finish(r, img)
			t.mutex.Lock()
			defer t.mutex.Unlock()
			t.loaded[r] = texture
			failures[i] = errors.Join(failures[i], err)
		})
	})
	if err := errors.Join(append(failures, err)...); err != nil {
		return nil, err
	}
	t.reportOn(s)
	return t, nil
}

// planAll notes the recipes of each material, and returns all of them, each once.
func (t *textures[T]) planAll(ctx context.Context, materials []*scene.Material, form textureForm[T]) (all []recipe) {
	seen := map[recipe]bool{{}: true}
	for _, m := range materials {
		var use recipes
		use.base, use.normal, use.glow = t.plan(ctx, m, form.bakesBlend)
		if form.mapsRoughness {
			use.roughness = t.planRoughness(m)
		}
		t.uses[m] = use
		for _, r := range []recipe{use.base, use.normal, use.glow, use.roughness} {
			if !seen[r] {
				seen[r] = true
				all = append(all, r)
			}
		}
	}
	return all
}

// bySource gathers the recipes that start from the same pixels.
func bySource(all []recipe) (batches [][]recipe) {
	places := map[recipe]int{}
	for _, r := range all {
		source := recipe{path: r.path, normal: r.normal, opacity: r.opacity, terrain: r.terrain}
		place := memo(places, source, func() int { return len(batches) })
		if place == len(batches) {
			batches = append(batches, nil)
		}
		batches[place] = append(batches[place], r)
	}
	return batches
}

// plan returns the recipes of the textures that the outputs show.
func (l *library) plan(ctx context.Context, m *scene.Material, bakesBlend bool) (base, normal, glow recipe) {
	if m.Terrain != nil {
		base.terrain = m.Terrain
		l.planLayers(ctx, m.Terrain)
	} else if path := l.resolve(m.Textures.BaseColor); path != "" {
		base.path, base.opacity = path, l.resolve(m.Textures.Opacity)
		base.palette, base.row = l.planPalette(ctx, m)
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

// planPalette returns a material's palette and the row that it reads, or "" if it has none that can be had.
// Palettes are small, and decoding them now lets the materials that read the same row share a texture.
func (l *library) planPalette(ctx context.Context, m *scene.Material) (path string, row int) {
	path = l.resolve(m.Textures.Palette)
	if path == "" {
		return "", 0
	}
	palette := memo(l.palettes, path, func() (img *image.NRGBA) {
		l.read(ctx, path, false, paletteTexels, func(decoded *image.NRGBA) { img = decoded })
		return img
	})
	if palette == nil {
		return "", 0
	}
	return path, int(clamp(m.PaletteRow, 0, 1) * float32(palette.Rect.Dy()-1))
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
	path, found := l.find(name)
	path = memo(l.paths, text.Fold(path), func() string { return path })
	if !found && path != "" {
		l.outcomes[path] = fs.ErrNotExist
	}
	return path
}

// find looks for a texture below the folder "textures", and then under the very name that it is given.
func (l *library) find(name string) (path string, found bool) {
	if l.files == nil {
		return strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"), false
	}
	path, found = l.files.Texture(name)
	if found || path == "" {
		return path, found
	}
	if verbatim, ok := l.files.Resolve(name); ok {
		return verbatim, true
	}
	return path, false
}

// reportOn reports on every texture that was asked for.
func (l *library) reportOn(s *subject) {
	for _, path := range slices.Sorted(maps.Keys(l.outcomes)) {
		err := l.outcomes[path]
		if err == nil {
			s.report.Textures++
			continue
		}
		if errors.Is(err, errors.ErrUnsupported) {
			s.warnf(WarnUnsupportedTexture, "%s: %v", path, err)
			continue
		}
		s.report.MissingTextures = append(s.report.MissingTextures, path)
		if !errors.Is(err, fs.ErrNotExist) {
			s.warnf(WarnBadTexture, "%s: %v", path, err)
		}
	}
}

// makeBatch makes the textures of recipes that have one source, unless that is missing, and hands each to use.
// Each image is use's own, to keep or change.
func (l *library) makeBatch(ctx context.Context, batch []recipe, use func(recipe, *image.NRGBA)) {
	first := batch[0]
	if first.terrain != nil {
		if img := l.paintTerrain(first.terrain); img != nil {
			use(first, img)
		}
		return
	}
	var opacity *image.NRGBA
	if first.opacity != "" {
		l.read(ctx, first.opacity, false, l.limit, func(img *image.NRGBA) { opacity = img })
	}
	l.read(ctx, first.path, first.normal, l.limit, func(source *image.NRGBA) {
		if opacity != nil {
			applyOpacity(source, opacity)
		}
		if first.normal { // its alpha is a specular mask
			eachTexel(source, func(p *[4]uint8) { p[3] = 255 })
		}
		for i, r := range batch {
			if ctx.Err() != nil {
				return
			}
			img := *source
			if i < len(batch)-1 { // The last takes the source's own pixels.
				img.Pix = slices.Clone(source.Pix)
			}
			if r.palette != "" {
				applyPalette(&img, l.palettes[r.palette], r.row)
			}
			use(r, &img)
		}
	})
}

// applyOpacity gives each texel, as its alpha, the red at the same place in a texture of any size.
func applyOpacity(img, opacity *image.NRGBA) {
	size, from := img.Rect.Size(), opacity.Rect.Size()
	for y := range size.Y {
		for x := range size.X {
			img.Pix[img.PixOffset(x, y)+3] = opacity.NRGBAAt(x*from.X/size.X, y*from.Y/size.Y).R
		}
	}
}

// applyPalette gives each texel the colour that its green picks from a row of the palette.
func applyPalette(img, palette *image.NRGBA, row int) {
	colors := palette.Pix[row*palette.Stride:]
	last := palette.Rect.Dx() - 1
	eachTexel(img, func(p *[4]uint8) { copy(p[:3], colors[4*(int(p[1])*last/255):]) })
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

// decode reads and decodes a file while it holds a share of the memory, so that large textures wait for one another.
func (l *library) decode(
	ctx context.Context, path string, normal bool, limit int, use func(*image.NRGBA),
) (reduced bool, err error) {
	if l.files == nil {
		return false, fs.ErrNotExist
	}
	info, err := l.files.Stat(path)
	if err != nil {
		return false, err
	}
	if info.Size() > maxTextureBytes {
		return false, diag.Unsupportedf("a texture file of %d bytes; the limit is %d MiB",
			info.Size(), maxTextureBytes>>20)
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

// decodeWithin decodes the largest mip of at most limit texels. If none is so small, it halves the smallest.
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
		return nil, false, diag.Unsupportedf("a smallest mip of %d texels; the limit is %d",
			texels(mip), maxDecodedTexels)
	}
	img, err = texture.Image(dds.ImageOptions{Mip: mip, NormalMap: normal})
	if err != nil {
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
