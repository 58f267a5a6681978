package bsa

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Filter chooses paths by glob patterns. A nil filter passes everything.
//
// Patterns ignore case and take either slash. They have *, ?, [a-z] and {a,b} within one element of a path, and **
// for any number of elements. A pattern that matches a folder matches all that is in it, and one without a slash
// matches at any depth: "*.nif", "meshes/armor" and `Textures\**\*_n.dds` all do what they seem to.
// A path also matches itself, whatever characters are in it.
type Filter struct {
	include, exclude []pattern
}

type pattern struct {
	given, glob string
	anchored    bool
}

// NewFilter returns a filter that passes the paths that match one of include, or all if that is empty,
// and none of exclude.
func NewFilter(include, exclude []string) (*Filter, error) {
	var patterns []pattern
	for _, given := range slices.Concat(include, exclude) {
		glob := strings.TrimPrefix(string(appendClean(nil, 0, strings.ToLower(given))), "/")
		if given == "" || !doublestar.ValidatePattern(glob) {
			return nil, fmt.Errorf("%q is not a valid pattern", given)
		}
		if glob == "" {
			glob = "**"
		}
		anchored := strings.ContainsAny(strings.TrimRight(given, `/\`), `/\`)
		patterns = append(patterns, pattern{given: given, glob: glob, anchored: anchored})
	}
	return &Filter{patterns[:len(include)], patterns[len(include):]}, nil
}

// Match reports whether a path with forward slashes passes the filter.
func (f *Filter) Match(path string) bool {
	return f == nil || (len(f.include) == 0 || matchAny(f.include, path)) && !f.excludes(path)
}

func (f *Filter) excludes(path string) bool { return f != nil && matchAny(f.exclude, path) }

func matchAny(patterns []pattern, path string) bool {
	path = strings.ToLower(path)
	return slices.ContainsFunc(patterns, func(p pattern) bool { return p.match(path) })
}

// match takes a path in lower case.
func (p pattern) match(path string) bool {
	for start, end := 0, 0; end <= len(path); end++ {
		if end < len(path) && path[end] != '/' {
			continue
		}
		if part := path[start:end]; part == p.glob || doublestar.MatchUnvalidated(p.glob, part) {
			return true
		}
		if !p.anchored {
			start = end + 1
		}
	}
	return false
}

// Select returns the entries that pass a filter, sorted by path with A to Z folded, and the patterns to include
// that match no entry.
func (a *Archive) Select(f *Filter) (entries []Entry, unmatched []string) {
	if f == nil {
		entries = slices.AppendSeq(make([]Entry, 0, a.Len()), a.Entries())
	} else {
		entries, unmatched = a.choose(f)
	}
	x := a.index()
	slices.SortFunc(entries, func(p, q Entry) int { return cmp.Or(strings.Compare(x.key(p.i), x.key(q.i)), p.i-q.i) })
	return entries, unmatched
}

func (a *Archive) choose(f *Filter) (entries []Entry, unmatched []string) {
	unseen := slices.Clone(f.include)
	for e := range a.Entries() {
		path := strings.ToLower(e.Path())
		unseen = slices.DeleteFunc(unseen, func(p pattern) bool { return p.match(path) })
		if f.Match(path) {
			entries = append(entries, e)
		}
	}
	for _, p := range unseen {
		unmatched = append(unmatched, p.given)
	}
	return entries, unmatched
}
