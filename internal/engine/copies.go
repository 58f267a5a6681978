package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/safefile"
)

// withFile calls use with the path of a temporary file, once write has made it.
func withFile[T any](name string, write func(string) error, use func(string) (T, error)) (result T, err error) {
	dir, remove, err := safefile.TempDir()
	if err != nil {
		return result, fmt.Errorf("could not be run: %w", err)
	}
	defer remove()
	path := filepath.Join(dir, name)
	if err := write(path); err != nil {
		return result, fmt.Errorf("could not be run: %w", err)
	}
	return use(path)
}

// withCopy calls use with the path of a temporary file that holds data.
func withCopy[T any](name string, data []byte, use func(path string) (T, error)) (T, error) {
	return withFile(name, func(path string) error { return os.WriteFile(path, data, 0o600) }, use)
}

// ValuesOfCopy is [Engine.Values] for data that is not a file yet.
func (e *Engine) ValuesOfCopy(ctx context.Context, p Program, name string, data []byte) (Answer, error) {
	return withCopy(name, data, func(path string) (Answer, error) { return e.Values(ctx, p, path) })
}

// ValuesOfPacked is [Engine.Values] for a temporary archive that holds a loose file as its one entry.
func (e *Engine) ValuesOfPacked(ctx context.Context, p Program, file, entry string, args ...string) (Answer, error) {
	write := func(path string) error { return packOne(ctx, path, entry, file) }
	return withFile("loose.ba2", write, func(path string) (Answer, error) { return e.Values(ctx, p, path, args...) })
}

func packOne(ctx context.Context, path, entry, file string) error {
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	w, err := bsa.NewWriter(bsa.PackOptions{Game: game.Fallout4, Uncompressed: true, Workers: 1})
	if err != nil {
		return err
	}
	open := func() (io.ReadCloser, error) { return os.Open(file) }
	if err := w.Add(entry, info.Size(), open); err != nil {
		return err
	}
	archive, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = w.Pack(ctx, archive)
	return errors.Join(err, archive.Close())
}
