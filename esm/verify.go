package esm

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/parallel"
)

// VerifyOptions adjust [File.Verify].
type VerifyOptions struct {
	// Workers bounds the goroutines. Zero means one for each processor.
	Workers int
	// Progress, if set, is told how many bytes of the file have been taken up. Calls do not overlap.
	Progress func(done int64)
	// CodePage, if set, is the encoding that the plugin's text should fit.
	CodePage codepage.CodePage
	// Name is the plugin's file name, for the advice that comes with text that does not fit.
	Name string
}

// Contents is what [File.Verify] found. The counts leave out the TES4 record and XXXX subrecords.
type Contents struct {
	Groups, Records, Subrecords int
	// Warnings has at most a few of each code, in file order.
	Warnings []diag.Warning
}

// Verify reads the whole plugin in parallel: it inflates every record and walks every subrecord.
// The error is that of the first fault in the file, and the warnings are then those before it.
func (f *File) Verify(ctx context.Context, options VerifyOptions) (Contents, error) {
	v := &verifier{file: f, walker: f.Walk(), progress: options.Progress, faultAt: f.size}
	games := f.Header.Games()
	v.indexed = len(games) > 0 && !games[0].Plugins().MastersByScale
	if len(games) == 0 || !f.Header.Kind(games[0], "").Localized {
		v.page = options.CodePage
	}
	v.text.page = v.page
	workers := min(parallel.Workers(options.Workers), int(f.size/largeRead)+1)
	if err := parallel.For(ctx, workers, workers, func(_, _ int) { v.work(ctx) }); err != nil {
		return Contents{}, err
	}
	if err := v.walker.Err(); v.fault == nil && err != nil {
		v.fault = err
	}
	v.Warnings = slices.DeleteFunc(v.badSums, func(w diag.Warning) bool { return w.Offset > v.faultAt })
	if v.pastMasters > 0 && v.fault == nil {
		v.Warnings = append(v.Warnings, diag.Warnf(WarnMasterIndex, v.firstPast.Offset,
			"%s has an index past the list of %d masters, and counts as the plugin's own (records like it: %d)",
			v.firstPast.what(), len(f.Header.Masters), v.pastMasters))
	}
	if v.fault == nil {
		v.Warnings = slices.Concat(v.Warnings, v.misplaced, v.text.warnings("its text", cmp.Or(options.Name, "PLUGIN")))
	}
	sortByOffset(v.Warnings)
	return v.Contents, v.fault
}

func sortByOffset(warnings []diag.Warning) {
	slices.SortStableFunc(warnings, func(a, b diag.Warning) int { return cmp.Compare(a.Offset, b.Offset) })
}

// verifier lets goroutines take turns at one walker. Each takes away the buffer that the walker has just filled,
// so the file is read once and nothing is copied.
type verifier struct {
	file     *File
	progress func(int64)
	indexed  bool              // the top byte of an ID is an index into the masters
	page     codepage.CodePage // Default if text is not judged

	mutex  sync.Mutex
	walker *Walker
	Contents
	badSums     []diag.Warning
	misplaced   []diag.Warning
	text        textFit
	pastMasters int
	firstPast   RecordHeader
	fault       error
	faultAt     int64
}

// largeRecords is held while a record over maxSharedRecord is in memory, by any of several goroutines.
var largeRecords sync.Mutex

func (v *verifier) work(ctx context.Context) {
	reader := v.file.reader()
	reader.maxSize = maxSharedRecord
	var batch []RecordHeader
	for ctx.Err() == nil {
		if batch = v.take(&reader.window, batch[:0]); len(batch) == 0 {
			return
		}
		subrecords := 0
		text := textFit{page: v.page}
		for i := range batch {
			record := Record{RecordHeader: batch[i]}
			err := reader.load(&record, 0)
			count := reader.subrecords
			if err != nil {
				count, err = v.loadLarge(&record)
			}
			if err != nil || record.BadChecksum {
				v.report(record, err)
			}
			if err != nil {
				return
			}
			subrecords += count
			text.addRecord(&record)
		}
		v.mutex.Lock()
		v.Subrecords += subrecords
		v.text.merge(text)
		v.mutex.Unlock()
	}
}

// loadLarge reads a record again with the full limit on its size.
func (v *verifier) loadLarge(record *Record) (subrecords int, err error) {
	largeRecords.Lock()
	defer largeRecords.Unlock()
	reader := v.file.reader()
	err = reader.load(record, 0)
	record.Data = nil
	return reader.subrecords, err
}

// take walks on through the records whose headers are in one buffer's worth of the file, and gives that buffer to mine.
func (v *verifier) take(mine *window, batch []RecordHeader) []RecordHeader {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	w := v.walker
	w.reader.buf = mine.buf[:0]
	for v.fault == nil && (len(batch) == 0 || w.reader.holds(w.next, w.reader.headerSize)) && w.Next() {
		if w.inGroup {
			v.Groups++
			continue
		}
		batch = append(batch, w.header)
		if len(v.misplaced) < maxWarnings && !belongs(w.header.Type, w.parents) {
			v.misplaced = append(v.misplaced, misplacedWarning(w.header, w.parents))
		}
		if v.indexed && int(w.header.FormID>>24) > len(v.file.Header.Masters) {
			if v.pastMasters++; v.pastMasters == 1 {
				v.firstPast = w.header
			}
		}
	}
	*mine, w.reader.buf = w.reader.window, nil
	if v.Records += len(batch); v.progress != nil {
		v.progress(w.next)
	}
	return batch
}

func (v *verifier) report(record Record, err error) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if err != nil {
		if record.Offset < v.faultAt {
			v.fault, v.faultAt = err, record.Offset
		}
		return
	}
	if len(v.badSums) == maxWarnings && record.Offset > v.badSums[maxWarnings-1].Offset {
		return
	}
	v.badSums = append(v.badSums, diag.Warnf(WarnChecksum, record.Offset, "%s inflates in full, but its checksum is wrong", record.what()))
	sortByOffset(v.badSums)
	v.badSums = v.badSums[:min(len(v.badSums), maxWarnings)]
}
