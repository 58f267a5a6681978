package audit

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

// WriteMarkdown writes the audit as a report. No text from a file can become markup, a link or a line of its own.
func (a *Audit) WriteMarkdown(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n", plainMarkdown(a.Title))
	a.writeSource(&b)
	for _, assumption := range a.Assumed {
		fmt.Fprintf(&b, "- Assumed: %s\n", plainMarkdown(assumption))
	}
	fmt.Fprintf(&b, "- Rows: %s\n", a.Verdicts)
	for _, d := range a.Dimensions {
		for _, row := range d.Rows {
			if row.Verdict == VerdictFail {
				fmt.Fprintf(&b, "- Fails in dimension %d: %s (%s)\n", d.Number, plainMarkdown(row.Question),
					plainMarkdown(row.share()))
			}
		}
	}
	b.WriteString("\nEach row counts the things for which its statement holds. Examples after \"except\" are those " +
		"for which it does not.\n")
	for _, d := range a.Dimensions {
		d.writeMarkdown(&b)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func (a *Audit) writeSource(b *strings.Builder) {
	if a.Checklist == ecsChecklist {
		fmt.Fprintf(b, "- Answers: %s\n", plainMarkdown(a.Data))
		return
	}
	title := "not known, since the folder has no plugins"
	if a.Game != game.Unknown {
		title = a.Game.Title()
	}
	fmt.Fprintf(b, "- Data folder: %s\n- Game: %s\n", plainMarkdown(a.Data), title)
}

func (d Dimension) writeMarkdown(b *strings.Builder) {
	fmt.Fprintf(b, "\n## Dimension %d: %s\n\n| Verdict | Question | Count | Examples |\n|---|---|---|---|\n", d.Number,
		plainMarkdown(d.Title))
	for _, row := range d.Rows {
		row.writeMarkdown(b)
	}
	for _, t := range d.Tables {
		t.writeMarkdown(b)
	}
}

func (r Row) writeMarkdown(b *strings.Builder) {
	examples := strings.Join(r.Examples, "; ")
	switch {
	case r.Verdict == VerdictNotChecked:
		writeCells(b, "not checked", r.Question, "", r.Reason)
		return
	case r.Verdict != VerdictInfo && r.Count < r.Total:
		examples = "except " + examples
	case r.Verdict == VerdictPass && len(r.Examples) > 0:
		examples = r.Examples[0]
	}
	verdict := string(r.Verdict)
	if r.Verdict == VerdictFail {
		verdict = "FAIL"
	}
	writeCells(b, verdict, r.Question, r.share(), examples)
}

func (t Table) writeMarkdown(b *strings.Builder) {
	fmt.Fprintf(b, "\n### %s\n\n", plainMarkdown(t.Title))
	heading := append([]string{t.Key}, t.Columns...)
	alignment := "|---|" + strings.Repeat("--:|", len(t.Columns))
	hasDetails := slices.ContainsFunc(t.Rows, func(r TableRow) bool { return len(r.Examples) > 0 })
	if hasDetails {
		heading = append(heading, "Details")
		alignment += "---|"
	}
	writeCells(b, heading...)
	b.WriteString(alignment + "\n")
	for _, row := range t.Rows {
		cells := []string{row.Key}
		for _, n := range row.Counts {
			cells = append(cells, strconv.Itoa(n))
		}
		if hasDetails {
			cells = append(cells, strings.Join(row.Examples, "; "))
		}
		writeCells(b, cells...)
	}
}

// share rounds down, so that nothing short of all reads as 100%.
func (r Row) share() string {
	share := fmt.Sprintf("%d of %d %s", r.Count, r.Total, r.Unit)
	if r.Count == 0 || r.Count >= r.Total {
		return share
	}
	return fmt.Sprintf("%s, %.1f%%", share, float64(1000*r.Count/r.Total)/10)
}

func writeCells(b *strings.Builder, cells ...string) {
	for _, cell := range cells {
		b.WriteString("| " + plainMarkdown(cell) + " ")
	}
	b.WriteString("|\n")
}

var (
	markdownSigns = strings.NewReplacer(
		`\`, `\\`, "|", `\|`, "*", `\*`, "[", `\[`, "]", `\]`, "~", `\~`, "$", `\$`,
		"&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "&#96;", "://", `\:\/\/`,
	)
	// An underscore within a word is no emphasis. Renderers make links of "www." and of "@" even when it is escaped.
	markdownWords = regexp.MustCompile(`\b_+|_+\b|(?i:www\.)|@+`)
)

// plainMarkdown returns Markdown that shows s as it is, within a line or a table's cell.
func plainMarkdown(s string) string {
	return markdownWords.ReplaceAllStringFunc(markdownSigns.Replace(text.Escape(s)), func(found string) string {
		switch found[0] {
		case '_':
			return strings.Repeat(`\_`, len(found))
		case '@':
			return "`" + found + "`"
		}
		return found[:len("www")] + `\.`
	})
}
