package bsa

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"sync"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/wire"
)

// Tree returns the fields of the archive in r, which is size bytes long: its header, its tables, and between and after
// them a list called "data" of what the entries store. Bytes that nothing claims are leaves called "gap".
//
// The directory is read when the tree is first used, and an entry's data only when its parts are asked for. Leaves of
// data hold no bytes; read those through an [Entry]. Data that several entries share is listed once.
func Tree(r io.ReaderAt, size int64, opts Options) field.Seq {
	fields := sync.OnceValue(func() field.Seq { return field.Of(topFields(r, size, opts)) })
	return func(yield func(field.Field, error) bool) { fields()(yield) }
}

// topFields returns the fields at the root, and the damage that the directory shows.
func topFields(source io.ReaderAt, size int64, opts Options) ([]field.Field, error) {
	recorder := wire.NewRecorder()
	recorder.Open("header", 0, 0)
	header, err := readHeader(io.NewSectionReader(source, 0, size), recorder)
	fields, _ := field.Collect(recorder.Fields(nil))
	if err != nil {
		return fields, err
	}
	fields[0].Meaning = header.String()
	a := &Archive{header: header, source: source, size: size, encoding: opts.CodePage, unchecked: new(sync.Map)}
	d := newDirectoryReader(a)
	d.forTree = true
	err = d.read()
	for _, t := range d.tables {
		if len(t.items) > 0 {
			fields = append(fields, a.tableField(t))
		}
	}
	slices.SortStableFunc(fields, func(p, q field.Field) int { return cmp.Compare(p.Offset, q.Offset) })
	end := size
	if err != nil {
		end = a.endOfSoundData(err)
	}
	payloads, outside := a.payloads()
	return a.withData(fields, payloads, end), cmp.Or(err, outside)
}

// endOfSoundData returns how far data can be shown when the directory is damaged. Only a BA2's names follow the data.
func (a *Archive) endOfSoundData(err error) int64 {
	corrupt, ok := errors.AsType[*diag.CorruptError](err)
	if !ok || !a.header.isBA2() || corrupt.Offset <= a.directoryEnd {
		return 0
	}
	return min(corrupt.Offset, a.size)
}

// withData returns the tables with a list of data in each space between them, and up to end after the last.
func (a *Archive) withData(tables []field.Field, payloads []payload, end int64) []field.Field {
	var fields []field.Field
	lists := 0
	end = max(end, tables[len(tables)-1].End())
	covering, _ := field.Collect(cover(field.Of(tables, nil), 0, end)) // the tables hold no error
	for _, f := range covering {
		if f.Name == gapName {
			lists++
			f = a.dataField(payloads, f.Offset, f.End())
			if lists > 1 {
				f.Name = fmt.Sprintf("data_%d", lists)
			}
		}
		fields = append(fields, f)
	}
	return fields
}

const gapName = "gap"

// cover yields fields that cover the bytes from start to end exactly once, given fields in the order of their offsets.
// A space between them becomes a gap. Of a field that reaches outside or overlaps an earlier one, only the bytes that
// are left are given, as a leaf.
func cover(fields field.Seq, start, end int64) field.Seq {
	gap := func(from, to int64) field.Field {
		return field.Field{Name: gapName, Offset: from, Size: to - from, Type: field.Bytes, Traits: field.Unused}
	}
	return func(yield func(field.Field, error) bool) {
		covered := start
		for f, err := range fields {
			if err != nil {
				yield(field.Field{}, err)
				return
			}
			from, to := max(f.Offset, covered), min(f.End(), end)
			if from >= to {
				continue
			}
			if from > covered && !yield(gap(covered, from), nil) {
				return
			}
			if to-from != f.Size {
				meaning := "part of " + cmp.Or(f.Meaning, f.Name)
				f = field.Field{
					Name: f.Name, Key: f.Key, Offset: from, Size: to - from, Type: field.Bytes, Meaning: meaning,
				}
			}
			if !yield(f, nil) {
				return
			}
			covered = to
		}
		if covered < end {
			yield(gap(covered, end), nil)
		}
	}
}

// tableKind tells the tables of the directory apart.
type tableKind uint8

const (
	folderRecords tableKind = iota
	folderBlocks
	bsaFiles // in a folder's block
	fileNames
	ba2Files
	ba2Names
	morrowindFiles
	nameOffsets
	morrowindHashes
)

var tableNames = [...]string{
	folderRecords: "folders", folderBlocks: "folder_blocks", bsaFiles: "files", fileNames: "file_names",
	ba2Files: "files", ba2Names: "file_names",
	morrowindFiles: "files", nameOffsets: "name_offsets", morrowindHashes: "hashes",
}

// table is a list in the directory, as it was found while reading.
type table struct {
	kind  tableKind
	items []item
}

// item is the bytes that a table has for one folder or entry.
type item struct {
	start, end int64
	index      int
}

// tableField takes a table with at least one item. Only Morrowind's names can be out of order or apart.
func (a *Archive) tableField(t table) field.Field {
	slices.SortStableFunc(t.items, func(p, q item) int { return cmp.Compare(p.start, q.start) })
	start, end := t.items[0].start, t.items[len(t.items)-1].end
	items := func(yield func(field.Field, error) bool) {
		for it, r := range a.readItems(t.items) {
			if r.err != nil {
				yield(field.Field{}, r.err)
				return
			}
			if !yield(a.itemField(t.kind, it, r.data), nil) {
				return
			}
		}
	}
	return field.Field{
		Name: tableNames[t.kind], Offset: start, Size: end - start, Traits: field.List, Parts: cover(items, start, end),
	}
}

type itemBytes struct {
	data []byte
	err  error
}

// readItems yields the bytes of items in the order of their offsets. It reads many at a time, and reuses no buffer,
// because leaves borrow from them.
func (a *Archive) readItems(items []item) iter.Seq2[item, itemBytes] {
	const ahead = 64 << 10
	return func(yield func(item, itemBytes) bool) {
		var held []byte
		var start int64
		for _, it := range items {
			var err error
			if it.end > start+int64(len(held)) {
				start = it.start
				held = make([]byte, max(it.end, min(start+ahead, items[len(items)-1].end))-start)
				err = readFull(a.source, held, start)
			}
			if !yield(it, itemBytes{held[it.start-start : it.end-start], err}) {
				return
			}
		}
	}
}

// recording returns a reader that records the fields in data.
func (a *Archive) recording(data []byte, offset int64) *wire.Reader {
	r := wire.NewReader(data, offset, "directory")
	r.Tree, r.CodePage = wire.NewRecorder(), a.encoding
	return r
}

func (a *Archive) itemField(kind tableKind, it item, data []byte) field.Field {
	f := field.Field{Name: "file", Offset: it.start, Size: it.end - it.start}
	if kind == folderRecords || kind == folderBlocks {
		f.Name, f.Key = "folder", a.folderPath(it.index)
	} else {
		f.Key = Entry{a, it.index}.Path()
	}
	f.Meaning = f.Key
	switch kind {
	case fileNames:
		f.Type, f.Data, f.Text = field.Text, data, a.encoding.Decode(string(trimNUL(data)))
	case nameOffsets:
		f.Type, f.Data, f.Traits = field.U32, data, field.Framing
	default:
		f.Parts = func(yield func(field.Field, error) bool) {
			r := a.recording(data, it.start)
			a.readItem(r, kind, it)
			r.Tree.Fields(r.Err())(yield)
		}
	}
	return f
}

func (a *Archive) folderPath(index int) string {
	return string(appendClean(nil, 0, a.encoding.Decode(a.text(a.folders[index].name))))
}

// readItem reads again what the directory reader has read, which for the last item of a damaged table is a part of it.
func (a *Archive) readItem(r *wire.Reader, kind tableKind, it item) {
	h := a.header
	switch kind {
	case folderRecords:
		h.readFolderRecord(r)
	case folderBlocks:
		if h.Flags&FlagFolderNames != 0 {
			readShortName(r)
		}
		if files := a.filesOf(it.index); len(files.items) > 0 {
			r.Tree.Add(a.tableField(files))
		}
	case bsaFiles:
		h.readFileRecord(r)
	case ba2Files:
		h.readBA2Record(r)
		r.List("chunks", r.Len()/h.chunkSize(), func(int) {
			r.Struct("chunk", func() { h.readChunk(r) })
		})
	case ba2Names:
		readLongName(r)
	case morrowindFiles:
		readMorrowindFile(r, a.directoryEnd)
	case morrowindHashes:
		readMorrowindHash(r)
	}
}

// filesOf returns the records in the block of a BSA's folder.
func (a *Archive) filesOf(folder int) table {
	files := table{kind: bsaFiles}
	i, _ := slices.BinarySearchFunc(a.records, folder, func(r record, folder int) int { return int(r.folder) - folder })
	for ; i < len(a.records) && int(a.records[i].folder) == folder; i++ {
		start := int64(a.records[i].offset)
		files.items = append(files.items, item{start, start + bsaFileRecord, i})
	}
	return files
}
