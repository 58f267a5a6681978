package check

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/bgsm"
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

// Asker is a winning record that names a file, itself or through a mesh or material.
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
	location // zero if it is missing
	// wantedByMod is set once anything but one of the game's own meshes names it.
	wantedByMod bool
}

// links is the files that an install's records lead to.
type links struct {
	install *datadir.Install
	order   *esm.LoadOrder
	files   *datadir.FS
	races   map[esm.FormID]*esm.Race // those met so far; nil for one that is missing
	byPath  map[string]*linked
	all     []*linked // in the order met
	// unread holds the faults of records that cannot be decoded, which are left out.
	unread []Finding

	mutex sync.Mutex
	// inMeshes has a key for each mesh that a record names, and its value once the mesh has been parsed.
	inMeshes map[location]*assetNames
}

// newLinks gathers the files that the winning records name. A nil order names none.
func newLinks(ctx context.Context, install *datadir.Install, order *esm.LoadOrder) *links {
	l := &links{
		install: install, order: order, files: install.FS(),
		races: map[esm.FormID]*esm.Race{}, byPath: map[string]*linked{}, inMeshes: map[location]*assetNames{},
	}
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
	for done := 0; done < len(l.all); {
		round := l.all[done:]
		done = len(l.all)
		read := func(_, job int) []link { return l.inFile(round[job]) }
		err := parallel.Ordered(ctx, c.opts.Workers, len(round), read, func(job int, named []link) error {
			l.addThrough(round[job], named)
			return nil
		})
		if err != nil {
			return err
		}
	}
	c.opts.Progress = nil
	further := sweep.Outermost(append(paths, l.loose()...))[len(paths):]
	return cmp.Or(c.read(ctx, format.Walk(further...)), context.Cause(ctx))
}

func (l *links) sawMesh(f *sweep.File, mesh *nif.File) {
	at := location{f.Disk.Path, f.Entry}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if _, wanted := l.inMeshes[at]; wanted {
		l.inMeshes[at] = namedByMesh(mesh)
	}
}

// inFile returns what a mesh or material names. One that cannot be read names nothing; checking it says why.
func (l *links) inFile(file *linked) []link {
	if file.onDisk == "" {
		return nil
	}
	names := l.inMeshes[file.location]
	if names == nil {
		names = l.readNames(file.Path)
	}
	return slices.Concat(resolve(l.files.Material, names.materials...), resolve(l.files.Texture, names.textures...))
}

// readNames reads a material, or a mesh that the sweep met under another path or could not parse.
func (l *links) readNames(path string) *assetNames {
	switch format.ByName(path) {
	case format.Mesh:
		l.mutex.Lock() // so that only one mesh, which can be large, is in memory
		defer l.mutex.Unlock()
		data, _ := l.files.ReadFile(path)
		if mesh, err := nif.Parse(data); err == nil {
			return namedByMesh(mesh)
		}
	case format.Material:
		data, _ := l.files.ReadFile(path)
		if material, err := bgsm.Parse(data); err == nil {
			return namedByMaterial(material)
		}
	}
	return &assetNames{}
}

// link is the path, below the Data folder, that a name stands for.
type link string

// resolve returns the links for names, by one of the methods of [datadir.FS]. Editors leave stray bytes in unused
// slots, so a name needs an extension. Starfield's materials are in a database and not files.
func resolve(rule func(name string) (path string, found bool), names ...string) []link {
	var named []link
	for _, name := range names {
		if !strings.Contains(name, ".") {
			continue
		}
		path, _ := rule(name)
		if extension := text.Extension(path); extension != "" && extension != ".mat" {
			named = append(named, link(path))
		}
	}
	return named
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
	for _, path := range named {
		file := l.file(string(path))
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

// file returns the linked file at a path, which it enters if it is new.
func (l *links) file(path string) *linked {
	key := text.Fold(path)
	file := l.byPath[key]
	if file == nil {
		file = &linked{MissingFile: MissingFile{Path: path}}
		file.onDisk, file.entry = l.files.Find(path)
		l.byPath[key] = file
		l.all = append(l.all, file)
	}
	return file
}

// missing returns the files that are not there, sorted by path. Material files that only Starfield's own meshes
// name are merely counted: the game has none, and some 230 such names are left over in its meshes.
func (l *links) missing() (missing []MissingFile, oldMaterials int) {
	missing = []MissingFile{}
	for _, file := range l.all {
		switch {
		case file.onDisk != "":
		case !file.wantedByMod && format.ByName(file.Path) == format.Material:
			oldMaterials++
		default:
			missing = append(missing, file.MissingFile)
		}
	}
	slices.SortFunc(missing, func(a, b MissingFile) int { return cmp.Compare(text.Fold(a.Path), text.Fold(b.Path)) })
	return missing, oldMaterials
}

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
