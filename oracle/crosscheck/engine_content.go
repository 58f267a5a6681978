package crosscheck

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/byrokit/byrokit/bgsm"
	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/describe"
	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/internal/source"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/pex"
)

// The keys for the values of the files inside an archive.
const (
	archivedMeshesKey = "archived_meshes"
	materialFilesKey  = "material_files"
	materialKey       = "material" // of a loose one
	scriptsKey        = "scripts"
)

// contentQuestions asks for the values of an archive's meshes, materials and scripts.
func contentQuestions(path string, archive *bsa.Archive, byKey map[string]bsa.Entry) []question {
	var questions []question
	if isBA2(archive.Header()) && len(entriesWith(byKey, ".bgsm")) > 0 {
		questions = append(questions, valuesQuestion(engine.MaterialFiles, []string{materialFilesKey}, path, ""))
	}
	if len(entriesWith(byKey, ".pex")) > 0 {
		questions = append(questions, valuesQuestion(engine.ScriptSmoke, []string{scriptsKey}, path))
	}
	for _, key := range entriesWith(byKey, ".nif") {
		index := byKey[key].Index()
		questions = append(questions,
			unpackedQuestion(engine.ShapeBounds, []string{archivedMeshesKey, key, drawnKey}, path, index),
			unpackedQuestion(engine.ShapeMaterials, []string{archivedMeshesKey, key, materialsKey}, path, index))
	}
	return questions
}

// entriesWith returns the sorted keys of the entries that have an extension.
func entriesWith(byKey map[string]bsa.Entry, extension string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(byKey)), func(key string) bool {
		return !hasExtension(byKey[key], extension)
	})
}

// unpackedQuestion runs a program that takes only loose meshes on a copy of an archive's entry. An entry that is not
// a mesh that we can read has no answer; the counts of nif_stats cover it.
func unpackedQuestion(p engine.Program, at []string, path string, index int) question {
	return question{program: p, at: at, ask: func(ctx context.Context, e *engine.Engine) (any, error) {
		data, err := readEntry(path, index)
		if err == nil {
			_, err = nif.Parse(data)
		}
		if err != nil {
			return nil, errNoAnswer
		}
		return e.ValuesOfCopy(ctx, p, "mesh.nif", data)
	}}
}

func readEntry(path string, index int) ([]byte, error) {
	archive, err := bsa.Open(path, bsa.Options{})
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	if index >= archive.Len() {
		return nil, fs.ErrNotExist // the archive has changed
	}
	entry := archive.Entry(index)
	size, err := entry.Size()
	if err != nil || size > limit.WholeFile {
		return nil, cmp.Or(err, errors.ErrUnsupported)
	}
	return entry.ReadAll(nil)
}

// packedQuestions asks about a loose material or script. The programs for those take only archives.
func packedQuestions(f *sweep.File) []question {
	path := f.Disk.Path
	switch {
	case f.Err != nil:
		return nil
	case f.Format == format.Script:
		ask := func(ctx context.Context, e *engine.Engine) (any, error) {
			return e.ValuesOfPacked(ctx, engine.ScriptSmoke, path, "scripts/loose.pex")
		}
		return []question{{program: engine.ScriptSmoke, at: []string{scriptsKey}, ask: ask}}
	case text.Extension(path) == ".bgsm":
		ask := func(ctx context.Context, e *engine.Engine) (any, error) {
			const entry = "materials/loose.bgsm"
			answer, err := e.ValuesOfPacked(ctx, engine.MaterialFiles, path, entry, "")
			if err == nil && answer[entry] == nil {
				err = errors.New("printed something else: no material")
			}
			return answer[entry], err
		}
		return []question{{program: engine.MaterialFiles, at: []string{materialKey}, ask: ask}}
	}
	return nil
}

// contentAsAsked reads those of an archive's trees, meshes, materials and scripts of which theirs holds values.
func contentAsAsked(ctx context.Context, f *sweep.File, archive *bsa.Archive, theirs object, q *quirks) object {
	byKey, ours := describe.EntriesByKey(archive), object{}
	each := func(group string, read func(*sweep.File, object, *quirks) (object, error)) object {
		described := object{}
		for key := range keysAt(theirs, group) {
			entry, ok := byKey[key]
			if !ok {
				continue
			}
			sweep.Entries(ctx, f, []bsa.Entry{entry}, func(inner *sweep.File) object {
				if inner.Err != nil {
					return nil
				}
				values, _ := read(inner, keysAt(theirs, group, key), q) // what we cannot read agrees with nothing
				return values
			}, func(values object) { described[key] = values })
		}
		return described
	}
	ours[treesKey] = each(treesKey, treeAsAsked)
	ours[archivedMeshesKey] = each(archivedMeshesKey, meshAsAsked)
	if theirs[materialFilesKey] != nil {
		materials := each(materialFilesKey, materialFileAsAsked)
		materials["count"] = integer(len(entriesWith(byKey, ".bgsm")))
		ours[materialFilesKey] = materials
	}
	if theirs[scriptsKey] != nil {
		var scripts []bsa.Entry
		for _, key := range entriesWith(byKey, ".pex") {
			scripts = append(scripts, byKey[key])
		}
		counts := noScripts(theirs)
		sweep.Entries(ctx, f, scripts, opcodesIn, counts.add)
		ours[scriptsKey] = objectOf(counts)
	}
	return ours
}

func materialFileAsAsked(f *sweep.File, _ object, _ *quirks) (object, error) {
	data, err := f.Bytes()
	if err != nil {
		return nil, err
	}
	material, err := bgsm.Parse(data)
	if err != nil || material.Lighting == nil {
		return object{"refused": notInFile{}}, nil //nolint:nilerr // two readers that both refuse a material agree
	}
	l := material.Lighting
	return object{
		"version": integer(material.Version), "pbr": l.PBR, "specular_enabled": l.SpecularEnabled,
		"root_material": describe.Text(l.RootMaterial),
		engine.AsPrinted: object{
			"specular_color": measuredList(l.SpecularColor[:]...),
			"specular_mult":  measured(l.SpecularMult), "smoothness": measured(l.Smoothness),
		},
	}, nil
}

// scriptCounts counts compiled scripts, and their instructions by opcode.
type scriptCounts struct {
	Files   int            `json:"files"`
	Unread  int            `json:"unread"`
	Opcodes map[string]int `json:"opcodes"`
}

// noScripts returns counts to add to, with a zero for each opcode that theirs names.
func noScripts(theirs object) *scriptCounts {
	counts := &scriptCounts{Opcodes: map[string]int{}}
	for name := range keysAt(theirs, scriptsKey, "opcodes") {
		counts.Opcodes[name] = 0
	}
	return counts
}

func (c *scriptCounts) add(opcodes map[string]int) {
	c.Files++
	if opcodes == nil {
		c.Unread++
	}
	for name, n := range opcodes {
		c.Opcodes[name] += n
	}
}

func scriptAsAsked(f *sweep.File, theirs object) object {
	counts := noScripts(theirs)
	counts.add(opcodesIn(f))
	return object{scriptsKey: objectOf(counts)}
}

// opcodesIn returns nil for a script that cannot be read.
func opcodesIn(f *sweep.File) map[string]int {
	if f.Err != nil {
		return nil
	}
	file, err := source.Parse(f.File, pex.Parse)
	if err != nil {
		return nil
	}
	counts := map[string]int{}
	count := func(function *pex.Function) {
		if function == nil {
			return
		}
		for _, instruction := range function.Instructions {
			counts[instruction.Opcode.String()]++
		}
	}
	for _, script := range file.Scripts {
		for _, property := range script.Properties {
			count(property.Get)
			count(property.Set)
		}
		for _, state := range script.States {
			for i := range state.Functions {
				count(&state.Functions[i])
			}
		}
	}
	return counts
}
