package esm

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/wire"
)

// TableKind is one of the three string tables of a localised plugin.
type TableKind uint8

// The kinds of string table.
const (
	Strings   TableKind = iota // names and other short text
	DLStrings                  // descriptions, books and journal entries
	ILStrings                  // spoken lines
)

var tableExtensions = [...]string{Strings: ".strings", DLStrings: ".dlstrings", ILStrings: ".ilstrings"}

// TableKindOf returns the kind of table that a file name's extension stands for. The content does not tell.
func TableKindOf(name string) (TableKind, bool) {
	i := slices.Index(tableExtensions[:], strings.ToLower(path.Ext(name)))
	return TableKind(max(i, 0)), i >= 0
}

// TableLanguage returns the language that a string table's name ends in. Any other ending gives English.
func TableLanguage(name string) Language {
	stem := strings.TrimSuffix(name, path.Ext(name))
	language, _ := ParseLanguage(stem[strings.LastIndexByte(stem, '_')+1:])
	return language
}

// String returns the extension without its dot, in lower case.
func (k TableKind) String() string {
	if int(k) >= len(tableExtensions) {
		return fmt.Sprintf("kind %d", uint8(k))
	}
	return tableExtensions[k][1:]
}

// StringTable maps string IDs to text. The text is the file's bytes; [Language.CodePage] says how to decode them.
type StringTable struct {
	kind TableKind
	data []byte
	base int     // of the text in data
	byID []keyed // the positions are indexes into the directory

	marked codepage.CodePage // by a .cpoverride file beside the table
}

// StringEntry is one text of a table.
type StringEntry struct {
	ID     uint32
	Offset int64  // in the file
	Text   []byte // borrowed from the table, without its NUL
}

// ReadStringTable reads a table from r.
func ReadStringTable(r io.Reader, kind TableKind) (*StringTable, error) {
	var data bytes.Buffer
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			data.Grow(int(min(max(info.Size(), 0), maxStringTableSize)) + 2*bytes.MinRead)
		}
	}
	if _, err := data.ReadFrom(io.LimitReader(r, maxStringTableSize+1)); err != nil {
		return nil, err
	}
	return ParseStringTable(data.Bytes(), kind)
}

// ParseStringTable checks every entry of a table, which keeps data.
func ParseStringTable(data []byte, kind TableKind) (*StringTable, error) {
	if len(data) > maxStringTableSize {
		return nil, diag.Unsupportedf("a string table of more than %d bytes", maxStringTableSize)
	}
	r := wire.NewReader(data, 0, "string table")
	count := readTableHeader(r)
	r.Bytes(directoryEntry * count)
	base := int(r.Offset())
	if r.Err() == nil {
		r.Count(le.Uint32(data[4:]), 1)
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	t := &StringTable{kind: kind, data: data, base: base, byID: make([]keyed, count)}
	lastNUL := int64(bytes.LastIndexByte(data, 0))
	for i := range count {
		id, start := t.directory(i)
		fits := start <= lastNUL
		if kind != Strings {
			fits = start+4 <= int64(len(data)) && start+4+int64(le.Uint32(data[start:])) <= int64(len(data))
		}
		if !fits {
			return nil, diag.Corruptf(int64(tableHeader+directoryEntry*i), fmt.Sprintf("string %08X", id),
				"%w: its text at offset %d runs past the end of the file", io.ErrUnexpectedEOF, start)
		}
		t.byID[i] = newKeyed(id, position(i))
	}
	slices.Sort(t.byID)
	return t, nil
}

// The sizes of a table's header, and of an ID with the offset of its text.
const (
	tableHeader    = 8
	directoryEntry = 8
)

// readTableHeader returns the number of entries, which the file has room for.
func readTableHeader(r *wire.Reader) int {
	declared := r.Framing("count").U32()
	r.Framing("texts_size").U32()
	return r.Count(declared, directoryEntry)
}

func (t *StringTable) directory(i int) (id uint32, start int64) {
	b := t.data[tableHeader+directoryEntry*i:]
	return le.Uint32(b), int64(t.base) + int64(le.Uint32(b[4:]))
}

func (t *StringTable) entry(i int) StringEntry {
	id, start := t.directory(i)
	b := t.data[start:]
	if t.kind != Strings {
		b = b[4:][:le.Uint32(b)]
	}
	b, _, _ = bytes.Cut(b, []byte{0})
	return StringEntry{ID: id, Offset: start, Text: slices.Clip(b)}
}

// Len returns the number of entries.
func (t *StringTable) Len() int { return len(t.byID) }

// Lookup returns the entry with an ID. Of several, it is the last.
func (t *StringTable) Lookup(id uint32) (StringEntry, bool) {
	found := withKey(t.byID, id)
	if len(found) == 0 {
		return StringEntry{}, false
	}
	return t.entry(int(found[len(found)-1].position())), true
}

// All returns the entries in the order of the table's directory.
func (t *StringTable) All() iter.Seq[StringEntry] {
	return func(yield func(StringEntry) bool) {
		for i := range t.byID {
			if !yield(t.entry(i)) {
				return
			}
		}
	}
}

type lazyTable struct {
	once  sync.Once
	table *StringTable
	err   error
}

// StringTable returns one of a localised plugin's tables in the order's language, from [Options.Strings].
// It reads the table once. If there is none, the error matches [fs.ErrNotExist].
func (p *Plugin) StringTable(kind TableKind) (*StringTable, error) {
	if int(kind) >= len(p.tables) {
		return nil, fmt.Errorf("esm: no string table of %s", kind)
	}
	lazy := &p.tables[kind]
	lazy.once.Do(func() { lazy.table, lazy.err = p.readTable(kind) })
	return lazy.table, lazy.err
}

func (p *Plugin) readTable(kind TableKind) (*StringTable, error) {
	options := &p.order.options
	var names []string
	for _, suffix := range options.Language.suffixes(p.order.game) {
		names = append(names, strings.TrimSuffix(p.Name, path.Ext(p.Name))+"_"+suffix+tableExtensions[kind])
	}
	for _, name := range names {
		file, err := openFolded(options.Strings, "strings", name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		defer file.Close()
		table, err := ReadStringTable(file, kind)
		if err != nil {
			return nil, fmt.Errorf("strings/%s: %w", name, err)
		}
		table.marked = p.tableMark(name)
		return table, nil
	}
	return nil, fmt.Errorf("strings/%s: %w", names[0], fs.ErrNotExist)
}

// openFolded opens a file in a top folder, with both names in any letter case.
func openFolded(fsys fs.FS, folder, name string) (fs.File, error) {
	if fsys == nil || strings.ContainsAny(name, `/\`) {
		return nil, fs.ErrNotExist
	}
	file, err := fsys.Open(folder + "/" + name)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	// A folder that cannot be listed has no match.
	folders, _ := fs.ReadDir(fsys, ".")
	for _, dir := range folders {
		if !strings.EqualFold(dir.Name(), folder) {
			continue
		}
		files, _ := fs.ReadDir(fsys, dir.Name())
		for _, f := range files {
			if strings.EqualFold(f.Name(), name) {
				return fsys.Open(dir.Name() + "/" + f.Name())
			}
		}
	}
	return nil, fs.ErrNotExist
}

const tableUnread = "%s is localised, and its text is left empty: %v"

// Text returns, as UTF-8, the text of a subrecord of this plugin that the game shows, such as FULL or DESC.
// In a localised plugin it comes from the table of the given kind. If the table or the entry is missing, the text is
// empty and [LoadOrder.Warnings] says why.
func (p *Plugin) Text(s Subrecord, kind TableKind) string {
	if !p.Localized || len(s.Data) != 4 {
		return p.CodePage().Decode(s.Text())
	}
	text, _ := p.lookUp(kind, le.Uint32(s.Data))
	return text
}

// lookUp returns the text with an ID in one of the plugin's tables, and logs why if there is none.
func (p *Plugin) lookUp(kind TableKind, id uint32) (text string, found bool) {
	if id == 0 {
		return "", true
	}
	table, err := p.StringTable(kind)
	if err != nil {
		p.order.log.warnf(WarnStringsMissing, tableUnread, p.Name, err)
		return "", false
	}
	entry, found := table.Lookup(id)
	if !found {
		p.order.log.warnf(WarnStringsMissing, "%s: its %s table lacks string %08X", p.Name, kind, id)
	}
	return p.tablePage(table).Decode(string(entry.Text[:min(len(entry.Text), maxTextSize)])), found
}
