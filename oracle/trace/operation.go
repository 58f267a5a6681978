package trace

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/ecs"
	"github.com/byrokit/byrokit/internal/text"
)

// target is one of the four stores or two resources that every trace has. They are fixed, so that a reader in a
// language with static types can name one type for each.
type target int

const (
	sparseA target = iota // tracks changes
	sparseB
	packedA // tracks changes
	packedB
	resourceA
	resourceB
	targetCount

	storeCount = resourceA
)

var (
	targetNames = []string{"sparse-a", "sparse-b", "packed-a", "packed-b", "resource-a", "resource-b"}
	stageNames  = []string{"early", "update", "post-update", "physics", "late"} // by ecs.Stage
)

func (t target) String() string { return targetNames[t] }
func (t target) isStore() bool  { return t < storeCount }
func (t target) isPacked() bool { return t == packedA || t == packedB }

// operation is one line of a trace. Its arguments are sorted by kind, and keep their order within a kind.
type operation struct {
	line   int
	text   string // the verb and its arguments, in their one spelling
	result string // empty if the line has none

	verb         string
	targets      []target
	entities     []uint32
	values       []uint32
	steps        []step
	declarations []declaration
	systems      []system
}

// step is the taking of a lock, or the release of the latest one.
type step struct {
	target         target
	write, release bool
}

// declaration is what a system says that it locks.
type declaration struct {
	undeclared bool
	steps      []step
}

// system is an argument of run.
type system struct {
	name      string
	stage     ecs.Stage
	exclusive bool
}

// forms gives the arguments of each verb. One that ends in "..." comes at least once.
var forms = map[string][]string{
	"spawn":    {"COUNT"},
	"despawn":  {"ENTITY..."},
	"register": {"STORE"},
	"insert":   {"STORE", "ENTITY", "VALUE"},
	"batch":    {"STORE", "ENTITY=VALUE..."},
	"remove":   {"STORE", "ENTITY"},
	"get":      {"STORE", "ENTITY"},
	"has":      {"STORE", "ENTITY"},
	"count":    {"STORE"},
	"edit":     {"STORE", "ENTITY", "VALUE"},
	"query":    {"STORE"},
	"add":      {"STORE", "VALUE"},
	"join":     {"STORE", "STORE"},
	"dirty":    {"STORE"},
	"changed":  {"STORE"},
	"clear":    {},
	"shrink":   {},
	"set":      {"RESOURCE", "VALUE"},
	"unset":    {"RESOURCE"},
	"value":    {"RESOURCE"},
	"lock":     {"STEP..."},
	"pair":     {"LOCK", "LOCK"},
	"panic":    {"LOCK"},
	"access":   {"ACCESS", "ACCESS"},
	"run":      {"SYSTEM..."},
}

func parseOperation(words []string) (operation, error) {
	op := operation{verb: words[0]}
	form, known := forms[op.verb]
	if !known {
		verbs := slices.Sorted(maps.Keys(forms))
		return op, fmt.Errorf("there is no operation %.40q%s", op.verb, text.Suggest(op.verb, slices.Values(verbs)))
	}
	arguments := words[1:]
	repeats := len(form) > 0 && strings.HasSuffix(form[len(form)-1], "...")
	if len(arguments) < len(form) || len(arguments) > len(form) && !repeats {
		usage := strings.Join(append([]string{op.verb}, form...), " ")
		return op, fmt.Errorf("%s has %s; write %q", op.verb, text.Count(len(arguments), "argument"), usage)
	}
	if len(arguments) > maxArguments {
		return op, diag.Unsupportedf("an operation is limited to %d arguments", maxArguments)
	}
	for i, word := range arguments {
		kind := strings.TrimSuffix(form[min(i, len(form)-1)], "...")
		if err := op.addArgument(kind, word); err != nil {
			return op, err
		}
		arguments[i] = withoutLeadingZeros(word)
	}
	op.text = strings.Join(words, " ")
	return op, nil
}

func (op *operation) addArgument(kind, word string) error {
	switch kind {
	case "COUNT", "VALUE":
		return appendParsed(&op.values, parseNumber, word)
	case "ENTITY":
		return appendParsed(&op.entities, parseEntity, word)
	case "ENTITY=VALUE":
		entity, value, found := strings.Cut(word, "=")
		if !found {
			return fmt.Errorf("%.40q is not an entity with its value, such as 3=70", word)
		}
		if err := op.addArgument("ENTITY", entity); err != nil {
			return err
		}
		return op.addArgument("VALUE", value)
	case "STORE":
		return appendParsed(&op.targets, parseStore, word)
	case "RESOURCE":
		return appendParsed(&op.targets, parseResource, word)
	case "STEP":
		return appendParsed(&op.steps, parseStep, word)
	case "LOCK":
		return appendParsed(&op.steps, parseLock, word)
	case "ACCESS":
		return appendParsed(&op.declarations, parseDeclaration, word)
	}
	return appendParsed(&op.systems, parseSystem, word)
}

func appendParsed[T any](list *[]T, parse func(string) (T, error), word string) error {
	item, err := parse(word)
	*list = append(*list, item)
	return err
}

func parseNumber(word string) (uint32, error) {
	n, err := strconv.ParseUint(word, 10, 32)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a whole number from 0 to 4294967295", word)
	}
	return uint32(n), nil
}

func isNumber(word string) bool {
	_, err := strconv.ParseUint(word, 10, 32)
	return err == nil
}

// withoutLeadingZeros gives a number, or two that "=" joins, their one spelling. Other words stay as they are.
func withoutLeadingZeros(word string) string {
	if entity, value, found := strings.Cut(word, "="); found {
		return withoutLeadingZeros(entity) + "=" + withoutLeadingZeros(value)
	}
	for len(word) > 1 && word[0] == '0' {
		word = word[1:]
	}
	return word
}

func parseEntity(word string) (uint32, error) {
	entity, err := parseNumber(word)
	if entity >= maxEntities {
		return 0, errTooManyEntities
	}
	return entity, err
}

// parseName returns the place of a word among the names of a kind of thing.
func parseName(word, kind string, names []string) (int, error) {
	at := slices.Index(names, word)
	if at < 0 {
		return 0, fmt.Errorf("%.40q is not a %s; those are %s", word, kind, strings.Join(names, ", "))
	}
	return at, nil
}

func parseStore(word string) (target, error) {
	at, err := parseName(word, "store", targetNames[:storeCount])
	return target(at), err
}

func parseResource(word string) (target, error) {
	at, err := parseName(word, "resource", targetNames[storeCount:])
	return storeCount + target(at), err
}

func parseStep(word string) (step, error) {
	if word == "release" {
		return step{release: true}, nil
	}
	return parseLock(word)
}

func parseLock(word string) (step, error) {
	mode, name, _ := strings.Cut(word, ":")
	if mode != "read" && mode != "write" {
		return step{}, fmt.Errorf("%.40q is not a lock, such as read:sparse-a or write:resource-b", word)
	}
	at, err := parseName(name, "store or resource", targetNames)
	return step{target: target(at), write: mode == "write"}, err
}

func parseDeclaration(word string) (declaration, error) {
	d := declaration{undeclared: word == "undeclared"}
	if d.undeclared || word == "nothing" {
		return d, nil
	}
	for lock := range strings.SplitSeq(word, ",") {
		if err := appendParsed(&d.steps, parseLock, lock); err != nil {
			return d, err
		}
	}
	if len(d.steps) > int(2*targetCount) {
		return d, errors.New("the declaration has more locks than there are")
	}
	return d, nil
}

func parseSystem(word string) (system, error) {
	stage, number, exclusive := strings.Cut(word, ":")
	at, err := parseName(stage, "stage", stageNames)
	if err == nil && exclusive && (len(number) > 2 || !isNumber(number)) {
		err = fmt.Errorf("%.40q is not an exclusive system, which has a number below 100, as in late:1", word)
	}
	return system{word, ecs.Stage(at), exclusive}, err
}

// The results that are words.
const (
	ok       = "ok"
	none     = "none"
	absent   = "absent"
	held     = "held"
	cycle    = "cycle"
	poisoned = "poisoned"
	same     = "same"
	yes      = "yes"
	no       = "no"
	panicked = "panic" // never right; a reader reports any unforeseen failure so
)

var resultWords = []string{ok, none, absent, held, cycle, poisoned, same, yes, no, panicked, "unknown", "conflict"}

// parseResult returns a result in its one spelling. It refuses what no operation could give, and leaves it to the
// comparison to say whether this one should.
func parseResult(op operation, words []string) (string, error) {
	if len(words) == 0 {
		return "", fmt.Errorf("no result follows %q; an empty list is written %q", arrow, none)
	}
	if op.verb == "lock" && len(words) != len(op.steps) {
		return "", fmt.Errorf("each step needs one verdict, but there are %s and %s",
			text.Count(len(op.steps), "step"), text.Count(len(words), "verdict"))
	}
	for i, word := range words {
		if !isResult(word) {
			return "", fmt.Errorf("%.40q is not a result%s", word, text.Suggest(word, slices.Values(resultWords)))
		}
		words[i] = withoutLeadingZeros(word)
	}
	return strings.Join(words, " "), nil
}

func isResult(word string) bool {
	if entity, value, found := strings.Cut(word, "="); found {
		return isNumber(entity) && isNumber(value)
	}
	if isNumber(word) || slices.Contains(resultWords, word) {
		return true
	}
	_, err := parseSystem(word)
	return err == nil
}
