// Package fieldtext shows fields to people.
package fieldtext

import (
	"fmt"
	"strings"

	"github.com/byrokit/byrokit/field"
)

// The most that a summary shows.
const (
	summaryNumbers = 16
	summaryBytes   = 16
	summaryRunes   = 300
)

// Summary returns the field in one short line for people: a leaf's value and what it means, or the key and meaning of
// a field with parts. Long runs, texts and opaque bytes are cut short. It holds text from the file, unescaped.
func Summary(f field.Field) string {
	meaning := Shortened(f.Meaning)
	switch {
	case !f.IsLeaf() && strings.Contains(meaning, f.Key):
		return meaning
	case !f.IsLeaf():
		return strings.TrimSpace(Shortened(f.Key) + " " + meaning)
	}
	value := shortValue(f)
	if meaning == "" || f.Type == field.Text && f.Meaning == f.Text {
		return value
	}
	return strings.TrimSpace(value + " (" + meaning + ")")
}

func shortValue(f field.Field) string {
	switch {
	case f.Type == field.Text:
		return `"` + Shortened(f.Text) + `"`
	case f.Type == field.Bytes && len(f.Data) > summaryBytes:
		return fmt.Sprintf("% x ... %d in all", f.Data[:summaryBytes], len(f.Data))
	case f.Type == field.Bytes:
		return fmt.Sprintf("% x", f.Data)
	}
	numbers := make([]string, min(f.Len(), summaryNumbers))
	for i := range numbers {
		numbers[i] = f.Number(i).String()
	}
	if f.Len() > summaryNumbers {
		numbers = append(numbers, fmt.Sprintf("... %d in all", f.Len()))
	}
	return strings.Join(numbers, " ")
}

// Shortened cuts a long text short.
func Shortened(text string) string {
	if len(text) <= summaryRunes {
		return text
	}
	if short := fmt.Sprintf("%.*s", summaryRunes, text); short != text {
		return short + "..."
	}
	return text
}
