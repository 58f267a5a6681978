package esm

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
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
	// Game and Folder choose the layouts of records, as in [DecodeOptions].
	Game   game.Game
	Folder fs.FS
}

// Contents is what [File.Verify] found. The counts leave out the TES4 record and XXXX subrecords.
type Contents struct {
	Groups, Records, Subrecords int
	// Warnings has at most a few of each code, in file order.
	Warnings []diag.Warning
}

// Verify reads the whole plugin in parallel: it inflates every record and decodes every field.
// The error is that of the first fault in the file, and the warnings are then those before it.
func (f *File) Verify(ctx context.Context, options VerifyOptions) (Contents, error) {
	decoding := DecodeOptions{Name: options.Name, Game: options.Game, Folder: options.Folder}
	decoder, gameErr := NewDecoder(&f.Header, decoding)
	v := &verifier{file: f, decoder: decoder, walker: f.Walk(), progress: options.Progress}
	v.found.text.page = options.CodePage
	v.indexed = len(f.Header.Games()) > 0 && !decoder.Game().Plugins().MastersByScale
	header := v.newWorker()
	header.check(&RecordHeader{Type: "TES4", Flags: f.Header.Flags, Version: f.Header.FormVersion,
		Size: uint32(f.Header.end) - uint32(f.Header.headerSize)})
	header.found.subrecords = 0
	v.found.merge(&header.found)

	workers := min(parallel.Workers(options.Workers), int(f.size/largeRead)+1)
	err := parallel.For(ctx, workers, workers, func(_, _ int) { v.work(ctx) })
	if err != nil {
		return Contents{}, err
	}
	v.Subrecords = v.found.subrecords
	fault := cmp.Or(v.found.fault, v.walker.Err())
	v.Warnings = v.found.located()
	if fault == nil {
		v.Warnings = slices.Concat(v.Warnings, v.wholeFileWarnings(cmp.Or(options.Name, "PLUGIN"), gameErr))
	}
	sortByOffset(v.Warnings)
	return v.Contents, fault
}

// wholeFileWarnings returns the warnings that are known only once every record is read.
func (v *verifier) wholeFileWarnings(name string, gameErr error) []diag.Warning {
	warnings := slices.Concat(v.misplaced, v.found.text.warnings("its text", name))
	if v.pastMasters > 0 {
		warnings = append(warnings, diag.Warnf(WarnMasterIndex, v.firstPast.Offset,
			"%s has an index past the list of %d masters, and counts as the plugin's own (records like it: %d)",
			v.firstPast.what(), len(v.file.Header.Masters), v.pastMasters))
	}
	switch {
	case gameErr != nil && v.Records > 0:
		warnings = append(warnings, diag.Warnf(WarnNotDecoded, diag.NoOffset, "no field is decoded: %v", gameErr))
	case gameErr == nil && len(v.found.withoutLayout) > 0:
		warnings = append(warnings, v.found.notDecoded(v.decoder.Game()))
	}
	return warnings
}

func sortByOffset(warnings []diag.Warning) {
	slices.SortStableFunc(warnings, func(a, b diag.Warning) int { return cmp.Compare(a.Offset, b.Offset) })
}

// verifier lets goroutines take turns at one walker. Each takes away the buffer that the walker has just filled,
// so the file is read once and nothing is copied.
type verifier struct {
	file     *File
	decoder  *Decoder
	progress func(int64)
	indexed  bool // the top byte of an ID is an index into the masters

	mutex  sync.Mutex
	walker *Walker
	Contents
	found       findings
	misplaced   []diag.Warning
	pastMasters int
	firstPast   RecordHeader
}

// verifyWorker is what one goroutine of a verifier keeps to itself.
type verifyWorker struct {
	*verifier
	reader  recordReader
	decoded schema.Record
	found   findings
}

func (v *verifier) newWorker() *verifyWorker {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	w := &verifyWorker{verifier: v, reader: v.file.reader()}
	w.reader.maxSize = maxSharedRecord
	w.found.text.page = v.found.text.page
	return w
}

func (v *verifier) work(ctx context.Context) {
	w := v.newWorker()
	var batch []RecordHeader
	for ctx.Err() == nil && w.found.fault == nil {
		batch = v.take(&w.reader.window, batch[:0])
		if len(batch) == 0 {
			break
		}
		for i := 0; i < len(batch) && w.found.fault == nil; i++ {
			w.check(&batch[i])
		}
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.found.merge(&w.found)
}

// largeRecords is held while a record over maxSharedRecord is in memory, by any of several goroutines.
var largeRecords sync.Mutex

// check reads and decodes one record. One that is too large to share memory with others waits its turn.
func (w *verifyWorker) check(h *RecordHeader) {
	err := w.decode(h, &w.reader, &w.decoded)
	if err != nil && errors.Is(err, errors.ErrUnsupported) {
		largeRecords.Lock()
		reader := w.file.reader()
		err = w.decode(h, &reader, new(schema.Record))
		largeRecords.Unlock()
	}
	if err != nil {
		w.found.fault, w.found.faultAt = err, h.Offset
	}
}

func (w *verifyWorker) decode(h *RecordHeader, reader *recordReader, decoded *schema.Record) error {
	var record Record
	record.RecordHeader = *h // a literal would be copied twice, which shows in a large master
	err := reader.load(&record, 0)
	if err != nil {
		return err
	}
	w.found.subrecords += reader.subrecords
	decoded.Decode(&w.decoder.context, h.schemaHeader(), record.Data)
	return w.found.add(&record, decoded, w.decoder.Game())
}

// take walks on through the records whose headers are in one buffer's worth of the file, and gives that buffer to mine.
func (v *verifier) take(mine *window, batch []RecordHeader) []RecordHeader {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	w := v.walker
	w.reader.buf = mine.buf[:0]
	for v.found.fault == nil && (len(batch) == 0 || w.reader.holds(w.next, w.reader.headerSize)) && w.Next() {
		if w.inGroup {
			v.Groups++
			continue
		}
		batch = append(batch, w.header)
		v.notePlace(w)
	}
	*mine, w.reader.buf = w.reader.window, nil
	v.Records += len(batch)
	if v.progress != nil {
		v.progress(w.next)
	}
	return batch
}

// notePlace notes what is odd about the group and the ID of the record at which a walker stands.
func (v *verifier) notePlace(w *Walker) {
	if len(v.misplaced) < maxWarnings && !belongs(w.header.Type, w.parents) {
		v.misplaced = append(v.misplaced, misplacedWarning(w.header, w.parents))
	}
	if !v.indexed || int(w.header.FormID>>24) <= len(v.file.Header.Masters) {
		return
	}
	if v.pastMasters == 0 {
		v.firstPast = w.header
	}
	v.pastMasters++
}
