package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/byrokit/byrokit/internal/safefile"
)

// Text returns the engine's spelling of a text from a file: read as UTF-8, with U+FFFD for what is not.
func Text(raw string) string {
	decoded, _ := unicode.UTF8.NewDecoder().String(raw) // it replaces rather than fails
	return decoded
}

// Name returns the engine's spelling of an entry's name, which is its [Text] in lower case.
func Name(raw string) string { return strings.ToLower(Text(raw)) }

// List runs bsa_list, which names the .nif entries of a BSA.
func (e *Engine) List(ctx context.Context, file string) ([]string, error) {
	return ask(ctx, e, BSAList, ParseList, file, "")
}

// ParseList reads the output of bsa_list.
func ParseList(printed []byte) ([]string, error) {
	names := lines(printed)
	seen := map[string]bool{}
	for _, name := range names {
		key := strings.Trim(strings.ReplaceAll(strings.ToLower(name), "/", `\`), `\`)
		if !strings.HasSuffix(key, ".nif") {
			return nil, unexpected(name)
		}
		// The engine lists the keys of a map. A repeated name could stand in for a lost one in the count.
		if seen[key] {
			return nil, fmt.Errorf("listed %q twice", quote(name))
		}
		seen[key] = true
	}
	return names, nil
}

// Extract runs p, which is BSAExtract or BA2Extract, on one entry, and hands what it wrote to read.
func (e *Engine) Extract(ctx context.Context, p Program, file, entry string, read func(*os.File) error) error {
	dir, remove, err := safefile.TempDir()
	if err != nil {
		return fmt.Errorf("could not be run: %w", err)
	}
	defer remove()
	target := filepath.Join(dir, "entry")
	out, err := e.run(ctx, p, file, entry, target)
	if err != nil {
		return err
	} else if out.exit != nil {
		return out.crash()
	}
	if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() { // opening a pipe would wait for ever
		return fmt.Errorf("wrote no file: %s", out.lastWords())
	}
	written, err := os.Open(target)
	if err != nil {
		return err
	}
	defer written.Close()
	return read(written)
}
