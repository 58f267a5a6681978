package limit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/byrokit/byrokit/diag"
)

// WarningsPerCode is how many warnings of one code a [Warnings] keeps, unless it is told otherwise.
const WarningsPerCode = 20

// Warnings keeps the first few warnings of each code and counts the rest, so that a flood of one kind neither fills
// the memory nor hides another kind. The zero value is ready to use. It is not safe for concurrent use.
type Warnings struct {
	// PerCode is how many warnings of one code are kept; 0 means [WarningsPerCode].
	PerCode int
	// More is the code of the warnings that count the rest. If it is empty, each has the code that it counts.
	More diag.Code

	kept   []diag.Warning
	counts map[diag.Code]int
}

// Addf adds a warning. Its message is formatted only if it is kept.
func (w *Warnings) Addf(code diag.Code, offset int64, format string, args ...any) {
	if w.count(code) {
		w.kept = append(w.kept, diag.Warnf(code, offset, format, args...))
	}
}

// Add adds warnings that are already made.
func (w *Warnings) Add(warnings ...diag.Warning) {
	for _, warning := range warnings {
		if w.count(warning.Code) {
			w.kept = append(w.kept, warning)
		}
	}
}

// count counts one warning, and reports whether it is to be kept.
func (w *Warnings) count(code diag.Code) bool {
	if w.counts == nil {
		w.counts = map[diag.Code]int{}
	}
	w.counts[code]++
	return w.leftOut(code) <= 0
}

func (w *Warnings) leftOut(code diag.Code) int {
	return w.counts[code] - cmp.Or(w.PerCode, WarningsPerCode)
}

// Full reports whether the next warning of a code would only be counted.
func (w *Warnings) Full(code diag.Code) bool { return w.leftOut(code) >= 0 }

// Has reports whether an equal warning is kept already.
func (w *Warnings) Has(warning diag.Warning) bool { return slices.Contains(w.kept, warning) }

// List returns the kept warnings in the order added, and then one for each code that had more. It is nil for none.
func (w *Warnings) List() []diag.Warning {
	if w.kept == nil {
		return nil
	}
	list := slices.Clone(w.kept)
	for _, code := range slices.Sorted(maps.Keys(w.counts)) {
		switch more := w.leftOut(code); {
		case more > 0 && w.More == "":
			list = append(list, diag.Warnf(code, diag.NoOffset, "and %d more of this kind", more))
		case more > 0:
			list = append(list, diag.Warnf(w.More, diag.NoOffset, "and %d more of the kind %s", more, code))
		}
	}
	return list
}
