package ecs

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Stage is a part of a frame. Each ends before the next begins.
type Stage uint8

// The stages, in the order in which they run.
const (
	Early Stage = iota
	Update
	PostUpdate
	Physics
	Late
	stageCount
)

// String returns the name of the stage's constant.
func (s Stage) String() string {
	return enumName(s, "Early", "Update", "PostUpdate", "Physics", "Late")
}

// System is a function that a [Scheduler] runs once a frame.
type System struct {
	Name  string // unique in its scheduler, whatever the stage
	Stage Stage
	// Exclusive systems run one by one, in the order of adding, after their stage's parallel batch. They may spawn and
	// despawn.
	Exclusive bool
	// Access is what the system may lock; anything else panics. Nil allows everything, and makes the system run alone.
	Access *Access
	Run    func(*Tx)
}

// Errors that the scheduler's methods wrap.
var (
	ErrDuplicateSystem = errors.New("a system of that name exists")
	ErrNoSuchSystem    = errors.New("no exclusive system of that name exists")
)

// Scheduler runs systems on a world. In a stage's parallel batch, systems that conflict or are undeclared never
// overlap, and run in the order in which they were added. Its methods belong to the goroutine that drives the world.
type Scheduler struct {
	world  *World
	stages [stageCount]stage
}

type stage struct {
	parallel  []*entry
	waves     []*crew // the parallel batch, split into groups that are free of conflicts
	exclusive []*entry
}

type entry struct {
	System
	worker worker
	wave   int
	alone  crew // runs an exclusive system
	timing Timing
}

// NewScheduler returns a scheduler without systems.
func NewScheduler(w *World) *Scheduler { return &Scheduler{world: w} }

// Add adds a system. It fails if the name is taken or the system is incomplete.
func (s *Scheduler) Add(system System) error {
	s.world.mustBeIdle("Scheduler.Add")
	if err := s.validate(system); err != nil {
		return fmt.Errorf("ecs: cannot add system %q: %w", system.Name, err)
	}
	e := &entry{System: system, timing: Timing{System: system.Name, Stage: system.Stage}}
	e.worker = worker{world: s.world, system: &e.System, body: system.Run}
	st := &s.stages[system.Stage]
	if system.Exclusive {
		e.alone.add(&e.worker)
		st.exclusive = append(st.exclusive, e)
		return nil
	}
	for _, earlier := range st.parallel {
		if Analyze(earlier.Access, e.Access).Verdict != NoConflict {
			e.wave = max(e.wave, earlier.wave+1)
		}
	}
	if e.wave == len(st.waves) {
		st.waves = append(st.waves, new(crew))
	}
	st.waves[e.wave].add(&e.worker)
	st.parallel = append(st.parallel, e)
	return nil
}

func (s *Scheduler) validate(system System) error {
	switch {
	case system.Name == "":
		return errors.New("it has no name")
	case system.Run == nil:
		return errors.New("it has no Run function")
	case system.Stage >= stageCount:
		return fmt.Errorf("there is no stage %d", system.Stage)
	case s.find(system.Name) != nil:
		return ErrDuplicateSystem
	}
	for _, r := range system.Access.list() {
		if r.lock.world != s.world {
			return fmt.Errorf("it declares %s of another world", r.lock.kind.name)
		}
	}
	return nil
}

// entries returns the systems stage by stage, the parallel before the exclusive.
func (s *Scheduler) entries() []*entry {
	var all []*entry
	for _, st := range s.stages {
		all = slices.Concat(all, st.parallel, st.exclusive)
	}
	return all
}

func (s *Scheduler) find(name string) *entry {
	for _, e := range s.entries() {
		if e.Name == name {
			return e
		}
	}
	return nil
}

// Run runs one frame, and does not allocate. If a system panics, those beside it finish, the rest of the frame is
// dropped, and Run panics with a [*PanicError].
func (s *Scheduler) Run() {
	s.world.occupy("Scheduler.Run")
	defer s.world.busy.Store(false)
	for i := range s.stages {
		st := &s.stages[i]
		for _, wave := range st.waves {
			wave.run()
		}
		for _, e := range st.parallel {
			e.timing.add(e.worker.elapsed)
			s.world.runDeferred(&e.worker.tx)
		}
		for _, e := range st.exclusive {
			e.alone.run()
			e.timing.add(e.worker.elapsed)
			s.world.runDeferred(&e.worker.tx)
		}
	}
}

// RunExclusive runs one exclusive system by itself, as when the rest are paused. It is left out of the timings.
func (s *Scheduler) RunExclusive(name string) error {
	s.world.occupy("Scheduler.RunExclusive")
	defer s.world.busy.Store(false)
	e := s.find(name)
	if e == nil || !e.Exclusive {
		return fmt.Errorf("ecs: cannot run %q: %w", name, ErrNoSuchSystem)
	}
	e.alone.run()
	s.world.runDeferred(&e.worker.tx)
	return nil
}

// Timing is the time that one system has taken.
type Timing struct {
	System           string
	Stage            Stage
	Runs             int
	Last, Max, Total time.Duration
}

func (t *Timing) add(d time.Duration) {
	t.Runs++
	t.Last, t.Max, t.Total = d, max(t.Max, d), t.Total+d
}

// Timings returns each system's times, stage by stage.
func (s *Scheduler) Timings() []Timing {
	var timings []Timing
	for _, e := range s.entries() {
		timings = append(timings, e.timing)
	}
	return timings
}
