package ecs

import (
	"fmt"
	"io"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Edge records that one lock was taken while another was held.
type Edge struct {
	Held, Taken string // the names of the types
	Site        string // the file and line that first did so
}

// OrderError is the value of the panic that the lock-order check raises.
type OrderError struct {
	// Cycle starts with the edge that was refused. The others lead from the lock that it takes
	// back to the one that it holds.
	Cycle []Edge
}

// Error lists the edges, one a line.
func (e *OrderError) Error() string {
	var b strings.Builder
	b.WriteString("ecs: lock order cycle, which can deadlock:")
	for _, edge := range e.Cycle {
		fmt.Fprintf(&b, "\n\t%s -> %s at %s", edge.Held, edge.Taken, edge.Site)
	}
	return b.String()
}

// arc is an edge of the graph. A refused one is kept for the picture, and no search follows it.
type arc struct {
	from, to *kind
	site     string
	refused  bool
}

func (a *arc) edge() Edge { return Edge{Held: a.from.name, Taken: a.to.name, Site: a.site} }

// graph is the order in which locks have been taken. Without its refused arcs it has no cycle.
type graph struct {
	mutex sync.Mutex
	arcs  []*arc
	out   map[*kind][]*arc
}

var order = graph{out: map[*kind][]*arc{}}

// record adds an arc from each held lock to taken. If one would close a cycle it adds none of them, and panics.
func (g *graph) record(holds []hold, taken *kind) {
	if len(holds) == 0 {
		return
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	var fresh []*kind
	for _, h := range holds {
		held := h.lock.kind
		if known := g.find(held, taken); held == taken || known != nil && !known.refused {
			continue
		}
		if back := g.path(taken, held); back != nil {
			site := callSite()
			g.add(&arc{from: held, to: taken, site: site, refused: true})
			panic(&OrderError{Cycle: append([]Edge{{Held: held.name, Taken: taken.name, Site: site}}, back...)})
		}
		fresh = append(fresh, held)
	}
	for _, held := range fresh {
		g.add(&arc{from: held, to: taken, site: callSite()})
	}
}

func (g *graph) find(from, to *kind) *arc {
	for _, a := range g.out[from] {
		if a.to == to {
			return a
		}
	}
	return nil
}

func (g *graph) add(a *arc) {
	if g.find(a.from, a.to) == nil {
		g.arcs = append(g.arcs, a)
		g.out[a.from] = append(g.out[a.from], a)
	}
}

// path returns a shortest chain of edges between two locks, or nil.
func (g *graph) path(from, to *kind) []Edge {
	reachedBy := map[*kind]*arc{}
	for queue := []*kind{from}; len(queue) > 0 && reachedBy[to] == nil; queue = queue[1:] {
		for _, a := range g.out[queue[0]] {
			if !a.refused && reachedBy[a.to] == nil {
				reachedBy[a.to] = a
				queue = append(queue, a.to)
			}
		}
	}
	var edges []Edge
	for a := reachedBy[to]; a != nil; a = reachedBy[a.from] {
		edges = append(edges, a.edge())
	}
	slices.Reverse(edges)
	return edges
}

// WriteLockGraph writes the process-wide lock-order graph in Graphviz's DOT language. Each edge is labelled with the
// place that made it, and those that were refused are red. Only worlds with the check on add to the graph.
func WriteLockGraph(w io.Writer) error {
	order.mutex.Lock()
	arcs := slices.Clone(order.arcs)
	order.mutex.Unlock()

	var b strings.Builder
	b.WriteString("digraph locks {\n")
	drawn := map[*kind]bool{}
	for _, a := range arcs {
		for _, k := range []*kind{a.from, a.to} {
			if !drawn[k] {
				drawn[k] = true
				fmt.Fprintf(&b, "\tn%d [label=%q];\n", k.rank, k.name)
			}
		}
		style := ""
		if a.refused {
			style = ", color=red"
		}
		fmt.Fprintf(&b, "\tn%d -> n%d [label=%q%s];\n", a.from.rank, a.to.rank, path.Base(a.site), style)
	}
	b.WriteString("}\n")
	_, err := io.WriteString(w, b.String())
	return err
}

// callSite returns the file and line of the nearest caller outside this package.
func callSite() string {
	var callers [32]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers[:])])
	self, _ := frames.Next()
	for {
		frame, more := frames.Next()
		if !more || path.Dir(frame.File) != path.Dir(self.File) || strings.HasSuffix(frame.File, "_test.go") {
			return fmt.Sprintf("%s:%d", frame.File, frame.Line)
		}
	}
}
