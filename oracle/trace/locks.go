package trace

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/ecs"
)

var errPlanned = errors.New("the panic that the trace asks for")

// verdictOn runs an attempt to lock, and names the way in which package ecs refused it, if it did.
func verdictOn(attempt func()) (verdict string) {
	defer func() {
		failure := recover()
		err, _ := failure.(error)
		switch {
		case failure == nil || errors.Is(err, errPlanned):
			verdict = ok
		case errors.Is(err, ecs.ErrPoisoned):
			verdict = poisoned
		case errors.As(err, new(*ecs.OrderError)):
			verdict = cycle
		case strings.Contains(fmt.Sprint(failure), "while it holds it"):
			verdict = held
		default:
			panic(failure)
		}
	}()
	attempt()
	return ok
}

// locker does the steps of one lock line in one transaction.
type locker struct {
	places   []place
	tx       *ecs.Tx
	steps    []step
	answers  []answer // one for each step that is done
	holding  []target
	refused  [targetCount]bool // for closing a cycle
	released bool
}

func (p *player) takeLocks(steps []step) []answer {
	l := &locker{places: p.places, steps: steps}
	p.world.Do(func(tx *ecs.Tx) {
		l.tx = tx
		l.proceed()
	})
	return l.answers
}

// proceed does steps until they run out or one releases the latest lock. Only the end of a scope releases a lock, so
// each lock gets a scope, and the steps under it are done by a call from within that scope.
func (l *locker) proceed() {
	for len(l.answers) < len(l.steps) {
		s := l.steps[len(l.answers)]
		switch {
		case !s.release:
			l.tx.Scope(func() { l.hold(s) })
		case len(l.holding) == 0:
			l.answers = append(l.answers, answer{text: none, rule: RuleRelease})
		default:
			l.answers = append(l.answers, answer{text: ok, rule: RuleRelease})
			l.released = true
			return
		}
	}
}

func (l *locker) hold(s step) {
	verdict := absent
	if place := l.places[s.target]; place.exists() {
		verdict = verdictOn(func() { place.lock(l.tx, s.write) })
	}
	l.answers = append(l.answers, answer{text: verdict, rule: l.ruleOf(s, verdict)})
	switch verdict {
	case cycle:
		l.refused[s.target] = true
	case ok:
		l.holding = append(l.holding, s.target)
		l.proceed()
		l.holding = l.holding[:len(l.holding)-1]
	}
}

func (l *locker) ruleOf(s step, verdict string) Rule {
	again := slices.Contains(l.holding, s.target)
	switch {
	case verdict == absent:
		return RuleAbsence
	case verdict == poisoned:
		return RulePoison
	case again && verdict == cycle:
		return RuleRepeatedReadOrder
	case again:
		return RuleReentrancy
	case l.refused[s.target]:
		return RuleRefusedLock
	case l.released && verdict == ok:
		return RuleRelease
	}
	return RuleLockOrder
}

func (p *player) takePair(first, second step) string {
	if first.target == second.target {
		return same
	}
	if !p.places[first.target].exists() || !p.places[second.target].exists() {
		return absent
	}
	both := p.access(declaration{steps: []step{first, second}})
	p.world.Do(func(tx *ecs.Tx) { tx.Lock(both) })
	return ok
}

func (p *player) panicHolding(s step) string {
	place := p.places[s.target]
	if !place.exists() {
		return absent
	}
	return verdictOn(func() {
		p.world.Do(func(tx *ecs.Tx) {
			place.lock(tx, s.write)
			panic(errPlanned)
		})
	})
}
