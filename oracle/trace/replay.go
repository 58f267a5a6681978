package trace

import (
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/ecs"
)

// Replay does the operations on a new world of package ecs, and returns a copy of the trace with their results.
// Replays do not affect one another, and may run at the same time.
func (t *Trace) Replay() *Trace {
	p := newPlayer()
	operations := slices.Clone(t.operations)
	for i, op := range operations {
		var words []string
		for _, a := range p.play(op) {
			words = append(words, a.text)
		}
		operations[i].result = strings.Join(words, " ")
	}
	return &Trace{operations}
}

// answer is the result of an operation, or of one step of a lock line.
type answer struct {
	text string
	rule Rule
	// atLeast is set where an implementation may report more changes than there were.
	atLeast bool
}

// player does operations on one world.
type player struct {
	world  *ecs.World
	places []place // by target
	// lastChange is the verb before a run of queries. It tells which rule those queries test.
	lastChange string
	// A batch may mark its whole store dirty, and clearing an empty store may move its generation.
	batchSinceDirty, clearSinceChanged bool
}

func newPlayer() *player {
	w := ecs.NewWorld(ecs.Options{CheckLockOrder: true, IsolateLockOrder: true, Logger: slog.New(slog.DiscardHandler)})
	return &player{world: w, places: []place{
		sparseA:   &store[sparseAValue]{world: w, options: ecs.Sparse | ecs.Tracked},
		sparseB:   &store[sparseBValue]{world: w, options: ecs.Sparse},
		packedA:   &store[packedAValue]{world: w, options: ecs.Packed | ecs.Tracked},
		packedB:   &store[packedBValue]{world: w, options: ecs.Packed},
		resourceA: newResource[resourceAValue](w),
		resourceB: newResource[resourceBValue](w),
	}}
}

// play does an operation. It returns one answer for each step of a lock line, and one for any other line.
func (p *player) play(op operation) []answer {
	if op.verb != "query" {
		p.lastChange = op.verb
	}
	if op.verb == "lock" {
		return p.takeLocks(op.steps)
	}
	var a answer
	verdict := verdictOn(func() { a.text = p.result(op) })
	if verdict != ok {
		a.text = verdict
	}
	a.rule = p.ruleOf(op, a.text)
	switch op.verb {
	case "batch":
		p.batchSinceDirty = p.batchSinceDirty || op.targets[0] == packedA
	case "dirty":
		a.atLeast, p.batchSinceDirty = p.batchSinceDirty, false
	case "clear":
		p.clearSinceChanged = true
	case "changed":
		a.atLeast, p.clearSinceChanged = p.clearSinceChanged, false
	}
	return []answer{a}
}

func (p *player) result(op operation) string {
	switch op.verb {
	case "spawn":
		return decimal(numberOf(p.world.SpawnBatch(int(op.values[0]))[0]))
	case "despawn":
		// The order of removal decides the order of a sparse store, so the text fixes it as rising.
		victims := entitiesOf(op.entities)
		slices.Sort(victims)
		p.places[packedA].answer(op, p.places) // its dirty set must learn what it is about to lose
		p.world.DespawnBatch(victims)
		return ok
	case "register":
		p.places[op.targets[0]].handle()
		return ok
	case "clear", "shrink":
		for _, store := range p.places[:storeCount] {
			store.answer(op, p.places)
		}
		return ok
	case "pair":
		return p.takePair(op.steps[0], op.steps[1])
	case "panic":
		return p.panicHolding(op.steps[0])
	case "access":
		return analyze(op.declarations[0], op.declarations[1])
	case "run":
		return p.runFrame(op.systems)
	}
	return p.places[op.targets[0]].answer(op, p.places)
}

// analyze compares two declarations in a world of their own, since naming a store to package ecs makes it.
func analyze(left, right declaration) string {
	scratch := newPlayer()
	return ecs.Analyze(scratch.access(left), scratch.access(right)).Verdict.String()
}

func (p *player) access(d declaration) *ecs.Access {
	if d.undeclared {
		return nil
	}
	access := new(ecs.Access)
	for _, s := range d.steps {
		if s.write {
			access = access.Writes(p.places[s.target].handle())
		} else {
			access = access.Reads(p.places[s.target].handle())
		}
	}
	return access
}

// runFrame adds the systems to a new scheduler, runs it once, and lists them in the order in which they ran.
func (p *player) runFrame(systems []system) string {
	var ran []string
	scheduler := ecs.NewScheduler(p.world)
	for i, s := range systems {
		// Undeclared systems never overlap, so the list needs no lock.
		run := func(*ecs.Tx) { ran = append(ran, s.name) }
		err := scheduler.Add(ecs.System{Name: strconv.Itoa(i), Stage: s.stage, Exclusive: s.exclusive, Run: run})
		if err != nil {
			return panicked
		}
	}
	scheduler.Run()
	return listOrNone(ran)
}

func decimal[T ~uint32](n T) string { return strconv.FormatUint(uint64(n), 10) }

func numberOrNone[T ~uint32](n T, found bool) string {
	if !found {
		return none
	}
	return decimal(n)
}

func listOrNone(words []string) string {
	if len(words) == 0 {
		return none
	}
	return strings.Join(words, " ")
}

func yesOrNo(truth bool) string {
	if truth {
		return yes
	}
	return no
}
