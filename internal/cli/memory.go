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
		followHeap(func(live int64) bool {
			debug.SetMemoryLimit(memoryLimit(live))
			return true
		})
	}
})

// followHeap calls adjust with the bytes in use, now and after each collection, for as long as it returns true.
func followHeap(adjust func(live int64) bool) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	if adjust(int64(live[0].Value.Uint64())) {
		runtime.AddCleanup(new(*int), followHeap, adjust)
	}
}

// memoryLimit leaves room above what is in use, so that work that needs more than softMemory, such as a whole game's
// load order, is not spent collecting.
func memoryLimit(live int64) int64 { return max(softMemory, live+live/4+32<<20) }

// collectEarly paces the collector for work whose heap is mostly a few buffers without pointers, which cost nothing to
// mark, unless the user has set its pace. The result restores the pace.
func collectEarly(workers int) (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	var lock sync.Mutex
	restored := false
	before := debug.SetGCPercent(leastGrowth)
	followHeap(func(live int64) bool {
		lock.Lock()
		defer lock.Unlock()
		if !restored {
			debug.SetGCPercent(growth(live, workers))
		}
		return !restored
	})
	return func() {
		lock.Lock()
		defer lock.Unlock()
		restored = true
		debug.SetGCPercent(before)
	}
}

// The heap grows by these percentages between two collections.
const leastGrowth, mostGrowth = 40, 300

// growth lets a small heap reach a few MiB for each worker, since it would otherwise be collected all the time.
func growth(live int64, workers int) int {
	const heapPerWorker = 7 << 20
	wanted := 100*int64(workers)*heapPerWorker/max(live, 1) - 100
	return int(min(max(wanted, leastGrowth), mostGrowth))
}
