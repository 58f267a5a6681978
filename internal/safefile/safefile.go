// Package safefile writes a file under a temporary name and renames it when it is whole.
//
// A failed write, a cancelled context or a killed process therefore never leaves half a file under the final name,
// and never damages a file that was there. A program that must end at once calls [Abandon], so that only a kill
// leaves the temporary file behind.
package safefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const tempPrefix, tempSuffix = ".byrokit-", ".tmp"

// IsTemporary reports whether a base name is one that this package gives to unfinished files.
func IsTemporary(name string) bool {
	return strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, tempSuffix)
}

// ErrExists is the cause given for a file that is already there. It matches [fs.ErrExist].
var ErrExists error = existsError{}

type existsError struct{}

func (existsError) Error() string { return "already exists (--force replaces it)" }
func (existsError) Unwrap() error { return fs.ErrExist }

// Check returns the error that [Write] would give for what is at path now, so that a caller can fail before long work.
func Check(path string, force bool) error {
	info, err := os.Stat(path)
	return named(path, replaceable(info, err, force))
}

// Write makes the file at path, and the folders above it, from what write writes. An existing file is replaced only
// if force is set; if path is a link, its target is. write must not close the file. An error of the file system
// is given with path; any other error from write is returned as it is.
func Write(ctx context.Context, path string, force bool, write func(*os.File) error) error {
	if err := Check(path, force); err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(path)
	replacing := err == nil
	if !replacing {
		target = path
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(filepath.Dir(target))
	if err != nil {
		return err
	}
	defer root.Close()
	return named(path, writeIn(ctx, root, filepath.Base(target), force, func(f *os.File) error {
		if err := write(f); err != nil || !replacing {
			return err
		}
		// The old file is given up only for data that has reached the disk.
		return f.Sync()
	}))
}

// WriteBytes is [Write] for data that is already in memory.
func WriteBytes(ctx context.Context, path string, force bool, data []byte) error {
	return Write(ctx, path, force, func(f *os.File) error {
		_, err := f.Write(data)
		return err
	})
}

// WriteIn is [Write] for a base name in an open folder. A link of that name is replaced and never followed.
func WriteIn(ctx context.Context, dir *os.Root, name string, force bool, write func(*os.File) error) error {
	return named(filepath.Join(dir.Name(), name), writeIn(ctx, dir, name, force, write))
}

// writeIn writes a temporary file and renames it. On any failure it removes that file and leaves the final name alone.
func writeIn(ctx context.Context, dir *os.Root, name string, force bool, write func(*os.File) error) error {
	temp := temporaryName()
	var f *os.File
	forget, err := track(func() (err error) {
		f, err = dir.OpenFile(temp, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		return err
	}, func() { _ = dir.Remove(temp) })
	if err != nil {
		return diskError{err}
	}
	defer forget()
	err = write(f)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == f.Name() {
		err = diskError{pathErr}
	}
	if closeErr := f.Close(); err == nil && closeErr != nil {
		err = diskError{closeErr}
	}
	if err == nil {
		err = context.Cause(ctx)
	}
	if err == nil {
		err = publish(dir, temp, name, force)
	}
	if err != nil {
		_ = dir.Remove(temp) // The first failure is the one worth reporting.
	}
	return err
}

// publish gives a finished file its final name, and the permissions of the file that it replaces.
func publish(dir *os.Root, temp, name string, force bool) error {
	info, err := dir.Lstat(name)
	if err := replaceable(info, err, force); err != nil {
		return err
	}
	if err == nil && info.Mode().IsRegular() {
		_ = dir.Chmod(temp, info.Mode().Perm()) // Some file systems have no modes.
	}
	if err := dir.Rename(temp, name); err != nil {
		return diskError{err}
	}
	return nil
}

// replaceable judges the result of a stat call on the final name.
func replaceable(info fs.FileInfo, err error, force bool) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return diskError{err}
	case info.IsDir():
		return diskError{errors.New("is a folder")}
	case info.Mode().Type()&^fs.ModeSymlink != 0:
		return diskError{errors.New("is not a regular file")}
	case !force:
		return diskError{ErrExists}
	}
	return nil
}

// diskError marks a failure that concerns the file being written.
type diskError struct{ error }

// named gives a diskError the final name in place of the temporary one.
func named(path string, err error) error {
	disk, ok := errors.AsType[diskError](err)
	if !ok {
		return err
	}
	cause := disk.error
	if pathErr, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](cause); ok {
		cause = linkErr.Err
	}
	return fmt.Errorf("%s: %w", path, cause)
}
