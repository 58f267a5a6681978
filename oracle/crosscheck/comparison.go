package crosscheck

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/format"
)

// Comparison is what [Files] or [CompareBaseline] found.
type Comparison struct {
	Files       int          `json:"files"`  // that both readers described
	Fields      int          `json:"fields"` // values compared in them
	Differences []Difference `json:"differences"`
	Unexplained int          `json:"unexplained"` // differences without a cause
	Causes      []CauseCount `json:"causes"`      // sorted by name
	// Missing lists files that the other reader described and that are not there.
	Missing []string `json:"missing"`
	// NotCompared counts archives, plugins, meshes and trees that the other reader did not describe.
	NotCompared int `json:"not_compared"`
	// Unused lists known differences that did not occur.
	Unused []KnownDifference `json:"unused_known"`
	// Parts has a row for each of the five parts of the engine. What else was compared is in the totals alone.
	Parts []PartResult `json:"parts"`

	tally   map[topic]int
	readers map[Part][]string
}

// CauseCount says how often one cause occurred.
type CauseCount struct {
	Cause       Cause  `json:"cause"`
	Explanation string `json:"explanation"`
	Differences int    `json:"differences"`
	Files       int    `json:"files"`
}

// OK reports whether something was compared, every file was found, and every difference has a cause.
func (c *Comparison) OK() bool {
	return c.Files > 0 && c.Fields > 0 && c.Unexplained == 0 && len(c.Missing) == 0
}

func newComparison() *Comparison {
	return &Comparison{
		Differences: []Difference{}, Causes: []CauseCount{}, Missing: []string{}, Unused: []KnownDifference{},
		tally: map[topic]int{}, readers: map[Part][]string{},
	}
}

func (c *Comparison) add(outcomes ...comparer) {
	c.Files++
	listed := map[[2]string]bool{} // a program and a reader may both show a difference
	for _, outcome := range outcomes {
		for about, n := range outcome.tally {
			c.tally[about] += n
			if outcome.reader != "" && !slices.Contains(c.readers[about.part], outcome.reader) {
				c.readers[about.part] = append(c.readers[about.part], outcome.reader)
			}
		}
		c.Fields += outcome.fields
		for _, d := range outcome.found {
			if same := [2]string{d.Field, string(d.Theirs)}; !listed[same] {
				listed[same] = true
				c.Differences = append(c.Differences, d.Difference)
			}
		}
	}
}

// conclude gives listed differences their cause, and counts the causes.
func (c *Comparison) conclude(opts Options) {
	type fileAndField [2]string
	listed, used := map[fileAndField][]KnownDifference{}, map[KnownDifference]bool{}
	for _, k := range opts.Known {
		at := fileAndField{looseName(k.File), k.Field}
		listed[at] = append(listed[at], k)
	}
	for i := range c.Differences {
		d := &c.Differences[i]
		for _, k := range listed[fileAndField{looseName(d.File), d.Field}] {
			if !k.allows(*d) {
				continue
			}
			used[k] = true
			if d.Causes == nil {
				d.Causes = []Cause{k.Cause}
			}
		}
		if d.Causes == nil {
			d.Causes = []Cause{}
			c.Unexplained++
		}
	}
	for _, k := range opts.Known {
		if !used[k] {
			c.Unused = append(c.Unused, k)
		}
	}
	c.countCauses()
	c.countParts(opts)
}

func (c *Comparison) countCauses() {
	differences, files := map[Cause]int{}, map[Cause]map[string]bool{}
	for _, d := range c.Differences {
		for _, cause := range d.Causes {
			differences[cause]++
			if files[cause] == nil {
				files[cause] = map[string]bool{}
			}
			files[cause][d.File] = true
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(differences)) {
		c.Causes = append(c.Causes, CauseCount{
			Cause: cause, Explanation: cause.Explanation(), Differences: differences[cause], Files: len(files[cause]),
		})
	}
}

// looseName returns one spelling for a path in any letter case, with either slash, and with accents composed or not.
func looseName(name string) string {
	return path.Clean(strings.ToLower(strings.ReplaceAll(norm.NFC.String(name), `\`, "/")))
}

// dumpCommand returns the command that shows the part of a file that a field describes.
func dumpCommand(onDisk string, d difference) string {
	keys, flags, operands := d.keys, []string{}, []string{onDisk}
	switch {
	case len(keys) > 1 && keys[0] == "shapes":
		flags = []string{"--block", keys[1]}
	case len(keys) > 2 && (keys[0] == treesKey || keys[0] == entriesKey) && isShownByDump(keys[1]):
		// A key has one code point for each byte, and the command line spells those bytes in the default code page.
		if raw, err := charmap.ISO8859_1.NewEncoder().String(keys[1]); err == nil {
			var page codepage.CodePage
			operands = append(operands, page.Decode(raw))
		}
	case d.Offset > 0:
		flags = []string{"--at", strconv.FormatInt(d.Offset, 10)}
	}
	if slices.ContainsFunc(operands, func(word string) bool { return strings.HasPrefix(word, "-") }) {
		return shellCommand(slices.Concat([]string{"byrokit", "dump"}, flags, []string{"--"}, operands))
	}
	return shellCommand(slices.Concat([]string{"byrokit", "dump"}, operands, flags))
}

func isShownByDump(entry string) bool {
	kind := format.ByName(entry)
	return kind.Readable() && kind != format.Archive
}

// shellCommand joins words so that a POSIX shell takes each as it is.
func shellCommand(words []string) string {
	const plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+,-./:@_"
	for i, word := range words {
		if word == "" || strings.Trim(word, plain) != "" {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
