package esm

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/internal/text"
)

// MarkedCodePage returns the encoding that the description names in xEdit's way, as <cp:1251> or <cp:utf8>, or
// [codepage.Default] if it names none.
func (h *Header) MarkedCodePage() (codepage.CodePage, error) {
	_, rest, _ := strings.Cut(text.Fold(h.Description), "<cp:")
	name, _, closed := strings.Cut(rest, ">")
	if !closed {
		return codepage.Default, nil
	}
	page, err := codepage.Parse(name)
	if err != nil {
		err = fmt.Errorf("the <cp:> mark in its description is ignored: %w", err)
	}
	return page, err
}

// ParseMark reads a .cpoverride file, in which xEdit keeps the encoding of the plugin or string table of the same
// name. The first line that is not blank counts, and a file without one gives [codepage.Default].
func ParseMark(r io.Reader) (codepage.CodePage, error) {
	const longest = 1024
	content, err := io.ReadAll(io.LimitReader(text.Saved(r), longest))
	line := strings.TrimSpace(string(content))
	if err != nil || line == "" {
		return codepage.Default, err
	}
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	return codepage.Parse(line)
}

// CodePage returns the encoding of the text that the game shows from this plugin. It is the first that is set of
// [Source.CodePage], the mark in the description, [Source.Marked] and [LoadOrder.CodePage].
func (p *Plugin) CodePage() codepage.CodePage {
	if page := cmp.Or(p.chosenPage, p.markedPage); page != codepage.Default {
		return page
	}
	return p.order.CodePage()
}

// editorIDPage does not depend on the language, since editor IDs are never translated.
func (p *Plugin) editorIDPage() codepage.CodePage {
	return cmp.Or(p.chosenPage, p.markedPage, p.order.plainEncoding())
}

func (p *Plugin) tablePage(table *StringTable) codepage.CodePage {
	return cmp.Or(p.chosenPage, table.marked, p.CodePage())
}

// tableMark returns the encoding that a .cpoverride file beside one of the plugin's string tables names.
func (p *Plugin) tableMark(table string) codepage.CodePage {
	name := strings.TrimSuffix(table, path.Ext(table)) + ".cpoverride"
	file, err := p.order.options.Strings.Open("strings/" + name)
	if err != nil {
		return codepage.Default
	}
	defer file.Close()
	page, err := ParseMark(file)
	if err != nil {
		p.order.log.warnf(WarnEncoding, "%s: strings/%s is ignored: %v", p.Name, name, err)
	}
	return page
}

// A misfit is a way in which a text can show that it is not in a code page.
type misfit int

const (
	looksLikeUTF8 misfit = iota
	undefinedBytes
	otherScript
	misfits // their number
)

// textFit judges whether texts are in a code page. One text can look like another encoding by chance, so looks count
// only if most of the texts that are not ASCII share them. The zero value judges nothing.
type textFit struct {
	page     codepage.CodePage
	nonASCII int
	found    [misfits]misfitTexts
}

// misfitTexts counts the texts that show one misfit, and keeps the first.
type misfitTexts struct {
	count  int
	offset int64
	first  string
}

func (m *misfitTexts) merge(other misfitTexts) {
	if other.count > 0 && (m.count == 0 || other.offset < m.offset) {
		m.offset, m.first = other.offset, other.first
	}
	m.count += other.count
}

func (t *textFit) merge(other textFit) {
	t.nonASCII += other.nonASCII
	for kind := range misfits {
		t.found[kind].merge(other.found[kind])
	}
}

// addRecord takes in the texts of a record that the game shows.
func (t *textFit) addRecord(decoded *schema.Record, offset int64) {
	if t.page == codepage.Default {
		return
	}
	for text := range decoded.Prose() {
		stored, _, _ := bytes.Cut(text.Bytes(), []byte{0})
		t.add(stored, offset)
	}
}

func (t *textFit) add(raw []byte, offset int64) {
	if !bytes.ContainsFunc(raw, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return
	}
	t.nonASCII++
	s := string(raw)
	for kind, shows := range [misfits]bool{
		looksLikeUTF8:  t.page != codepage.UTF8 && isSurelyUTF8(s, t.page),
		undefinedBytes: !t.page.Valid(s),
		otherScript:    t.page == codepage.Windows1252 && hasForeignWord(s),
	} {
		if shows {
			t.found[kind].merge(misfitTexts{1, offset, s})
		}
	}
}

// isSurelyUTF8 allows for the many double-byte characters that are also short UTF-8 sequences.
func isSurelyUTF8(raw string, page codepage.CodePage) bool {
	isLong := func(r rune) bool { return utf8.RuneLen(r) > 2 }
	return utf8.ValidString(raw) && (!page.DoubleByte() || strings.ContainsFunc(raw, isLong))
}

// hasForeignWord reports whether four bytes in a row are beyond ASCII, as in no word of a Western language.
// A row of one sign, such as dashes, does not count.
func hasForeignWord(raw string) bool {
	run := 0
	for i := range len(raw) {
		switch {
		case raw[i] < utf8.RuneSelf:
			run = 0
		case run == 0 || raw[i] != raw[i-1]:
			run++
		}
		if run == 4 {
			return true
		}
	}
	return false
}

// warnings returns one warning if the texts do not fit, and otherwise none.
func (t *textFit) warnings(subject, plugin string) []diag.Warning {
	most := func(kind misfit) bool { return 2*t.found[kind].count > t.nonASCII }
	found, verdict, page := t.found[undefinedBytes], "is not "+t.page.String(), "PAGE"
	switch {
	case most(looksLikeUTF8):
		found, verdict, page = t.found[looksLikeUTF8], "looks like UTF-8, not "+t.page.String(), "utf-8"
	case most(otherScript):
		found, verdict = t.found[otherScript], "does not look like "+t.page.String()
	case found.count == 0:
		return nil
	}
	return []diag.Warning{diag.Warnf(WarnEncoding, found.offset,
		"%s %s, as in %.40q (texts like it: %d); name its encoding with --encoding \"%s=%s\"",
		subject, verdict, t.page.Decode(found.first), found.count, plugin, page)}
}
