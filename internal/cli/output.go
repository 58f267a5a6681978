package cli

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/byrokit/byrokit/internal/text"
)

// linef prints one line of results. The whole line is escaped, so the format holds no tab or line end.
func (a *app) linef(format string, args ...any) {
	fmt.Fprintln(a.stdout, text.Escape(fmt.Sprintf(format, args...)))
}

// printJSON prints the run's one JSON object.
func (a *app) printJSON(object any) error {
	encoded, err := text.JSON(object, "  ")
	if err != nil {
		return err
	}
	a.printed = true
	_, err = a.stdout.Write(encoded)
	return err
}

// print prints object with --json, and otherwise calls forPeople.
func (a *app) print(object any, forPeople func()) error {
	if a.json {
		return a.printJSON(object)
	}
	forPeople()
	return nil
}

// orEmpty returns a list that JSON writes as [] rather than null.
func orEmpty[S ~[]E, E any](list S) S {
	if list == nil {
		return S{}
	}
	return list
}

// table is rows of escaped cells under a heading.
type table struct{ rows [][]string }

func newTable(heading ...string) *table { return &table{rows: [][]string{heading}} }

// add appends a row, each cell formatted as by fmt.Sprint.
func (t *table) add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = text.Escape(fmt.Sprint(cell))
	}
	t.rows = append(t.rows, row)
}

var quantity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(-|-?[\d.]+(%| \w?i?B)?)?$`) })

// maxPadding keeps one long cell from widening every row.
const maxPadding = 80

// printTable prints t in columns, those of quantities flush right.
func (a *app) printTable(t *table) {
	widths, words := make([]int, len(t.rows[0])), make([]bool, len(t.rows[0]))
	for r, row := range t.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(uniseg.StringWidth(cell), maxPadding))
			words[i] = words[i] || r > 0 && !quantity().MatchString(cell)
		}
	}
	for _, row := range t.rows {
		var line strings.Builder
		for i, cell := range row {
			padding := strings.Repeat(" ", max(widths[i]-uniseg.StringWidth(cell), 0))
			if words[i] {
				line.WriteString(cell + padding + "  ")
			} else {
				line.WriteString(padding + cell + "  ")
			}
		}
		fmt.Fprintln(a.stdout, strings.TrimRight(line.String(), " "))
	}
}

// byteSize prints as "812 B" or "3.4 MiB".
type byteSize int64

func (s byteSize) String() string {
	size, unit := float64(s), 0
	for ; size >= 1024 && unit < len("KMGT"); unit++ {
		size /= 1024
	}
	if unit == 0 {
		return fmt.Sprintf("%d B", int64(s))
	}
	return fmt.Sprintf("%.1f %ciB", size, "KMGT"[unit-1])
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progress returns a function to tell how many bytes are done, safe from many goroutines, and one that removes the
// bar. The first is nil unless stderr is a terminal, and the bar appears only once the work has proved long.
func (a *app) progress(label string) (report func(done, total int64), clear func()) {
	return a.progressBar(label, progressbar.OptionShowBytes(true))
}

// countedProgress is progress for work that is counted in steps.
func (a *app) countedProgress(label string) (report func(done, total int64), clear func()) {
	return a.progressBar(label, progressbar.OptionShowCount())
}

func (a *app) progressBar(label string, unit progressbar.Option) (report func(done, total int64), clear func()) {
	if !isTerminal(a.stderr) {
		return nil, func() {}
	}
	var mutex sync.Mutex
	var bar *progressbar.ProgressBar
	appear := time.Now().Add(700 * time.Millisecond)
	report = func(done, total int64) {
		mutex.Lock()
		defer mutex.Unlock()
		if bar == nil && time.Now().After(appear) {
			bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(a.stderr),
				progressbar.OptionSetDescription(label),
				unit, progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		if bar != nil {
			_ = bar.Set64(done) // a bar that cannot be drawn is no reason to stop
		}
	}
	return report, func() {
		if bar != nil {
			_ = bar.Finish()
		}
	}
}
