package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/format"
)

// openFile opens the file that "FILE [ENTRY]" names: a loose one, or an entry of an archive. Errors name the file.
// The caller closes the second result.
func openFile(args []string, opts format.Options) (*format.File, io.Closer, error) {
	path, err := existing(args[0])
	if err != nil {
		return nil, nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, nil, usagef("%s is not a file", path)
	}
	loose, err := format.Open(path, opts)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, nil, fmt.Errorf("%s: %w", path, failed.Err)
	}
	if err != nil || len(args) == 1 {
		return loose, loose, err
	}
	entry, err := loose.OpenEntry(args[1])
	if err == nil {
		return entry, loose, nil
	}
	defer loose.Close()
	if errors.Is(err, format.ErrNoEntry) {
		return nil, nil, usagef("%s: %w", path, err)
	}
	return nil, nil, fmt.Errorf("%s: %w", path, err)
}

// input is an open file with the fields that the commands ask for most.
type input struct {
	io.Closer
	file   *format.File
	path   string // on disk
	entry  string // inside the archive at path, if any
	format format.Format
	r      io.ReaderAt
	size   int64
}

// String names the input in messages.
func (in *input) String() string { return (&format.File{Path: in.path, Entry: in.entry}).String() }

// name returns the entry's path, or the loose file's.
func (in *input) name() string { return in.file.Name() }

// bytes returns the whole content.
func (in *input) bytes() ([]byte, error) { return in.file.Bytes() }

// openInput is openFile for a command that needs only a code page.
func openInput(args []string, page codepage.CodePage) (*input, error) {
	f, closer, err := openFile(args, format.Options{CodePage: page})
	if err != nil {
		return nil, err
	}
	return newInput(f, closer), nil
}

func newInput(f *format.File, closer io.Closer) *input {
	return &input{Closer: closer, file: f, path: f.Path, entry: f.Entry, format: f.Format, r: f, size: f.Size()}
}
