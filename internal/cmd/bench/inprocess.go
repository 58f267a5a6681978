package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/internal/lz4frame"
	"github.com/byrokit/byrokit/nif"
)

// passes is how often a program that times itself goes over its files.
const passes = 20

// runInProcess loads the files of a folder, works on them with one core, and prints the mean nanoseconds of a pass.
func runInProcess(name, dir string) error {
	runtime.GOMAXPROCS(1)
	var parser nif.Parser
	var geometry nif.Geometry
	var buffer []byte
	do := map[string]func([]byte) error{
		"meshes": func(data []byte) error { return decodeVertices(&parser, &geometry, data) },
		"frames": func(data []byte) error {
			size := int(binary.LittleEndian.Uint32(data))
			buffer = slices.Grow(buffer[:0], size)
			return lz4frame.Decode(buffer[:size], bytes.NewReader(data[4:]))
		},
	}[name]
	if do == nil {
		return fmt.Errorf("no work called %q", name)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	files := make([][]byte, len(entries))
	for i, entry := range entries {
		files[i], err = os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
	}
	start := time.Now()
	for range passes {
		for _, data := range files {
			if err := do(data); err != nil {
				return err
			}
		}
	}
	fmt.Println(time.Since(start).Nanoseconds() / passes)
	return nil
}

func decodeVertices(parser *nif.Parser, geometry *nif.Geometry, data []byte) error {
	mesh, err := parser.Parse(data)
	if err != nil {
		return err
	}
	scene, err := mesh.Scene()
	if err != nil {
		return err
	}
	for _, shape := range scene.Shapes {
		shape.GeometryInto(geometry)
	}
	return nil
}

// writeFrames saves the first set of an archive's meshes as they are stored: a 32-bit size and an LZ4 frame.
func writeFrames(archivePath, dir string) error {
	file, err := os.Open(archivePath)
	if err != nil {
		return err
	}
	defer file.Close()
	archive, err := bsa.Open(archivePath, bsa.Options{})
	if err != nil {
		return err
	}
	defer archive.Close()
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	for entry := range archive.Entries() {
		if !strings.Contains(entry.Path(), "/set0000/") {
			continue
		}
		stored, err := io.ReadAll(io.NewSectionReader(file, entry.Offset(), entry.StoredSize()))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, path.Base(entry.Path())), stored, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
