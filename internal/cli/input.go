package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/oracle"
)

// maxInput bounds a file that a command reads into memory.
const maxInput = 192 << 20

// input is the file that "FILE [ENTRY]" names: a loose one, or an entry of an archive.
type input struct {
	io.Closer
	path   string // on disk
	entry  string // inside the archive at path, if any
	format oracle.Format
	r      io.ReaderAt
	size   int64
	data   []byte // of an entry
}

// String names the input in messages.
func (in *input) String() string {
	if in.entry == "" {
		return in.path
	}
	return in.path + ": " + in.entry
}

// name returns the entry's path, or the loose file's.
func (in *input) name() string {
	if in.entry == "" {
		return in.path
	}
	return in.entry
}

// bytes returns the whole content.
func (in *input) bytes() ([]byte, error) {
	if in.data != nil {
		return in.data, nil
	}
	if in.size > maxInput {
		return nil, diag.Unsupportedf("a file of %d bytes; the limit for this format is %d MiB", in.size, maxInput>>20)
	}
	data := make([]byte, in.size)
	_, err := io.ReadFull(io.NewSectionReader(in.r, 0, in.size), data)
	return data, err
}

// openInput opens FILE or FILE ENTRY and tells its format. Errors name the file.
func openInput(args []string, page codepage.CodePage) (*input, error) {
	path, err := existing(args[0])
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, usagef("%s is not a file", path)
	}
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	in := &input{Closer: opened, path: path, r: opened, size: info.Size()}
	in.format, err = oracle.Sniff(path, in.r, in.size)
	if err == nil && len(args) > 1 {
		err = in.enter(args[1], page)
	}
	if err != nil {
		defer opened.Close()
		return nil, fmt.Errorf("%s: %w", in, err)
	}
	return in, nil
}

// enter turns the input from an archive into one of its entries.
func (in *input) enter(name string, page codepage.CodePage) error {
	if in.format != oracle.FormatArchive {
		return usagef("not an archive, so it has no entry %q", name)
	}
	archive, err := bsa.NewArchive(in.r, in.size, bsa.Options{CodePage: page})
	if err != nil {
		return err
	}
	entry, ok := archive.Lookup(name)
	if !ok {
		return usagef("no entry %q%s", name, text.Suggest(strings.ReplaceAll(name, `\`, "/"), func(yield func(string) bool) {
			for entry := range archive.Entries() {
				if !yield(entry.Path()) {
					return
				}
			}
		}))
	}
	in.entry = entry.Path()
	data, err := entry.ReadAll(nil)
	if err != nil {
		return err
	}
	in.r, in.size, in.data = bytes.NewReader(data), int64(len(data)), data
	in.format, err = oracle.Sniff(in.entry, in.r, in.size)
	return err
}
