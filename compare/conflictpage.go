package compare

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/byrokit/byrokit/internal/text"
)

//go:embed conflicts.html
var conflictPage string

// WriteHTML writes the conflicts as one page that needs no other file. Each record has a column for each plugin.
func (c *Conflicts) WriteHTML(w io.Writer, title string) error {
	functions := template.FuncMap{"text": text.Escape, "count": text.Count[int], "role": LostField.Role}
	page, err := template.New("conflicts").Funcs(functions).Parse(conflictPage)
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		*Conflicts
		Title string
	}{c, title})
}

// Role returns "lost" or "wins" for the value at a position, and "" for one that only stands by.
func (f LostField) Role(at int) string {
	switch {
	case f.Values[at].Lost:
		return "lost"
	case at == len(f.Values)-1:
		return "wins"
	}
	return ""
}
