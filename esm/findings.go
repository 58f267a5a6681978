package esm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
)

// findings is what verifying has found in some of a plugin's records. Each goroutine takes its records in file order,
// so merging gives the same result however the records were shared out.
type findings struct {
	subrecords    int
	text          textFit
	badSums       []diag.Warning
	unexplained   map[oddity]occurrences
	withoutLayout map[Type]int // the number of records of each type
	fault         error
	faultAt       int64
}

// oddity is one way in which one subrecord of one type of record differs from its layout.
type oddity struct {
	record, subrecord Type
	kind              schema.ProblemKind
}

// occurrences counts an oddity and describes the first.
type occurrences struct {
	count int
	first diag.Warning
}

// maxOddities bounds the different oddities that one goroutine counts.
const maxOddities = 1024

// add takes in a decoded record, and returns an error if it is damaged.
func (f *findings) add(record *Record, decoded *schema.Record, g game.Game) error {
	if record.BadChecksum && len(f.badSums) < maxWarnings {
		f.badSums = append(f.badSums,
			diag.Warnf(WarnChecksum, record.Offset, "%s inflates in full, but its checksum is wrong", record.what()))
	}
	f.text.addRecord(decoded, record.Offset)
	if !decoded.HasLayout() && len(f.withoutLayout) < maxOddities {
		if f.withoutLayout == nil {
			f.withoutLayout = map[Type]int{}
		}
		f.withoutLayout[record.Type]++
	}
	// Too little is known of these games' layouts to call a record damaged because it does not fit them.
	certain := g != game.Starfield && g != game.Fallout76 && decoded.HasLayout()
	for _, problem := range decoded.Problems() {
		if problem.Kind == schema.Damaged && certain {
			return record.damage(decoded)
		}
		f.addProblem(record, problem)
	}
	return nil
}

func (f *findings) addProblem(record *Record, problem schema.Problem) {
	kind := oddity{record.Type, Type(problem.Signature), problem.Kind}
	seen, known := f.unexplained[kind]
	if !known && len(f.unexplained) >= maxOddities {
		return
	}
	if !known {
		offset, what := record.locate(problem.Offset)
		seen.first = diag.Warnf(WarnUnexplained, offset, "%s: subrecord %s: %s", what, kind.subrecord, problem.Message)
	}
	if f.unexplained == nil {
		f.unexplained = map[oddity]occurrences{}
	}
	seen.count++
	f.unexplained[kind] = seen
}

func (f *findings) merge(other *findings) {
	f.subrecords += other.subrecords
	f.text.merge(other.text)
	f.badSums = append(f.badSums, other.badSums...)
	if other.fault != nil && (f.fault == nil || other.faultAt < f.faultAt) {
		f.fault, f.faultAt = other.fault, other.faultAt
	}
	if f.unexplained == nil {
		f.unexplained, f.withoutLayout = map[oddity]occurrences{}, map[Type]int{}
	}
	for recordType, count := range other.withoutLayout {
		f.withoutLayout[recordType] += count
	}
	for kind, theirs := range other.unexplained {
		ours, known := f.unexplained[kind]
		if !known || theirs.first.Offset < ours.first.Offset {
			ours.first = theirs.first
		}
		ours.count += theirs.count
		f.unexplained[kind] = ours
	}
}

// located returns the first few warnings of each code about single records before the fault.
func (f *findings) located() []diag.Warning {
	var unexplained []diag.Warning
	for _, seen := range f.unexplained {
		if seen.count > 1 && f.fault == nil {
			seen.first.Message += fmt.Sprintf(" (subrecords like it: %d)", seen.count)
		}
		unexplained = append(unexplained, seen.first)
	}
	return slices.Concat(f.firstFew(f.badSums), f.firstFew(unexplained))
}

func (f *findings) firstFew(warnings []diag.Warning) []diag.Warning {
	warnings = slices.DeleteFunc(warnings, func(w diag.Warning) bool { return f.fault != nil && w.Offset > f.faultAt })
	slices.SortFunc(warnings, func(a, b diag.Warning) int {
		return cmp.Or(cmp.Compare(a.Offset, b.Offset), cmp.Compare(a.Message, b.Message))
	})
	return warnings[:min(len(warnings), maxWarnings)]
}

// notDecoded says in one warning which types of record have no layout.
func (f *findings) notDecoded(g game.Game) diag.Warning {
	const named = 8
	var names []string
	records := 0
	for _, recordType := range slices.Sorted(maps.Keys(f.withoutLayout)) {
		names = append(names, recordType.String())
		records += f.withoutLayout[recordType]
	}
	if len(names) > named {
		names = append(names[:named], fmt.Sprintf("and %d more types", len(names)-named))
	}
	return diag.Warnf(WarnNotDecoded, diag.NoOffset,
		"only the subrecords that all records share are known in %s's %s; the rest is not decoded (records: %d)",
		g.Title(), strings.Join(names, ", "), records)
}
