// Byrokit checks, shows and converts the data of Bethesda's games. Run "byrokit --help" for its commands.
package main

import (
	"os"

	"github.com/byrokit/byrokit/internal/cli"
)

func main() { os.Exit(cli.Byrokit(os.Args[1:], os.Stdout, os.Stderr)) }
