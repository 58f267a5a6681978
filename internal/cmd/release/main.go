// Release builds the programs for Linux, Windows and macOS, and packs each set with the licence, the manual and
// the test data on which the manual's examples run. Run it from the repository's root:
//
//	go run ./internal/cmd/release VERSION [FOLDER]
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

type target struct{ system, architecture string }

var targets = []target{
	{"linux", "amd64"}, {"linux", "arm64"}, {"windows", "amd64"}, {"darwin", "amd64"}, {"darwin", "arm64"},
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) < 1 || len(args) > 2 || !regexp.MustCompile(`^\w[\w.+-]*$`).MatchString(args[0]) {
		return errors.New("usage: go run ./internal/cmd/release VERSION [FOLDER], with a version such as v1.0.0")
	}
	version, out := args[0], append(args, "dist")[1]
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, t := range targets {
		name, archive, err := t.build(version)
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), archive, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s/%s: %w", t.system, t.architecture, err)
		}
		fmt.Println(filepath.Join(out, name))
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums, 0o644)
}

// build returns the name and the content of the target's archive.
func (t target) build(version string) (name string, archive []byte, err error) {
	stage, err := os.MkdirTemp("", "byrokit-release-")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	name = fmt.Sprintf("byrokit-%s-%s-%s", version, t.system, t.architecture)
	dir := filepath.Join(stage, name)
	compile := exec.Command("go", "build", "-trimpath", "-o", dir+string(filepath.Separator),
		"-ldflags=-s -w -X github.com/byrokit/byrokit/internal/cli.release="+version, "./cmd/...")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.architecture)
	compile.Stderr = os.Stderr
	if err := compile.Run(); err != nil {
		return "", nil, err
	}
	if err := copyManual(dir); err != nil {
		return "", nil, err
	}
	if t.system == "windows" {
		archive, err = zipped(os.DirFS(stage))
		return name + ".zip", archive, err
	}
	archive, err = tarred(os.DirFS(stage))
	return name + ".tar.gz", archive, err
}

func copyManual(dir string) error {
	for _, name := range []string{"README.md", "LICENSE"} {
		content, err := os.ReadFile(name)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), content, 0o644)
		}
		if err != nil {
			return err
		}
	}
	for _, folder := range []string{"docs", "testdata"} {
		err := os.CopyFS(filepath.Join(dir, folder), os.DirFS(folder))
		if err != nil {
			return err
		}
	}
	return nil
}

func zipped(files fs.FS) ([]byte, error) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	err := errors.Join(w.AddFS(files), w.Close())
	return archive.Bytes(), err
}

func tarred(files fs.FS) ([]byte, error) {
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	w := tar.NewWriter(compressed)
	err := errors.Join(w.AddFS(files), w.Close(), compressed.Close())
	return archive.Bytes(), err
}
