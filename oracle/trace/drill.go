package trace

import (
	"fmt"
	"slices"
	"strings"
)

// A drill goes through every case of one subject, where a seed would meet the rare ones only by luck.
var drills = []struct {
	name  string
	write func(*generator)
}{
	{"absence", (*generator).drillAbsence},
	{"access", (*generator).drillAccess},
	{"changes", (*generator).drillChanges},
	{"order", (*generator).drillOrder},
	{"poison-a", func(g *generator) { g.drillPoison(sparseA, packedB, resourceA) }},
	{"poison-b", func(g *generator) { g.drillPoison(packedA, sparseB, resourceB) }},
}

func drill(write func(*generator)) *Trace {
	g := &generator{player: newPlayer()}
	write(g)
	return &Trace{g.operations}
}

// writeFor writes each line with a target in place of the word STORE or RESOURCE.
func (g *generator) writeFor(t target, lines ...string) {
	named := strings.NewReplacer("STORE", t.String(), "RESOURCE", t.String())
	for _, line := range lines {
		g.write("%s", named.Replace(line))
	}
}

func (g *generator) makeEveryTarget() {
	for store := range storeCount {
		g.write("register %v", store)
	}
	g.write("set resource-a 1")
	g.write("set resource-b 2")
}

// questions need a store, and add nothing to it.
var questions = []string{
	"get STORE 0", "has STORE 0", "count STORE", "edit STORE 0 1", "remove STORE 0", "add STORE 1", "query STORE",
	"lock read:STORE", "lock write:STORE",
}

// drillAbsence asks for each store and resource before it exists, and sees that it still does not.
func (g *generator) drillAbsence() {
	g.write("spawn 2")
	g.write("dirty packed-a")
	g.write("changed sparse-a")
	for store := range storeCount {
		for _, question := range questions {
			g.writeFor(store, question, "query STORE")
		}
		if store > 0 {
			g.writePairs(store, store-1)
		}
		g.writeFor(store, "clear", "shrink", "query STORE", "register STORE", "query STORE")
	}
	for _, resource := range []target{resourceA, resourceB} {
		g.writeFor(resource, "unset RESOURCE", "lock read:RESOURCE", "lock write:RESOURCE", "set RESOURCE 1")
		g.writePairs(resourceA, resourceB)
		g.writeFor(resource, "unset RESOURCE", "value RESOURCE")
	}
}

// writePairs takes two stores or two resources together, in every way and in both orders.
func (g *generator) writePairs(a, b target) {
	for _, pair := range [][2]target{{a, b}, {b, a}} {
		g.write("pair write:%v write:%v", pair[0], pair[1])
		if a.isStore() {
			g.write("pair read:%v write:%v", pair[0], pair[1])
			g.write("join %v %v", pair[0], pair[1])
		}
	}
}

// drillAccess holds each kind of declaration against each. In those with several locks, the last is the one that
// may conflict.
func (g *generator) drillAccess() {
	declarations := []string{
		"undeclared", "nothing", "read:sparse-a", "write:sparse-a", "read:resource-a", "write:resource-a",
		"read:packed-a,read:resource-b,read:sparse-a", "write:packed-b,write:sparse-a",
		"read:resource-b,read:resource-a", "write:sparse-b,write:resource-b,write:resource-a",
	}
	for _, left := range declarations {
		for _, right := range declarations {
			g.write("access %s %s", left, right)
		}
	}
}

// changes are what drillChanges tries. Letters stand for six new entities, of which A, B, D and F have components.
// B's component is dirty already, so its mark must outlast the change.
var changes = []string{
	"despawn A", // comes first, so that A is entity 0
	"despawn F", "despawn C", "despawn F A", "despawn D D C", "despawn C E D", "despawn C E", "despawn F E D C B A",
	"insert STORE C 9", "insert STORE D 9", "batch STORE C=9", "batch STORE D=9", "batch STORE E=7 C=8 E=9",
	"remove STORE A", "remove STORE D", "remove STORE F", "remove STORE C", "edit STORE D 9", "edit STORE C 9",
	"get STORE D", "add STORE 1", "register STORE", "clear", "shrink",
	"join sparse-b packed-a", "join packed-a sparse-a", "join sparse-a packed-b",
}

// drillChanges puts each change between two looks at the dirty set and the generation, and then reads every store.
func (g *generator) drillChanges() {
	const letters = "ABCDEF"
	for i, change := range changes {
		var numbers []string
		for at, letter := range letters {
			numbers = append(numbers, " "+string(letter), fmt.Sprint(" ", i*len(letters)+at))
		}
		numbered := strings.NewReplacer(numbers...).Replace
		g.write("clear")
		g.write("spawn %d", len(letters))
		g.writeForEachStore(numbered("batch STORE D=1 F=2 B=3 A=4"))
		g.write("dirty packed-a")
		g.write("changed sparse-a")
		g.writeFor(packedA, numbered("edit STORE B 5"))
		g.writeForEachStore(numbered(change))
		g.write("dirty packed-a")
		g.write("changed sparse-a")
		g.writeForEachStore("query STORE")
		g.writeFor(sparseA, numbered("has STORE A"), numbered("get STORE D"), numbered("get STORE F"))
	}
}

// writeForEachStore writes a line for each store, or once if it names none by the word STORE.
func (g *generator) writeForEachStore(line string) {
	if !strings.Contains(line, "STORE") {
		g.write("%s", line)
		return
	}
	for store := range storeCount {
		g.writeFor(store, line)
	}
}

// drillOrder holds all six locks at once. Each must then be refused under the one after it, which is the only one
// of the locks held that leads to a cycle.
func (g *generator) drillOrder() {
	g.makeEveryTarget()
	var chain []string
	for t := range targetCount {
		chain = append(chain, "read:"+t.String())
	}
	g.write("lock %s", strings.Join(chain, " "))
	for t := range targetCount - 1 {
		swapped := append(slices.Clone(chain[:t]), chain[t+1], chain[t])
		g.write("lock %s", strings.Join(swapped, " "))
	}
	for t := range targetCount {
		g.writeFor(t, "lock read:STORE read:STORE write:STORE release release write:STORE read:STORE write:STORE")
	}
}

// drillPoison poisons one store and one resource, and then tries every way of reaching them.
func (g *generator) drillPoison(store, sound, resource target) {
	g.write("spawn 3")
	g.makeEveryTarget()
	g.writeForEachStore("insert STORE 0 1")
	g.writeFor(resource, "panic write:RESOURCE", "value RESOURCE", "lock read:RESOURCE", "lock write:RESOURCE")
	g.writeFor(store, "panic read:STORE", "query STORE", "panic write:STORE")
	g.writeFor(store, questions...)
	g.writeFor(store, "insert STORE 1 1", "batch STORE 1=1")
	g.writeFor(sound, questions...)
	g.writePairs(store, sound)
	for _, line := range []string{"despawn 0", "despawn 1 2", "clear", "shrink"} {
		g.write("%s", line)
	}
	g.writeFor(resource, "unset RESOURCE")
}
