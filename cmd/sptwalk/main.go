// Sptwalk walks SpeedTree files, loose or inside an archive. Run "sptwalk --help" for its use.
package main

import (
	"os"

	"github.com/byrokit/byrokit/internal/cli"
)

func main() { os.Exit(cli.Sptwalk(os.Args[1:], os.Stdout, os.Stderr)) }
