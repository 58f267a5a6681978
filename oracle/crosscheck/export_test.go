package crosscheck

import (
	"maps"
	"slices"
)

// KnownCauses lists the faults of the engine that a comparison can explain.
func KnownCauses() []Cause { return slices.Sorted(maps.Keys(explanations)) }
