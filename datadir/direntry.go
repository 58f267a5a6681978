package datadir

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"time"
)

// dirEntry is a name in a folder of an [FS].
type dirEntry struct {
	fsys  *FS
	path  string
	isDir bool
}

func (e dirEntry) Name() string               { return path.Base(e.path) }
func (e dirEntry) IsDir() bool                { return e.isDir }
func (e dirEntry) Info() (fs.FileInfo, error) { return e.fsys.Stat(e.path) }
func (e dirEntry) Type() fs.FileMode {
	if e.isDir {
		return fs.ModeDir
	}
	return 0
}

// dirInfo describes a folder of an [FS], which may stand for many and so has only a name.
type dirInfo string

func (d dirInfo) Name() string     { return string(d) }
func (dirInfo) Size() int64        { return 0 }
func (dirInfo) Mode() fs.FileMode  { return fs.ModeDir | 0o555 }
func (dirInfo) ModTime() time.Time { return time.Time{} }
func (dirInfo) IsDir() bool        { return true }
func (dirInfo) Sys() any           { return nil }

// modified returns when a file on disk was last changed, or the zero time.
func modified(path string) time.Time {
	if info, err := os.Stat(path); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

var errIsDir = errors.New("is a folder")

// dirFile is an open folder.
type dirFile struct {
	fsys   *FS
	name   string
	rest   []fs.DirEntry
	listed bool
}

func (d *dirFile) Stat() (fs.FileInfo, error) { return dirInfo(path.Base(d.name)), nil }
func (d *dirFile) Close() error               { return nil }
func (d *dirFile) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: d.name, Err: errIsDir}
}

func (d *dirFile) ReadDir(n int) (entries []fs.DirEntry, err error) {
	if !d.listed {
		d.rest, err = d.fsys.ReadDir(d.name)
		if err != nil {
			return nil, err
		}
		d.listed = true
	}
	if n > 0 && len(d.rest) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(d.rest) {
		n = len(d.rest)
	}
	entries, d.rest = d.rest[:n:n], d.rest[n:]
	return entries, nil
}
