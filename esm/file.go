package esm

import (
	"fmt"
	"io"
	"os"
)

// File is one plugin. Only its header is held in memory.
type File struct {
	Header Header

	r      io.ReaderAt
	size   int64
	closer io.Closer
}

// Open opens the plugin at a path and reads its header.
func Open(name string) (*File, error) {
	disk, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	var f *File
	info, err := disk.Stat()
	if err == nil {
		f, err = NewFile(disk, info.Size())
	}
	if err != nil {
		_ = disk.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	f.closer = disk
	return f, nil
}

// NewFile reads the header of a plugin of the given size, and keeps r to read the rest on demand.
func NewFile(r io.ReaderAt, size int64) (*File, error) {
	h, err := ReadHeader(r, size)
	if err != nil {
		return nil, err
	}
	return &File{Header: *h, r: r, size: size}, nil
}

// Close closes a file from [Open]. It does nothing to one from [NewFile].
func (f *File) Close() error {
	if f.closer == nil {
		return nil
	}
	return f.closer.Close()
}

// Size returns the size of the file in bytes.
func (f *File) Size() int64 { return f.size }

// RecordAt reads the record whose header is at offset. The TES4 record is at 0. The caller owns the data.
func (f *File) RecordAt(offset int64) (Record, error) {
	reader := f.reader()
	return reader.at(offset, smallRead)
}

func (f *File) reader() recordReader {
	return recordReader{window: window{r: f.r, size: f.size}, headerSize: f.Header.headerSize, maxSize: maxRecordSize}
}
