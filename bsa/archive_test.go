package bsa_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/ddsheader"
	"github.com/byrokit/byrokit/internal/limit"
)

func TestHashVectors(t *testing.T) {
	for _, c := range []struct {
		format bsa.Format
		path   string
		want   bsa.Hash
	}{
		{
			bsa.BSA, "Textures/Architecture/Windhelm/Elder_Council_Amulet_n.DDS",
			bsa.Hash{Folder: 0xC1D97EBE741E6C6D, File: 0xDC531E2F6516DFEE},
		},
		{bsa.BSA, "Mar\xEDa_f.fuz", bsa.Hash{Folder: 0x2E01002E, File: 0x690E07826D075F66}},
		{bsa.BSA, ".gitignore", bsa.Hash{Folder: 0x2E01002E}},
		{
			bsa.BA2General, `Sound\Voice\Fallout4.esm\RobotMrHandy\` + "Mar\xEDa_M.fuz",
			bsa.Hash{Folder: 0x8A9C014E, File: 0x007A7566C9FB26F9},
		},
		{bsa.Morrowind, "misc/hello.txt", bsa.Hash{File: 0x63160131F6B33A8A}},
	} {
		if got := c.format.Hash(c.path); got != c.want {
			t.Errorf("%s %q: %v, want %v", c.format, c.path, got, c.want)
		}
	}
}

const onePath = `misc\one.txt`

var content = prose(700, 9)

// layouts returns archives of every layout that hold content under onePath, and the warnings that each should give.
func layouts() map[string]struct {
	data []byte
	want diag.Code
} {
	size, prefix := uint32(len(content)), fields(byte(len(onePath)), onePath)
	plain, zipped := rawFile{path: onePath, stored: content},
		rawFile{path: onePath, stored: fields(size, deflated(content))}
	with := func(f rawFile, prefix []byte, sizeBits uint32) rawFile {
		return rawFile{path: f.path, stored: slices.Concat(prefix, f.stored), sizeBits: sizeBits}
	}
	return map[string]struct {
		data []byte
		want diag.Code
	}{
		"morrowind": {rawMorrowind(plain), ""},
		"flags that v103 ignores": {
			rawBSA(103, named|bsa.FlagCompressed|bsa.FlagEmbeddedNames|bsa.FlagXMem, zipped), "",
		},
		"bit 30 compresses":   {rawBSA(104, named, with(zipped, nil, 1<<30)), ""},
		"bit 30 leaves plain": {rawBSA(104, named|bsa.FlagCompressed, with(plain, nil, 1<<30)), ""},
		"bit 31":              {rawBSA(104, named, with(plain, nil, 1<<31)), bsa.WarnSizeBit31},
		"embedded, compressed": {
			rawBSA(104, named|bsa.FlagCompressed|bsa.FlagEmbeddedNames, with(zipped, prefix, 0)), "",
		},
		"embedded name differs": {rawBSA(105, named|bsa.FlagEmbeddedNames, with(plain, []byte("\x03a\\b"), 0)), ""},
		"only embedded names":   {rawBSA(104, bsa.FlagEmbeddedNames, with(plain, prefix, 0)), ""},
		"no names":              {rawBSA(104, 0, plain), bsa.WarnNoNames},
		"only file names":       {rawBSA(104, bsa.FlagFileNames, plain), bsa.WarnNoNames},
		"only folder names":     {rawBSA(104, bsa.FlagFolderNames, plain), bsa.WarnNoNames},
		"xbox":                  {rawBSA(104, named|bsa.FlagXbox, plain), ""},
		"xbox without names":    {rawBSA(104, bsa.FlagXbox, plain), bsa.WarnNoNames},
		"lz4 frame": {
			rawBSA(105, named|bsa.FlagCompressed, rawFile{path: onePath, stored: fields(size, framed(content))}), "",
		},
		"wrong file count":          {patched(rawBSA(104, named, plain), 20, uint32(2)), bsa.WarnWrongTotal},
		"wrong folder total":        {patched(rawBSA(104, named, plain), 24, uint32(1)), bsa.WarnWrongTotal},
		"wrong block offset":        {patched(rawBSA(104, named, plain), 48, uint32(1)), bsa.WarnFolderOffset},
		"wrong folder hash":         {patched(rawBSA(104, named, plain), 36, uint32(1)), bsa.WarnHashMismatch},
		"wrong file hash":           {patched(rawBSA(104, named, plain), 58, uint32(1)), bsa.WarnHashMismatch},
		"ba2 v2":                    {rawBA2(2, plain), ""},
		"ba2 v3":                    {rawBA2(3, plain), ""},
		"ba2 v7":                    {rawBA2(7, plain), ""},
		"ba2 v8 with other slashes": {rawBA2(8, rawFile{path: "Misc/One.TXT", stored: content}), ""},
		"ba2 wrong hash":            {patched(rawBA2(1, plain), 24, uint32(1)), bsa.WarnHashMismatch},
		"ba2 without names":         {patched(rawBA2(1, plain), 16, uint64(0)), bsa.WarnNoNames},
	}
}

func TestLayouts(t *testing.T) {
	for name, c := range layouts() {
		t.Run(name, func(t *testing.T) {
			a := open(t, c.data)
			wantContent(t, a, files{`\MISC\one.TXT`: content})
			if got, err := fs.ReadFile(a, "misc/one.txt"); err != nil || !bytes.Equal(got, content) {
				t.Errorf("through the file system: %v", err)
			}
			if err := fstest.TestFS(a, a.Entry(0).Path()); err != nil {
				t.Error(err)
			}
			warnings := a.Verify(bsa.VerifyOptions{})
			if got := fmt.Sprint(codes(warnings)); got != "["+string(c.want)+"]" {
				t.Errorf("warnings %v, want %q", warnings, c.want)
			}
			if !bsa.HasMagic(c.data) || a.Entry(0).HasName() == (c.want == bsa.WarnNoNames) {
				t.Errorf("sniffed %v, named %v", bsa.HasMagic(c.data), a.Entry(0).HasName())
			}
		})
	}
}

func TestFileSystem(t *testing.T) {
	for _, g := range []game.Game{game.Skyrim, game.SkyrimSE, game.Starfield} {
		for _, input := range []files{sampleFiles(), sampleTextures()} {
			if err := fstest.TestFS(open(t, pack(t, input, bsa.PackOptions{Game: g})),
				slices.Collect(maps.Keys(input))...); err != nil {
				t.Errorf("%s: %v", g, err)
			}
		}
	}
	if err := fstest.TestFS(open(t, rawBA2(1))); err != nil {
		t.Errorf("empty: %v", err)
	}
}

// ba2Of makes an archive in which each file's content is its raw path.
func ba2Of(paths ...string) []byte {
	var entries []rawFile
	for _, path := range paths {
		entries = append(entries, rawFile{path: path, stored: []byte(path)})
	}
	return rawBA2(1, entries...)
}

var unsafeNames = []string{
	`..\out`, `a\..\..\out`, `\etc\out`, `\\host\share\out`, `C:\out`, `c:out`, `a\file:stream`, `a\.. \out`, "",
	`NUL`, `a\con.txt`, `aux\a`, `a\COM1 .nif`, "a\\lpt\xB9", `CONOUT$`, "a\x00b", "a\x1b[2J",
	strings.Repeat(`a\`, 600) + "b",
}

func TestOddNames(t *testing.T) {
	a := open(t, ba2Of(append([]string{
		`Meshes\B.nif`, `meshes\a.nif`, `MESHES\b.NIF`, `.\x\\y\.\z`, `x`, `x.y`, `console\com10`, "t\xE4st", "t\xE9st",
	}, unsafeNames...)...))
	var listed []string
	must(0, fs.WalkDir(a, ".", func(path string, d fs.DirEntry, err error) error {
		if !d.IsDir() {
			listed = append(listed, path)
		}
		return err
	}))
	if want := []string{
		"console/com10", "meshes/a.nif", "meshes/b.NIF", "täst", "tést", "x/y/z", "x.y",
	}; !slices.Equal(listed, want) {
		t.Errorf("listed %q, want %q", listed, want)
	}
	if err := fstest.TestFS(a, listed...); err != nil {
		t.Error(err)
	}
	if got := string(must(a.ReadFile("meshes/b.nif"))); got != `MESHES\b.NIF` {
		t.Errorf("the last of two spellings should win, got %q", got)
	}
	for _, name := range unsafeNames {
		e, ok := a.Lookup(strings.ReplaceAll(name, "\xB9", "¹"))
		if !ok || e.RawName() != name || !errors.Is(e.CheckName(), bsa.ErrUnsafeName) {
			t.Errorf("%q is not found as an unsafe name", name)
		}
	}
	counts := map[diag.Code]int{}
	for _, code := range codes(a.Verify(bsa.VerifyOptions{})) {
		counts[code]++
	}
	if counts[bsa.WarnUnsafeName] != len(unsafeNames) || counts[bsa.WarnNameCollision] != 2 {
		t.Errorf("warnings: %v", counts)
	}
}

func TestRootFolderSpellings(t *testing.T) {
	for _, path := range []string{`\a.txt`, `.\a.txt`, `\\a.txt`} {
		a := open(t, rawBSA(104, named, rawFile{path: path}))
		if e := a.Entry(0); e.Path() != "a.txt" || len(a.Verify(bsa.VerifyOptions{})) > 0 {
			t.Errorf("%s: %q, %v", path, e.Path(), a.Verify(bsa.VerifyOptions{}))
		}
	}
}

func TestVerify(t *testing.T) {
	a, b := rawFile{path: `a\a`, stored: content}, rawFile{path: `b\b`, stored: content}
	at := func(f rawFile, offset int64) rawFile { f.offset = uint64(offset); return f }
	first := open(t, rawBA2(1, a, b)).Entry(0).Offset()
	two := pack(t, files{"d/a": {1}, "d/b": {2}}, bsa.PackOptions{Game: game.Skyrim})
	swapped := patched(patched(two, 55, two[71:87], two[55:71]), 87, "b\x00a")
	textures := pack(t, files{"a.dds": sampleTextures()["textures/a.dds"]}, bsa.PackOptions{Game: game.Fallout4})
	for name, c := range map[string]struct {
		data []byte
		game game.Game
		want []diag.Code
	}{
		"shared data":         {rawBA2(1, a, at(b, first)), game.Fallout4, nil},
		"partial overlap":     {rawBA2(1, a, at(b, first+1)), 0, []diag.Code{bsa.WarnOverlap}},
		"data in directory":   {rawBSA(104, named, at(a, 4)), 0, []diag.Code{bsa.WarnOverlap}},
		"data in name table":  {rawBA2(1, at(a, 61)), 0, []diag.Code{bsa.WarnOverlap}},
		"folders in disorder": {rawBSA(104, named, b, a), 0, []diag.Code{bsa.WarnHashOrder}},
		"files in disorder":   {swapped, 0, []diag.Code{bsa.WarnHashOrder}},
		"one hash":            {ba2Of("a.long1", "a.long2"), 0, []diag.Code{bsa.WarnHashCollision}},
		"BSArch's hash":       {patched(ba2Of("mar\xEDa_m.fuz"), 24, uint32(0x963BD707)), 0, nil},
		"old version":         {two, game.SkyrimSE, []diag.Code{bsa.WarnWrongGame}},
		"wrong dimensions":    {patched(textures, 40, uint16(64)), 0, []diag.Code{bsa.WarnTextureSize}},
	} {
		if got := open(t, c.data).Verify(bsa.VerifyOptions{Game: c.game}); !slices.Equal(codes(got), c.want) {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
	flood := open(t, ba2Of(slices.Repeat([]string{"same"}, 1001)...)).Verify(bsa.VerifyOptions{})
	if len(flood) != 21 || !strings.Contains(flood[20].Message, "980 more") {
		t.Errorf("%d warnings, ending with %v", len(flood), flood[len(flood)-1])
	}
}

// readEverything returns the first error from opening data and reading each entry both ways.
func readEverything(t *testing.T, data []byte) error {
	a, err := bsa.NewArchive(bytes.NewReader(data), int64(len(data)), bsa.Options{})
	if err != nil {
		return err
	}
	a.Verify(bsa.VerifyOptions{})
	must(0, fs.WalkDir(a, ".", func(_ string, _ fs.DirEntry, err error) error { return err }))
	for e := range a.Entries() {
		whole, err := e.ReadAll(nil)
		n, streamErr := e.WriteTo(io.Discard)
		if (err == nil) != (streamErr == nil) || err == nil && n != int64(len(whole)) {
			t.Fatalf("%s: whole %d, %v; streamed %d, %v", e.Path(), len(whole), err, n, streamErr)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isCorrupt(err error) bool {
	_, ok := errors.AsType[*diag.CorruptError](err)
	return ok
}

func TestRefusals(t *testing.T) {
	plain, size := rawFile{path: onePath, stored: content}, uint32(len(content))
	old, ba2 := rawBSA(104, named, plain), rawBA2(3, plain)
	compressed := func(version uint32, stored ...any) []byte {
		return rawBSA(version, named|bsa.FlagCompressed, rawFile{path: onePath, stored: fields(stored...)})
	}
	zipped, frame := deflated(content), framed(content)
	for cause, data := range map[string][]byte{
		"unsupported: XMem":                 patched(old, 12, named|bsa.FlagCompressed|bsa.FlagXMem),
		"unsupported: GNMF":                 patched(ba2, 8, "GNMF"),
		"unsupported: BSA version 106":      patched(old, 4, uint32(106)),
		"unsupported: BA2 version 4":        patched(ba2, 4, uint32(4)),
		"unsupported: BA2 compression":      patched(ba2, 32, uint32(1)),
		"unknown magic":                     patched(old, 0, "ZIP"),
		"header size":                       patched(old, 8, uint32(40)),
		"4294967295 folders":                patched(old, 16, ^uint32(0)),
		"4294967295 files":                  patched(old, 44, ^uint32(0)),
		"4294967294 files":                  patched(ba2, 12, ^uint32(1)),
		"4294967293 files":                  patched(rawMorrowind(plain), 8, ^uint32(2)),
		"name table":                        patched(ba2, 16, ^uint64(0)),
		"record size":                       patched(ba2, 50, uint16(24)),
		"sentinel":                          patched(ba2, 68, uint32(0)),
		"past the end":                      patched(ba2, 52, ^uint64(0)),
		"too few":                           compressed(104, "abc"),
		"cannot hold the 4294967295":        compressed(104, ^uint32(0), zipped),
		"longer than declared":              compressed(104, size-1, zipped),
		"gives 700 bytes, not the 701":      compressed(105, size+1, frame),
		"wrong zlib checksum":               compressed(104, size, patched(zipped, len(zipped)-2, "xx")),
		"wrong LZ4 content checksum":        compressed(105, size, patched(frame, len(frame)-2, "xx")),
		"not an LZ4 frame: it begins with ": compressed(105, size, zipped),
	} {
		err := readEverything(t, data)
		unsupported := strings.HasPrefix(cause, "unsupported")
		if err == nil || !strings.Contains(err.Error(), cause) ||
			errors.Is(err, errors.ErrUnsupported) != unsupported || isCorrupt(err) == unsupported {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}

func seeds(tb testing.TB) (archives [][]byte) {
	all := layouts()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		archives = append(archives, all[name].data)
	}
	for _, g := range []game.Game{game.FalloutNV, game.SkyrimSE, game.Fallout4, game.Starfield} {
		archives = append(archives, pack(tb, sampleTextures(), bsa.PackOptions{Game: g}))
	}
	return archives
}

func TestEveryCutIsCorrupt(t *testing.T) {
	for i, data := range seeds(t) {
		for n := range data {
			if n < 120 || n%29 == 0 {
				checkTreeOfAnyBytes(t, data[:n])
			}
			if err := readEverything(t, data[:n]); !isCorrupt(err) {
				t.Fatalf("archive %d cut to %d of %d bytes: %v", i, n, len(data), err)
			}
		}
	}
}

func FuzzArchive(f *testing.F) {
	for _, data := range append(seeds(f), ba2Of(unsafeNames[:12]...), ba2Of("a/b", "A/c", "a", "a.b/c")) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		checkTreeOfAnyBytes(t, data)
		if err := readEverything(t, data); err != nil && !isCorrupt(err) && !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("neither corrupt nor unsupported: %v", err)
		}
	})
}

func TestDataPast2And4GiB(t *testing.T) {
	for at, build := range map[int64]func(rawFile) []byte{
		3 << 30: func(f rawFile) []byte { return rawBSA(105, named, f) },
		5 << 30: func(f rawFile) []byte { return rawBA2(2, f) },
	} {
		source := &sparse{
			head: build(rawFile{path: onePath, stored: content, offset: uint64(at)}), island: content, at: at,
		}
		wantContent(t, must(bsa.NewArchive(source, at+int64(len(content)), bsa.Options{})), files{onePath: content})
		if source.bytesRead > 1<<20 {
			t.Errorf("%d bytes were read for one small entry", source.bytesRead)
		}
	}
}

func TestABombIsStreamedAndNeverHeld(t *testing.T) {
	const size = limit.WholeFile + 1
	block := slices.Concat([]byte{0x1F, 0, 1, 0}, bytes.Repeat([]byte{255}, (size-25)/255),
		[]byte{(size - 25) % 255, 0x50, 0, 0, 0, 0, 0})
	data := patched(patched(rawBA2(3, rawFile{path: "bomb", stored: block}), 32, uint32(3)), 60, uint32(len(block)),
		uint32(size))
	e := open(t, data).Entry(0)
	if _, err := e.ReadAll(nil); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("read whole: %v", err)
	}
	before := liveHeap()
	var watcher heapWatcher
	if n, err := e.WriteTo(&watcher); n != size || err != nil {
		t.Errorf("streamed %d bytes: %v", n, err)
	}
	if held := watcher.most - before; held > 16<<20 {
		t.Errorf("held %d bytes", held)
	}
}

// heapWatcher discards what is written, and looks at the live heap after each 32 MiB. A count of allocations would
// not do, because the race detector makes pools drop their buffers at random.
type heapWatcher struct{ unwatched, most int64 }

func (w *heapWatcher) Write(p []byte) (int, error) {
	w.unwatched += int64(len(p))
	if w.unwatched >= 32<<20 {
		w.unwatched, w.most = 0, max(w.most, liveHeap())
	}
	return len(p), nil
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestSharingIsFineUntilItMakesABomb(t *testing.T) {
	for copies, bomb := range map[int]bool{50: false, 2000: true} {
		entries := slices.Repeat([]rawFile{{path: onePath, offset: 1 << 17, sizeBits: 10_000}}, copies)
		data := rawBSA(104, named|bsa.FlagCompressed, entries...)
		a := open(t, patched(append(data, make([]byte, 1<<18)...), 1<<17, uint32(10_000_000)))
		if err := a.CheckExpansion(); errors.Is(err, errors.ErrUnsupported) != bomb {
			t.Errorf("%d copies: %v", copies, err)
		}
		if _, err := a.Extract(t.Context(), t.TempDir(), bsa.ExtractOptions{}); errors.Is(err,
			errors.ErrUnsupported) != bomb {
			t.Errorf("extracting %d copies: %v", copies, err)
		}
	}
}

func TestStreamedDataIsVerified(t *testing.T) {
	big := noise(5<<20, 1)
	for version, stream := range map[uint32][]byte{104: deflated(big), 105: framed(big)} {
		for name, stored := range map[string][]byte{
			"checksum": fields(uint32(len(big)), patched(stream, len(stream)-2, "xx")),
			"longer":   fields(uint32(len(big)-1), stream),
			"shorter":  fields(uint32(len(big)+1), stream),
			"cut":      fields(uint32(len(big)), stream[:len(stream)-5]),
		} {
			if err := readEverything(t,
				rawBSA(version, named|bsa.FlagCompressed, rawFile{path: onePath, stored: stored})); !isCorrupt(err) {
				t.Errorf("v%d, %s: %v", version, name, err)
			}
		}
	}
}

func TestSeeking(t *testing.T) {
	want := texture(ddsheader.Header{Width: 1024, Height: 1024, Mips: 11, Format: ddsheader.BC1})
	for _, uncompressed := range []bool{false, true} {
		f := must(open(t, pack(t, files{"a.dds": want},
			bsa.PackOptions{Game: game.Fallout4, Uncompressed: uncompressed})).Open("a.dds"))
		if err := iotest.TestReader(f, want); err != nil {
			t.Errorf("uncompressed %v: %.200s", uncompressed, err)
		}
		must(0, f.Close())
		if _, err := f.Read(make([]byte, 1)); !errors.Is(err, fs.ErrClosed) {
			t.Errorf("after Close: %v", err)
		}
	}
}

func TestReadAllReusesTheBuffer(t *testing.T) {
	e, buf := open(t, rawBA2(1, rawFile{path: onePath, stored: content})).Entry(0), make([]byte, 1, 1000)
	if got := must(e.ReadAll(buf)); &got[0] != &buf[0] || !bytes.Equal(got, content) {
		t.Error("the buffer was not used")
	}
}

func TestParallelReads(t *testing.T) {
	a := open(t, pack(t, sampleFiles(), bsa.PackOptions{Game: game.Skyrim}))
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for name, want := range sampleFiles() {
				if got, err := a.ReadFile(name); err != nil || !bytes.Equal(got, want) {
					t.Errorf("%s: %v", name, err)
				}
			}
		})
	}
	group.Wait()
}

func TestAnArchiveThatShrinksOrCloses(t *testing.T) {
	name := filepath.Join(onDisk(t, files{"a.ba2": rawBA2(1, rawFile{path: onePath, stored: noise(1<<20, 1)})}),
		"a.ba2")
	a := must(bsa.Open(name, bsa.Options{}))
	must(0, os.Truncate(name, 600<<10))
	_, err := a.Entry(0).ReadAll(nil)
	for _, err := range []error{err, a.Entry(0).Verify()} {
		if !isCorrupt(err) || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("shrunk: %v", err)
		}
	}
	must(0, a.Close())
	if err := a.Entry(0).Verify(); isCorrupt(err) || !errors.Is(err, fs.ErrClosed) {
		t.Errorf("closed: %v", err)
	}
}

func TestCubemapHeader(t *testing.T) {
	dds := must(open(t, pack(t, sampleTextures(), bsa.PackOptions{Game: game.Fallout4})).ReadFile("textures/cube.dds"))
	caps, caps2, misc, arraySize := le.Uint32(dds[108:]), le.Uint32(dds[112:]), le.Uint32(dds[136:]),
		le.Uint32(dds[140:])
	if caps&8 == 0 || caps2 != 0xFE00 || misc != 4 || arraySize != 1 {
		t.Errorf("caps %X, caps2 %X, flags %X, array size %d", caps, caps2, misc, arraySize)
	}
}
