package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// softMemory is where the collector starts to work harder. Left alone it lets the heap grow to twice what is in use,
// which takes a file near the readers' limits past 512 MiB.
const softMemory = 352 << 20

// limitMemory sets the runtime's soft limit, unless the user has.
var limitMemory = sync.OnceFunc(func() {
	if os.Getenv("GOMEMLIMIT") == "" {
		followHeap(struct{}{})
	}
})

// followHeap sets the limit now and again after each collection.
func followHeap(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(memoryLimit(int64(live[0].Value.Uint64())))
	runtime.AddCleanup(new(*int), followHeap, struct{}{})
}

// memoryLimit leaves room above what is in use, so that work that needs more than softMemory, such as a whole game's
// load order, is not spent collecting.
func memoryLimit(live int64) int64 { return max(softMemory, live+live/4+32<<20) }

// collectEarly makes the collector run after less garbage, unless the user has set its pace. It suits work whose heap
// is mostly a few buffers without pointers, which cost nothing to mark. The result restores the pace.
func collectEarly() (restore func()) {
	const percent = 40
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(before) }
}
