package datadir_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
)

type files = installtest.Files

const master = 1

func plugin(g game.Game, flags uint32, masters ...string) []byte {
	return esmtest.Plugin{Game: g, Flags: flags, Masters: masters}.Bytes()
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

// home writes files to a new folder and makes it the user's, so that no install on this machine is found.
// AppData/Local and Documents there are those of Windows.
func home(tb testing.TB, content files) string {
	tb.Helper()
	dir := must(filepath.EvalSymlinks(tb.TempDir()))(tb)
	if err := content.Write(dir); err != nil {
		tb.Fatal(err)
	}
	for _, variable := range []string{"XDG_DATA_HOME", "ProgramFiles(x86)", "ProgramFiles", "WINEPREFIX", "OneDrive"} {
		tb.Setenv(variable, "")
	}
	for _, g := range game.All() {
		for _, variable := range g.DataVariables() {
			tb.Setenv(variable, "")
		}
	}
	tb.Setenv("HOME", dir)
	tb.Setenv("USERPROFILE", dir)
	tb.Setenv("LOCALAPPDATA", filepath.Join(dir, "AppData", "Local"))
	return dir
}

func open(tb testing.TB, opts datadir.Options) *datadir.Install {
	tb.Helper()
	install := must(datadir.Open(opts))(tb)
	tb.Cleanup(func() { _ = install.Close() })
	return install
}

// openData opens the folder Data among the files.
func openData(tb testing.TB, content files) *datadir.Install {
	tb.Helper()
	return open(tb, datadir.Options{Data: filepath.Join(home(tb, content), "Data")})
}

// orderOf returns the load order of a folder that holds the plugins.
func orderOf(tb testing.TB, g game.Game, plugins files) *esm.LoadOrder {
	tb.Helper()
	return must(open(tb, datadir.Options{Data: home(tb, plugins), Game: g}).Order(tb.Context()))(tb)
}

func search(t *testing.T, order *esm.LoadOrder, query datadir.Query) (found []datadir.Label) {
	t.Helper()
	for label, err := range datadir.Search(t.Context(), order, query) {
		found = append(found, must(label, err)(t))
	}
	return found
}

func wantOrder(t *testing.T, install *datadir.Install, want string) {
	t.Helper()
	var names []string
	for _, p := range must(install.Inspect(t.Context()))(t).Plugins {
		names = append(names, p.Name)
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("order:\n got %s\nwant %s", got, want)
	}
}

func wantCodes(t *testing.T, warnings []diag.Warning, want ...diag.Code) {
	t.Helper()
	var got []diag.Code
	for _, w := range warnings {
		got = append(got, w.Code)
	}
	slices.Sort(got)
	if !slices.Equal(slices.Compact(got), slices.Sorted(slices.Values(want))) {
		t.Errorf("warnings %v, want the codes %v", warnings, want)
	}
}

func wantAssumed(t *testing.T, install *datadir.Install, words string) {
	t.Helper()
	if all := strings.Join(install.Assumptions(), "\n"); !strings.Contains(all, words) {
		t.Errorf("assumed %q, want %q among it", all, words)
	}
}

func needCaseSensitiveDisk(t *testing.T) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(home(t, files{"a": nil}), "A")); err == nil {
		t.Skip("this disk ignores case")
	}
}
