package sweep

import (
	"slices"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/format"
)

// Visible returns the files at and below paths, but for those that the install keeps from the game.
func Visible(install *datadir.Install, paths []string) []format.Found {
	return slices.DeleteFunc(format.Walk(paths...), func(f format.Found) bool { return install.Hides(f.Path) })
}
