package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

// made returns a path in the scratch folder.
func (s *settings) made(name string) string { return filepath.Join(s.scratch, name) }

// output returns the file or folder that a program writes. It is removed before each run.
func (s *settings) output() string { return s.made("output") }

// large returns the path of a game-sized input, or "" if no folder of them was given.
func (s *settings) large(name string) string {
	if s.inputs == "" {
		return ""
	}
	return filepath.Join(s.inputs, name)
}

// ours returns a call of byrokit.
func (s *settings) ours(args ...string) []string { return append([]string{s.byrokit}, args...) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// prepare builds byrokit as "go install" does, and makes the inputs that come out of the archives. Other processes do
// that work, because a child's peak memory starts from its parent's.
func (s *settings) prepare() (err error) {
	s.self, err = os.Executable()
	if err != nil {
		return err
	}
	s.byrokit = s.made("byrokit.exe")
	steps := [][]string{{"go", "build", "-o", s.byrokit, "github.com/byrokit/byrokit/cmd/byrokit"}}
	if lz4 := s.large("lz4.bsa"); exists(lz4) {
		steps = append(steps,
			s.ours("extract", lz4, "-o", s.made("files")),
			s.ours("extract", lz4, "meshes/set0000", "-o", s.made("distinct")),
			[]string{s.self, "split", lz4, s.made("lz4")})
	}
	if linked := s.large("linked.bsa"); exists(linked) {
		steps = append(steps, []string{s.self, "split", linked, s.made("linked")})
	}
	if s.mods {
		steps = append(steps, s.instanceSteps()...)
	}
	for _, step := range steps {
		if printed, err := exec.Command(step[0], step[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%v: %w: %s", step, err, printed)
		}
	}
	return nil
}

// works returns the rows of the table.
func (s *settings) works() []work {
	return slices.Concat(s.commandWorks(), s.libraryWorks(), s.heavyWorks(), s.instanceWorks())
}

// commandWorks returns whole commands on game-sized inputs.
func (s *settings) commandWorks() []work {
	lz4, zlib, plugin := s.large("lz4.bsa"), s.large("zlib.bsa"), s.large("Large.esm")
	files, distinct, out := s.made("files"), s.made("distinct"), s.output()
	small := s.made("distinct/meshes/set0000/mesh0000.nif")
	row := func(name, input string, ours []string, peer ...string) work {
		return work{name: name, input: input, ours: ours, peer: peer}
	}
	return []work{
		row("`check lz4.bsa`", lz4, s.ours("check", lz4), "nif_stats", lz4, "--tsv"),
		row("`check lz4.bsa -j 1`", lz4, s.ours("check", lz4, "-j", "1"), "nif_stats", lz4, "--tsv"),
		row("`check zlib.bsa`", zlib, s.ours("check", zlib), "nif_stats", zlib, "--tsv"),
		row("`check Large.esm`", plugin, s.ours("check", plugin), "esm_dim8_coverage", plugin),
		row("`cell Cell00400 --list`", plugin, s.ours("cell", "Cell00400", "--list", "--game", "sse", "--esm", plugin),
			"dump_cell_refs", plugin, "Cell00400"),
		row("`extract lz4.bsa`", lz4, s.ours("extract", lz4, "-o", out), "bsa-rs", "extract", lz4, out),
		row("`pack` of its files", files, s.ours("pack", files, "-o", out, "--game", "sse"),
			"bsa-rs", "pack", files, out),
		row("`pack` of one set, no two alike", distinct, s.ours("pack", distinct, "-o", out, "--game", "sse"),
			"bsa-rs", "pack", distinct, out),
		row("`check` of one small mesh", small, s.ours("check", small)),
	}
}

// libraryWorks returns the work that is timed inside the process.
func (s *settings) libraryWorks() []work {
	meshes := s.made("distinct/meshes/set0000")
	row := func(name, job, dir, peer string) work {
		return work{
			name: name, input: dir, inProcess: true, ours: []string{s.self, job, dir}, peer: []string{peer, dir},
		}
	}
	return []work{
		row("Meshes to vertices", "meshes", meshes, "engine-meshes"),
		row("Meshes to vertices", "meshes", meshes, "nifly-meshes"),
		row("LZ4 frames", "frames", s.made("lz4"), "liblz4-frames"),
		row("LZ4 frames, linked", "frames", s.made("linked"), "liblz4-frames"),
	}
}

// heavyWorks returns commands on inputs that are small on disk and costly to work on.
func (s *settings) heavyWorks() []work {
	if s.heavy == "" {
		return nil
	}
	onData := func(name, folder string, args ...string) work {
		data := filepath.Join(s.heavy, folder)
		return work{name: name, input: data, ours: s.ours(append(args, "--data", data)...)}
	}
	fewFiles := onData("`archives-2000`: the same with 1,024 open files", "archives-2000", "check")
	fewFiles.ours = append([]string{"sh", "-c", `ulimit -n 1024 && exec "$@"`, "sh"}, fewFiles.ours...)
	if runtime.GOOS == "windows" { // It has no such limit.
		fewFiles.input = ""
	}
	glow := filepath.Join(s.heavy, "palette", "meshes", "glow.nif")
	return []work{
		onData("`archives-200`: `check --data`", "archives-200", "check"),
		onData("`archives-2000`: `check --data`", "archives-2000", "check"),
		fewFiles,
		onData("`retextured`: `cell Hall -o hall.glb`", "retextured",
			"cell", "Hall", "-o", filepath.Join(s.output(), "hall.glb")),
		onData("`wide-land`: `cell --radius 28`", "wide-land",
			"cell", "--world", "Wide", "--grid", "0,0", "--radius", "28"),
		onData("`linked-folders`: `check --data`", "linked-folders/Data", "check"),
		{
			name: "`palette`: `export glow.nif -o glow.png`", input: glow,
			ours: s.ours("export", glow, "-o", filepath.Join(s.output(), "glow.png")),
		},
	}
}
