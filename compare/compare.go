// Package compare says what differs between two game files, two archives or two folders. It works on trees of fields
// and knows no format.
//
// It compares what files hold, not how they store it. Counts, sizes, padding and compression make no difference, a
// record is known by its key wherever it lies, and an item put into a list is one change.
//
// [Paths] compares what lies on disk, [Files] two open files, and [Fields] two trees.
package compare

import (
	"fmt"

	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/format"
)

// Kind says what happened to a field or a file.
type Kind string

// The kinds of change.
const (
	Changed Kind = "changed"
	Added   Kind = "added"
	Removed Kind = "removed"
	Moved   Kind = "moved" // to another place in its list, or into another group
	// More stands for the changes of a long list that are counted and not given; see [Options.All].
	More Kind = "more"
)

// Change is one difference between an old version and a new one.
type Change struct {
	Kind Kind
	// File is the path within the folders or archives that are compared. It is empty for two single files.
	File string
	// Path leads to the field, and is empty if the whole file is meant. An item of a list is named by its key, as in
	// "[012EB7:Skyrim.esm]", or else by its position: in the old list if it was removed, and otherwise in the new.
	Path field.Path
	// Within names the record, block or other outermost item that holds the field, as in "WEAP IronSword".
	Within string
	// Old and New show the two values for people, cut short if they are long. Of a move they show the two places.
	Old, New string
	// Note says more, such as how many numbers of a run differ.
	Note string
	// OldField and NewField are the fields themselves, where they exist. They can be used while their files are open.
	OldField, NewField field.Field
}

var signs = map[Kind]string{Changed: "~", Added: "+", Removed: "-", Moved: ">", More: "~"}

// String returns the change as one line, without its file. It holds text from the files, unescaped.
func (c Change) String() string {
	line := signs[c.Kind] + " " + c.Path.String()
	if len(c.Path) == 0 {
		line += c.File
	}
	if c.Within != "" {
		line += " in " + c.Within
	}
	switch {
	case c.Kind == Changed && c.Old+c.New != "", c.Kind == Moved:
		line += fmt.Sprintf(": %s -> %s", c.Old, c.New)
	case c.Old+c.New != "":
		line += ": " + c.Old + c.New
	}
	if c.Note != "" {
		line += " (" + c.Note + ")"
	}
	return line
}

// Options holds the settings of a comparison. The zero value is ready to use.
type Options struct {
	// All gives every change in a list. Otherwise, where items have no key, only the first ten that differ are
	// given, and one change of the kind [More] counts the rest.
	All bool
	// Format holds the settings with which [Paths] opens files.
	Format format.Options
}

const (
	// maxItemChanges is how many differing items of one list are given without [Options.All].
	maxItemChanges = 10
	// maxTableCells bounds the product of two lists' lengths for which the best alignment is worked out. Longer
	// lists are first cut at the items that each has once, so that time grows little faster than their length.
	maxTableCells = 1 << 16
)
