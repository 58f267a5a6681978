// Bsaextract lists and extracts the files of BSA and BA2 archives. Run "bsaextract --help" for its options.
package main

import (
	"os"

	"github.com/byrokit/byrokit/internal/cli"
)

func main() { os.Exit(cli.Bsaextract(os.Args[1:], os.Stdout, os.Stderr)) }
