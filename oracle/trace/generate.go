package trace

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
)

// Generate returns a trace of so many operations, without results. One seed and length always give the same trace.
// Odd seeds nest locks by hand, and even seeds take pairs and joins; no trace can do both to one store.
func Generate(seed uint64, operations int) (*Trace, error) {
	if operations < 1 {
		return nil, fmt.Errorf("a trace needs at least one operation, and not %d", operations)
	}
	if operations > maxOperations {
		return nil, diag.Unsupportedf("a trace is limited to %d operations", maxOperations)
	}
	return generate(seed, operations), nil
}

// generator writes operations at random, each followed by those that show what it did.
type generator struct {
	random     *rand.Rand
	player     *player // knows the verdicts so far
	operations []operation
	spawned    int
	alive      []int
	nests      bool
}

func generate(seed uint64, length int) *Trace {
	const endingLength = 8
	g := &generator{random: rand.New(rand.NewPCG(seed, 0)), player: newPlayer(), nests: seed%2 == 1}
	g.begin()
	for len(g.operations) < length-endingLength {
		g.scene()
	}
	g.operations = g.operations[:max(length-endingLength, min(length, endingLength))]
	g.end()
	return &Trace{g.operations[:length]}
}

// try does an operation without writing it.
func (g *generator) try(line string) (operation, []answer) {
	op, err := parseOperation(strings.Fields(line))
	if err != nil {
		panic(err) // a fault of the generator, whatever the seed
	}
	op.line = len(g.operations) + 2 // the heading is line 1
	return op, g.player.play(op)
}

func (g *generator) write(format string, args ...any) {
	op, _ := g.try(fmt.Sprintf(format, args...))
	g.operations = append(g.operations, op)
}

func (g *generator) chance(oneIn int) bool { return g.random.IntN(oneIn) == 0 }
func (g *generator) value() int            { return g.random.IntN(100) }
func (g *generator) store() target         { return target(g.random.IntN(int(storeCount))) }
func (g *generator) resource() target      { return storeCount + target(g.random.IntN(2)) }
func (g *generator) target() target        { return target(g.random.IntN(int(targetCount))) }
func (g *generator) living() int           { return g.alive[g.random.IntN(len(g.alive))] }

// anyEntity returns an entity that is usually alive, and otherwise dead or without components.
func (g *generator) anyEntity() int {
	if g.chance(6) {
		return g.random.IntN(g.spawned)
	}
	return g.living()
}

// several joins from least to most words.
func (g *generator) several(least, most int, separator string, word func() string) string {
	words := make([]string, least+g.random.IntN(most-least+1))
	for i := range words {
		words[i] = word()
	}
	return strings.Join(words, separator)
}

// begin asks for what does not exist yet, and then makes it.
func (g *generator) begin() {
	g.spawn(16)
	early := g.store()
	g.write("get %v %d", early, g.living())
	g.write("remove %v %d", early, g.living())
	g.write("lock %s", g.lock(early))
	g.write("query %v", early)
	g.write("register %v", early)
	g.write("query %v", early)
	g.write("set resource-a %d", g.value())
	g.write("lock %s", g.lock(resourceB))
	if !g.nests {
		g.write("pair write:resource-a write:resource-b")
	}
	g.write("set resource-b %d", g.value())
	for store := range storeCount {
		g.batch(store)
	}
	if g.nests {
		g.lockInARing()
	}
}

func (g *generator) scene() {
	switch roll := g.random.IntN(100); {
	case roll < 44:
		g.changeAStore(g.store())
	case roll < 49:
		g.batch(g.store())
	case roll < 55:
		g.changeThePopulation()
	case roll < 64:
		g.followChanges()
	case roll < 68:
		g.useAResource(g.resource())
	case roll < 73:
		g.write("access %s %s", g.declaration(), g.declaration())
	case roll < 75:
		g.write("run %s", g.several(4, 10, " ", g.system))
	case roll < 81:
		g.lockAgain(g.target())
	case g.nests:
		g.nestLocks()
	default:
		g.takeAPair()
	}
}

func (g *generator) changeAStore(store target) {
	switch e := g.anyEntity(); g.random.IntN(10) {
	case 0, 1, 2:
		g.write("insert %v %d %d", store, g.living(), g.value())
	case 3, 4, 5:
		g.write("remove %v %d", store, e)
		g.write("has %v %d", store, e)
	case 6:
		g.write("edit %v %d %d", store, e, g.value())
	case 7:
		g.write("get %v %d", store, e)
	case 8:
		g.write("count %v", store)
	default:
		g.write("add %v %d", store, g.value())
	}
	if g.chance(3) {
		g.write("query %v", store)
	}
}

// batch often writes more items than there are entities, since a sort that is not stable only shows on long input.
func (g *generator) batch(store target) {
	item := func() string { return fmt.Sprintf("%d=%d", g.living(), g.value()) }
	g.write("batch %v %s", store, g.several(2, 40, " ", item))
	g.write("query %v", store)
}

// spawn makes entities, of which the generator goes on to use the last 16 at most.
func (g *generator) spawn(count int) {
	g.write("spawn %d", count)
	g.spawned += count
	for e := g.spawned - min(count, 16); e < g.spawned; e++ {
		g.alive = append(g.alive, e)
	}
}

func (g *generator) changeThePopulation() {
	const fewest, most, leap = 10, 24, 3000
	switch {
	case len(g.alive) < most && g.spawned < maxEntities/2 && g.chance(8):
		g.spawn(leap) // far IDs make an index grow
		return
	case len(g.alive) < fewest:
		g.spawn(8)
		return
	case g.chance(8):
		g.write("clear")
	case g.chance(5):
		g.write("shrink")
		for _, store := range []target{sparseA, sparseB} {
			g.write("get %v %d", store, slices.Max(g.alive))
		}
	default:
		g.despawn()
	}
	for store := range storeCount {
		g.write("query %v", store)
	}
	if len(g.alive) < most {
		g.spawn(2)
	}
}

func (g *generator) despawn() {
	var victims []int
	victim := func() string {
		victims = append(victims, g.anyEntity())
		return fmt.Sprint(victims[len(victims)-1])
	}
	most := 6
	if g.chance(3) {
		most = 1
	}
	g.write("despawn %s", g.several(1, most, " ", victim))
	g.alive = slices.DeleteFunc(g.alive, func(e int) bool { return slices.Contains(victims, e) })
}

// followChanges puts one operation between two questions, so that the second answer is about it alone.
func (g *generator) followChanges() {
	question, store := "dirty", packedA
	if g.chance(2) {
		question, store = "changed", sparseA
	}
	g.write("%s %v", question, store)
	if g.chance(4) {
		g.write("edit %v %d %d", store, g.living(), g.value())
	} else {
		g.changeAStore(store)
	}
	g.write("%s %v", question, store)
}

func (g *generator) useAResource(resource target) {
	if g.chance(2) {
		g.write("unset %v", resource)
	}
	g.write("value %v", resource)
	g.write("set %v %d", resource, g.value())
}

func (g *generator) declaration() string {
	switch g.random.IntN(10) {
	case 0:
		return "undeclared"
	case 1:
		return "nothing"
	}
	return g.several(1, 3, ",", func() string { return g.lock(g.target()) })
}

func (g *generator) system() string {
	stage := stageNames[g.random.IntN(len(stageNames))]
	if g.chance(2) {
		return stage
	}
	return fmt.Sprintf("%s:%d", stage, g.value())
}
