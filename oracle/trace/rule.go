package trace

// Rule names the part of an ECS's behaviour that a result shows. The names are stable across releases.
type Rule string

// The rules.
const (
	RuleReentrancy        Rule = "reentrancy"          // a held lock is refused, unless both holds read
	RuleLockOrder         Rule = "lock-order"          // a lock is refused if and only if it closes a cycle
	RuleRepeatedReadOrder Rule = "repeated-read-order" // a second read is checked for a cycle too
	RuleRefusedLock       Rule = "refused-lock"        // a refused lock is not held afterwards
	RuleRelease           Rule = "release"             // a released lock can be taken again
	RulePairs             Rule = "pairs"               // pairs take their locks in one order
	RulePoison            Rule = "poison"              // a panic under a write lock poisons it
	RuleEntities          Rule = "entities"            // IDs rise and are never reused
	RuleSparseValues      Rule = "sparse-values"       // a sparse store keeps what it is given
	RuleSparseOrder       Rule = "sparse-order"        // removal moves the last row into the gap
	RulePackedValues      Rule = "packed-values"       // a packed store keeps what it is given
	RulePackedOrder       Rule = "packed-order"        // a packed store stays sorted by entity
	RuleBatches           Rule = "batches"             // of two values in a batch the later wins
	RuleDespawn           Rule = "despawn"             // despawning, clearing and shrinking reach every store
	RuleDirtySet          Rule = "dirty-set"           // what was inserted, removed or lent for writing is dirty
	RuleGeneration        Rule = "generation"          // the generation moves on insert and removal only
	RuleAbsence           Rule = "absence"             // asking for a store or resource does not make it
	RuleJoins             Rule = "joins"               // a join reaches the entities that are in both stores
	RuleResources         Rule = "resources"           // a resource keeps its value and returns the earlier one
	RuleStages            Rule = "stages"              // stages run in order, their exclusive systems last
	RuleAccess            Rule = "access"              // two declarations conflict if one writes what both touch
)

// ruleByVerb holds the verbs that test the same rule whatever their store.
var ruleByVerb = map[string]Rule{
	"spawn": RuleEntities, "despawn": RuleDespawn, "clear": RuleDespawn, "shrink": RuleDespawn, "batch": RuleBatches,
	"dirty": RuleDirtySet, "changed": RuleGeneration, "join": RuleJoins, "pair": RulePairs, "panic": RulePoison,
	"set": RuleResources, "unset": RuleResources, "value": RuleResources, "run": RuleStages, "access": RuleAccess,
}

func (p *player) ruleOf(op operation, result string) Rule {
	switch {
	case result == absent:
		return RuleAbsence
	case result == poisoned:
		return RulePoison
	case ruleByVerb[op.verb] != "":
		return ruleByVerb[op.verb]
	}
	// A batch or a despawn has no result to speak of; the queries straight after it show what it did.
	if rule := ruleByVerb[p.lastChange]; rule == RuleBatches || rule == RuleDespawn {
		return rule
	}
	iterates := op.verb == "query" || op.verb == "add"
	switch packed := op.targets[0].isPacked(); {
	case packed && iterates:
		return RulePackedOrder
	case packed:
		return RulePackedValues
	case iterates:
		return RuleSparseOrder
	}
	return RuleSparseValues
}
