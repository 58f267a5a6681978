package trace

import (
	"embed"
	"fmt"
)

// RecordedCommit is the commit of the ByroRedux engine that gave the answers in [Recorded].
const RecordedCommit = "e3c956b6"

// DefaultLength is the number of operations in each seeded trace of [Standard].
const DefaultLength = 250

const standardSeeds = 12

//go:embed recorded
var recorded embed.FS

// Sample is the text of a trace, and perhaps what a reader printed for it.
type Sample struct {
	Name           string
	Trace, Results []byte
}

// Standard returns the traces of the seeds 1 to 12 and six drills, without results. A drill goes through every case
// of one subject. Together they test every [Rule]. A reader must answer each in a process of its own, because a
// lock-order graph usually lasts as long as the process.
func Standard() []Sample {
	var samples []Sample
	for seed := uint64(1); seed <= standardSeeds; seed++ {
		name := fmt.Sprintf("seed-%02d.trace", seed)
		samples = append(samples, Sample{Name: name, Trace: generate(seed, DefaultLength).Text()})
	}
	for _, d := range drills {
		samples = append(samples, Sample{Name: "drill-" + d.name + ".trace", Trace: drill(d.write).Text()})
	}
	return samples
}

// Recorded returns the traces of [Standard] with the results that the engine gave at [RecordedCommit].
func Recorded() []Sample {
	samples := Standard()
	for i := range samples {
		samples[i].Results, _ = recorded.ReadFile("recorded/" + samples[i].Name) // Compare refuses empty results
	}
	return samples
}
