package crosscheck

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/internal/text"
)

// KnownDifference is a field in which two readers are expected to disagree.
type KnownDifference struct {
	File  string `json:"file"`
	Field string `json:"field"`
	Cause Cause  `json:"cause"`
	// Ours and Theirs, where they are not empty, pin the values: as JSON, as a bare text, or as the word "absent".
	// The entry then excuses no other difference in its field.
	Ours   string `json:"ours,omitempty"`
	Theirs string `json:"theirs,omitempty"`
}

func (k KnownDifference) allows(d Difference) bool {
	return fits(k.Ours, d.Ours) && fits(k.Theirs, d.Theirs)
}

func fits(pinned string, value json.RawMessage) bool {
	have := valueOf(value)
	if pinned == "" || have == pinned || have == nil && pinned == "absent" {
		return true
	}
	return json.Valid([]byte(pinned)) && agree(have, valueOf([]byte(pinned)))
}

// ReadKnown reads a list of known differences: a file, a field and optionally a cause, our value and theirs per line,
// separated by tabs. A header line may name those columns (file, field, cause, ours, theirs), in any order.
// Blank lines and lines that begin with # are skipped.
func ReadKnown(r io.Reader) ([]KnownDifference, error) {
	saved, err := io.ReadAll(io.LimitReader(text.Saved(r), maxKnown+1))
	if err != nil {
		return nil, err
	} else if len(saved) > maxKnown {
		return nil, fmt.Errorf("a list of known differences may have at most %d MiB", maxKnown>>20)
	}
	table := csv.NewReader(strings.NewReader(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(saved))))
	table.Comma, table.Comment, table.FieldsPerRecord, table.LazyQuotes = '\t', '#', -1, true
	columns := knownColumns{file: 0, field: 1, cause: 2, ours: 3, theirs: 4}
	var known []KnownDifference
	hasHeader := false
	for {
		row, err := table.Read()
		if errors.Is(err, io.EOF) {
			return known, nil
		} else if err != nil {
			return nil, err
		}
		if named := columnsNamedBy(row); named.file >= 0 && named.field >= 0 {
			columns, hasHeader = named, true
			continue
		}
		if strings.TrimSpace(strings.Join(row, "")) == "" {
			continue
		}
		k := KnownDifference{
			File: cell(row, columns.file), Field: cell(row, columns.field),
			Cause: Cause(cmp.Or(cell(row, columns.cause), "known")),
		}
		if hasHeader || len(row) > columns.theirs { // a fourth column alone is a remark
			k.Ours, k.Theirs = cell(row, columns.ours), cell(row, columns.theirs)
		}
		if k.File == "" || !strings.HasPrefix(k.Field, "/") {
			line, _ := table.FieldPos(0)
			return nil, fmt.Errorf("line %d: want a file, a field that begins with / and a cause, separated by "+
				"tabs; found %q", line, strings.Join(row, "\t"))
		}
		known = append(known, k)
	}
}

type knownColumns struct{ file, field, cause, ours, theirs int }

func columnsNamedBy(row []string) knownColumns {
	at := func(name string) int {
		return slices.IndexFunc(row, func(c string) bool { return strings.EqualFold(strings.TrimSpace(c), name) })
	}
	return knownColumns{
		file: at("file"), field: at("field"), cause: at("cause"), ours: at("ours"), theirs: at("theirs"),
	}
}

func cell(row []string, column int) string {
	if column < 0 || column >= len(row) {
		return ""
	}
	return strings.TrimSpace(row[column])
}
