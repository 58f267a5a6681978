package check

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/source"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif"
)

// largeFiles lets only one large file be in memory while names are read from it.
var largeFiles sync.Mutex

// withContent calls use with the winning copy of a file. One that cannot be read is passed over; checking it says why.
func (f *finder) withContent(path string, use func(data []byte)) {
	info, err := f.files.Stat(path)
	if err != nil {
		return
	}
	if info.Size() > source.MaxKeptBuffer {
		largeFiles.Lock()
		defer largeFiles.Unlock()
	}
	data, err := f.files.ReadFile(path)
	if err == nil {
		use(data)
	}
}

// namesFiles reports whether the fields of a format can name other files. Plugins are read record by record instead.
func namesFiles(kind format.Format) bool {
	leaves := []format.Format{
		format.Archive, format.Plugin, format.Texture, format.Geometry, format.Havok, format.Strings,
	}
	return kind.Readable() && !slices.Contains(leaves, kind)
}

// settingsExtensions are those of the text files from which the plugins of script extenders load files by name.
var settingsExtensions = strings.Fields(".ini .json .toml .xml .yaml .yml")

// inFields returns what the fields of a file name, as far as it can be read.
func (f *finder) inFields(path string) (named []link) {
	if slices.Contains(settingsExtensions, text.Extension(path)) {
		// Without its zeros, a plain path in UTF-16 reads like any other.
		f.withContent(path, func(data []byte) { named = f.mentioned(strings.ReplaceAll(string(data), "\x00", "")) })
	}
	if !namesFiles(format.ByName(path)) {
		return named
	}
	f.withContent(path, func(data []byte) {
		file, err := format.NewFile(path, bytes.NewReader(data), int64(len(data)), format.Options{Game: f.game})
		if err != nil {
			return
		}
		_ = field.Walk(file.Fields(), func(_ field.Path, leaf field.Field) error {
			named = append(named, f.inField(file.Format, leaf)...)
			return nil
		})
		if file.Format == format.Mesh && f.game >= game.Fallout4 {
			named = f.withoutReplaced(named, data)
		}
	})
	return named
}

func (f *finder) inField(kind format.Format, leaf field.Field) []link {
	switch {
	case leaf.Asset == field.Script:
		named := f.resolve(leaf.Asset, leaf.Value())
		for i := range named {
			named[i].role = parentScript
		}
		return named
	case leaf.Asset != "":
		return f.resolve(leaf.Asset, leaf.Value())
	case kind == format.Script && leaf.Type == field.Text:
		// A script needs the types that it uses and the scripts that it calls, and may load files by name.
		name, _, _ := strings.Cut(strings.TrimSuffix(leaf.Text, "[]"), "#")
		return append(f.ifPresent(f.resolve(field.Script, name)), f.mentioned(leaf.Text)...)
	}
	return nil
}

// withoutReplaced leaves out the absent textures of a mesh that the game never opens, since a material replaces them.
func (f *finder) withoutReplaced(named []link, mesh []byte) []link {
	drawn := map[string]bool{}
	for _, l := range f.inShapes(shapeNamesOf(mesh)) {
		drawn[text.Fold(l.path)] = true
	}
	return slices.DeleteFunc(named, func(l link) bool {
		return format.ByName(l.path) == format.Texture && !drawn[text.Fold(l.path)] && !f.files.Has(l.path)
	})
}

// inFile is [finder.inFields] for the many files of a whole install. Of a mesh it takes only what the shapes name,
// which is many times faster.
func (f *finder) inFile(path string) (named []link) {
	switch format.ByName(path) {
	case format.Mesh:
		f.withContent(path, func(data []byte) { named = f.inShapes(shapeNamesOf(data)) })
	case format.Material, format.StarfieldMaterial, format.Script:
		named = f.inFields(path)
	}
	return named
}

func shapeNamesOf(data []byte) *assetNames {
	mesh, _ := nif.Parse(data) // checking the file reports any damage
	return namedByMesh(mesh)
}

func (f *finder) inShapes(names *assetNames) []link {
	return slices.Concat(
		f.resolve(field.Material, names.materials...),
		f.resolve(field.Texture, names.textures...),
		f.resolve(field.Geometry, names.geometries...))
}
