package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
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
	maxMarks = 3 << 20
	// maxTextNesting bounds the lists and maps around a value. Layouts nest far less.
	maxTextNesting = 160
	// maxAliased bounds the bytes that all aliases stand for, where each value costs valueCost more than its text.
	maxAliased, valueCost = 16 << 20, 64
)

// scanner turns YAML into drafts, a piece at a time.
//
// The library holds a whole YAML document as nodes, at some fifty times the size of its text. So each item of the list
// of records is handed to it as a document of its own, where the text's indentation allows that.
type scanner struct {
	decoder *yaml.Decoder
	pieces  int // how many the text was cut into
	read    int
	aliased int
}

func newScanner(saved []byte) (*scanner, error) {
	if len(saved) > limit.WholeFile {
		return nil, diag.Unsupportedf("a text of more than %d MiB", limit.WholeFile>>20)
	}
	data, err := io.ReadAll(text.Saved(bytes.NewReader(saved)))
	if err != nil {
		return nil, err
	}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if !utf8.Valid(line) {
			return nil, fmt.Errorf("line %d is not UTF-8; save the file as UTF-8", number)
		}
	}
	pieces := cutIntoPieces(data)
	var readers []io.Reader
	for i, piece := range pieces {
		if err := checkPiece(piece); err != nil {
			return nil, err
		}
		if i > 0 {
			readers = append(readers, strings.NewReader("---\n"))
		}
		readers = append(readers, bytes.NewReader(piece))
	}
	return &scanner{decoder: yaml.NewDecoder(io.MultiReader(readers...)), pieces: len(pieces)}, nil
}

// cutIntoPieces returns what comes before the records, and then runs of whole items. If the list of records is
// indented or something follows it, the text stays in one piece.
func cutIntoPieces(data []byte) [][]byte {
	const leastRun = 16 << 10
	var pieces [][]byte
	start, at, inList := 0, 0, false
	for line := range bytes.Lines(data) {
		isItem := bytes.HasPrefix(line, []byte("- "))
		switch {
		case !inList:
			inList = bytes.HasPrefix(line, []byte("records:")) && len(bytes.TrimSpace(line)) == len("records:")
		case isItem && (pieces == nil || at-start >= leastRun):
			pieces, start = append(pieces, data[start:at]), at
		case !isItem && !strings.ContainsRune(" \t#\r\n", rune(line[0])):
			return [][]byte{data}
		}
		at += len(line)
	}
	return append(pieces, data[start:])
}

func checkPiece(piece []byte) error {
	marks := 0
	for _, mark := range []string{"\n", "\r", ",", ":", "- ", "? ", "[", "{"} {
		marks += bytes.Count(piece, []byte(mark))
	}
	if marks > maxMarks {
		return diag.Unsupportedf("more than about a million values in one record, " +
			"or in a text whose list of records is indented")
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

func (s *scanner) syntaxError(err error) error {
	found := lineOfError.FindStringSubmatch(err.Error())
	if found == nil {
		return fmt.Errorf("it is not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	number, _ := strconv.Atoi(found[1]) // the pattern has only digits
	return fmt.Errorf("line %d: it is not valid YAML from here on: %s; indent with spaces, and put quotes around "+
		"text that has a colon", s.line(number), err.Error()[len(found[0]):])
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
	case node.Kind == yaml.ScalarNode:
		return &schema.Draft{Text: node.Value, Line: line}, nil
	}
	whole := &schema.Draft{Shape: schema.List, Line: line}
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
	whole.Shape, whole.Parts = schema.Map, make([]*schema.Draft, 0, len(pairs)/2)
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		name, value := pairs[0], pairs[1]
		if name.Shape != schema.Scalar {
			return fmt.Errorf("line %d: a name must be one word", name.Line)
		}
		value.Name, value.Line = name.Text, name.Line
		whole.Parts = append(whole.Parts, value)
	}
	return nil
}

func isBlank(d *schema.Draft) bool { return d == nil || d.Shape == schema.Scalar && d.Text == "" }

// entry reads the named values of one map. The first fault sticks, and later calls give zero values.
type entry struct {
	*schema.Draft
	err error
}

// newEntry checks that a map has no other names than the allowed ones, and none twice.
func newEntry(d *schema.Draft, what string, allowed ...string) *entry {
	e := &entry{Draft: d}
	if d.Shape != schema.Map {
		e.err = fmt.Errorf("line %d: %s must have named values (allowed: %s)", d.Line, what,
			strings.Join(allowed, ", "))
		return e
	}
	given := map[string]bool{}
	for _, name := range allowed {
		given[name] = false
	}
	for _, part := range d.Parts {
		twice, known := given[part.Name]
		if !known {
			e.err = fmt.Errorf("line %d: %w", part.Line, notAllowed(part.Name, "a part of "+what, allowed))
			break
		}
		if twice {
			e.err = fmt.Errorf("line %d: %s is given twice", part.Line, part.Name)
			break
		}
		given[part.Name] = true
	}
	return e
}

// fail notes a fault in the value with a name.
func (e *entry) fail(name string, err error) {
	if e.err != nil || err == nil {
		return
	}
	line := e.Line
	if part := e.Get(name); part != nil {
		line = part.Line
	}
	e.err = &schema.BuildError{Path: name, Line: line, Err: err}
}

func (e *entry) has(name string) bool { return e.err == nil && e.Get(name) != nil }

// word returns the value with a name, or "". The items of a list are joined by commas.
func (e *entry) word(name string) string {
	if !e.has(name) {
		return ""
	}
	part := e.Get(name)
	words := []string{part.Text}
	for _, item := range part.Parts {
		if name != "flags" || part.Shape != schema.List || item.Shape != schema.Scalar {
			e.fail(name, errors.New("it must be one value"))
		}
		words = append(words, item.Text)
	}
	return strings.TrimSpace(strings.Join(words, ","))
}

// required is word for a value that must be there.
func (e *entry) required(name, example string) string {
	word := e.word(name)
	if word == "" {
		e.fail(name, fmt.Errorf("it is missing; write it as in \"%s: %s\"", name, example))
	}
	return word
}

func (e *entry) number(name string, width int, otherwise uint64) uint64 {
	if !e.has(name) {
		return otherwise
	}
	number, err := parseNumber(e.word(name), width)
	e.fail(name, err)
	return number
}

func (e *entry) isTrue(name string) bool {
	word := strings.ToLower(e.word(name))
	if word != "" && word != "true" && word != "false" {
		e.fail(name, notAllowed(word, "an answer", []string{"true", "false"}))
	}
	return word == "true"
}
