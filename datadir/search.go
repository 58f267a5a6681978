package datadir

import (
	"context"
	"errors"
	"iter"
	"slices"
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
	// LinksTo, if it is not 0, limits the search to the records that use that form, as [esm.LoadOrder.LinksTo] finds
	// them. The pattern may then be empty.
	LinksTo esm.FormID
}

// Search yields the winning records that match a query, in load order. It yields an error for each record that cannot
// be read, and goes on. The error for a malformed pattern matches [ErrOptions].
func Search(ctx context.Context, order *esm.LoadOrder, query Query) iter.Seq2[Label, error] {
	return func(yield func(Label, error) bool) {
		m := newMatcher(order, query)
		if !doublestar.ValidatePattern(m.pattern) {
			yield(Label{}, optionErrorf("pattern %q: %w", query.Pattern, doublestar.ErrBadPattern))
			return
		}
		forms, err := m.candidates(ctx, order, query)
		if err != nil {
			yield(Label{}, err)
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
			case m.all || m.names(s.Form) || m.matches(s.EditorID) || m.matches(s.Name):
				if !yield(labelOf(&s), nil) {
					return
				}
			}
		}
	}
}

// matcher is the pattern of a query.
type matcher struct {
	pattern string
	id      esm.FormID // that the pattern spells, or 0
	all     bool       // nameless records match too
}

func newMatcher(order *esm.LoadOrder, query Query) matcher {
	m := matcher{pattern: foldName(trim(query.Pattern)), id: namedID(order, trim(query.Pattern))}
	narrowed := len(query.Types) > 0 || query.LinksTo != 0
	m.all = m.pattern == "*" && narrowed || m.pattern == "" && query.LinksTo != 0
	return m
}

// foldName hides slashes, which are ordinary characters in a name but not in a pattern for paths.
func foldName(name string) string { return strings.ReplaceAll(strings.ToLower(name), "/", "\x00") }

func (m matcher) matches(name string) bool {
	if name == "" {
		return false
	}
	name = foldName(name)
	return name == m.pattern || doublestar.MatchUnvalidated(m.pattern, name)
}

// names reports whether the pattern is the record's type or ID.
func (m matcher) names(f esm.Form) bool {
	isType := strings.EqualFold(string(f.Type), m.pattern) || f.Type == "NPC_" && m.pattern == "npc"
	return isType || m.id != 0 && f.ID == m.id
}

// candidates returns the records that have to be read.
func (m matcher) candidates(ctx context.Context, order *esm.LoadOrder, query Query) (iter.Seq[esm.Form], error) {
	if query.LinksTo != 0 {
		users, err := order.LinksTo(ctx, query.LinksTo, query.Types...)
		return slices.Values(users), err
	}
	return func(yield func(esm.Form) bool) {
		for form := range order.Forms(query.Types...) {
			// Landscape records are large, compressed and nameless.
			wanted := form.Type != "LAND" || m.names(form) || len(query.Types) > 0
			if wanted && !yield(form) {
				return
			}
		}
	}, nil
}

// FindID returns the runtime ID that a user means by an editor ID, a key or a runtime ID. Unlike [esm.LoadOrder.Find]
// it also takes the key or ID of a record that no plugin holds, such as the player, since links can lead there.
func FindID(ctx context.Context, order *esm.LoadOrder, name string) (esm.FormID, error) {
	form, err := order.Find(ctx, name)
	if id := namedID(order, trim(name)); errors.Is(err, esm.ErrNotFound) && order.Key(id) != (esm.FormKey{}) {
		return id, nil
	}
	return form.ID, err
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
