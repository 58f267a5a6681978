package bsa

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/ddsheader"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/internal/parallel"
)

const (
	maxTextureChunks = 4
	chunkSide        = 512 // smaller mip levels share a chunk
)

// plan is an archive with everything decided but the places and stored sizes of its chunks.
type plan struct {
	opts    PackOptions
	header  Header
	files   []*source // in stored order
	found   limit.Warnings
	leftOut []LeftOut
}

func (w *Writer) plan(ctx context.Context) (*plan, error) {
	if len(w.files) == 0 && len(w.leftOut) > 0 {
		return nil, fmt.Errorf("there are no files to pack: what was found, such as %q, does not belong in an archive",
			w.leftOut[0].Path)
	}
	if len(w.files) == 0 {
		return nil, errors.New("there are no files to pack")
	}
	p := &plan{opts: w.opts, leftOut: slices.Clone(w.leftOut)}
	for _, f := range w.files {
		p.files = append(p.files, new(*f))
	}
	for _, left := range p.leftOut {
		p.found.Addf(WarnLeftOut, diag.NoOffset, "%q is left out: %s", left.Path, left.Reason)
	}
	if _, err := unlessCancelled(ctx, func() (*plan, error) { return p, p.arrange() }); err != nil {
		return nil, err
	}
	if err := p.divide(ctx); err != nil {
		return nil, err
	}
	if err := p.findTwins(ctx); err != nil {
		return nil, err
	}
	p.header.Files = uint32(len(p.files))
	if p.header.Format == BSA {
		p.describeBSA()
	}
	return p, nil
}

// arrange decides all that follows from the names alone.
func (p *plan) arrange() error {
	slices.SortFunc(p.files, compareSources)
	if err := p.chooseFormat(); err != nil {
		return err
	}
	return p.order()
}

func (f *source) isDDS() bool { return strings.HasSuffix(f.key, ".dds") }

func (f *source) isTexture() bool { return f.isDDS() && f.content() == ContentTextures }

func (p *plan) chooseFormat() error {
	kinds := games[p.opts.Game]
	other := slices.IndexFunc(p.files, func(f *source) bool { return !f.isDDS() })
	if p.opts.Format == BA2Texture && other >= 0 {
		return fmt.Errorf("%q is not a DDS file, and a texture archive holds nothing else", p.files[other].path)
	}
	p.header = kinds.general
	if !p.header.isBA2() {
		return nil
	}
	if other < 0 && p.opts.Format != BA2General {
		p.header = kinds.textures
	} else if i := slices.IndexFunc(p.files, (*source).isTexture); i >= 0 {
		p.found.Addf(WarnTextureInGeneral, diag.NoOffset,
			"%q is in a general archive; %s expects textures in an archive of their own",
			p.files[i].path, p.opts.Game.Title())
	}
	return nil
}

// order sorts the files, and refuses those that the game could not tell apart.
func (p *plan) order() error {
	byPath := slices.Clone(p.files)
	for _, f := range p.files {
		f.hash = p.header.Format.Hash(f.key)
	}
	slices.SortFunc(p.files, compareSources)
	var errs []error
	for i := 1; i < len(p.files) && len(errs) < maxRefusals; i++ {
		if err := p.collision(p.files[i-1], p.files[i]); err != nil {
			errs = append(errs, err)
		}
	}
	if p.header.isBA2() {
		p.files = byPath // any order will do, and this one keeps a folder's data together
	}
	return errors.Join(errs...)
}

// collision returns an error if the game could not tell apart two files that are neighbours in hash order.
func (p *plan) collision(a, b *source) error {
	switch {
	case a.key == b.key:
		return fmt.Errorf("%q and %q collide: they are one name to the game, which ignores case", a.path, b.path)
	case a.hash == b.hash:
		return fmt.Errorf("hash collision: the game could not tell %q from %q; rename one", a.path, b.path)
	case p.header.Format == BSA && a.hash.Folder == b.hash.Folder && a.folder() != b.folder():
		return fmt.Errorf("hash collision: the game could not tell the folders of %q and %q apart; rename one",
			a.path, b.path)
	}
	return nil
}

// folder returns the name of a BSA's folder.
func (f *source) folder() string {
	if folder, _ := splitPath(f.key); folder != "" {
		return folder
	}
	return "."
}

// forEach runs do in parallel and returns the first errors in the files' order.
func (p *plan) forEach(ctx context.Context, files []*source, do func(i int, r io.Reader) error) error {
	errs := make([]error, len(files))
	err := parallel.For(ctx, p.opts.Workers, len(files), func(_, i int) {
		errs[i] = files[i].read(ctx, func(r io.Reader) error { return do(i, r) })
	})
	if err != nil {
		return err
	}
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	return errors.Join(errs[:min(len(errs), maxRefusals)]...)
}

// read opens the file for do, and adds its name to an error.
func (f *source) read(ctx context.Context, do func(io.Reader) error) error {
	r, err := f.open()
	if err == nil {
		defer r.Close()
		err = do(&sourceReader{ctx, exactReader{r: r, size: f.size, mismatch: errChanged}})
	}
	if err != nil {
		return fmt.Errorf("%q: %w", f.path, err)
	}
	return nil
}

var errChanged = errors.New("the file changed size while it was being packed")

// sourceReader fails when its context ends or its file has changed size.
type sourceReader struct {
	ctx context.Context
	exactReader
}

func (r *sourceReader) Read(p []byte) (int, error) {
	if err := context.Cause(r.ctx); err != nil {
		return 0, err
	}
	return r.exactReader.Read(p)
}

// divide decides each file's chunks, and whether they are compressed.
func (p *plan) divide(ctx context.Context) error {
	for _, f := range p.files {
		mustBePlain := p.header.Format != BA2Texture && (f.isAudio() || f.isStringTable())
		f.compress = !p.opts.Uncompressed && f.size > 0 && !mustBePlain
		f.chunks = []chunk{{size: uint32(f.size)}}
	}
	if p.header.Format != BA2Texture {
		return nil
	}
	err := p.forEach(ctx, p.files, func(i int, r io.Reader) error { return p.files[i].divideTexture(r) })
	for _, f := range p.files {
		if extra := f.size - f.skip - f.texture.header().DataSize(); err == nil && extra > 0 {
			p.found.Addf(WarnTextureSize, diag.NoOffset, "%q has %d bytes after its pixels, which are left out",
				f.path, extra)
		}
	}
	return err
}

func (f *source) divideTexture(r io.Reader) error {
	head := make([]byte, min(f.size, ddsheader.MaxSize))
	if _, err := io.ReadFull(r, head); err != nil {
		return err
	}
	h, err := ddsheader.Parse(head)
	h.CountCubes(f.size)
	switch {
	case err != nil:
		return err
	case h.Format == ddsheader.Unknown:
		return diag.Unsupportedf("a texture archive holds only DXGI formats, and this one (%s) is not; convert it",
			describePixels(h.Pixels))
	case h.Format.Bits() == 0:
		return diag.Unsupportedf("textures in %s", h.Format)
	case h.Depth > 1 || h.ArraySize > 1 || h.Cube && h.Faces != 6:
		return diag.Unsupportedf("a texture archive cannot hold a volume, an array or part of a cubemap")
	case f.size-int64(h.Size) < h.DataSize():
		return diag.Corruptf(f.size, "DDS pixels", "%d bytes of %d are there: %w",
			f.size-int64(h.Size), h.DataSize(), io.ErrUnexpectedEOF)
	}
	f.skip, f.chunks = int64(h.Size), textureChunks(h)
	f.texture = textureRecord{
		height: uint16(h.Height), width: uint16(h.Width), mips: uint8(h.Mips), format: uint8(h.Format),
		tile: pcTileMode,
	}
	if h.Cube {
		f.texture.flags = 1
	}
	return nil
}

func describePixels(p ddsheader.PixelFormat) string {
	if p.HasPalette() {
		return "with a palette"
	}
	if p.FourCC != "" {
		return fmt.Sprintf("code %q", p.FourCC)
	}
	return fmt.Sprintf("%d-bit with masks %X %X %X %X", p.Bits, p.R, p.G, p.B, p.A)
}

// textureChunks gives each large mip level a chunk, so that the game can stream it, and the small ones one together.
func textureChunks(h ddsheader.Header) []chunk {
	if h.Cube {
		return []chunk{{size: uint32(h.DataSize()), lastMip: uint16(h.Mips - 1)}}
	}
	full := ddsheader.Header{Width: chunkSide, Height: chunkSide, Format: h.Format}.MipSize(0)
	chunks := []chunk{{size: uint32(h.MipSize(0))}}
	for level := 1; level < h.Mips; level++ {
		size := h.MipSize(level)
		if last := &chunks[len(chunks)-1]; len(chunks) == maxTextureChunks || int64(last.size)+size < full {
			last.size, last.lastMip = last.size+uint32(size), uint16(level)
		} else {
			chunks = append(chunks, chunk{size: uint32(size), firstMip: uint16(level), lastMip: uint16(level)})
		}
	}
	return chunks
}

// findTwins finds identical files. It reads only those that share their size with another.
func (p *plan) findTwins(ctx context.Context) error {
	sizes := map[int64]int{}
	for _, f := range p.files {
		sizes[f.size]++
	}
	hasNoTwin := func(f *source) bool { return sizes[f.size] < 2 || f.size == 0 }
	candidates := slices.DeleteFunc(slices.Clone(p.files), hasNoTwin)
	type identity struct {
		sum      [sha256.Size]byte
		compress bool
	}
	identities := make([]identity, len(candidates))
	err := p.forEach(ctx, candidates, func(i int, r io.Reader) error {
		h, buf := sha256.New(), getBuffer(streamPiece)
		defer putBuffer(buf)
		_, err := io.CopyBuffer(h, r, *buf)
		identities[i] = identity{[sha256.Size]byte(h.Sum(nil)), candidates[i].compress}
		return err
	})
	first := map[identity]*source{}
	for i, f := range candidates {
		f.twin = first[identities[i]]
		if f.twin == nil {
			first[identities[i]] = f
		}
	}
	return err
}

// describeBSA sets the flags, content types and totals.
func (p *plan) describeBSA() {
	h, longest := &p.header, 0
	h.Flags = FlagFolderNames | FlagFileNames
	for folder := range p.folders {
		h.Folders++
		h.FolderNameBytes += uint32(len(folder[0].folder()) + 1)
	}
	for _, f := range p.files {
		_, name := splitPath(f.key)
		h.FileNameBytes += uint32(len(name) + 1)
		h.Content |= f.content()
		longest = max(longest, len(f.key))
		if f.compress {
			h.Flags |= FlagCompressed
		}
		if strings.HasSuffix(name, ".pex") { // the Creation Kit lists packed scripts only with this flag
			h.Flags |= FlagRetainNames
		}
	}
	if h.Content&ContentMeshes != 0 {
		h.Flags |= FlagRetainStrings
	}
	if h.Content&ContentSounds != 0 {
		h.Flags |= FlagRetainNames
	}
	// Skyrim Special Edition crashes on an uncompressed texture with an embedded name.
	if h.Content == ContentTextures && h.Version == 104 && longest <= 255 {
		h.Flags |= FlagEmbeddedNames
	}
	if oblivionOnly := ContentMenus | ContentShaders | ContentFonts; h.Version != 103 && h.Content&oblivionOnly != 0 {
		h.Content = h.Content&^oblivionOnly | ContentMisc
	}
	if h.Version == 105 {
		h.Content &^= ContentMisc
	}
}

// folders yields the files of each of a BSA's folders.
func (p *plan) folders(yield func([]*source) bool) {
	for rest := p.files; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].hash.Folder == rest[0].hash.Folder {
			n++
		}
		if !yield(rest[:n]) {
			return
		}
		rest = rest[n:]
	}
}
