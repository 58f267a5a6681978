package trace

// The limits are set so that any trace within them, with its results, fits in maxBytes.
const (
	maxBytes      = 64 << 20
	maxOperations = 10_000
	maxArguments  = 64
	maxEntities   = 100_000
	// maxHolders bounds the entities that have been given a component, and so the result of a query or a dirty set.
	maxHolders = 256
	// maxLineBytes holds an operation and a result that is twice as long as any right one.
	maxLineBytes = 16 << 10
)
