package edit_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/edit"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/document"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
)

// This file holds what the tests of the jobs on plugins share.

var (
	named  = installtest.Named
	origin = [3]float32{}
)

// onBase returns a plugin of Special Edition whose masters are Base.esm and any others.
func onBase(others ...string) et.Plugin {
	return et.Plugin{Masters: append([]string{"Base.esm"}, others...)}
}

// openData opens files as a Data folder. If they have no plugins.txt, every plugin is active.
func openData(t *testing.T, g game.Game, files fixture.Files) *datadir.Install {
	t.Helper()
	options := datadir.Options{Data: files.Folder(t), Game: g}
	if files["plugins.txt"] != nil {
		options.PluginList = filepath.Join(options.Data, "plugins.txt")
	}
	return fixture.OpenInstall(t, options)
}

// planned returns the files of a plan whose output is the current folder.
func planned(plan edit.Plan) fixture.Files {
	files := fixture.Files{}
	for _, file := range plan.Files {
		files[filepath.ToSlash(file.Path)] = file.Data
	}
	return files
}

func pluginIn(t *testing.T, g game.Game, files fixture.Files, name string) *document.Document {
	t.Helper()
	plugin, err := document.Parse(files[name], esm.DecodeOptions{Name: name, Game: g})
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return plugin
}

// wantValues compares a record's values, which are given as paths and texts by turns. "" stands for no value.
func wantValues(t *testing.T, plugin *document.Document, name string, values ...string) *document.Record {
	t.Helper()
	record, err := plugin.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	for pair := range slices.Chunk(values, 2) {
		if got, _ := record.Get(pair[0]); got != pair[1] {
			t.Errorf("%s: %s is %q, want %q", record, pair[0], got, pair[1])
		}
	}
	return record
}

func wantList(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func keysOf(records []edit.Record) (keys []string) {
	for _, record := range records {
		keys = append(keys, record.Key.String())
	}
	return keys
}

func keysIn(plugin *document.Document) (keys []string) {
	for record := range plugin.Records() {
		keys = append(keys, record.Key().String())
	}
	return keys
}

// wantError fails unless err matches target, if that is not nil, and holds each of some words.
func wantError(t *testing.T, err, target error, words ...string) {
	t.Helper()
	if err == nil || target != nil && !errors.Is(err, target) {
		t.Fatalf("got the error %v, want %v with %q", err, target, words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q lacks %q", err, word)
		}
	}
}

func wantWarning(t *testing.T, warnings []diag.Warning, code diag.Code, words string) {
	t.Helper()
	matches := func(w diag.Warning) bool { return w.Code == code && strings.Contains(w.Message, words) }
	if !slices.ContainsFunc(warnings, matches) {
		t.Errorf("no %s with %q among %v", code, words, warnings)
	}
}

// filesBelow reads every file below a folder, which need not exist.
func filesBelow(dir string) fixture.Files {
	files := fixture.Files{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = fixture.Must(os.ReadFile(filepath.Join(dir, name)))
		}
		return nil
	})
	return files
}

// placeOf returns the groups around the record with a key, the outermost first.
func placeOf(items []document.Item, key string) (groups []*document.Group, found bool) {
	for _, item := range items {
		if item.Record != nil {
			if item.Record.Key().String() == key {
				return nil, true
			}
			continue
		}
		if inner, found := placeOf(item.Group.Items, key); found {
			return slices.Insert(inner, 0, item.Group), true
		}
	}
	return nil, false
}

// wantGroup compares the innermost group around a record.
func wantGroup(t *testing.T, plugin *document.Document, key string, kind esm.GroupType, label uint32) {
	t.Helper()
	groups, found := placeOf(plugin.Items, key)
	if !found {
		t.Fatalf("%s is missing", key)
	}
	if got := groups[len(groups)-1]; got.Type != kind || got.Label != label {
		t.Errorf("%s is in %v %08X, want %v %08X", key, got.Type, got.Label, kind, label)
	}
}
