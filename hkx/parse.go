package hkx

import (
	"bytes"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/limit"
)

// The codes of this package's warnings.
const (
	WarnUnknownLayout diag.Code = "hkx-unknown-layout" // of another release or a console, so objects are only listed
	WarnBinding       diag.Code = "hkx-binding"        // a binding does not have one bone for each track
	WarnNotFinite     diag.Code = "hkx-not-finite"     // a number is NaN or infinite, and is taken as 0
	WarnTrailingBytes diag.Code = "hkx-trailing-bytes" // bytes follow the last section
)

// Container is one of the ways in which Havok stores objects. All of them use the extension .hkx.
type Container string

// The containers. Only packfiles are read.
const (
	Packfile Container = "packfile"
	Tagfile  Container = "tagfile"
	XML      Container = "XML file"
)

const magic = "\x57\xe0\xe0\x57\x10\xc0\xc0\x10"

// Sniff tells the container from the first bytes of a file, of which 32 are enough. It returns "" if it knows none.
// Any XML counts, because the root element may come late.
func Sniff(head []byte) Container {
	const marksAndSpaces = "\xef\xbb\xbf\xff\xfe\x00 \t\r\n"
	has := func(offset int, word string) bool {
		return bytes.HasPrefix(head[min(offset, len(head)):], []byte(word))
	}
	switch {
	case has(0, magic):
		return Packfile
	case has(0, "\x1e\x0d\xb0\xca\xce\xfa\x11\xd0"), has(0, "\xca\xb0\x0d\x1e\xd0\x11\xfa\xce"):
		return Tagfile
	case has(4, "TAG0"), has(4, "TCM0"):
		return Tagfile
	case bytes.HasPrefix(bytes.TrimLeft(head, marksAndSpaces), []byte("<")):
		return XML
	}
	return ""
}

// HeaderSize is the number of leading bytes that [ParseHeader] needs.
const HeaderSize = 64

// ParseHeader reads the header of a packfile. Its errors are those of [Parse].
func ParseHeader(data []byte) (Header, error) {
	d := newDecoder(data)
	d.header()
	return d.file.Header, d.err()
}

// ReadFile reads the named packfile.
func ReadFile(name string) (*File, error) {
	data, err := limit.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// Parse reads a packfile. Damage gives a [*diag.CorruptError]. Another container, or a file past a limit, gives an
// error that matches [errors.ErrUnsupported]. The result does not borrow from data.
func Parse(data []byte) (*File, error) {
	d := newDecoder(data)
	d.packfile()
	if d.err() != nil {
		return nil, d.err()
	}
	d.file.Warnings = d.warnings.List()
	return d.file, nil
}

// Tree returns the fields of a packfile, with text decoded by a code page. They borrow from data.
//
// An object's fields are its members and then the arrays and strings that they point to, as the file has them.
// A pointer is indirect and has the string or the class that it leads to as its meaning, so the same clip compares
// equal wherever its parts lie.
func Tree(data []byte, page codepage.CodePage) field.Seq {
	return func(yield func(field.Field, error) bool) {
		d := newDecoder(data)
		d.CodePage, d.forTree = page, true
		d.packfile()
		d.tree()(yield)
	}
}
