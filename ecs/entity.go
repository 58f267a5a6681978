package ecs

import "fmt"

// Entity identifies a thing in one world. IDs only rise and are never reused, so a stale one finds nothing.
type Entity uint32

// None is the zero Entity. It is never alive.
const None Entity = 0

// population is the set of live entities: a bit for each, in words that exist only while one of their bits is set.
type population struct {
	words table[uint64] // by ID / 64
	last  Entity
	count int
}

// word returns the bits of the 64 IDs among which e lies.
func (p *population) word(e Entity) uint64 {
	if row := p.words.index.find(e / 64); row >= 0 {
		return p.words.values[row]
	}
	return 0
}

func (p *population) has(e Entity) bool { return p.word(e)>>(e%64)&1 != 0 }

// spawn makes n entities with consecutive IDs and returns the first.
func (p *population) spawn(n int) Entity {
	if n < 0 {
		panic(fmt.Sprintf("ecs: cannot spawn %d entities", n))
	}
	if uint64(n) > uint64(maxEntity-p.last) {
		panic(fmt.Sprintf("ecs: out of entity IDs: %d have been handed out, and none is reused", p.last))
	}
	first := p.last + 1
	p.count += n
	for n > 0 {
		e := p.last + 1
		run := min(n, int(64-e%64))
		bits := ^uint64(0) >> (64 - run) << (e % 64)
		if row := p.words.index.find(e / 64); row >= 0 {
			p.words.values[row] |= bits
		} else {
			p.words.add(e/64, bits)
		}
		p.last += Entity(run)
		n -= run
	}
	return first
}

func (p *population) spawnBatch(n int) []Entity {
	first := p.spawn(n)
	entities := make([]Entity, n)
	for i := range entities {
		entities[i] = first + Entity(i)
	}
	return entities
}

func (p *population) despawn(e Entity) {
	row := p.words.index.find(e / 64)
	if row < 0 || p.words.values[row]>>(e%64)&1 == 0 {
		return
	}
	p.count--
	p.words.values[row] &^= 1 << (e % 64)
	if p.words.values[row] == 0 {
		p.words.removeRow(row)
	}
}

// survey returns the place of the first entity that is not alive, or -1, and whether the IDs strictly rise.
func (p *population) survey(entities []Entity) (dead int, ascending bool) {
	ascending = true
	previous := None
	for i := 0; i < len(entities); {
		key, word := entities[i]/64, p.word(entities[i])
		for ; i < len(entities) && entities[i]/64 == key; i++ {
			e := entities[i]
			if word>>(e%64)&1 == 0 {
				return i, false
			}
			if e <= previous {
				ascending = false
			}
			previous = e
		}
	}
	return -1, ascending
}
