package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// pageWidth is the number of columns that a fitted table takes at most.
const pageWidth = 100

// columnGap is the space between two columns of a table.
const columnGap = 2

// without returns the table less one column.
func (t *table) without(column int) *table {
	rest := &table{}
	for _, row := range t.rows {
		rest.rows = append(rest.rows, slices.Delete(slices.Clone(row), column, column+1))
	}
	return rest
}

func (t *table) widths() []int {
	widths := make([]int, len(t.rows[0]))
	for _, row := range t.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	return widths
}

func totalWidth(widths []int) int {
	total := columnGap * (len(widths) - 1)
	for _, width := range widths {
		total += width
	}
	return total
}

// printFitted prints a table within pageWidth and loses none of its text. If it is too wide, its last few columns
// move below their rows, each after its heading, and a name that is still too long for its column stands on a line
// of its own. Of the columns that stay, those after the name's and the next hold numbers.
func (a *app) printFitted(t *table, nameColumn, movable int) {
	widths := t.widths()
	if totalWidth(widths) <= pageWidth {
		a.printTable(t)
		return
	}
	kept := len(widths) - movable
	widths = widths[:kept]
	widths[nameColumn] -= max(totalWidth(widths)-pageWidth, 0)
	indent := totalWidth(widths[:nameColumn]) + columnGap
	for r, row := range t.rows {
		var line string
		for i, cell := range row[:kept] {
			padding := strings.Repeat(" ", max(widths[i]-uniseg.StringWidth(cell), 0))
			switch {
			case uniseg.StringWidth(cell) > widths[i]:
				a.printWrapped(line+cell, indent)
				line = strings.Repeat(" ", indent+widths[i])
			case i > nameColumn+1:
				line += padding + cell
			default:
				line += cell + padding
			}
			line += strings.Repeat(" ", columnGap)
		}
		a.printWrapped(line, indent)
		for i := kept; r > 0 && i < len(row); i++ {
			if row[i] != "" {
				a.printWrapped(strings.Repeat(" ", indent+columnGap)+t.rows[0][i]+": "+row[i], indent+2*columnGap)
			}
		}
	}
}

// printWrapped prints escaped text in lines of pageWidth, the later ones indented. It breaks between the items of
// a list where it can, and otherwise at a space.
func (a *app) printWrapped(text string, indent int) {
	for text = strings.TrimRight(text, " "); text != ""; {
		end := fittingPrefix(text)
		for _, separator := range []string{"; ", ", ", " "} {
			at := strings.LastIndex(text[:end], separator)
			if end < len(text) && at > 2*indent {
				end = at + len(separator)
				break
			}
		}
		fmt.Fprintln(a.stdout, strings.TrimRight(text[:end], " "))
		if end == len(text) {
			return
		}
		text = strings.Repeat(" ", indent) + text[end:]
	}
}

// fittingPrefix returns how many bytes of text fit in pageWidth.
func fittingPrefix(text string) int {
	used := 0
	for characters := uniseg.NewGraphemes(text); characters.Next(); {
		used += characters.Width()
		if used > pageWidth {
			start, _ := characters.Positions()
			return start
		}
	}
	return len(text)
}
