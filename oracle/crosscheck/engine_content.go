package crosscheck

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"github.com/byrokit/byrokit/bgsm"
	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/internal/describe"
	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/internal/source"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/pex"
)

// The keys for the values of the files inside an archive.
const (
	archivedMeshesKey = "archived_meshes"
	materialFilesKey  = "material_files"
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
		questions = append(questions,
			unpackedQuestion(engine.ShapeBounds, []string{archivedMeshesKey, key, drawnKey}, path, byKey[key].Index()),
			unpackedQuestion(engine.ShapeMaterials, []string{archivedMeshesKey, key, materialsKey}, path, byKey[key].Index()))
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
		data, err := readMeshEntry(path, index)
		if err != nil {
			return engine.Answer{}, nil //nolint:nilerr // there is nothing to ask about
		}
		var answer engine.Answer
		err = engine.WithFile("mesh.nif", data, func(unpacked string) error {
			answer, err = e.Values(ctx, p, unpacked)
			return err
		})
		return answer, err
	}}
}

func readMeshEntry(path string, index int) ([]byte, error) {
	archive, err := bsa.Open(path, bsa.Options{})
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	for entry := range archive.Entries() {
		if entry.Index() != index {
			continue
		}
		if size, err := entry.Size(); err != nil || size > limit.WholeFile {
			break
		}
		data, err := entry.ReadAll(nil)
		if err == nil {
			_, err = nif.Parse(data)
		}
		return data, err
	}
	return nil, fs.ErrNotExist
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
		ours[scriptsKey] = countScripts(ctx, f, byKey, keysAt(theirs, scriptsKey, "opcodes"))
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
		return object{"refused": notInFile{}}, err // two readers that both refuse it agree, whatever their words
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

// countScripts counts an archive's compiled scripts, and their instructions by opcode.
func countScripts(ctx context.Context, f *sweep.File, byKey map[string]bsa.Entry, askedOpcodes object) object {
	var entries []bsa.Entry
	for _, key := range entriesWith(byKey, ".pex") {
		entries = append(entries, byKey[key])
	}
	unread, opcodes := 0, map[string]int{}
	for name := range askedOpcodes {
		opcodes[name] = 0
	}
	sweep.Entries(ctx, f, entries, opcodesIn, func(counts map[string]int) {
		if counts == nil {
			unread++
		}
		for name, n := range counts {
			opcodes[name] += n
		}
	})
	return object{"files": integer(len(entries)), "unread": integer(unread), "opcodes": objectOf(opcodes)}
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
