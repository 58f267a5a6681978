package datadir

import (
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
