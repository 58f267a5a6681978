package source

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/inflate"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/nif"
)

// File is the content of a loose file or of an archive's entry while it is being read. What its methods return is
// valid until [File.Release].
type File struct {
	Size int64
	// IsMesh, if set before the content is loaded, keeps a large mesh out of the memory that its worker keeps.
	IsMesh bool

	r        io.ReaderAt
	data     []byte    // the content, once loaded
	mesh     *nif.File // once parsed
	outlined bool      // whether mesh lacks its vertices

	pool     *Pool
	workers  []worker // those that this file may keep busy: its own, or all for a large archive or plugin
	isEntry  bool     // the progress of an entry is counted by its archive
	holding  bool     // whether it holds the pool's turn for large files
	reserved int64    // its share of the pool's memory for meshes
	counted  int64    // the bytes already reported as progress
}

// CodePage returns the code page of the file's texts.
func (f *File) CodePage() codepage.CodePage { return f.pool.opts.CodePage }

// Game returns the game that the file is meant for, if that is known.
func (f *File) Game() game.Game { return f.pool.opts.Game }

// Worker returns the index in the pool of the worker that reads f.
func (f *File) Worker() int { return f.workers[0].index }

// Workers returns how many goroutines f may keep busy.
func (f *File) Workers() int { return len(f.workers) }

// ReadAt implements [io.ReaderAt].
func (f *File) ReadAt(p []byte, offset int64) (int, error) { return f.r.ReadAt(p, offset) }

// Progress reports that the first done bytes of the file are read.
func (f *File) Progress(done int64) {
	if !f.isEntry {
		f.pool.advance(done - f.counted)
		f.counted = done
	}
}

// Bytes returns the whole content.
func (f *File) Bytes() ([]byte, error) {
	if f.data != nil {
		return f.data, nil
	}
	if large, ok := f.r.(*largeEntry); ok {
		err := f.load(large.entry)
		return f.data, err
	}
	data, err := f.room()
	if err != nil {
		return nil, err
	}
	n, err := f.r.ReadAt(data, 0)
	switch {
	case n == len(data):
		f.data = data
		return data, nil
	case errors.Is(err, io.EOF):
		return nil, diag.Corruptf(int64(n), "file", "%w: it shrank while being read", io.ErrUnexpectedEOF)
	}
	return nil, err
}

// Parse hands the whole content of f to parse.
func Parse[T any](f *File, parse func([]byte) (*T, error)) (*T, error) {
	data, err := f.Bytes()
	if err != nil {
		return nil, err
	}
	return parse(data)
}

// Mesh returns the content as a mesh. It is parsed once.
func (f *File) Mesh() (*nif.File, error) {
	if f.mesh != nil && !f.outlined {
		return f.mesh, nil
	}
	f.outlined = false
	return f.parseMesh((*nif.Parser).Parse)
}

// MeshOutline is [File.Mesh] for a caller that needs no vertices. A later call of Mesh ends the life of its result.
func (f *File) MeshOutline() (*nif.File, error) {
	if f.mesh != nil {
		return f.mesh, nil
	}
	f.outlined = true
	return f.parseMesh((*nif.Parser).Outline)
}

func (f *File) parseMesh(parse func(*nif.Parser, []byte) (*nif.File, error)) (*nif.File, error) {
	data, err := f.Bytes()
	if err != nil {
		return nil, err
	}
	f.reserveMesh()
	parser := &f.workers[0].meshes
	if f.Size > maxKeptMesh {
		parser = new(nif.Parser)
	}
	f.mesh, err = parse(parser, data)
	return f.mesh, err
}

// Plugin opens the content as a plugin.
func (f *File) Plugin() (*esm.File, error) { return esm.NewFile(f.r, f.Size) }

// Record reads the record that a walker of f stands at. One that may be large waits its turn.
func (f *File) Record(w *esm.Walker) (esm.Record, error) {
	header, _ := w.Header()
	most := int64(header.Size)
	if header.Flags&esm.FlagCompressed != 0 {
		most = inflate.MaxSize(most)
	}
	if most > MaxKeptBuffer {
		f.takeTurn()
	}
	return w.Record()
}

// room returns space for the whole content, once the pool can spare it.
func (f *File) room() ([]byte, error) {
	switch {
	case f.Size > limit.WholeFile:
		return nil, diag.Unsupportedf("a file of %d bytes; the limit for this format is %d MiB",
			f.Size, limit.WholeFile>>20)
	case f.Size > MaxKeptBuffer:
		f.takeTurn()
	case f.Size > maxKeptMesh && f.IsMesh:
		f.reserveMesh()
	default:
		w := &f.workers[0]
		w.buffer = slices.Grow(w.buffer[:0], int(f.Size))
		return w.buffer[:f.Size], nil
	}
	return make([]byte, f.Size), nil
}

// takeTurn waits until no other large file is in memory.
func (f *File) takeTurn() {
	if !f.holding {
		f.pool.large.Lock()
		f.holding = true
	}
}

// reserveMesh waits until there is room for the most that f can decode to.
func (f *File) reserveMesh() {
	if f.reserved == 0 && f.Size >= minCountedMesh {
		f.reserved = min(f.Size*meshMemoryPerByte, maxOneMesh)
		_ = f.pool.meshes.Acquire(context.Background(), f.reserved) // fails only when its context ends
	}
}

// Release ends the reading of f, and gives its memory back to the pool.
func (f *File) Release() {
	if f.reserved > 0 {
		f.pool.meshes.Release(f.reserved)
	}
	if f.holding {
		f.pool.large.Unlock()
	}
	f.reserved, f.holding = 0, false
	f.Progress(f.Size)
}
