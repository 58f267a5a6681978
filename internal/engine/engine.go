// Package engine runs the example programs of the ByroRedux engine, which the user has built, and parses what they
// print.
package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Program is the name of an example program.
type Program string

// The programs whose output we read.
const (
	NIFStats       Program = "nif_stats"
	ImportProbe    Program = "import_probe"
	PluginCoverage Program = "esm_dim8_coverage"
	CellReferences Program = "dump_cell_refs"
	TreeWalk       Program = "spt_walk"
	BSAList        Program = "bsa_list"
	BSAExtract     Program = "bsa_extract_one"
	BA2Extract     Program = "ba2_extract_one"
	ShapeBounds    Program = "lod_probe"
	ShapeMaterials Program = "material_dump"
	MaterialFiles  Program = "dump_bgsm"
	ScriptSmoke    Program = "pex_corpus_smoke"
	CellOutliers   Program = "cell_refr_outliers"
	CellRotations  Program = "cell_rot_sweep"
	CellActors     Program = "probe_combat_fixture"
	ExteriorCells  Program = "find_ext_cell"
	FormProbe      Program = "probe_form"
	RecordBytes    Program = "dump_record_subs"
	ActorBytes     Program = "dump_npc_subs"
	WeatherBytes   Program = "dump_wthr_subs"
	Navmeshes      Program = "dump_navmesh"
)

// Programs lists them all.
var Programs = []Program{
	NIFStats, ImportProbe, PluginCoverage, CellReferences, TreeWalk, BSAList, BSAExtract, BA2Extract,
	ShapeBounds, ShapeMaterials, MaterialFiles, ScriptSmoke, CellOutliers, CellRotations, CellActors, ExteriorCells,
	FormProbe, RecordBytes, ActorBytes, WeatherBytes, Navmeshes,
}

const (
	// maxOutput bounds what a program may print. Listing 500,000 entries takes about 40 MiB.
	maxOutput = 64 << 20
	// maxQuote bounds a program's own words in a failure.
	maxQuote = 300
	// Unless the caller says otherwise, a run may take baseTimeout, and a second for each bytesPerSecond of its file.
	baseTimeout    = 30 * time.Second
	bytesPerSecond = 2 << 20
)

// Engine is a folder of programs. Its methods are safe for parallel use.
type Engine struct {
	paths   map[Program]string
	timeout time.Duration
}

// Find looks for the programs in dir, and in the folders below it where cargo leaves them.
// Each run of one is stopped after timeout, or if that is 0 after a time that grows with its file.
func Find(dir string, timeout time.Duration) (*Engine, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	e := &Engine{paths: map[Program]string{}, timeout: timeout}
	for _, below := range []string{
		".", "examples", "release/examples", "target/release/examples", "target/debug/examples",
	} {
		for _, p := range Programs {
			name := filepath.Join(absolute, below, string(p))
			path, err := exec.LookPath(name)
			info, absent := os.Lstat(name)
			if err == nil {
				e.paths[p] = path
			} else if absent == nil && !info.IsDir() {
				return nil, fmt.Errorf("%s is there but cannot be run: %w", name, errors.Unwrap(err))
			}
		}
		if len(e.paths) > 0 {
			return e, nil
		}
	}
	return nil, fmt.Errorf("%s holds none of the engine's programs %v as an executable file", dir, Programs)
}

// Has reports whether the program is there.
func (e *Engine) Has(p Program) bool { return e.paths[p] != "" }

// output is what a program left when it ended by itself.
type output struct {
	stdout, stderr []byte
	exit           error // nil for status 0
	status         int
}

// crash describes a run that did not end as it should, in the program's last words.
func (o output) crash() error { return fmt.Errorf("failed (%w): %s", o.exit, o.lastWords()) }

func (o output) lastWords() string {
	for _, line := range slices.Backward(strings.Split(string(o.stderr), "\n")) {
		// A Rust panic ends with a note on backtraces; its cause is the line before.
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "note: ") {
			return quote(line)
		}
	}
	return "no message"
}

func quote(words string) string { return strings.ToValidUTF8(words[:min(len(words), maxQuote)], "?") }

// ErrHung is matched by the error of a run that was stopped at its time limit.
var ErrHung = errors.New("did not end")

// timeFor returns how long a run on some files may take, unless a time was chosen.
func timeFor(chosen time.Duration, files ...string) time.Duration {
	if chosen > 0 {
		return chosen
	}
	var size int64
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			size += info.Size()
		}
	}
	return baseTimeout + time.Duration(size/bytesPerSecond)*time.Second
}

var errFlood = fmt.Errorf("printed more than %d MiB", maxOutput>>20)

// run starts a program, without a shell, on a file and further arguments.
func (e *Engine) run(ctx context.Context, p Program, file string, args ...string) (output, error) {
	file, err := filepath.Abs(file) // so that no name reads as a flag
	if err != nil {
		return output{}, err
	}
	return start(ctx, e.paths[p], timeFor(e.timeout, file), append([]string{file}, args...))
}

// start runs an executable until it ends, prints too much or outlasts timeout.
func start(ctx context.Context, executable string, timeout time.Duration, args []string) (output, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%w within %v", ErrHung, timeout))
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stdout, stderr := &capped{full: func() { stop(errFlood) }}, &tail{}
	command := exec.CommandContext(ctx, executable, args...)
	command.Stdout, command.Stderr, command.WaitDelay = stdout, stderr, time.Second
	command.Env = append(os.Environ(), "RUST_BACKTRACE=0")
	killChildrenToo(command)
	err := command.Run()
	if ctx.Err() != nil {
		return output{}, context.Cause(ctx)
	}
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		return output{}, fmt.Errorf("could not be run: %w", err)
	}
	return output{stdout: stdout.kept, stderr: stderr.kept, exit: err, status: command.ProcessState.ExitCode()}, nil
}

// ask runs a program that must exit with status 0, and parses what it printed.
func ask[T any](
	ctx context.Context, e *Engine, p Program, parse func([]byte) (T, error), file string, args ...string,
) (answer T, err error) {
	out, err := e.run(ctx, p, file, args...)
	if err != nil {
		return answer, err
	} else if out.exit != nil {
		return answer, out.crash()
	}
	return parse(out.stdout)
}

// capped keeps up to maxOutput bytes, and calls full when more come.
type capped struct {
	kept []byte
	full func()
}

func (c *capped) Write(p []byte) (int, error) {
	if len(c.kept)+len(p) > maxOutput {
		c.full()
	} else {
		c.kept = append(c.kept, p...)
	}
	return len(p), nil
}

// tail keeps the last few lines' worth of bytes.
type tail struct{ kept []byte }

func (t *tail) Write(p []byte) (int, error) {
	const keep = 8 << 10
	t.kept = append(t.kept, p...)
	if len(t.kept) > 2*keep {
		t.kept = bytes.Clone(t.kept[len(t.kept)-keep:])
	}
	return len(p), nil
}

// lines splits output at either line end, and drops blank lines.
func lines(printed []byte) []string {
	return strings.FieldsFunc(string(printed), func(r rune) bool { return r == '\n' || r == '\r' })
}

// unexpected describes a line that is not what the program prints.
func unexpected(line string) error { return fmt.Errorf("printed something else: %q", quote(line)) }

// lacking describes output without a line that the program always prints.
func lacking(what string) error { return fmt.Errorf("printed something else: no %s", what) }
