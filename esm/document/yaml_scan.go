package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/internal/text"
)

// The limits on a text, besides limit.WholeFile on its size.
const (
	// maxMarks bounds the punctuation in one piece of a text, and so the values that are held at once.
	maxMarks = 2 << 20
	// maxRecordMarks is the most that is written for a record. It leaves room for comments and the rest of a piece.
	maxRecordMarks = maxMarks * 7 / 8
	// leastRun is the size from which a run of items is a piece. Each piece costs the library a little to begin.
	leastRun = 16 << 10
	// maxStatedMasters bounds the masters that raw_ids names. Starfield can number about 4,600.
	maxStatedMasters = 1 << 13
	// maxTextNesting bounds the lists and maps around a value. Layouts nest far less.
	maxTextNesting = 160
	// maxAliased bounds the bytes that all aliases stand for, where each value costs valueCost more than its text.
	maxAliased, valueCost = 16 << 20, 64
)

// scanner turns YAML into drafts, a piece at a time.
//
// The library holds a whole YAML document as nodes, at some fifty times the size of its text. So the list of records
// is handed to it in short runs, each as a document of its own.
type scanner struct {
	decoder *yaml.Decoder
	whole   string
	pieces  int // how many the text was cut into
	read    int
	aliased int
}

func newScanner(saved []byte) (*scanner, error) {
	if len(saved) > limit.WholeFile {
		return nil, diag.Unsupportedf("a text of more than %d MiB", limit.WholeFile>>20)
	}
	var whole strings.Builder
	whole.Grow(len(saved))
	_, err := io.Copy(&whole, text.Saved(bytes.NewReader(saved)))
	if err == nil {
		err = checkCharacters(whole.String())
	}
	if err != nil {
		return nil, err
	}
	pieces := cutIntoPieces(whole.String())
	var readers []io.Reader
	for i, piece := range pieces {
		if err := checkPiece(piece); err != nil {
			return nil, err
		}
		if i > 0 {
			readers = append(readers, strings.NewReader("---\n"))
		}
		readers = append(readers, strings.NewReader(piece))
	}
	decoder := yaml.NewDecoder(io.MultiReader(readers...))
	return &scanner{decoder: decoder, whole: whole.String(), pieces: len(pieces)}, nil
}

// checkCharacters finds the line of what the library would refuse without saying where.
func checkCharacters(whole string) error {
	number := 0
	for line := range strings.Lines(whole) {
		number++
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", number)
		}
		for _, r := range line {
			if unicode.IsControl(r) && !strings.ContainsRune("\t\r\n\u0085", r) {
				return fmt.Errorf(`line %d has a control character; write it in double quotes as \x%02x`, number, r)
			}
		}
	}
	return nil
}

var recordsLine = regexp.MustCompile(`^["']?records["']? *:(\s+#.*)?\s*$`)

// cutIntoPieces returns what comes before the records, and then runs of whole items. If the records are not a list of
// dashes at the end of the text, it stays in one piece.
func cutIntoPieces(whole string) []string {
	var pieces []string
	start, at, inList, itemIndent := 0, 0, false, 0
	for line := range strings.Lines(whole) {
		content := strings.TrimLeft(line, " ")
		indent := len(line) - len(content)
		content = strings.TrimSpace(content)
		isItem := content == "-" || strings.HasPrefix(content, "- ")
		switch {
		case !inList:
			inList = indent == 0 && recordsLine.MatchString(line)
		case content == "" || content[0] == '#' || pieces != nil && (indent > itemIndent || content == "..."):
		case !isItem || indent < itemIndent:
			return []string{whole}
		case pieces == nil || at-start >= leastRun:
			pieces, start, itemIndent = append(pieces, whole[start:at]), at, indent
		}
		at += len(line)
	}
	return append(pieces, whole[start:])
}

// countMarks returns a bound on the number of values in some YAML, give or take a factor of two.
func countMarks(piece string) int {
	marks := 0
	for i := range len(piece) {
		switch piece[i] {
		case ',', '[', '{':
			marks++
		case ':', '-', '?':
			if i+1 == len(piece) || piece[i+1] <= ' ' || piece[i+1] >= utf8.RuneSelf {
				marks++
			}
		}
	}
	return marks
}

func checkPiece(piece string) error {
	if len(piece) > maxMarks && countMarks(piece) > maxMarks {
		return diag.Unsupportedf("more than about a million values in one record, in the header, " +
			"or in a text that does not end with its records as a list of dashes")
	}
	return nil
}

var lineOfError = regexp.MustCompile(`^yaml: line (\d+): `)

// next returns the next piece, or nil after the last.
func (s *scanner) next() (*schema.Draft, error) {
	var root yaml.Node
	err := s.decoder.Decode(&root)
	switch {
	case errors.Is(err, io.EOF):
		return nil, nil
	case err != nil:
		return nil, s.syntaxError(err)
	}
	piece, err := s.draft(root.Content[0], 0, 0)
	if err == nil && s.read >= s.pieces && !isBlank(piece) {
		err = fmt.Errorf("line %d: a second YAML document begins; a file holds one plugin", piece.Line)
	}
	s.read++
	return piece, err
}

// line takes from one of the library's line numbers the lines that were put between the pieces.
func (s *scanner) line(number int) int { return number - min(s.read, s.pieces-1) }

// pastedSpace matches a no-break space where YAML needs a plain one. Text that is copied from a web page has them.
var pastedSpace = regexp.MustCompile(`(?m)^[ -]*(\w+:)?\x{A0}`)

func (s *scanner) syntaxError(err error) error {
	if at := pastedSpace.FindStringIndex(s.whole); at != nil {
		line := 1 + strings.Count(s.whole[:at[0]], "\n")
		return fmt.Errorf("line %d: it is not valid YAML; type a plain space in place of the no-break space", line)
	}
	found := lineOfError.FindStringSubmatch(err.Error())
	if found == nil {
		return fmt.Errorf("it is not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	number, _ := strconv.Atoi(found[1]) // the pattern has only digits
	fault := err.Error()[len(found[0]):]
	return fmt.Errorf("line %d: it is not valid YAML from here on: %s; %s", s.line(number), fault, adviceFor(fault))
}

// adviceFor names the likeliest cure for a fault that the YAML library has found.
func adviceFor(fault string) string {
	if strings.Contains(fault, "escape") || strings.Contains(fault, "hexdecimal") { // the library's spelling
		return "between double quotes a backslash begins an escape, so leave the quotes out or write each backslash twice"
	}
	return "indent with spaces, and put quotes around text that has a colon"
}

// draft converts a node. aliasLine is the line of the alias through which it was reached, or 0.
func (s *scanner) draft(node *yaml.Node, depth, aliasLine int) (*schema.Draft, error) {
	line := aliasLine
	if line == 0 {
		line = s.line(node.Line)
	} else {
		s.aliased += valueCost + len(node.Value)
	}
	switch {
	case depth > maxTextNesting:
		return nil, diag.Unsupportedf("line %d: values nested more than %d deep", line, maxTextNesting)
	case s.aliased > maxAliased:
		return nil, diag.Unsupportedf("line %d: aliases that stand for more than %d MiB", line, maxAliased>>20)
	case node.Kind == yaml.AliasNode:
		return s.draft(node.Alias, depth+1, line)
	case node.Style&yaml.TaggedStyle != 0 && (!strings.HasPrefix(node.Tag, "!!") || node.Tag == "!!binary"):
		return nil, fmt.Errorf("line %d: %.40q is a tag in YAML; put quotes around the text", line, node.Tag)
	case node.Kind == yaml.ScalarNode && node.Style == 0 && (node.Value == "null" || node.Value == "~"):
		return &schema.Draft{Line: line}, nil
	case node.Kind == yaml.ScalarNode:
		return &schema.Draft{Text: node.Value, Line: line}, nil
	}
	whole := &schema.Draft{Shape: schema.List, Line: line, Parts: make([]*schema.Draft, 0, len(node.Content))}
	for _, inner := range node.Content {
		part, err := s.draft(inner, depth+1, aliasLine)
		if err != nil {
			return nil, err
		}
		whole.Parts = append(whole.Parts, part)
	}
	if node.Kind == yaml.MappingNode {
		return whole, pairUp(whole)
	}
	return whole, nil
}

// pairUp turns a list of names and values into a map.
func pairUp(whole *schema.Draft) error {
	pairs := whole.Parts
	whole.Shape, whole.Parts = schema.Map, pairs[:0]
	var merged *schema.Draft
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		name, value := pairs[0], pairs[1]
		if name.Shape != schema.Scalar {
			return fmt.Errorf("line %d: a name must be one word", name.Line)
		}
		if name.Text == "<<" && value.Shape == schema.Map && merged == nil {
			merged = value
			continue
		}
		value.Name, value.Line = name.Text, name.Line
		whole.Parts = append(whole.Parts, value)
	}
	if merged != nil {
		inherit(whole, merged)
	}
	return nil
}

// inherit gives a map those values of another that it lacks, as "<<: *other" asks.
func inherit(whole, other *schema.Draft) {
	own := map[string]bool{}
	for _, part := range whole.Parts {
		own[part.Name] = true
	}
	for _, part := range other.Parts {
		if !own[part.Name] {
			whole.Parts = append(whole.Parts, part)
		}
	}
}
