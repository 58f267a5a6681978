package check

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/format"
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
		format.Tree, format.FaceGen,
	}
	return kind.Readable() && !slices.Contains(leaves, kind)
}

// settingsExtensions are those of the text files from which the plugins of script extenders load files by name.
var settingsExtensions = strings.Fields(".ini .json .toml .xml .yaml .yml")

// inFile returns what a file names, as far as it can be read.
func (f *finder) inFile(path string) (named []link) {
	kind := format.ByName(path)
	switch {
	case kind == format.Mesh:
		f.withContent(path, func(data []byte) {
			mesh, _ := nif.Parse(data) // checking the file reports any damage
			named = f.inMesh(namedByMesh(mesh))
		})
	case namesFiles(kind):
		f.withContent(path, func(data []byte) { named = f.inFields(path, data) })
	case slices.Contains(settingsExtensions, text.Extension(path)):
		// Without its zeros, a plain path in UTF-16 reads like any other.
		f.withContent(path, func(data []byte) { named = f.mentioned(strings.ReplaceAll(string(data), "\x00", "")) })
	}
	return named
}

func (f *finder) inMesh(names *assetNames) []link {
	named := slices.Concat(
		f.resolve(field.Material, names.materials...),
		f.resolve(field.Texture, names.textures...),
		f.resolve(field.Geometry, names.geometries...))
	if !f.thorough {
		return named
	}
	return slices.Concat(named, f.resolve(field.Mesh, names.graphs...),
		f.ifPresent(f.resolve(field.File, names.optional...)))
}

func (f *finder) inFields(path string, data []byte) (named []link) {
	file, err := format.NewFile(path, bytes.NewReader(data), int64(len(data)), format.Options{Game: f.game})
	if err != nil {
		return nil
	}
	_ = field.Walk(file.Fields(), func(_ field.Path, leaf field.Field) error { // up to any damage
		named = append(named, f.inField(file.Format, leaf)...)
		return nil
	})
	return named
}

func (f *finder) inField(kind format.Format, leaf field.Field) []link {
	switch {
	case leaf.Asset == field.Script && isEngineScript(leaf.Value()):
		return f.ifPresent(f.resolve(leaf.Asset, leaf.Value()))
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
