package check

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/parallel"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif"
)

// MissingFile is a file that is named and is neither loose nor in a loaded archive.
type MissingFile struct {
	Path string `json:"path"` // where the game would look
	// WantedBy holds the first few that name it, and Wanted counts them all.
	WantedBy []Asker `json:"wanted_by"`
	Wanted   int     `json:"wanted"`
}

// Asker is a winning record that names a file, itself or through a mesh or material. For a file of a mod that no
// record leads to, only Through is set.
type Asker struct {
	Plugin   string     `json:"plugin"`
	ID       esm.FormID `json:"id"`
	Type     esm.Type   `json:"type"`
	EditorID string     `json:"editor_id"`
	// Through lists the files between the record and the one that is missing. Only the first record that leads to
	// each of them is given.
	Through []string `json:"through"`
}

// String returns the chain from the record on.
func (a Asker) String() string {
	if a.Plugin == "" {
		return strings.Join(a.Through, " > ")
	}
	record := fmt.Sprintf("%s %s in %s", a.Type, cmp.Or(a.EditorID, a.ID.String()), a.Plugin)
	return strings.Join(append([]string{record}, a.Through...), " > ")
}

func (m MissingFile) finding() Finding {
	message := "missing; wanted by " + m.WantedBy[0].String()
	if m.Wanted > 1 {
		message += fmt.Sprintf(" and %d more", m.Wanted-1)
	}
	return general(m.Path, SeverityWarning, CodeMissingFile, message)
}

// location is where a file is: on disk, or in an archive there.
type location struct{ onDisk, entry string }

// linked is a file that something names.
type linked struct {
	MissingFile
	location      // zero if it is missing
	role     role // to the first that names it
	// wantedByMod is set once anything but one of the game's own meshes names it.
	wantedByMod bool
}

// links is the files that an install's records lead to.
type links struct {
	*finder
	install  *datadir.Install
	byPath   map[string]*linked
	all      []*linked // in the order met
	followed int       // how many of those have had their own links added
	// unread holds the faults of records that cannot be decoded, which are left out.
	unread []Finding

	mutex sync.Mutex
	// inMeshes has a key for each mesh whose links are wanted, and its value once the mesh has been parsed.
	inMeshes map[location]*assetNames
}

func newLinks(install *datadir.Install, f *finder) *links {
	return &links{finder: f, install: install, byPath: map[string]*linked{}, inMeshes: map[location]*assetNames{}}
}

// installLinks gathers the files that the winning records name. A nil order names none.
func installLinks(ctx context.Context, install *datadir.Install, order *esm.LoadOrder) *links {
	l := newLinks(install, newFinder(install, order))
	if order != nil {
		l.fromRecords(ctx)
	}
	for _, file := range l.all {
		if file.onDisk != "" && format.ByName(file.Path) == format.Mesh {
			l.inMeshes[file.location] = nil
		}
	}
	return l
}

// follow has c read the files at and below paths, and every linked file that lies elsewhere. Meanwhile it goes from
// meshes to materials and textures. It learns what a mesh names when c parses it, so none is parsed twice.
func (l *links) follow(ctx context.Context, c *checker, paths []string) error {
	c.sawMesh = l.sawMesh
	paths = sweep.Outermost(append(paths, l.loose()...))
	if err := c.read(ctx, sweep.Visible(l.install, paths)); err != nil {
		return err
	}
	if err := l.spread(ctx, c.opts.Workers, l.inSwept); err != nil {
		return err
	}
	c.opts.Progress = nil
	further := sweep.Outermost(append(paths, l.loose()...))[len(paths):]
	return cmp.Or(c.read(ctx, format.Walk(further...)), context.Cause(ctx))
}

// spread adds what each linked file names, and what those name in turn. It calls read from several goroutines.
func (l *links) spread(ctx context.Context, workers int, read func(*linked) []link) error {
	for l.followed < len(l.all) {
		round := l.all[l.followed:]
		l.followed = len(l.all)
		produce := func(_, job int) []link {
			if round[job].onDisk == "" {
				return nil
			}
			return read(round[job])
		}
		err := parallel.Ordered(ctx, workers, len(round), produce, func(job int, named []link) error {
			l.addThrough(round[job], named)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *links) sawMesh(f *sweep.File, mesh *nif.File) bool {
	at := location{f.Disk.Path, f.Entry}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	_, wanted := l.inMeshes[at]
	if wanted {
		l.inMeshes[at] = namedByMesh(mesh)
	}
	return wanted
}

// inSwept returns what a file names, and reads it only if the sweep has not parsed it.
func (l *links) inSwept(file *linked) []link {
	names := l.inMeshes[file.location]
	if names != nil {
		return l.inMesh(names)
	}
	return l.inFile(file.Path)
}

// addThrough adds the links that a mesh or material holds.
func (l *links) addThrough(file *linked, named []link) {
	if len(named) == 0 {
		return
	}
	asker := file.WantedBy[0]
	asker.Through = append(slices.Clone(asker.Through), file.Path)
	// An archive's name tells whose mesh it is. For a loose one there is only the record's plugin to go by.
	owner := asker.Plugin
	if file.entry != "" {
		owner = filepath.Base(file.onDisk)
	}
	own := l.install.Game() == game.Starfield && l.install.Official(owner)
	l.add(named, asker, !own || file.entry == "" && l.files.Sources(file.Path)[0].Mod != "")
}

func (l *links) add(named []link, asker Asker, byMod bool) {
	seen := map[*linked]bool{}
	for _, to := range named {
		file := l.file(to)
		if seen[file] {
			continue
		}
		seen[file] = true
		file.Wanted++
		file.wantedByMod = file.wantedByMod || byMod
		if file.Wanted == 1 || file.onDisk == "" && file.Wanted <= maxAskers {
			file.WantedBy = append(file.WantedBy, asker)
		}
	}
}

// file returns the linked file of a link, which it enters if it is new.
func (l *links) file(to link) *linked {
	key := text.Fold(to.path)
	file := l.byPath[key]
	if file == nil {
		file = &linked{MissingFile: MissingFile{Path: to.path}, role: to.role}
		file.onDisk, file.entry = l.files.Find(to.path)
		l.byPath[key] = file
		l.all = append(l.all, file)
	}
	return file
}

// absent returns the linked files that are not there, sorted by path.
func (l *links) absent() []*linked {
	absent := slices.DeleteFunc(slices.Clone(l.all), func(file *linked) bool { return file.onDisk != "" })
	slices.SortFunc(absent, func(a, b *linked) int { return cmp.Compare(text.Fold(a.Path), text.Fold(b.Path)) })
	return absent
}

// mayBeCompiled reports whether a file can lie in Starfield's compiled database of materials, which is not read.
func (file *linked) mayBeCompiled() bool { return format.ByName(file.Path) == format.StarfieldMaterial }

// loose returns where on disk the linked files are that do not come from an archive.
func (l *links) loose() []string {
	var paths []string
	for _, file := range l.all {
		if file.onDisk != "" && file.entry == "" {
			paths = append(paths, file.onDisk)
		}
	}
	return paths
}
