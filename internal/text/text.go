// Package text prepares text from files and from users for comparison and display.
package text

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Escape returns s with everything that could drive a terminal or reorder a line written as a Go escape.
func Escape(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var out strings.Builder
	for len(s) > 0 {
		r, width := utf8.DecodeRuneInString(s)
		if unsafe(r) || r == utf8.RuneError && width == 1 {
			out.WriteString(strings.Trim(strconv.QuoteToASCII(s[:width]), `"`))
		} else {
			out.WriteRune(r)
		}
		s = s[width:]
	}
	return out.String()
}

func unsafe(r rune) bool { return !strconv.IsGraphic(r) }

// Fold returns s with A to Z in lower case and every other byte as it is, which is how the games compare names.
func Fold(s string) string {
	for i := range len(s) {
		if 'A' <= s[i] && s[i] <= 'Z' {
			folded := []byte(s)
			for j, b := range folded[i:] {
				if 'A' <= b && b <= 'Z' {
					folded[i+j] += 'a' - 'A'
				}
			}
			return string(folded)
		}
	}
	return s
}

// Suggest returns `; did you mean "x"?` for the candidate nearest to word, or "" if none is near.
func Suggest(word string, candidates iter.Seq[string]) string {
	word = Fold(word)
	best, least := "", min(len(word)/3+1, 3)+1
	for candidate := range candidates {
		if gap := len(candidate) - len(word); gap >= least || -gap >= least {
			continue
		}
		if d := distance(word, Fold(candidate)); d < least {
			best, least = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// distance is the Levenshtein distance over bytes.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
