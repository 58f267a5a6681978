package datadir

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/internal/text"
)

// Mesh resolves a model's name, as a record holds it, to a path in f. The name may be text or the file's own
// bytes, with either slash, stray white space, a "Data\" prefix or an author's absolute path.
//
// If no such file exists, Mesh returns false and the path where the game would look. A blank name gives "".
func (f *FS) Mesh(name string) (string, bool) { return f.first(f.under("meshes", name)) }

// Texture is [FS.Mesh] for a texture named by a mesh, material or record. As in the games, a name that ends in
// .tga or .bmp also stands for the .dds file.
func (f *FS) Texture(name string) (string, bool) { return f.first(orDDS(f.under("textures", name))) }

func orDDS(paths []string) []string {
	for _, p := range paths {
		if ext := extension(p); ext == ".tga" || ext == ".bmp" {
			paths = append(paths, stem(p)+".dds")
		}
	}
	return paths
}

// Material is [FS.Mesh] for a .bgsm, .bgem or .mat file.
func (f *FS) Material(name string) (string, bool) { return f.first(f.under("materials", name)) }

// TreeModel is [FS.Mesh] for the model of a TREE record. A .spt file is tried as it is named, under meshes, and
// under trees. Any other model is a mesh.
func (f *FS) TreeModel(name string) (string, bool) {
	tree := esm.Tree{Summary: esm.Summary{Model: f.clean(name)}}
	if !tree.IsSpeedTree() {
		return f.Mesh(name)
	}
	if found, ok := f.first(tree.ModelPaths()); ok {
		return found, true
	}
	return f.first(f.under("trees", name))
}

// TreeIcon is [FS.Mesh] for the leaf texture of a TREE record or a .spt file. It is tried as it is named, under
// textures/trees/leaves, and under textures/trees/billboards.
func (f *FS) TreeIcon(name string) (string, bool) {
	tree := esm.Tree{Icon: f.clean(name)}
	paths := orDDS(tree.IconPaths())
	if found, ok := f.first(paths); ok || len(paths) == 0 {
		return found, ok
	}
	if strings.Contains(tree.Icon, "/") {
		return f.Texture(name)
	}
	return "textures/trees/leaves/" + tree.Icon, false
}

// first returns the first of paths that exists, or else the first of all.
func (f *FS) first(paths []string) (string, bool) {
	if len(paths) == 0 {
		return "", false
	}
	if i := slices.IndexFunc(paths, f.Has); i >= 0 {
		return paths[i], true
	}
	return paths[0], false
}

// clean turns a name from a file or a user into a path with forward slashes that cannot leave the file system.
func (f *FS) clean(name string) string {
	name, _, _ = strings.Cut(name, "\x00")
	return path.Clean("/" + strings.ReplaceAll(trim(f.loose.disk.text(name)), `\`, "/"))[1:]
}

// under returns the paths below the top folder that a name can mean, the likeliest first.
func (f *FS) under(top, name string) []string {
	p := f.clean(name)
	if p == "" {
		return nil
	}
	folded := "/" + text.Fold(p)
	first, afterData := strings.Index(folded, "/"+top+"/"), strings.LastIndex(folded, "/data/"+top+"/")
	switch {
	case first == 0:
		return []string{p}
	case afterData >= 0:
		return []string{p[afterData+len("/data"):]}
	case first > 0 && strings.Contains(p[:first], ":"):
		return []string{p[first:]}
	case first > 0:
		return []string{top + "/" + p, p[first:]}
	}
	return []string{top + "/" + p}
}

// FolderOf returns the Data folder that a loose file belongs to: the parent of the nearest meshes, textures,
// materials or trees folder above it, or else the file's own folder.
func FolderOf(file string) string {
	abs, err := filepath.Abs(file)
	if err != nil {
		return filepath.Dir(file)
	}
	// Trees are also a subfolder of the other three, so they are sought last.
	for _, tops := range [][]string{{"meshes", "textures", "materials"}, {"trees"}} {
		for dir := filepath.Dir(abs); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if slices.Contains(tops, text.Fold(filepath.Base(dir))) {
				return filepath.Dir(dir)
			}
		}
	}
	return filepath.Dir(file)
}

// Resolve is [FS.Mesh] for a name of any kind. The name is tried as a path from the Data folder, and then by the
// rule for its extension.
func (f *FS) Resolve(name string) (string, bool) {
	p := f.clean(name)
	paths := []string{p}
	if at := strings.LastIndex(text.Fold("/"+p), "/data/"); at >= 0 {
		paths = append(paths, p[at+len("data/"):])
	}
	if found, ok := f.first(paths); ok {
		return found, true
	}
	found, ok := p, false
	switch extension(p) {
	case ".nif", ".spt", ".kf", ".hkx", ".tri", ".egm", ".egt", ".btr", ".bto":
		found, ok = f.TreeModel(name)
	case ".dds", ".tga", ".bmp":
		found, ok = f.Texture(name)
	case ".bgsm", ".bgem", ".mat":
		found, ok = f.Material(name)
	}
	return found, ok
}

// Hint returns, for a path that f lacks, words that may explain why: it is a folder, an archive in the Data folder
// has the file and is not loaded, or a file has nearly that name. Otherwise it returns "".
func (f *FS) Hint(name string) string {
	p := f.clean(name)
	if f.isDir(p) {
		return "it is a folder"
	}
	loaded := map[string]bool{}
	for _, m := range f.mounts {
		loaded[m.Path] = true
	}
	for _, archive := range f.loose.files(isArchiveName) {
		onDisk := f.loose.locate(archive)
		if loaded[onDisk] {
			continue
		}
		if _, has := newMount(Archive{Path: onDisk}, f.pool, f.loose.disk.page).find(p); has {
			return "it is in " + archive + ", which no ini or active plugin loads"
		}
	}
	entries, _ := f.ReadDir(path.Dir(p))
	return strings.TrimPrefix(text.Suggest(path.Base(p), func(yield func(string) bool) {
		for _, e := range entries {
			if !yield(e.Name()) {
				return
			}
		}
	}), "; ")
}
