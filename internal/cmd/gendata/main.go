// Gendata writes the sample folders Data, Mods, Samples and Specimens: into testdata, or into the folder that it is
// given.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"

	"github.com/byrokit/byrokit/internal/testkit/demo"
)

func main() {
	dir := "testdata"
	if len(os.Args) > 1 {
		dir = os.Args[1]
	}
	data, err := demo.Files(context.Background())
	if err == nil {
		err = write(filepath.Join(dir, "Data"), data)
	}
	if err == nil {
		err = write(filepath.Join(dir, "Mods"), demo.Mods())
	}
	if err == nil {
		err = write(filepath.Join(dir, "Samples"), demo.Samples())
	}
	if err == nil {
		data, err = demo.Specimens(context.Background())
	}
	if err == nil {
		err = write(filepath.Join(dir, "Specimens"), data)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func write(dir string, files map[string][]byte) error {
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
