package bsa_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/ddsheader"
)

type files map[string][]byte

func (f files) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, data := range f {
		fsys[name] = &fstest.MapFile{Data: data}
	}
	return fsys
}

// memory is an io.WriterAt that grows.
type memory []byte

func (m *memory) WriteAt(p []byte, offset int64) (int, error) {
	*m = append(*m, make([]byte, max(int(offset)+len(p)-len(*m), 0))...)
	return copy((*m)[offset:], p), nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tryPack(f files, opts bsa.PackOptions) ([]byte, bsa.PackResult, error) {
	w := must(bsa.NewWriter(opts))
	if err := w.AddFS(f.fs()); err != nil {
		return nil, bsa.PackResult{}, err
	}
	var out memory
	result, err := w.Pack(context.Background(), &out)
	return out, result, err
}

func pack(tb testing.TB, f files, opts bsa.PackOptions) []byte {
	tb.Helper()
	data, result, err := tryPack(f, opts)
	if err != nil || result.Size != int64(len(data)) {
		tb.Fatalf("packed %d bytes, reported %d: %v", len(data), result.Size, err)
	}
	return data
}

func open(tb testing.TB, data []byte) *bsa.Archive {
	tb.Helper()
	a, err := bsa.NewArchive(bytes.NewReader(data), int64(len(data)), bsa.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return a
}

func noise(n int, seed byte) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

// prose returns data that compresses to about a third.
func prose(n int, seed byte) []byte {
	words, rng, data := noise(4096, seed), rand.New(rand.NewPCG(uint64(seed), 1)), make([]byte, 0, n+40)
	for len(data) < n {
		data = append(data, words[rng.IntN(4000):][:3+rng.IntN(30)]...)
	}
	return data[:n]
}

func texture(h ddsheader.Header) []byte {
	return append(h.Append(nil), prose(int(h.DataSize()), byte(h.Format))...)
}

func sampleFiles() files {
	return files{
		"meshes/demo/crate.nif": prose(3000, 1),
		"meshes/demo/twin.nif":  prose(3000, 1),
		"meshes/demo.nif":       prose(3000, 2),
		"meshes/maría.kf":       noise(500, 3),
		"sound/fx/creak.wav":    prose(2000, 4),
		"scripts/empty.pex":     {},
		"readme":                []byte("at the root"),
	}
}

func sampleTextures() files {
	return files{
		"textures/a.dds":    texture(ddsheader.Header{Width: 64, Height: 32, Mips: 7, Format: ddsheader.BC1}),
		"textures/same.dds": texture(ddsheader.Header{Width: 64, Height: 32, Mips: 7, Format: ddsheader.BC1}),
		"textures/cube.dds": texture(ddsheader.Header{Width: 8, Height: 8, Mips: 4, Format: ddsheader.BC7, Cube: true}),
		"textures/odd.dds":  texture(ddsheader.Header{Width: 5, Height: 3, Mips: 1, Format: ddsheader.BGRA8}),
	}
}

func wantContent(t *testing.T, a *bsa.Archive, want files) {
	t.Helper()
	if a.Len() != len(want) {
		t.Errorf("%d entries, want %d", a.Len(), len(want))
	}
	for name, data := range want {
		e, ok := a.Lookup(name)
		if !ok {
			t.Fatalf("%s is missing", name)
		}
		if got, err := e.ReadAll(nil); err != nil || !bytes.Equal(got, data) {
			t.Errorf("%s read whole: %d bytes, want %d: %v", name, len(got), len(data), err)
		}
		var streamed bytes.Buffer
		if _, err := e.WriteTo(&streamed); err != nil || !bytes.Equal(streamed.Bytes(), data) {
			t.Errorf("%s streamed: %d bytes, want %d: %v", name, streamed.Len(), len(data), err)
		}
	}
}

func codes(warnings []diag.Warning) (list []diag.Code) {
	for _, w := range warnings {
		list = append(list, w.Code)
	}
	return list
}

func TestPackRoundTripsForEveryGame(t *testing.T) {
	for _, g := range game.All() {
		for _, input := range []files{sampleFiles(), sampleTextures()} {
			for _, uncompressed := range []bool{false, true} {
				data, result, err := tryPack(input, bsa.PackOptions{Game: g, Uncompressed: uncompressed})
				if err != nil {
					t.Fatalf("%s: %v", g, err)
				}
				a := open(t, data)
				wantContent(t, a, input)
				if a.Header() != result.Header || result.Shared != 1 {
					t.Errorf("%s: read %+v, wrote %+v", g, a.Header(), result)
				}
				if warnings := a.Verify(bsa.VerifyOptions{Game: g}); len(warnings) > 0 {
					t.Errorf("%s: %v", g, warnings)
				}
			}
		}
	}
}

func TestPackLargeFilesTheSameWithAnyWorkers(t *testing.T) {
	const mib = 1 << 20
	// Runs of noise longer than a segment leave the LZ4 joiner with blocks that are nothing but literals.
	pixels := slices.Concat(prose(mib/2, 1), noise(2*mib, 2), make([]byte, mib), noise(3*mib, 3), prose(3*mib/2, 4))
	input := files{
		"textures/big.dds": append(ddsheader.Header{
			Width: 4096, Height: 2048, Mips: 1, Format: ddsheader.BC7,
		}.Append(nil), pixels...),
		"textures/noise.dds": append(ddsheader.Header{
			Width: 1025, Height: 2048, Mips: 1, Format: ddsheader.R8,
		}.Append(nil), noise(1025*2048, 5)...),
	}
	for _, g := range []game.Game{game.Skyrim, game.SkyrimSE, game.Starfield} {
		one := pack(t, input, bsa.PackOptions{Game: g, Workers: 1})
		if !bytes.Equal(one, pack(t, input, bsa.PackOptions{Game: g, Workers: 5})) {
			t.Errorf("%s: the bytes depend on the workers", g)
		}
		wantContent(t, open(t, one), input)
	}
}

func TestPackChoosesKindFlagsAndContent(t *testing.T) {
	const base = bsa.FlagFolderNames | bsa.FlagFileNames
	const packed = base | bsa.FlagCompressed
	dds := sampleTextures()["textures/a.dds"]
	for _, c := range []struct {
		game    game.Game
		name    string
		kind    string
		codec   bsa.Codec
		flags   bsa.Flags
		content bsa.Content
	}{
		{game.Oblivion, "meshes/a.nif", "BSA v103", bsa.Zlib, packed | bsa.FlagRetainStrings, bsa.ContentMeshes},
		{game.Oblivion, "textures/a.dds", "BSA v103", bsa.Zlib, packed, bsa.ContentTextures},
		{game.Oblivion, "fonts/a.fnt", "BSA v103", bsa.Zlib, packed, bsa.ContentFonts},
		{game.Fallout3, "trees/a.spt", "BSA v104", bsa.Zlib, packed, bsa.ContentTrees},
		{game.FalloutNV, "textures/a.dds", "BSA v104", bsa.Zlib, packed | bsa.FlagEmbeddedNames, bsa.ContentTextures},
		{game.Skyrim, "scripts/a.pex", "BSA v104", bsa.Zlib, packed | bsa.FlagRetainNames, bsa.ContentMisc},
		{game.SkyrimSE, "scripts/a.pex", "BSA v105", bsa.LZ4Frame, packed | bsa.FlagRetainNames, 0},
		{game.SkyrimSE, "textures/a.dds", "BSA v105", bsa.LZ4Frame, packed, bsa.ContentTextures},
		{
			game.SkyrimSE, "sound/voice/a.fuz", "BSA v105", bsa.LZ4Frame, base | bsa.FlagRetainNames,
			bsa.ContentSounds | bsa.ContentVoices,
		},
		{game.Fallout4, "meshes/a.nif", "general BA2 v1", bsa.Zlib, 0, 0},
		{game.Fallout4, "textures/a.DDS", "texture BA2 v1", bsa.Zlib, 0, 0},
		{game.Starfield, "meshes/a.nif", "general BA2 v2", bsa.Zlib, 0, 0},
		{game.Starfield, "textures/a.dds", "texture BA2 v3", bsa.LZ4Block, 0, 0},
	} {
		h := open(t, pack(t, files{c.name: dds}, bsa.PackOptions{Game: c.game})).Header()
		if h.String() != c.kind || h.Codec != c.codec || h.Flags != c.flags || h.Content != c.content {
			t.Errorf("%s, %s: %s, %s, %v, %v", c.game, c.name, h, h.Codec, h.Flags.Names(), h.Content.Names())
		}
	}
}

func TestPackLeavesAudioAndStringTablesUncompressed(t *testing.T) {
	same := prose(900, 1)
	input := files{"meshes/a.nif": same, "sound/a.bin": same, "music/a.xwm": same, "misc/a.lip": same}
	for _, table := range []string{"STRINGS", "dlstrings", "ILStrings"} {
		input["Strings/Mod_en."+table] = same
	}
	for _, g := range []game.Game{game.Oblivion, game.SkyrimSE, game.Fallout4} {
		a := open(t, pack(t, input, bsa.PackOptions{Game: g}))
		wantContent(t, a, input)
		for e := range a.Entries() {
			if e.Compressed() != (e.Path() == "meshes/a.nif") {
				t.Errorf("%s: %s compressed: %v", g, e.Path(), e.Compressed())
			}
		}
	}
}

func TestPackDividesTexturesIntoChunks(t *testing.T) {
	for want, h := range map[string]ddsheader.Header{
		"0-8 ":              {Width: 256, Height: 256, Mips: 9},
		"0-0 1-9 ":          {Width: 512, Height: 512, Mips: 10},
		"0-0 1-1 2-10 ":     {Width: 1024, Height: 1024, Mips: 11},
		"0-0 1-1 2-2 3-12 ": {Width: 4096, Height: 4096, Mips: 13},
		"0-10 ":             {Width: 1024, Height: 1024, Mips: 11, Cube: true},
	} {
		h.Format = ddsheader.BC1
		a := open(t, pack(t, files{"a.dds": texture(h)}, bsa.PackOptions{Game: game.Fallout4, Uncompressed: true}))
		got := ""
		for _, c := range must(a.Entry(0).Chunks()) {
			got += fmt.Sprintf("%d-%d ", c.FirstMip, c.LastMip)
		}
		if got != want {
			t.Errorf("%+v: chunks %s, want %s", h, got, want)
		}
	}
}

func TestPackRefusals(t *testing.T) {
	dds := sampleTextures()["textures/a.dds"]
	rgb24 := texture(ddsheader.Header{Width: 4, Height: 4, Format: ddsheader.BGRX8})
	rgb24[88] = 24
	for _, c := range []struct {
		cause string
		game  game.Game
		input files
	}{
		{"no files", game.SkyrimSE, files{}},
		{"ignores case", game.SkyrimSE, files{"a/x.nif": nil, "A/X.nif": nil}},
		{"ignores case", game.Fallout4, files{"a/x.nif": nil, "A/X.nif": nil}},
		{"hash collision", game.SkyrimSE, files{"a/x.one_long_extension": nil, "a/x.two_long_extension": nil}},
		{"hash collision", game.Fallout4, files{"a/x.long1": nil, "a/x.long2": nil}},
		{"windows-1252 has no", game.SkyrimSE, files{"a/меч.nif": nil}},
		{"path is too long", game.Fallout4, files{"a/" + strings.Repeat("x", 258): nil}},
		{"folder's name is too long", game.Skyrim, files{strings.Repeat("x", 255) + "/a": nil}},
		{"device", game.Skyrim, files{"a/nul.txt": nil}},
		{"on Windows", game.Skyrim, files{`a\b.txt`: nil}},
		{"not a DDS", game.Fallout4, files{"a.dds": []byte("text")}},
		{"DDS pixels", game.Fallout4, files{"a.dds": dds[:len(dds)-1]}},
		{"24-bit", game.Starfield, files{"a.dds": rgb24}},
	} {
		if _, _, err := tryPack(c.input, bsa.PackOptions{Game: c.game}); err == nil ||
			!strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s: got %v", c.cause, err)
		}
	}
	if _, _, err := tryPack(files{"a.nif": nil},
		bsa.PackOptions{Game: game.Fallout4, Format: bsa.BA2Texture}); err == nil {
		t.Error("a mesh went into a texture archive")
	}
	if _, err := bsa.NewWriter(bsa.PackOptions{}); err == nil {
		t.Error("no game was needed")
	}
}

func TestPackRefusesFoldersWithOneHash(t *testing.T) {
	seen := map[uint64]string{}
	for rng := rand.New(rand.NewPCG(1, 2)); ; {
		folder := fmt.Sprintf("a%012xyz", rng.Uint64()>>16)
		hash := bsa.BSA.Hash(folder + "/x").Folder
		if other, ok := seen[hash]; ok {
			_, _, err := tryPack(files{folder + "/one": nil, other + "/two": nil}, bsa.PackOptions{Game: game.Skyrim})
			if err == nil || !strings.Contains(err.Error(), "hash collision") {
				t.Errorf("%s and %s: %v", folder, other, err)
			}
			return
		}
		seen[hash] = folder
	}
}

func TestPackEncodesNames(t *testing.T) {
	data := pack(t, files{"a/меч.nif": nil}, bsa.PackOptions{Game: game.Skyrim, CodePage: codepage.Windows1251})
	if got := open(t, data).Entry(0).RawName(); got != "a\\\xEC\xE5\xF7.nif" {
		t.Errorf("stored %q", got)
	}
	data = pack(t, files{"a/mari\u0301a": nil}, bsa.PackOptions{Game: game.Skyrim})
	if got := open(t, data).Entry(0).RawName(); got != "a\\mar\xEDa" {
		t.Errorf("a decomposed accent was stored as %q", got)
	}
}

func TestPackRefusesABSAOver2GiB(t *testing.T) {
	w := must(bsa.NewWriter(bsa.PackOptions{Game: game.SkyrimSE}))
	for i := range int64(3) {
		if err := w.Add(fmt.Sprintf("sound/%d.wav", i), 800<<20+i, nil); err != nil {
			t.Fatal(err)
		}
	}
	var out memory
	if _, err := w.Pack(t.Context(), &out); !errors.Is(err, bsa.ErrTooLarge) ||
		!strings.Contains(err.Error(), "2 GiB") || len(out) > 0 {
		t.Errorf("%d bytes written: %v", len(out), err)
	}
}

func TestPackNoticesAFileThatChangesSize(t *testing.T) {
	for _, declared := range []int64{0, 4, 6} {
		w := must(bsa.NewWriter(bsa.PackOptions{Game: game.SkyrimSE}))
		err := w.Add("a/b", declared, func() (io.ReadCloser, error) {
			return io.NopCloser(strings.NewReader("12345")), nil
		})
		if err == nil {
			_, err = w.Pack(t.Context(), new(memory))
		}
		if err == nil || !strings.Contains(err.Error(), `"a/b": the file changed size`) {
			t.Errorf("5 bytes declared as %d: %v", declared, err)
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) WriteAt([]byte, int64) (int, error) { return 0, errFull }

func TestPackReportsAFailedWrite(t *testing.T) {
	for _, size := range []int{10, 12 << 20} {
		w := must(bsa.NewWriter(bsa.PackOptions{Game: game.SkyrimSE, Uncompressed: true}))
		if err := w.AddFS(files{"a/b": make([]byte, size)}.fs()); err != nil {
			t.Fatal(err)
		}
		if _, err := w.Pack(t.Context(), fullDisk{}); !errors.Is(err, errFull) {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}

func onDisk(t testing.TB, f files) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, f.fs()); err != nil {
		t.Fatal(err)
	}
	return dir
}

// wantTree compares everything below dir with want.
func wantTree(t *testing.T, dir string, want files) {
	t.Helper()
	fsys, count := os.DirFS(dir), 0
	err := fs.WalkDir(fsys, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || !d.Type().IsRegular() {
			return err
		}
		count++
		if data, ok := want[name]; !ok || !bytes.Equal(must(fs.ReadFile(fsys, name)), data) {
			t.Errorf("%s is unexpected or has other content", name)
		}
		return nil
	})
	if err != nil || count != len(want) {
		t.Errorf("%d files, want %d: %v", count, len(want), err)
	}
}

func TestPackFolderLosesNothingWhenItFails(t *testing.T) {
	old := files{"Mod.bsa": []byte("the old archive")}
	input, out := onDisk(t, files{"a/b": make([]byte, 20<<20), "a/c": {1}}), onDisk(t, old)
	name, opts := filepath.Join(out, "Mod.bsa"), bsa.PackOptions{Game: game.SkyrimSE, Workers: 1}

	if _, err := bsa.PackFolder(t.Context(), name, input, opts); !errors.Is(err, fs.ErrExist) {
		t.Errorf("without Force: %v", err)
	}
	wantTree(t, out, old)

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	opts.Force, opts.Progress = true, func(int64, int64) { interrupt() }
	if _, err := bsa.PackFolder(ctx, name, input, opts); !errors.Is(err, context.Canceled) {
		t.Errorf("interrupted: %v", err)
	}
	wantTree(t, out, old)

	opts.Progress = func(int64, int64) { _ = os.Truncate(filepath.Join(input, "a", "b"), 10) }
	if _, err := bsa.PackFolder(t.Context(), name, input, opts); err == nil ||
		!strings.Contains(err.Error(), "changed size") {
		t.Errorf("with a file that shrinks: %v", err)
	}
	wantTree(t, out, old)
}

func TestPackFolderLeavesOutItsOwnOutput(t *testing.T) {
	dir := onDisk(t, sampleFiles())
	name := filepath.Join(dir, "Mod.bsa")
	for range 2 {
		result, err := bsa.PackFolder(t.Context(), name, dir, bsa.PackOptions{Game: game.Fallout4, Force: true})
		if err != nil || !slices.Equal(codes(result.Warnings), []diag.Code{bsa.WarnWrongExtension}) {
			t.Fatal(result.Warnings, err)
		}
		wantContent(t, open(t, must(os.ReadFile(name))), sampleFiles())
	}
}

func symlink(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip("no symbolic links here:", err)
	}
}

func TestPackFolderFollowsLinksButNotCycles(t *testing.T) {
	dir, name := t.TempDir(), filepath.Join(t.TempDir(), "Mod.bsa")
	symlink(t, onDisk(t, files{"a.nif": {1}}), filepath.Join(dir, "meshes"))
	opts := bsa.PackOptions{Game: game.Skyrim, Force: true}
	must(bsa.PackFolder(t.Context(), name, dir, opts))
	wantContent(t, open(t, must(os.ReadFile(name))), files{"meshes/a.nif": {1}})

	symlink(t, dir, filepath.Join(dir, "meshes", "back"))
	if _, err := bsa.PackFolder(t.Context(), name, dir, opts); err == nil ||
		!strings.Contains(err.Error(), "contains it") {
		t.Errorf("with a cycle: %v", err)
	}
}

func TestPackFolderWarnsOfAFolderBelowData(t *testing.T) {
	dir := onDisk(t, files{"Meshes/armor/a.nif": {1}, "sound/meshes/a.nif": {1}})
	for folder, want := range map[string][]diag.Code{"Meshes": {bsa.WarnWrongFolder}, "sound": nil, ".": nil} {
		result := must(bsa.PackFolder(t.Context(), filepath.Join(t.TempDir(), "a.bsa"), filepath.Join(dir, folder),
			bsa.PackOptions{Game: game.Skyrim}))
		if !slices.Equal(codes(result.Warnings), want) {
			t.Errorf("%s: %v", folder, result.Warnings)
		}
	}
}

func TestPackFolderMindsADeadLinkOnlyIfItIsChosen(t *testing.T) {
	dir, name, opts := onDisk(t, files{"a.nif": {1}}), filepath.Join(t.TempDir(), "a.bsa"),
		bsa.PackOptions{Game: game.Skyrim}
	symlink(t, "nowhere", filepath.Join(dir, "dead"))
	if _, err := bsa.PackFolder(t.Context(), name, dir, opts); err == nil ||
		!strings.Contains(err.Error(), `"dead": the link leads nowhere`) {
		t.Error(err)
	}
	opts.Filter = must(bsa.NewFilter([]string{"*.nif"}, nil))
	if _, err := bsa.PackFolder(t.Context(), name, dir, opts); err != nil {
		t.Error(err)
	}
}
