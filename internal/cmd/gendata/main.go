// Gendata writes the sample Data folder: to testdata/Data, or to the folder that it is given.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"

	"github.com/byrokit/byrokit/internal/testkit/demo"
)

func main() {
	dir := filepath.Join("testdata", "Data")
	if len(os.Args) > 1 {
		dir = os.Args[1]
	}
	if err := write(dir); err != nil {
		log.Fatal(err)
	}
}

func write(dir string) error {
	files, err := demo.Files(context.Background())
	if err != nil {
		return err
	}
	for name, data := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
