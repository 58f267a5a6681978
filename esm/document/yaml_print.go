package document

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/esm/schema"
)

// printer lays drafts out as YAML. The layout is part of the format, since a text in git must not change when a library
// does. It depends on names alone, and no value takes more than one line, so one changed value is one changed line.
type printer struct {
	out      []byte
	comments map[stringID]string
}

// line writes a value that is spelled already. The name comes with its indentation.
func (p *printer) line(name, spelled string) { p.write(name, ": ", spelled, "\n") }

func (p *printer) write(pieces ...string) {
	for _, piece := range pieces {
		p.out = append(p.out, piece...)
	}
}

// tree writes a map under a name that is indented by some spaces, unless the map is empty.
func (p *printer) tree(name string, draft *schema.Draft, indent int) {
	if len(draft.Parts) > 0 {
		p.write(name, ":")
		p.value(draft, indent, false)
	}
}

// value writes what follows a name's colon, or the dash of an item, that is indented by some spaces.
func (p *printer) value(draft *schema.Draft, indent int, isItem bool) {
	switch {
	case draft.Shape == schema.Scalar:
		p.write(" ", quoted(draft.Text))
		if shown, found := p.comments[stringID{draft.Name, draft.Text}]; found {
			p.out = fmt.Appendf(p.out, " # %.100q", shown)
		}
		p.write("\n")
	case draft.Shape == schema.List && len(draft.Parts) == 0:
		p.write(" []\n")
	case fitsLine(draft):
		p.write(" ")
		p.flow(draft)
		p.write("\n")
	case isItem:
		p.write(" ")
		p.block(draft, indent+2, true)
	case draft.Shape == schema.List:
		p.write("\n")
		p.block(draft, indent, false)
	default:
		p.write("\n")
		p.block(draft, indent+2, false)
	}
}

// block writes each part on a line of its own. If begun is set, the first line has its indentation already.
func (p *printer) block(draft *schema.Draft, indent int, begun bool) {
	for i, part := range draft.Parts {
		for pad := 0; pad < indent && (i > 0 || !begun); pad++ {
			p.out = append(p.out, ' ')
		}
		if draft.Shape == schema.List {
			p.write("-")
		} else {
			p.write(quoted(part.Name), ":")
		}
		p.value(part, indent, draft.Shape == schema.List)
	}
}

// fitsLine reports whether a draft is a point, a colour or raw bytes, which are written between braces.
func fitsLine(draft *schema.Draft) bool {
	return draft.Shape == schema.Map && !slices.ContainsFunc(draft.Parts, func(part *schema.Draft) bool {
		switch part.Name {
		case "x", "y", "z", "w", "red", "green", "blue", "alpha", "unused", rawName:
			return part.Shape != schema.Scalar && (len(part.Parts) != 1 || part.Parts[0].Name != rawName)
		}
		return true
	})
}

func (p *printer) flow(draft *schema.Draft) {
	switch {
	case draft.Shape == schema.Scalar && strings.ContainsAny(draft.Text, ",:?[]{}"):
		p.write(strconv.Quote(draft.Text))
	case draft.Shape == schema.Scalar:
		p.write(quoted(draft.Text))
	default:
		p.write("{")
		for i, part := range draft.Parts {
			if i > 0 {
				p.write(", ")
			}
			p.write(part.Name, ": ")
			p.flow(part)
		}
		p.write("}")
	}
}

// quoted returns a value in quotes if it needs them. Go's escapes are all YAML's too.
func quoted(value string) string {
	switch {
	case strings.ContainsFunc(value, func(r rune) bool { return !strconv.IsPrint(r) }):
		return strconv.Quote(value)
	case isUsualNumber(value), !isSyntax(value) && !looksTyped(value):
		return value
	case strings.ContainsAny(value, `\"`):
		return "'" + strings.ReplaceAll(value, "'", "''") + "'"
	}
	return `"` + value + `"`
}

// isSyntax reports whether YAML would take some of a value for its own punctuation.
func isSyntax(value string) bool {
	if value == "" {
		return true
	}
	first, last := value[0], value[len(value)-1]
	isNegative := len(value) > 1 && first == '-' && isDigits(value[1:2])
	return !isNegative && strings.IndexByte("-?:,[]{}#&*!|>'\"%@` ", first) >= 0 || last == ' ' || last == ':' ||
		strings.Contains(value, ": ") || strings.Contains(value, " #")
}

// looksTyped reports whether another tool might read a value as a number, a date, a truth or a null, and so save it
// again in other letters.
func looksTyped(value string) bool {
	if strings.IndexByte("0123456789+-.", value[0]) < 0 {
		return len(value) <= len("false") && slices.ContainsFunc(typedWords, func(word string) bool {
			return strings.EqualFold(value, word)
		})
	}
	unsigned := strings.TrimLeft(value, "+-")
	hasBase := len(unsigned) > 2 && unsigned[0] == '0' && strings.IndexByte("xXoObB", unsigned[1]) >= 0
	isDate := len(value) > 4 && isDigits(value[:4]) && value[4] == '-'
	return isDate || strings.TrimLeft(unsigned, "0123456789+-._:eE") == "" ||
		hasBase && strings.TrimLeft(unsigned[2:], "0123456789abcdefABCDEF_") == "" ||
		strings.EqualFold(unsigned, ".inf") || strings.EqualFold(unsigned, ".nan")
}

var typedWords = []string{"~", "=", "<<", "null", "true", "false", "yes", "no", "on", "off"}

// isUsualNumber reports whether a value is a number that every tool spells in the same digits.
func isUsualNumber(value string) bool {
	const exactDigits = 15 // of a float64
	unsigned := strings.TrimPrefix(value, "-")
	whole, fraction, hasPoint := strings.Cut(unsigned, ".")
	if len(unsigned) > exactDigits || !isDigits(whole) || whole != "0" && whole[0] == '0' || value == "-0" {
		return false
	}
	getsExponent := strings.HasPrefix(unsigned, "0.0000")
	return !hasPoint || isDigits(fraction) && !strings.HasSuffix(fraction, "0") && !getsExponent
}

func isDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}
