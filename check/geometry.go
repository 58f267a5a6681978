package check

import (
	"sync"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/nif"
)

// looseFolders holds the Data folders of the loose meshes met so far. It is safe for use by many goroutines.
type looseFolders struct {
	mutex sync.Mutex
	open  map[string]*datadir.FS // nil for one that cannot be listed
}

func (l *looseFolders) has(folder, path string) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	files, known := l.open[folder]
	if !known {
		files, _ = datadir.OpenFolder(folder, datadir.FolderOptions{}) // without archives it holds nothing open
		l.open[folder] = files
	}
	return files != nil && files.Has(path)
}

// missingGeometry warns of each .mesh file that a Starfield mesh names, and that is neither in the install nor, for
// a loose mesh, beside its meshes folder. An archive alone says nothing of where its meshes' geometry lies.
func (c *checker) missingGeometry(f *sweep.File, mesh *nif.File) []diag.Warning {
	install, loose := c.opts.Install, f.Entry == ""
	if mesh.Header.Game() != game.Starfield || install == nil && !loose {
		return nil
	}
	var found limit.Warnings
	seen := map[string]bool{}
	for _, name := range namedByMesh(mesh).geometries {
		path := geometryPath(name)
		installed := install != nil && install.FS().Has(path)
		beside := loose && c.folders.has(datadir.FolderOf(f.Disk.Path), path)
		if !installed && !beside && !seen[path] {
			found.Addf(CodeMissingFile, diag.NoOffset, "%s is missing, so a shape has no geometry; put it beside the "+
				"meshes folder, or name an install that has it with --data", sweep.Clipped(path))
		}
		seen[path] = true
	}
	return found.List()
}
