package esm

import (
	"cmp"
	"slices"
	"sync"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/limit"
)

// The codes of this package's warnings.
const (
	WarnChecksum       diag.Code = "esm-record-checksum"  // a record inflates, but its Adler-32 is wrong
	WarnMasterIndex    diag.Code = "esm-master-index"     // a record's ID has an index past the plugin's own
	WarnAssumedScale   diag.Code = "esm-assumed-scale"    // the scale of a stand-in matters and is unknown
	WarnStringsMissing diag.Code = "esm-strings-missing"  // a string table is absent or unreadable, or lacks an ID
	WarnEncoding       diag.Code = "esm-encoding"         // text does not fit its code page, or a mark names none
	WarnMisplaced      diag.Code = "esm-misplaced-record" // a record lies in a group that does not hold its type
	WarnLowID          diag.Code = "esm-low-id"           // an object ID below 0x800, in a file too old for those
	WarnUnexplained    diag.Code = "esm-unexplained"      // a subrecord is unknown, or does not fit its layout
	WarnNotDecoded     diag.Code = "esm-not-decoded"      // the game is unknown, or has no layout for some records
)

// warningLog keeps the first few distinct warnings of each code, and the first few errors that were gone past.
type warningLog struct {
	mutex    sync.Mutex
	warnings limit.Warnings
	errs     []error
}

// warnf does not count the warnings past the limit, since reading a record again would count it again.
func (l *warningLog) warnf(code diag.Code, format string, args ...any) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.warnings.Full(code) {
		return
	}
	if w := diag.Warnf(code, diag.NoOffset, format, args...); !l.warnings.Has(w) {
		l.warnings.Add(w)
	}
}

func (l *warningLog) sorted() []diag.Warning {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.SortedFunc(slices.Values(l.warnings.List()), func(a, b diag.Warning) int {
		return cmp.Or(cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
	})
}

func (l *warningLog) passOver(err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	same := func(known error) bool { return known.Error() == err.Error() }
	if len(l.errs) < maxWarnings && !slices.ContainsFunc(l.errs, same) {
		l.errs = append(l.errs, err)
	}
}

func (l *warningLog) passedOver() []error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.errs)
}
