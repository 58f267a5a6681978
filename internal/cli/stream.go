package cli

import (
	"fmt"
	"iter"

	"github.com/byrokit/byrokit/internal/text"
)

// printItems prints the run's JSON object without holding it whole: first "items", one to a line, and then the
// keys of the struct that rest returns.
func printItems[T any](a *app, items iter.Seq[T], rest func() any) error {
	a.printed = true
	fmt.Fprint(a.stdout, "{\n  \"items\": [")
	separator, end := "\n", "],"
	for item := range items {
		line, err := text.JSON(item, "")
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(a.stdout, "%s    %s", separator, line[:len(line)-1]); err != nil {
			return err
		}
		separator, end = ",\n", "\n  ],"
	}
	keys, err := text.JSON(rest(), "  ")
	if err == nil {
		fmt.Fprintf(a.stdout, "%s%s", end, keys[len("{"):])
	}
	return err
}

// printRows prints a table of any length, a page at a time. Without items it prints nothing.
func printRows[T any](a *app, items iter.Seq[T], heading []string, cells func(T) []any) {
	const pageRows = 50_000
	page := newTable(heading...)
	for item := range items {
		if len(page.rows) > pageRows {
			a.printTable(page)
			page = newTable(heading...)
		}
		page.add(cells(item)...)
	}
	if len(page.rows) > 1 {
		a.printTable(page)
	}
}
