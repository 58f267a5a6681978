package engine

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// Reader is a program that follows docs/reader.md. Its methods return what it printed, which is nothing if it does
// not answer that kind of question.
type Reader struct {
	path    string
	timeout time.Duration
}

// FindReader looks for a program by its path, or else by its name in the working folder and on the search path.
// Each run is stopped after timeout, or if that is 0 after a time that grows with its files.
func FindReader(program string, timeout time.Duration) (*Reader, error) {
	if info, err := os.Stat(program); err == nil && !info.IsDir() && filepath.Base(program) == program {
		program = "." + string(filepath.Separator) + program
	}
	path, err := exec.LookPath(program)
	if err != nil {
		return nil, fmt.Errorf("the reader cannot be run: %w", err)
	}
	return &Reader{path: path, timeout: timeout}, nil
}

func (r *Reader) ask(ctx context.Context, files []string, args ...string) ([]byte, error) {
	out, err := start(ctx, r.path, timeFor(r.timeout, files...), args)
	if err == nil && out.exit != nil {
		err = out.crash()
	}
	return out.stdout, err
}

// Facts asks for the facts of a file. What it printed is returned even if it then failed.
func (r *Reader) Facts(ctx context.Context, file string) ([]byte, error) {
	file, err := filepath.Abs(file) // so that no name reads as a flag
	if err != nil {
		return nil, err
	}
	return r.ask(ctx, []string{file}, "facts", file)
}

// Order asks for the facts of a load order of one or more plugins.
func (r *Reader) Order(ctx context.Context, game string, plugins []string) ([]byte, error) {
	args := []string{"facts", "--game", game}
	for _, plugin := range plugins {
		path, err := filepath.Abs(plugin)
		if err != nil {
			return nil, err
		}
		args = append(args, "--master", path)
	}
	args[len(args)-2] = "--esm"
	return r.ask(ctx, plugins, args...)
}

// Trace asks for the results of an ECS trace.
func (r *Reader) Trace(ctx context.Context, trace []byte) ([]byte, error) {
	return withCopy("ecs.trace", trace, func(path string) ([]byte, error) { return r.ask(ctx, nil, "trace", path) })
}
