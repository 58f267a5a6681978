package safefile

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// File is one of the files that [WriteAll] writes.
type File struct {
	Path string
	Data []byte
}

// WriteAll writes every file or none. Each is written under a temporary name and read back before the first gets its
// name. After a failure the files that force had replaced are back, and the folders that were made are gone.
func WriteAll(ctx context.Context, files []File, force bool) error {
	var b batch
	defer b.finish()
	for _, file := range files {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if err := b.stage(file, force); err != nil {
			return named(file.Path, err)
		}
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return b.publish(force)
}

// batch holds files that are whole but have no name yet.
type batch struct {
	files   []*staged
	folders []string // those that the batch made, the outer before the inner
	done    bool
}

type staged struct {
	path, target string // as the caller gave it, and with links followed
	temp, backup string
	published    bool
	forget       func()
}

func temporaryName() string { return tempPrefix + strconv.FormatUint(rand.Uint64(), 36) + tempSuffix }

func (b *batch) stage(file File, force bool) error {
	info, err := os.Stat(file.Path)
	if err := replaceable(info, err, force); err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(file.Path)
	if err != nil {
		target = file.Path
	}
	if err := b.makeFolder(filepath.Dir(target)); err != nil {
		return diskError{err}
	}
	s := &staged{path: file.Path, target: target, temp: filepath.Join(filepath.Dir(target), temporaryName())}
	var f *os.File
	s.forget, err = track(func() (err error) {
		f, err = os.OpenFile(s.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		return err
	}, func() { _ = os.Remove(s.temp) })
	if err != nil {
		return diskError{err}
	}
	b.files = append(b.files, s)
	if err := fill(f, file.Data, info); err != nil {
		return diskError{err}
	}
	return nil
}

// fill writes data, closes the file and reads it back. replaced describes the file that it will replace, or is nil.
func fill(f *os.File, data []byte, replaced fs.FileInfo) error {
	_, err := f.Write(data)
	if err == nil && replaced != nil {
		_ = f.Chmod(replaced.Mode().Perm()) // Some file systems have no modes.
		err = f.Sync()
	}
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	written, err := os.ReadFile(f.Name())
	if err == nil && !bytes.Equal(written, data) {
		return errors.New("reads back with other bytes than were written")
	}
	return err
}

func (b *batch) makeFolder(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir {
		return err
	}
	if err := b.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	b.folders = append(b.folders, dir)
	return nil
}

// publish names every file, or puts back what was there. [Abandon] waits for it, so that it never stops halfway.
func (b *batch) publish(force bool) error {
	unfinished.creating.RLock()
	defer unfinished.creating.RUnlock()
	for _, s := range b.files {
		if err := s.publish(force); err != nil {
			b.undo()
			return named(s.path, err)
		}
	}
	b.done = true
	for _, s := range b.files {
		if s.backup != "" {
			_ = os.Remove(s.backup) // The new files are all in place, whether or not this succeeds.
		}
	}
	return nil
}

func (s *staged) publish(force bool) error {
	info, statErr := os.Lstat(s.target)
	if err := replaceable(info, statErr, force); err != nil {
		return err
	}
	if statErr == nil {
		backup := filepath.Join(filepath.Dir(s.target), temporaryName())
		// A second link keeps the old file under its name until the new one takes it. Not every file system has links.
		if os.Link(s.target, backup) != nil {
			if err := os.Rename(s.target, backup); err != nil {
				return diskError{err}
			}
		}
		s.backup = backup
	}
	if err := os.Rename(s.temp, s.target); err != nil {
		return diskError{err}
	}
	s.published = true
	return nil
}

// undo does what it can: the failure that called for it is the one worth reporting.
func (b *batch) undo() {
	for _, s := range slices.Backward(b.files) {
		switch {
		case s.backup != "":
			if os.Rename(s.backup, s.target) == nil {
				_ = os.Remove(s.backup) // Renaming a link to its twin leaves both.
			}
		case s.published:
			_ = os.Remove(s.target)
		}
	}
}

func (b *batch) finish() {
	for _, s := range b.files {
		if !s.published {
			_ = os.Remove(s.temp)
		}
		s.forget()
	}
	if b.done {
		return
	}
	for _, dir := range slices.Backward(b.folders) {
		_ = os.Remove(dir) // It stays if someone else has put a file there.
	}
}
