package census

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/internal/sweep"
)

// datum is one value of a field. An enumeration has both a name and a number.
type datum struct {
	text    string
	number  float64
	bits    uint64
	numeric bool
	link    bool // to the block whose index is one less than the number
}

func textDatum(s string) datum { return datum{text: sweep.Clipped(s)} }

func signedDatum(n int64) datum {
	return datum{text: strconv.FormatInt(n, 10), number: float64(n), bits: uint64(n), numeric: true}
}

func unsignedDatum(n uint64) datum {
	return datum{text: strconv.FormatUint(n, 10), number: float64(n), bits: n, numeric: true}
}

func countDatum(n int) []datum { return []datum{signedDatum(int64(n))} }

// floatDatum has the number that the text stands for, so that "=0.1" finds the float32 nearest to 0.1.
func floatDatum(v float32) datum {
	d := datum{text: strconv.FormatFloat(float64(v), 'g', -1, 32), numeric: true}
	d.number, _ = strconv.ParseFloat(d.text, 64) // it reads whatever FormatFloat writes
	return d
}

func (d datum) named(name string) datum {
	d.text = name
	return d
}

// filled reports whether the value is other than zero or blank.
func (d datum) filled() bool {
	if d.numeric {
		return d.number != 0
	}
	return strings.TrimSpace(d.text) != ""
}

// term gives the values that a name stands for in one record, block or tree.
type term[U any] func(U) []datum

// termParser knows the names of one format.
type termParser[U any] func(name string) (term[U], error)

// operators has each operator before those that begin it.
var operators = []string{"!=", "<=", ">=", "=", "<", ">", "&", "~"}

const conditionSigns = "|!=<>&~"

// parseCondition reads tests that are joined by "|", of which one must hold.
func parseCondition[U any](written string, parse termParser[U]) (func(U) bool, error) {
	var tests []func(U) bool
	for one := range strings.SplitSeq(written, "|") {
		one, negated := strings.CutPrefix(strings.TrimSpace(one), "!")
		name, holds := one, datum.filled
		if at := strings.IndexAny(one, conditionSigns); at >= 0 {
			which := slices.IndexFunc(operators, func(op string) bool { return strings.HasPrefix(one[at:], op) })
			if which < 0 {
				return nil, fmt.Errorf("%q has none of the operators %s", one, strings.Join(operators, " "))
			}
			op, want := operators[which], one[at+len(operators[which]):]
			switch op {
			case "!=":
				op, negated = "=", !negated
			case "=":
				want = strings.TrimPrefix(want, "=")
			}
			var err error
			holds, err = parseComparison(op, strings.TrimSpace(want))
			if err != nil {
				return nil, fmt.Errorf("%q: %w", one, err)
			}
			name = one[:at]
		}
		values, err := parse(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		tests = append(tests, func(u U) bool { return slices.ContainsFunc(values(u), holds) != negated })
	}
	return func(u U) bool { return slices.ContainsFunc(tests, func(test func(U) bool) bool { return test(u) }) }, nil
}

// parseUnsigned reads decimal digits, or hexadecimal ones after 0x. A leading zero does not mean octal.
func parseUnsigned(s string) (uint64, error) {
	if digits, ok := strings.CutPrefix(strings.ToLower(s), "0x"); ok {
		return strconv.ParseUint(digits, 16, 64)
	}
	return strconv.ParseUint(s, 10, 64)
}

func parseComparison(op, want string) (func(datum) bool, error) {
	bits, notWhole := parseUnsigned(want)
	number, notNumber := strconv.ParseFloat(want, 64)
	if notWhole == nil {
		number, notNumber = float64(bits), nil
	}
	word := sweep.Loosely(want)
	switch {
	case op == "=":
		return func(d datum) bool {
			return notNumber == nil && d.numeric && d.number == number || sweep.Loosely(d.text) == word
		}, nil
	case op == "~":
		return func(d datum) bool { return strings.Contains(sweep.Loosely(d.text), word) }, nil
	case op == "&" && notWhole == nil:
		return func(d datum) bool { return d.bits&bits != 0 }, nil
	case op == "&" || notNumber != nil:
		return nil, fmt.Errorf("%s needs a number, and not %q", op, want)
	}
	return func(d datum) bool {
		return d.numeric && (op[0] == '<' && d.number < number || op[0] == '>' && d.number > number ||
			len(op) == 2 && d.number == number)
	}, nil
}

// plan is a query, ready to be put to units of type U.
type plan[U any] struct {
	subject term[U]
	where   []func(U) bool
	by      []func(U) string
}

func newPlan[U any](subject term[U], query Query, parse termParser[U]) (*plan[U], error) {
	p := &plan[U]{subject: subject}
	for _, written := range query.Where {
		holds, err := parseCondition(written, parse)
		if err != nil {
			return nil, err
		}
		p.where = append(p.where, holds)
	}
	for _, written := range query.By {
		if strings.ContainsAny(written, conditionSigns) {
			holds, err := parseCondition(written, parse)
			if err != nil {
				return nil, err
			}
			p.by = append(p.by, func(u U) string { return strconv.FormatBool(holds(u)) })
			continue
		}
		values, err := parse(written)
		if err != nil {
			return nil, err
		}
		p.by = append(p.by, func(u U) string { return joinData(values(u)) })
	}
	return p, nil
}

func joinData(data []datum) string {
	if len(data) == 0 {
		return "(none)"
	}
	var words []string
	for _, d := range data[:min(len(data), sweep.MaxShownText)] {
		words = append(words, d.text)
	}
	return sweep.Clipped(strings.Join(words, ", "))
}

// count adds one unit to the sheet of its file.
func (p *plan[U]) count(s *sheet, u U, example func() string) {
	s.Total++
	if slices.ContainsFunc(p.where, func(holds func(U) bool) bool { return !holds(u) }) {
		return
	}
	s.Matched++
	values := p.subject(u)
	if len(values) == 0 {
		s.Absent++
		return
	}
	by := make([]string, len(p.by))
	for i, group := range p.by {
		by[i] = group(u)
	}
	s.Count += len(values)
	name := ""
	for _, value := range values {
		row := s.row(value.text, by)
		if row == nil {
			s.Unlisted++
			continue
		}
		row.Count, row.Files = row.Count+1, 1
		if len(row.Examples) < sweep.MaxExamples {
			if name == "" {
				name = sweep.Clipped(example())
			}
			row.Examples = sweep.WithExamples(row.Examples, sweep.MaxExamples, name)
		}
	}
}

// fileTerm returns the terms that every format has, or nil.
func fileTerm[U any](name string, fileOf func(U) *sweep.File) term[U] {
	switch strings.ToLower(name) {
	case "file.path":
		return func(u U) []datum { return []datum{textDatum(fileOf(u).DataPath())} }
	case "file.archive":
		return func(u U) []datum {
			if f := fileOf(u); f.Entry != "" {
				return []datum{textDatum(f.Disk.Name)}
			}
			return nil
		}
	}
	return nil
}
