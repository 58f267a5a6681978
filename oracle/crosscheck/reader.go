package crosscheck

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/oracle/facts"
)

// readerProgram stands for a reader in [ProgramRuns] and among a line's failures.
const readerProgram = "reader"

// AskReader runs a program that follows docs/reader.md: once for each file at or below paths that has facts, once
// for the load order of [check.Options.Install] if there is one, and once for each standard ECS trace. Sample limits
// the files alone. What the program does not answer is left out; a run that fails is kept, and agrees with nothing.
func AskReader(ctx context.Context, program string, paths []string, opts EngineOptions) (*EngineAnswers, error) {
	reader, err := engine.FindReader(program, opts.Timeout)
	if err != nil {
		return nil, err
	}
	var questions []question
	err = sweep.Files(ctx, walk(paths), sweep.Options{Workers: opts.Workers}, func(f *sweep.File) question {
		ask := func(ctx context.Context, _ *engine.Engine) (any, error) {
			return lineOf(reader.Facts(ctx, f.Disk.Path))
		}
		return question{program: readerProgram, file: f.Disk, format: f.Format, ask: ask}
	}, func(q question) error {
		if q.format.HasFacts() {
			questions = append(questions, q)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	others := traceQuestions(reader)
	if opts.Install != nil {
		order, err := orderQuestion(ctx, reader, opts.Install)
		if err != nil {
			return nil, err
		}
		others = append(others, order)
	}
	runs := ProgramRuns{Name: readerProgram, Present: true, Possible: len(questions) + len(others)}
	answers := &EngineAnswers{Programs: []ProgramRuns{runs}}
	chosen := slices.Concat(sample(questions, opts.Sample), others)
	if err := answers.collect(ctx, nil, chosen, opts.Options); err != nil {
		return nil, err
	}
	return answers, nil
}

func orderQuestion(ctx context.Context, reader *engine.Reader, install *datadir.Install) (question, error) {
	order, err := install.Order(ctx)
	if err != nil {
		return question{}, err
	}
	var plugins []string
	for _, plugin := range order.Plugins() {
		path, _ := install.FS().Find(plugin.Name)
		if path == "" {
			path, _ = install.FS().Find(plugin.Name + ".ghost")
		}
		if path == "" {
			return question{}, fmt.Errorf("a reader needs the file of every plugin, and %s is not there", plugin.Name)
		}
		plugins = append(plugins, path)
	}
	if plugins == nil {
		return question{}, errors.New("the load order has no plugin")
	}
	ask := func(ctx context.Context, _ *engine.Engine) (any, error) {
		return lineOf(reader.Order(ctx, order.Game().String(), plugins))
	}
	name := filepath.Base(cmp.Or(install.PluginList(), "plugins.txt"))
	return question{program: readerProgram, file: format.Found{Name: name}, format: format.Order, ask: ask}, nil
}

// errNoAnswer is how a question says that the reader passed over it.
var errNoAnswer = errors.New("no answer")

// lineOf takes the one line of facts that a reader printed. A reader that refuses a file may end with any status.
func lineOf(printed []byte, failure error) (any, error) {
	lines, err := facts.Read(bytes.NewReader(printed))
	refused := len(lines) == 1 && lines[0].Err() != nil
	switch {
	case failure != nil && !refused:
		return nil, failure
	case err != nil:
		return nil, fmt.Errorf("printed something else: %w", err)
	case len(lines) == 0:
		return nil, errNoAnswer
	case len(lines) > 1:
		return nil, fmt.Errorf("printed %d lines of facts for one file", len(lines))
	}
	line := objectOf(lines[0])
	delete(line, "file")
	delete(line, "format")
	return line, nil
}
