package datadir

import (
	"context"
	"iter"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/byrokit/byrokit/esm"
)

// Query says which records [Search] finds.
type Query struct {
	// Pattern matches a whole editor ID or name, in any letter case, with *, ?, [...] and {a,b} as in a shell. The name
	// of a type, such as WEAP, also matches every record of that type, and a key or a runtime ID its record.
	Pattern string
	// Types, if any are given, limits the search to those.
	Types []esm.Type
}

// Search yields the winning records that match a query, in load order. It yields an error for each record that cannot
// be read, and goes on. The error for a malformed pattern matches [ErrOptions].
func Search(ctx context.Context, order *esm.LoadOrder, query Query) iter.Seq2[Label, error] {
	// A slash is an ordinary character in a name, but not in a pattern for paths.
	plain := func(s string) string { return strings.ReplaceAll(strings.ToLower(s), "/", "\x00") }
	pattern, id := plain(trim(query.Pattern)), namedID(order, trim(query.Pattern))
	matches := func(s string) bool {
		s = plain(s)
		return s != "" && (s == pattern || doublestar.MatchUnvalidated(pattern, s))
	}
	isNamed := func(f esm.Form) bool {
		return strings.EqualFold(string(f.Type), pattern) || f.Type == "NPC_" && pattern == "npc" || id != 0 &&
			f.ID == id
	}
	forms := func(yield func(esm.Form) bool) {
		for form := range order.Forms(query.Types...) {
			// Landscape records are large, compressed and nameless.
			if (form.Type != "LAND" || isNamed(form) || len(query.Types) > 0) && !yield(form) {
				return
			}
		}
	}
	// With a choice of types, a lone star means all their records, even the nameless.
	all := pattern == "*" && len(query.Types) > 0
	return func(yield func(Label, error) bool) {
		if !doublestar.ValidatePattern(pattern) {
			yield(Label{}, optionErrorf("pattern %q: %w", query.Pattern, doublestar.ErrBadPattern))
			return
		}
		for s, err := range order.Summaries(forms) {
			switch {
			case ctx.Err() != nil:
				yield(Label{}, ctx.Err())
				return
			case err != nil:
				if !yield(Label{}, err) {
					return
				}
			case all || isNamed(s.Form) || matches(s.EditorID) || matches(s.Name):
				if !yield(labelOf(&s), nil) {
					return
				}
			}
		}
	}
}

// namedID returns the record that a key or a runtime ID names, or 0. A short word such as "Face" is no ID.
func namedID(order *esm.LoadOrder, name string) esm.FormID {
	if key, err := esm.ParseFormKey(name); err == nil {
		id, _ := order.FormID(key)
		return id
	}
	if id, err := esm.ParseFormID(name); err == nil && (len(name) >= 8 || name[0] == '0') {
		return id
	}
	return 0
}
