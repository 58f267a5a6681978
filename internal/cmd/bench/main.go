// Bench times byrokit on game-sized inputs, in turn with its peers, and prints a Markdown table of medians.
// docs/performance.md describes the inputs and how a peer is called.
//
//	go run ./internal/cmd/bench [--inputs DIR] [--heavy DIR] [--mods] [--peers DIR]
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

type settings struct {
	inputs, heavy, peers, only string
	mods                       bool
	rounds                     int
	scratch, byrokit, self     string
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	var s settings
	pflag.StringVar(&s.inputs, "inputs", "", "the `FOLDER` with lz4.bsa, zlib.bsa and Large.esm")
	pflag.StringVar(&s.heavy, "heavy", "", "the `FOLDER` with archives-200, retextured and the other heavy inputs")
	pflag.BoolVar(&s.mods, "mods", false, "generate lists of 200 and 2,000 mods, and compare and edit their plugins")
	pflag.StringVar(&s.peers, "peers", "", "the `FOLDER` of the peers' programs; without it only byrokit is timed")
	pflag.StringVar(&s.only, "only", "", "time only the work whose name holds this `TEXT`")
	pflag.IntVar(&s.rounds, "rounds", 11, "how many times each program runs")
	pflag.Parse()
	// With arguments, this is a child that the benchmark has started.
	if pflag.Arg(0) == "split" {
		return writeFrames(pflag.Arg(1), pflag.Arg(2))
	}
	if pflag.Arg(0) == "instance" {
		mods, err := strconv.Atoi(pflag.Arg(2))
		return cmp.Or(err, writeInstance(pflag.Arg(1), mods))
	}
	if pflag.NArg() > 0 {
		return runInProcess(pflag.Arg(0), pflag.Arg(1))
	}
	if s.inputs+s.heavy == "" && !s.mods || s.rounds < 1 {
		return errors.New("--inputs, --heavy or --mods, and at least one round, are needed")
	}
	s.scratch, err = os.MkdirTemp("", "byrokit-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.scratch)) }()
	if err := s.prepare(); err != nil {
		return err
	}
	works := slices.DeleteFunc(s.works(), func(w work) bool {
		return !strings.Contains(w.name, s.only) || !exists(w.input)
	})
	if len(works) == 0 {
		return errors.New("nothing was timed: the folders hold none of the inputs, or --only matches no work")
	}
	fmt.Println("| Work | byrokit | Peak memory | Peer | Its time | Its memory | Ratio |")
	fmt.Println("|---|--:|--:|---|--:|--:|--:|")
	for _, w := range works {
		if err := s.report(w); err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	return nil
}

// work is one row of the table.
type work struct {
	name       string
	input      string
	ours, peer []string // a program and its arguments; the peer's is a name in the folder of peers
	// inProcess is set if both programs time themselves, and print the nanoseconds of one pass.
	inProcess bool
	// differs is set if byrokit ends with status 1 because it has found a difference.
	differs bool
}

type sample struct {
	time time.Duration
	peak int64 // in bytes, or 0 if the system does not say
}

// report runs both programs in turn, after one round that warms the cache.
func (s *settings) report(w work) error {
	programs := [][]string{w.ours}
	if s.peers != "" && w.peer != nil {
		if path, err := exec.LookPath(filepath.Join(s.peers, w.peer[0])); err == nil {
			programs = append(programs, append([]string{path}, w.peer[1:]...))
		}
	}
	samples := make([][]sample, len(programs))
	for range s.rounds + 1 {
		for i, program := range programs {
			one, err := s.measure(program, w)
			if err != nil {
				return err
			}
			samples[i] = append(samples[i], one)
		}
	}
	ours, peer := median(samples[0][1:]), "| | |"
	if len(samples) > 1 {
		theirs := median(samples[1][1:])
		peer = fmt.Sprintf("`%s` | %s | %.2f", w.peer[0], theirs, ours.time.Seconds()/theirs.time.Seconds())
	}
	fmt.Printf("| %s | %s | %s |\n", w.name, ours, peer)
	return nil
}

func (s *settings) measure(program []string, w work) (sample, error) {
	if err := os.RemoveAll(s.output()); err != nil {
		return sample{}, err
	}
	var printed, messages strings.Builder
	command := exec.Command(program[0], program[1:]...)
	command.Stderr = &messages
	if w.inProcess {
		command.Stdout = &printed
	}
	start := time.Now()
	err := command.Run()
	elapsed := time.Since(start)
	// nif_stats ends with status 1 when it cannot read a mesh, after doing all its work.
	expected := w.differs || strings.Contains(messages.String(), "parse success rate")
	if err != nil && (!expected || command.ProcessState.ExitCode() != 1) {
		return sample{}, fmt.Errorf("%s: %w: %s", program[0], err, &messages)
	}
	if w.inProcess {
		_, err := fmt.Sscan(printed.String(), &elapsed)
		return sample{time: elapsed}, err
	}
	return sample{time: elapsed, peak: peakMemory(command.ProcessState)}, nil
}

// median returns the median time, with the highest peak.
func median(samples []sample) sample {
	slices.SortFunc(samples, func(a, b sample) int { return int(a.time - b.time) })
	middle := samples[len(samples)/2]
	for _, s := range samples {
		middle.peak = max(middle.peak, s.peak)
	}
	return middle
}

// String returns two cells of the table.
func (s sample) String() string {
	cells := fmt.Sprintf("%.1f ms |", s.time.Seconds()*1000)
	if s.peak > 0 {
		cells += fmt.Sprintf(" %d MiB", s.peak>>20)
	}
	return cells
}
