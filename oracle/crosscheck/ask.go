package crosscheck

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/internal/parallel"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/oracle/facts"
)

// EngineOptions holds the settings of [AskEngine]. Its Progress counts runs of programs, not bytes.
type EngineOptions struct {
	check.Options
	// Sample, if positive, is the most times that any one program is run. The same files give the same choice,
	// and runs that cover a whole archive come first.
	Sample int
	// Timeout bounds each run; 0 means 30 seconds, and one more for each 2 MiB of the file.
	Timeout time.Duration
}

// EngineAnswers is what the engine's programs said.
type EngineAnswers struct {
	// Facts holds a line for each file that a program was asked about, for [Files] or [facts.Write].
	// A run that crashed, hung or printed something else is in it too, and no right reader agrees with that.
	Facts    []facts.Facts
	Programs []ProgramRuns
}

// ProgramRuns says how much one of the engine's programs was used.
type ProgramRuns struct {
	Name     string `json:"name"`
	Present  bool   `json:"present"`
	Runs     int    `json:"runs"`
	Possible int    `json:"possible"` // the runs that the files call for
	Failed   int    `json:"failed"`
}

// question is one run of one program.
type question struct {
	program engine.Program
	file    format.Found
	format  format.Format
	whole   bool     // whether it covers a whole archive
	at      []string // where its answer goes in the file's line
	// merged is set if the answer's keys go to the top of the line, and at only says where a failure goes.
	merged bool
	ask    func(context.Context, *engine.Engine) (any, error)
}

// failuresKey holds, beside where an answer would be, how each program failed to give it.
const failuresKey = "failures"

// failureKeys returns the keys under which a program's failure to answer at a place is kept.
func failureKeys(p engine.Program, at ...string) []string {
	return slices.Concat(at, []string{failuresKey, string(p)})
}

// AskEngine runs the ByroRedux example programs in the folder programs over the files at or below paths, and turns
// their output into facts. Programs that are absent are left out; it is an error if all are, or if one is there
// and not executable. A program that hangs twice before its first answer is not run again.
func AskEngine(ctx context.Context, programs string, paths []string, opts EngineOptions) (*EngineAnswers, error) {
	e, err := engine.Find(programs, opts.Timeout)
	if err != nil {
		return nil, err
	}
	byProgram := map[engine.Program][]question{}
	err = sweep.Files(ctx, walk(paths), sweep.Options{Workers: opts.Workers}, questionsAbout,
		func(questions []question) error {
			for _, q := range questions {
				byProgram[q.program] = append(byProgram[q.program], q)
			}
			return nil
		})
	if err != nil {
		return nil, err
	}
	answers := &EngineAnswers{}
	var chosen []question
	for _, p := range engine.Programs {
		runs := ProgramRuns{Name: string(p), Present: e.Has(p), Possible: len(byProgram[p])}
		if runs.Present {
			chosen = append(chosen, sample(byProgram[p], opts.Sample)...)
		}
		answers.Programs = append(answers.Programs, runs)
	}
	if err := answers.collect(ctx, e, chosen, opts.Options); err != nil {
		return nil, err
	}
	return answers, nil
}

// valuesQuestion runs one of the programs that print values. Its answer goes where at leads.
func valuesQuestion(p engine.Program, at []string, path string, args ...string) question {
	return question{program: p, at: at, ask: func(ctx context.Context, e *engine.Engine) (any, error) {
		return e.Values(ctx, p, path, args...)
	}}
}

func questionsAbout(f *sweep.File) []question {
	var questions []question
	switch f.Format {
	case format.Archive:
		questions = archiveQuestions(f)
	case format.Plugin:
		questions = pluginQuestions(f)
	case format.Mesh:
		questions = meshQuestions(f.Disk.Path)
	case format.Tree:
		questions = []question{looseTreeQuestion(f.Disk.Path)}
	case format.Material, format.Script:
		questions = packedQuestions(f)
	}
	for i := range questions {
		questions[i].file, questions[i].format = f.Disk, f.Format
	}
	return questions
}

// sample returns at most n questions, chosen by a hash of what they ask about.
func sample(questions []question, n int) []question {
	if n <= 0 || len(questions) <= n {
		return questions
	}
	type ranked struct {
		rank uint64
		at   int
	}
	ranks := make([]ranked, len(questions))
	for i, q := range questions {
		ranks[i].at = i
		if !q.whole {
			sum := sha256.Sum256([]byte(q.file.Name + fieldName(q.at)))
			ranks[i].rank = binary.LittleEndian.Uint64(sum[:]) | 1
		}
	}
	slices.SortStableFunc(ranks, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
	chosen := make([]question, n)
	for i := range chosen {
		chosen[i] = questions[ranks[i].at]
	}
	return chosen
}

// patience tells a program that always hangs, which would cost the time limit for every file, from one that sometimes
// does.
type patience struct {
	hangs atomic.Int64
	ended atomic.Bool
}

func (p *patience) note(err error) {
	if errors.Is(err, engine.ErrHung) {
		p.hangs.Add(1)
	} else {
		p.ended.Store(true)
	}
}

func (p *patience) spent() bool { return p.hangs.Load() >= maxFirstHangs && !p.ended.Load() }

// collect asks the questions in parallel, and joins the answers about each file into its line.
func (a *EngineAnswers) collect(ctx context.Context, e *engine.Engine, questions []question, opts check.Options) error {
	type reply struct {
		answer any
		err    error
		asked  bool
	}
	waits := make([]patience, len(a.Programs))
	indexOf := func(p engine.Program) int {
		return slices.IndexFunc(a.Programs, func(runs ProgramRuns) bool { return runs.Name == string(p) })
	}
	replies := make([]reply, len(questions))
	var done atomic.Int64
	err := parallel.For(ctx, opts.Workers, len(questions), func(_, job int) {
		if wait := &waits[indexOf(questions[job].program)]; !wait.spent() {
			answer, err := questions[job].ask(ctx, e)
			replies[job] = reply{answer, err, true}
			wait.note(err)
		}
		if opts.Progress != nil {
			opts.Progress(done.Add(1), int64(len(questions)))
		}
	})
	if err != nil {
		return err
	}
	lines, formats := map[string]object{}, map[string]format.Format{}
	for i, q := range questions {
		if !replies[i].asked {
			continue
		}
		runs := &a.Programs[indexOf(q.program)]
		runs.Runs++
		if errors.Is(replies[i].err, errNoAnswer) {
			continue
		}
		if lines[q.file.Name] == nil {
			lines[q.file.Name], formats[q.file.Name] = object{}, q.format
		}
		switch r := replies[i]; {
		case r.err != nil:
			runs.Failed++
			overlay(lines[q.file.Name], nested(r.err.Error(), failureKeys(q.program, q.at...)...))
		case q.at == nil || q.merged:
			overlay(lines[q.file.Name], objectOf(r.answer))
		default:
			overlay(lines[q.file.Name], nested(objectOf(r.answer), q.at...))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(lines)) {
		a.Facts = append(a.Facts, facts.New(name, formats[name], lines[name], nil))
	}
	return nil
}
