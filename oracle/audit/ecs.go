package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/oracle/trace"
)

const ecsChecklist = "ecs"

// ECSOptions say whose answers [ECS] audits. The zero value takes those of [trace.Recorded].
type ECSOptions struct {
	// Reader is a program that answers a trace when it is called as "PROGRAM trace FILE". It is given each trace of
	// [trace.Standard].
	Reader string
	// Timeout stops each run of Reader. With 0 it is chosen as crosscheck chooses it.
	Timeout time.Duration
	// Files are traces that hold their results. They cannot be given together with a Reader.
	Files []string
}

// ECS answers the engine's ECS checklist by comparing answers to traces with those of package ecs. A wrong answer
// makes its row fail, or warn if a known fault explains it. Answers that cannot be had or read are an error.
func ECS(ctx context.Context, opts ECSOptions) (*Audit, error) {
	a := &ecsAuditor{unexplained: map[trace.Rule]bool{}}
	audit := &Audit{Checklist: ecsChecklist, Title: "ECS audit", Assumed: []string{}}
	var err error
	switch {
	case opts.Reader != "" && len(opts.Files) > 0:
		err = errors.New("the answers come from a reader or from files, and not from both")
	case opts.Reader != "":
		audit.Data = "live, from " + opts.Reader
		err = a.askReader(ctx, opts.Reader, opts.Timeout)
	case len(opts.Files) > 0:
		audit.Data = "read from " + strings.Join(opts.Files, ", ")
		err = a.readFiles(ctx, opts.Files)
	default:
		audit.Data = "recorded from the engine's commit " + trace.RecordedCommit + "; no engine was run"
		err = a.seeSamples(trace.Recorded())
	}
	if err != nil {
		return nil, err
	}
	audit.answer(a.dimensions(), &a.ledger)
	return audit, nil
}

// ecsAuditor is an audit of an ECS that is under way. Each rule of package trace is a question.
type ecsAuditor struct {
	ledger
	unexplained map[trace.Rule]bool // the rules with a difference that no known fault explains
}

func (a *ecsAuditor) askReader(ctx context.Context, program string, timeout time.Duration) error {
	reader, err := engine.FindReader(program, timeout)
	if err != nil {
		return err
	}
	samples := trace.Standard()
	for i, sample := range samples {
		samples[i].Results, err = reader.Trace(ctx, sample.Trace)
		if err != nil {
			return fmt.Errorf("%s, given %s: %w", program, sample.Name, err)
		}
	}
	// A reader that prints nothing at all does not answer traces, which leaves every row not checked.
	if !slices.ContainsFunc(samples, func(s trace.Sample) bool { return len(s.Results) > 0 }) {
		return nil
	}
	return a.seeSamples(samples)
}

func (a *ecsAuditor) readFiles(ctx context.Context, names []string) error {
	for _, name := range names {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		answered, err := trace.ReadFile(name)
		if err != nil {
			return err
		}
		comparison, err := answered.Check()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		a.see(name, comparison)
	}
	return nil
}

func (a *ecsAuditor) seeSamples(samples []trace.Sample) error {
	for _, sample := range samples {
		comparison, err := trace.Compare(sample.Trace, sample.Results)
		if err != nil {
			return fmt.Errorf("%s: %w", sample.Name, err)
		}
		a.see(sample.Name, comparison)
	}
	return nil
}

func (a *ecsAuditor) see(name string, comparison *trace.Comparison) {
	row := a.tally("ecs-traces", name)
	for _, v := range comparison.Values {
		a.test(string(v.Rule), v.Agrees, "%s %v", name, v)
		fresh := !v.Agrees && v.Cause == ""
		row.add([]int{1, countIf(v.Cause != ""), countIf(fresh)})
		if !fresh {
			continue
		}
		a.unexplained[v.Rule] = true
		if len(row.examples) == 0 {
			row.addExample("first at %v", v)
		}
	}
}

// rule is a question that traces answer. It only warns if known faults explain all of its differences.
func (a *ecsAuditor) rule(rule trace.Rule, statement string) question {
	q := expected(string(rule), statement, "results").unless("no answer to a trace shows it")
	if a.unexplained[rule] {
		return q.or(VerdictFail)
	}
	return q
}

const (
	beyondTraces = "it is a question about the engine's source, which no trace shows"
	inTheGame    = "it concerns the game's own components and systems, which are in no trace"
)

func (a *ecsAuditor) dimensions() []dimension {
	return []dimension{
		a.lockDimension(),
		a.storageDimension(),
		{"Query borrow safety", []question{
			a.rule(trace.RuleAbsence, "Asking for a store or a resource that does not exist makes none"),
			a.rule(trace.RuleJoins, "A paired query reads and writes the entities that are in both stores"),
			beyondData("unsafe-blocks", "Each unsafe dereference is tied to a live guard, and Miri checks it",
				beyondTraces),
			beyondData("hierarchy-walks", "Every walk of the hierarchy is bounded", inTheGame),
		}, nil},
		{"Resources and world-level state", []question{
			a.rule(trace.RuleResources, "Inserting or removing a resource returns the earlier value"),
			beyondData("resource-choice", "Per-entity state is a component, and each reclaim policy is honest",
				inTheGame),
		}, nil},
		{"Scheduler wiring and declared access", []question{
			a.rule(trace.RuleStages, "The five stages run in order, and each runs its exclusive systems last"),
			a.rule(trace.RuleAccess, "Two declarations conflict if one writes what both touch, and are unknown "+
				"if either is undeclared"),
			beyondData("declarations-complete", "Every parallel system declares all that it locks", inTheGame),
		}, nil},
		{"Hot-path performance", []question{
			beyondData("hot-paths", "Propagation skips what has not changed, and reuses its buffers", inTheGame),
		}, nil},
		{"Component lifecycles", []question{
			beyondData("lifecycles", "Unloading frees what loading made, and each marker is drained once", inTheGame),
		}, nil},
		{"The canonical material", []question{
			beyondData("one-material-path", "One function makes every material, and resolves it once", inTheGame),
		}, nil},
		{"Animation runtime", []question{
			beyondData("animation", "Time, blending, root motion and text keys behave at their edges", inTheGame),
		}, nil},
	}
}

func (a *ecsAuditor) lockDimension() dimension {
	return dimension{"Lock ordering and deadlock machinery", []question{
		a.rule(trace.RuleReentrancy, "A lock that the thread holds is refused, unless both holds only read"),
		a.rule(trace.RuleRelease, "A lock that has been released can be taken again"),
		a.rule(trace.RuleLockOrder, "A lock is refused if, and only if, it closes a cycle of any length"),
		a.rule(trace.RuleRepeatedReadOrder, "A repeated read is checked for a cycle too"),
		a.rule(trace.RuleRefusedLock, "A lock that was refused for a cycle does not count as held"),
		a.rule(trace.RulePairs, "A pair locks in one order however it is spelt, and refuses one type twice"),
		a.rule(trace.RulePoison, "A panic under a write lock poisons it, and later use is refused"),
		beyondData("tracker-internals", "The graph survives its own poisoning, warns once of a repeated read, "+
			"and allocates nothing while off", beyondTraces),
		beyondData("callers-order", "The game's systems take their locks in one order", inTheGame),
	}, []Table{
		tableOf("ecs-traces", "Traces", "Trace", "Results", "Known differences", "New differences"),
	}}
}

func (a *ecsAuditor) storageDimension() dimension {
	return dimension{"Storage correctness and change tracking", []question{
		a.rule(trace.RuleEntities, "Entity IDs rise by one, and are never reused"),
		a.rule(trace.RuleSparseValues, "A sparse store returns what it was last given"),
		a.rule(trace.RuleSparseOrder, "A sparse store fills a gap with its last row, and overwrites in place"),
		a.rule(trace.RulePackedValues, "A packed store returns what it was last given"),
		a.rule(trace.RulePackedOrder, "A packed store stays sorted by entity"),
		a.rule(trace.RuleBatches, "A batch keeps the store's order, and the later of two values for one entity"),
		a.rule(trace.RuleDespawn, "Despawning and clearing reach every store, and shrinking loses nothing"),
		a.rule(trace.RuleDirtySet, "The dirty set has what was inserted, removed or lent for writing, until drained"),
		a.rule(trace.RuleGeneration, "The generation moves on insert and removal, and never on an edit"),
		beyondData("storage-census", "Only the components read every frame are packed or tracked", inTheGame),
		beyondData("erased-removal", "Removal compacts in place, and clearing gives memory back", beyondTraces),
	}, nil}
}
