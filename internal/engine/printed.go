package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Answer is what a program printed, as a JSON object with the keys that docs/facts.md lists.
type Answer = map[string]any

// AsPrinted is the key of the numbers that are as exact as their digits say, and no more.
const AsPrinted = "as_printed"

// valueParsers holds the programs whose output is an [Answer].
var valueParsers = map[Program]func([]string) (Answer, error){
	ShapeBounds: parseBounds, ShapeMaterials: parseMaterials, MaterialFiles: parseMaterialFiles,
	ScriptSmoke: parseScripts, CellOutliers: parseOutliers, CellRotations: parseRotations, CellActors: parseActors,
	ExteriorCells: parseExteriors, FormProbe: parseForms, Navmeshes: parseNavmeshes,
	RecordBytes: parseSubrecords(192), ActorBytes: parseSubrecords(32), WeatherBytes: parseSubrecords(96),
}

// Values runs one of the programs that print values, on a file and further arguments.
func (e *Engine) Values(ctx context.Context, p Program, file string, args ...string) (Answer, error) {
	out, err := e.run(ctx, p, file, args...)
	if err != nil {
		return nil, err
	}
	answer, err := ParseValues(p, out.stdout)
	refusedScripts := p == ScriptSmoke && out.status == 1 && err == nil
	if out.exit != nil && !refusedScripts {
		return nil, out.crash()
	}
	return answer, err
}

// ParseValues reads the output of one of the programs that print values.
func ParseValues(p Program, printed []byte) (Answer, error) { return valueParsers[p](lines(printed)) }

// at returns the object that keys lead to, and makes it if need be.
func at(a Answer, keys ...string) Answer {
	for _, key := range keys {
		inner, ok := a[key].(Answer)
		if !ok {
			inner = Answer{}
			a[key] = inner
		}
		a = inner
	}
	return a
}

// lineForm is the form of a printed line. It is compiled when it is first used, since compiling every form would
// slow the start of every command.
type lineForm func() *regexp.Regexp

func (f lineForm) MatchString(line string) bool { return f().MatchString(line) }

func (f lineForm) FindStringSubmatch(line string) []string { return f().FindStringSubmatch(line) }

// pattern returns the form of a line. A space stands for any run of spaces, <n> for a number, <i> for an integer
// and <id> for a FormID; each of those is a group.
func pattern(form string) lineForm {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*` + strings.NewReplacer(
			" ", `\s+`,
			"<n>", `\s*(-?(?:(?:0|[1-9]\d*)(?:\.\d+)?(?:e-?\d+)?|inf|NaN))`,
			"<i>", `\s*(0|-?[1-9]\d{0,17})`,
			"<id>", `([0-9A-F]{1,8})`,
		).Replace(form) + `\s*$`)
	})
}

// find returns the groups of the first line that has a form, or nil.
func find(all []string, form lineForm) []string {
	for _, line := range all {
		if groups := form.FindStringSubmatch(line); groups != nil {
			return groups
		}
	}
	return nil
}

// number keeps the digits of what matched <n> or <i>. One that is not finite stays a word.
func number(printed string) any {
	if strings.HasSuffix(printed, "inf") || strings.HasSuffix(printed, "NaN") {
		return printed
	}
	return json.Number(printed)
}

func numberList(printed ...string) []any {
	list := make([]any, len(printed))
	for i, p := range printed {
		list[i] = number(p)
	}
	return list
}

// exactList is for floats that were printed in full, without trailing zeros. It gives each its nine digits.
func exactList(printed ...string) []any {
	list := numberList(printed...)
	for i, item := range list {
		if n, ok := item.(json.Number); ok {
			if v, err := strconv.ParseFloat(string(n), 32); err == nil {
				list[i] = json.Number(strings.TrimSuffix(fmt.Sprintf("%#.9g", v), "."))
			}
		}
	}
	return list
}

// formID pads what matched <id> to eight digits.
func formID(printed string) string { return strings.Repeat("0", 8-len(printed)) + printed }

// setText keeps a text from a file, unless it is not ASCII: the engine reads those as UTF-8, which loses bytes.
func setText(a Answer, key, text string) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		a[key] = text
	}
}

func scans(line, format string, into ...any) bool {
	_, err := fmt.Sscanf(line, format, into...)
	return err == nil
}

var rustEscape = regexp.MustCompile(`\\(u\{[0-9a-f]{1,6}\}|.)`)

// unquote reads a string as Rust's {:?} prints it.
func unquote(quoted string) (string, bool) {
	text, err := strconv.Unquote(rustEscape.ReplaceAllStringFunc(quoted, func(escape string) string {
		if escape == `\0` {
			return `\x00`
		}
		if len(escape) > 2 && escape[1] == 'u' {
			return `\U` + formID(escape[3:len(escape)-1])
		}
		return escape
	}))
	return text, err == nil
}
