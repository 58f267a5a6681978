package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

func (s *settings) output() string { return filepath.Join(s.scratch, "output") }

// prepare builds byrokit as "go install" does, and makes the inputs that come out of the archives. Other processes do
// that work, because a child's peak memory starts from its parent's.
func (s *settings) prepare() (err error) {
	if s.self, err = os.Executable(); err != nil {
		return err
	}
	s.byrokit = filepath.Join(s.scratch, "byrokit.exe")
	lz4 := filepath.Join(s.inputs, "lz4.bsa")
	steps := [][]string{
		{"go", "build", "-o", s.byrokit, "github.com/byrokit/byrokit/cmd/byrokit"},
		{s.byrokit, "extract", lz4, "-o", filepath.Join(s.scratch, "files")},
		{s.byrokit, "extract", lz4, "meshes/set0000", "-o", filepath.Join(s.scratch, "distinct")},
	}
	for _, name := range []string{"lz4", "linked"} {
		archive := filepath.Join(s.inputs, name+".bsa")
		if _, err := os.Stat(archive); err == nil { // linked.bsa is optional
			steps = append(steps, []string{s.self, "split", archive, filepath.Join(s.scratch, name)})
		}
	}
	for _, step := range steps {
		if printed, err := exec.Command(step[0], step[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%v: %w: %s", step, err, printed)
		}
	}
	return nil
}

func (s *settings) works() []work {
	in := func(name string) string { return filepath.Join(s.inputs, name) }
	made := func(names ...string) string { return filepath.Join(s.scratch, filepath.Join(names...)) }
	ours := func(args ...string) []string { return append([]string{s.byrokit}, args...) }
	lz4, zlib, plugin := in("lz4.bsa"), in("zlib.bsa"), in("Large.esm")
	files, distinct, meshes, out := made("files"), made("distinct"), made("distinct", "meshes", "set0000"), s.output()
	small := filepath.Join(meshes, "mesh0000.nif")
	return []work{
		{name: "`check lz4.bsa`", input: lz4, ours: ours("check", lz4), peer: []string{"nif_stats", lz4, "--tsv"}},
		{name: "`check lz4.bsa -j 1`", input: lz4, ours: ours("check", lz4, "-j", "1"), peer: []string{"nif_stats", lz4, "--tsv"}},
		{name: "`check zlib.bsa`", input: zlib, ours: ours("check", zlib), peer: []string{"nif_stats", zlib, "--tsv"}},
		{name: "`check Large.esm`", input: plugin, ours: ours("check", plugin), peer: []string{"esm_dim8_coverage", plugin}},
		{
			name: "`cell Cell00400 --list`", input: plugin,
			ours: ours("cell", "Cell00400", "--list", "--game", "sse", "--esm", plugin), peer: []string{"dump_cell_refs", plugin, "Cell00400"},
		},
		{name: "`extract lz4.bsa`", input: lz4, ours: ours("extract", lz4, "-o", out), peer: []string{"bsa-rs", "extract", lz4, out}},
		{name: "`pack` of its files", input: files, ours: ours("pack", files, "-o", out, "--game", "sse"), peer: []string{"bsa-rs", "pack", files, out}},
		{
			name: "`pack` of one set, no two alike", input: distinct,
			ours: ours("pack", distinct, "-o", out, "--game", "sse"), peer: []string{"bsa-rs", "pack", distinct, out},
		},
		{name: "`check` of one small mesh", input: small, ours: ours("check", small)},
		{name: "Meshes to vertices", input: meshes, inProcess: true, ours: []string{s.self, "meshes", meshes}, peer: []string{"engine-meshes", meshes}},
		{name: "Meshes to vertices", input: meshes, inProcess: true, ours: []string{s.self, "meshes", meshes}, peer: []string{"nifly-meshes", meshes}},
		{name: "LZ4 frames", input: made("lz4"), inProcess: true, ours: []string{s.self, "frames", made("lz4")}, peer: []string{"liblz4-frames", made("lz4")}},
		{name: "LZ4 frames, linked", input: made("linked"), inProcess: true, ours: []string{s.self, "frames", made("linked")}, peer: []string{"liblz4-frames", made("linked")}},
	}
}
