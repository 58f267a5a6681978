package crosscheck

import (
	"cmp"
	"encoding/csv"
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
}

// ReadKnown reads a list of known differences: a file, a field and an optional cause per line, separated by tabs.
// A header line may name those columns, in any order. Blank lines and lines that begin with # are skipped.
func ReadKnown(r io.Reader) ([]KnownDifference, error) {
	saved, err := io.ReadAll(io.LimitReader(text.Saved(r), maxKnown+1))
	if err != nil {
		return nil, err
	} else if len(saved) > maxKnown {
		return nil, fmt.Errorf("a list of known differences may have at most %d MiB", maxKnown>>20)
	}
	table := csv.NewReader(strings.NewReader(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(saved))))
	table.Comma, table.Comment, table.FieldsPerRecord, table.LazyQuotes = '\t', '#', -1, true
	columns := knownColumns{file: 0, field: 1, cause: 2}
	var known []KnownDifference
	for {
		row, err := table.Read()
		if errors.Is(err, io.EOF) {
			return known, nil
		} else if err != nil {
			return nil, err
		}
		if named := columnsNamedBy(row); named.file >= 0 && named.field >= 0 {
			columns = named
			continue
		}
		if strings.TrimSpace(strings.Join(row, "")) == "" {
			continue
		}
		k := KnownDifference{
			File: cell(row, columns.file), Field: cell(row, columns.field),
			Cause: Cause(cmp.Or(cell(row, columns.cause), "known")),
		}
		if k.File == "" || !strings.HasPrefix(k.Field, "/") {
			line, _ := table.FieldPos(0)
			return nil, fmt.Errorf("line %d: want a file, a field that begins with / and a cause, separated by "+
				"tabs; found %q", line, strings.Join(row, "\t"))
		}
		known = append(known, k)
	}
}

type knownColumns struct{ file, field, cause int }

func columnsNamedBy(row []string) knownColumns {
	at := func(name string) int {
		return slices.IndexFunc(row, func(c string) bool { return strings.EqualFold(strings.TrimSpace(c), name) })
	}
	return knownColumns{file: at("file"), field: at("field"), cause: at("cause")}
}

func cell(row []string, column int) string {
	if column < 0 || column >= len(row) {
		return ""
	}
	return strings.TrimSpace(row[column])
}
