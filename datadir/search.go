package datadir

import (
	"cmp"
	"context"
	"iter"
	"path"
	"strings"

	"github.com/byrokit/byrokit/esm"
)

// Query says which records [Search] finds.
type Query struct {
	// Pattern matches a whole editor ID or name, in any letter case, with *, ? and [...] as in a shell. The name of
	// a type, such as WEAP, also matches every record of that type.
	Pattern string
	// Types, if any are given, limits the search to those.
	Types []esm.Type
}

// Search yields the winning records that match a query, in load order. An error ends the sequence; that for a
// malformed pattern matches [ErrOptions].
func Search(ctx context.Context, order *esm.LoadOrder, query Query) iter.Seq2[Label, error] {
	// A slash is an ordinary character in a name, but not to path.Match.
	plain := func(s string) string { return strings.ReplaceAll(strings.ToLower(s), "/", "\x00") }
	pattern := plain(trim(query.Pattern))
	matches := func(s string) bool {
		s = plain(s)
		ok, _ := path.Match(pattern, s) // the pattern is tested first
		return s != "" && (ok || s == pattern)
	}
	isType := func(t esm.Type) bool { return strings.EqualFold(string(t), pattern) }
	forms := func(yield func(esm.Form) bool) {
		for form := range order.Forms(query.Types...) {
			// Landscape records are large, compressed and nameless.
			if (form.Type != "LAND" || isType(form.Type) || len(query.Types) > 0) && !yield(form) {
				return
			}
		}
	}
	// With a choice of types, a lone star means all their records, even the nameless.
	all := pattern == "*" && len(query.Types) > 0
	return func(yield func(Label, error) bool) {
		if _, err := path.Match(pattern, ""); err != nil {
			yield(Label{}, optionErrorf("pattern %q: %w", query.Pattern, err))
			return
		}
		for s, err := range order.Summaries(forms) {
			if err = cmp.Or(err, ctx.Err()); err != nil {
				yield(Label{}, err)
				return
			}
			if (all || isType(s.Type) || matches(s.EditorID) || matches(s.Name)) && !yield(labelOf(&s), nil) {
				return
			}
		}
	}
}
