package schema

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/game"
)

// Bits of a condition's flags. The three above them hold its operator.
const (
	conditionOr          = 0x01
	conditionOnTarget    = 0x02 // before Skyrim
	conditionUsesAliases = 0x02 // from Skyrim on
	conditionUsesGlobal  = 0x04
	conditionUsesInputs  = 0x08
	conditionSwapped     = 0x10
)

// Values of a condition's run_on.
const (
	runOnReference   = 2
	runOnLinkedRef   = 4
	runOnAlias       = 5
	runOnPackageData = 6
	runOnEventData   = 7
)

// conditions is the run of CTDA subrecords, each with its text parameters.
func conditions() *node {
	return repeat("conditions", group("condition",
		oneOf(
			sub("CTDA", conditionTest("test")),
			sub("CTDT", conditionTest("old_test")).in(oblivion),
		),
		sub("CIS1", text("text_1")).in(since(skyrim)),
		sub("CIS2", text("text_2")).in(since(skyrim)),
	).meaning(conditionLine))
}

// conditionsWithCount is CITC and the conditions that it counts.
func conditionsWithCount() *node {
	return inline(sub("CITC", u32("condition_count").counts("conditions")), conditions())
}

func conditionTest(name string) *node {
	// With no operator bit a test is for equality. "flip-equal" makes == into !=, > into >=, and < into <=.
	const operator = " 5=flip-equal greater less"
	// In New Vegas these two functions keep a section of the body in run_on.
	ofBodySection := is("function", 106, 285)
	onReference := is("run_on", runOnReference)
	return tuple(name,
		u8("flags").flags("or run-on-target use-global"+operator).in(before(skyrim)),
		u8("flags").flags("or use-aliases use-global use-package-data swap-subject-and-target"+operator).
			in(since(skyrim)),
		unused(3),
		oneOf(link("value", "GLOB").when(has("flags", conditionUsesGlobal)), f32("value")),
		conditionFunction(),
		unused(2),
		conditionParameter(0),
		conditionParameter(1),
		mayEnd(),
		unused(4).in(oblivion),
		inline(
			oneOf(
				u32("run_on").when(ofBodySection).in(fnv),
				u32("run_on").enum(`subject target reference combat-target linked-reference alias package-data
					event-data command-target event-camera killer own-pack-in target-pack-in own-ship home-ship
					player`),
			),
			oneOf(
				unused(4).named("reference").when(ofBodySection).in(fnv),
				link("reference", placedTypes).when(onReference),
				unused(4).named("reference"),
			),
		).in(since(fo3)),
		oneOf(
			link("run_on_which", "KYWD").when(is("run_on", runOnLinkedRef)).in(starfield),
			i32("run_on_which"),
		).in(since(skyrim)),
	)
}

// placedTypes are the types of record that put an object in a cell.
const placedTypes = "REFR ACHR ACRE PGRE PMIS PBEA PHZD PARW PBAR PCON PFLA PLYR"

// functionTable holds the condition functions of one game.
type functionTable struct {
	names      *names
	parameters map[int64][2]string // the kinds, of which "none" is one
}

var functionTables = func() map[game.Game]func() functionTable {
	tables := map[game.Game]func() functionTable{}
	for _, g := range game.All() {
		tables[g] = sync.OnceValue(func() functionTable { return newFunctionTable(g) })
	}
	return tables
}()

func newFunctionTable(g game.Game) functionTable {
	var bareNames strings.Builder
	parameters := map[int64][2]string{}
	for _, run := range slices.Concat(gameFunctions, extenderFunctions) {
		if !run.games.has(g) {
			continue
		}
		for index, entry := range (&names{list: run.list}).parse().byValue {
			name, list, _ := strings.Cut(strings.TrimSuffix(entry, ")"), "(")
			kinds := [2]string{none, none}
			copy(kinds[:], strings.Fields(strings.ReplaceAll(list, ",", " ")))
			parameters[index] = kinds
			fmt.Fprintf(&bareNames, "%d=%s ", index, name)
		}
	}
	return functionTable{&names{list: bareNames.String()}, parameters}
}

func conditionFunction() *node {
	perGame := inline()
	for _, g := range game.All() {
		function := u16("function").in(1 << g)
		function.names = functionTables[g]().names
		perGame.members = append(perGame.members, function)
	}
	return perGame
}

// conditionParameter is the first (0) or second (1) parameter. It is chosen late, since run_on can matter.
func conditionParameter(position int) *node {
	choice := pick(func(s scope) string { return parameterKind(s, position) }, parameterKinds()).late()
	for _, ofOneGame := range actorValueID("").members {
		ofOneGame.tag = "value"
		choice.members = append(choice.members, ofOneGame)
	}
	for _, alternative := range choice.members {
		alternative.named(fmt.Sprint("parameter_", position+1))
	}
	return choice
}

// parameterKinds holds the layout of each kind of parameter but "value", which is an actor value.
func parameterKinds() cases {
	kinds := cases{
		"":         unknown(4), // of a function that we do not know
		none:       unused(4),
		"text":     unused(4), // CIS1 or CIS2 holds it
		"int":      i32(""),
		"float":    f32(""),
		"variable": i32(""),
		"alias":    i32(""),
		"input":    u32(""), // the index of one of a package's inputs
		"event":    u32("").meaning(eventQuestion),

		"form":  link("", ""),
		"ref":   link("", placedTypes),
		"owner": link("", "FACT NPC_ CREA"),
		"magic": link("", "SPEL ENCH ALCH INGR SCRL SGST SHOU LVSP FLST"),

		"alignment":      u32("").enum("good neutral evil very-good very-evil"),
		"axis":           u32("").enum("88=X Y Z"),
		"crime":          i32("").enum("-1=any steal pickpocket trespass attack murder"),
		"critical-stage": u32("").enum("none goo-start goo-end disintegrate-start disintegrate-end"),
		"hand":           u32("").enum("left right voice instant"),
		"posture":        u32("").enum("1=sit lie 4=lean"),
		"pronoun":        u32("").enum("unspecified he she they"),
		"sex":            u32("").enum("male female"),
		"side":           u32("").flags("16=front behind right left up"),
		"skill-use":      u32("").enum("normal power-attack bash lockpick-success lockpick-broken"),
		"ward":           u32("").enum("none absorb break"),
		"vats": u32("").enum(`weapon-is weapon-in-list target-is target-in-list target-distance target-part action
			is-success is-critical critical-effect-is critical-effect-in-list is-fatal explode-part dismember-part
			cripple-part weapon-type-is is-stranger is-paralyzing-palm projectile-type-is delivery-is casting-is`),
	}
	// A form list can stand in for a record in many functions.
	for recordType := range strings.FieldsSeq(`ARMO ASPC ASTP BSGN CELL CHAL CLAS CNDF CSNO DMGT ECZN EQUP FACT GLOB
		GPOF IDLE IRES KYWD LCRT LCTN MGEF NOTE PACK PERK PNDT QUST RACE REGN REPU RSPJ SCEN SHOU SPCH STMP VTYP WEAP
		WRLD WTHR`) {
		kinds[recordType] = link("", recordType+" FLST")
	}
	kinds["FLST"] = link("", "FLST")
	return kinds
}

// parameterKind returns the kind of a parameter of the test that the scope is in, or "" if its function is unknown.
func parameterKind(s scope, position int) string {
	kind := functionTables[s.game()]().parameters[s.get("function").Int()][position]
	if kind == "vats-value" {
		return vatsValueKind(s.get("parameter_1").Int())
	}
	if kind != "ref" && kind != "PACK" || !since(skyrim).has(s.game()) {
		return kind
	}
	flags := s.get("flags").Int()
	switch {
	case flags&conditionUsesAliases != 0 && kind == "PACK" && s.get("run_on").Int() == runOnAlias:
		return kind // the flag speaks of run_on alone
	case flags&conditionUsesAliases != 0:
		return "alias"
	case flags&conditionUsesInputs != 0:
		return "input"
	}
	return kind
}

// vatsValueKind returns the kind of GetVATSValue's second parameter, which follows its first.
func vatsValueKind(question int64) string {
	switch question {
	case 0, 2, 9:
		return "form"
	case 1, 3, 10:
		return "FLST"
	case 6, 5, 15, 18, 19, 20:
		return "int"
	}
	return none
}

var eventFunctions = &names{list: "GetIsID IsInList GetValue HasKeyword GetItemValue"}

// eventQuestion spells GetEventData's first parameter: a function below, and a member of the event above.
func eventQuestion(s scope) string {
	function := eventFunctions.name(s.Int() & 0xFFFF)
	if function == "" {
		return ""
	}
	return function + ":" + eventMember(s.Int()>>16)
}

// eventMember spells the code of a member of a story event, which is a letter and a digit such as "R1".
func eventMember(code int64) string {
	letter, digit := code&0xFF, code>>8
	if letter < 'A' || letter > 'Z' || digit < '0' || digit > '9' {
		return fmt.Sprint(code)
	}
	return fmt.Sprintf("%c%c", letter, digit)
}

var conditionOperators = [8]string{"==", "!=", ">", ">=", "<", "<=", "?", "?"}

// conditionLine spells a condition as in "Subject.GetIsID(000007:Skyrim.esm) == 1 OR".
func conditionLine(s scope) string {
	test := scope{s.firstPart()}
	if !test.Get("parameter_2").Exists() {
		return ""
	}
	flags := test.Get("flags").Int()
	function := test.Get("function").Meaning()
	if function == "" {
		function = fmt.Sprint("Function", test.Get("function").Int())
	}
	line := fmt.Sprintf("%s.%s(%s) %s %s", conditionSubject(test), function,
		conditionArguments(test), conditionOperators[flags>>5], test.Get("value"))
	if flags&conditionSwapped != 0 {
		line += " (subject and target swapped)"
	}
	if flags&conditionOr != 0 {
		line += " OR"
	}
	return line
}

func conditionSubject(test scope) string {
	runOn, which := test.Get("run_on"), test.Get("run_on_which")
	switch {
	case before(skyrim).has(test.game()) && test.Get("flags").Int()&conditionOnTarget != 0:
		return "Target"
	case runOn.Meaning() == "" && (runOn.Int() == 0 || fnv.has(test.game())):
		return "Subject"
	case runOn.Meaning() == "":
		return fmt.Sprint("RunOn", runOn.Int())
	case runOn.Int() == runOnReference:
		return "(" + test.Get("reference").String() + ")"
	}
	var subject strings.Builder
	for word := range strings.SplitSeq(runOn.Meaning(), "-") {
		subject.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	switch {
	case runOn.Int() == runOnEventData:
		fmt.Fprintf(&subject, "(%s)", eventMember(which.Int()))
	case runOn.Int() == runOnAlias, runOn.Int() == runOnPackageData, which.IsLink():
		fmt.Fprintf(&subject, "(%s)", which)
	}
	return subject.String()
}

func conditionArguments(test scope) string {
	var arguments []string
	for position := range 2 {
		parameter := test.Get(fmt.Sprint("parameter_", position+1))
		switch kind := parameterKind(test, position); kind {
		case none:
		case "":
			arguments = append(arguments, fmt.Sprintf("0x%X", bitsOf(parameter.Bytes())))
		case "text":
			arguments = append(arguments, fmt.Sprintf("%q", test.get(fmt.Sprint("text_", position+1)).Text()))
		case "alias", "input", "variable":
			arguments = append(arguments, kind+" "+parameter.String())
		default:
			arguments = append(arguments, parameter.String())
		}
	}
	return strings.Join(arguments, ", ")
}

var _ = define("CNDF", "condition form", starfield, func() members {
	return members{
		editorID(),
		conditions(),
		sub("QNAM", link("quest", "QUST")),
		sub("PNAM", link("package", "PACK")),
	}
})
