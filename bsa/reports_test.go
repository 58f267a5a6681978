package bsa_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/ddsheader"
)

// zlibArchives returns a BSA and a BA2 whose one entry is the stream.
func zlibArchives(size int, stream []byte) [][]byte {
	return [][]byte{
		rawBSA(104, named|bsa.FlagCompressed, rawFile{path: onePath, stored: fields(uint32(size), stream)}),
		patched(rawBA2(1, rawFile{path: onePath, stored: stream}), 48, uint32(len(stream)), uint32(size)),
	}
}

func TestAMissingChecksumIsAWarningAndCutDataAnError(t *testing.T) {
	for _, want := range [][]byte{{}, content, make([]byte, 5<<20), noise(4<<20+1, 1)} {
		stream := deflated(want)
		for _, missing := range []int{0, 1, 4, 5} {
			for _, data := range zlibArchives(len(want), stream[:len(stream)-missing]) {
				a := open(t, data)
				if missing > 4 {
					if err := readEverything(t, data); !isCorrupt(err) {
						t.Errorf("%d bytes, cut inside the data: %v", len(want), err)
					}
					continue
				}
				wantContent(t, a, files{onePath: want})
				if got := codes(a.Entry(0).Warnings()); slices.Contains(got, bsa.WarnNoChecksum) != (missing > 0) {
					t.Errorf("%d bytes without the last %d: %v", len(want), missing, got)
				}
			}
		}
	}
}

func TestExtractWarnsOfAMissingChecksum(t *testing.T) {
	stream, dir := deflated(content), t.TempDir()
	a := open(t, zlibArchives(len(content), stream[:len(stream)-4])[0])
	result, err := a.Extract(t.Context(), dir, bsa.ExtractOptions{})
	if err != nil || !slices.Equal(codes(result.Warnings), []diag.Code{bsa.WarnNoChecksum}) {
		t.Errorf("%v, %v", result.Warnings, err)
	}
	wantTree(t, dir, files{"misc/one.txt": content})
}

func TestAnEntryOf325MBIsReadWhole(t *testing.T) {
	const size, at = 325_644_095, 1 << 20
	head := patched(rawBA2(1, rawFile{path: onePath, offset: at}), 52, uint32(size))
	a := must(bsa.NewArchive(&sparse{head: head, at: at + size}, at+size, bsa.Options{}))
	if data, err := a.Entry(0).ReadAll(nil); len(data) != size {
		t.Errorf("%d bytes: %v", len(data), err)
	}
}

func TestNoMemoryIsReservedForASizeThatIsOnlyClaimed(t *testing.T) {
	for _, data := range zlibArchives(500<<20, deflated(noise(600_000, 1))) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := open(t, data).Entry(0).ReadAll(nil)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; !isCorrupt(err) || allocated > 16<<20 {
			t.Errorf("%d bytes allocated: %v", allocated, err)
		}
	}
	honest := make([]byte, 17<<20)
	wantContent(t, open(t, zlibArchives(len(honest), deflated(honest))[0]), files{onePath: honest})
}

func TestTooManyEntriesAreUnsupported(t *testing.T) {
	source := &sparse{head: patched(rawBA2(1), 12, uint32(1<<20+1)), at: 1 << 30}
	if _, err := bsa.NewArchive(source, 1<<30, bsa.Options{}); !errors.Is(err, errors.ErrUnsupported) {
		t.Error(err)
	}
}

func TestPackLeavesOutWhatDoesNotBelong(t *testing.T) {
	kept := files{"sound/voice/Mod.esp/a.fuz": {1}, "meshes/a.nif": {2}, "mcm/config/settings.ini": {3}}
	input := files{"FOMod/info.xml": nil, ".git/config": nil}
	loose := []string{
		"Mod.ESP", "a.esm", "x/a.esl", "Old.bsa", "a.ba2", "SKSE/Plugins/a.dll", "meta.ini", "meshes/.DS_Store",
	}
	for _, name := range loose {
		input[name] = nil
	}
	for name, data := range kept {
		input[name] = data
	}
	data, result, err := tryPack(input, bsa.PackOptions{Game: game.SkyrimSE})
	if err != nil || len(result.LeftOut) != len(loose)+2 || len(result.Warnings) != len(result.LeftOut) {
		t.Fatalf("%v, %v, %v", result.LeftOut, result.Warnings, err)
	}
	wantContent(t, open(t, data), kept)

	chosen := bsa.PackOptions{Game: game.SkyrimSE, Filter: must(bsa.NewFilter([]string{"*.nif"}, nil))}
	if _, result, err := tryPack(input, chosen); err != nil || len(result.Warnings) > 0 {
		t.Errorf("what the filter does not choose needs no word: %v, %v", result.Warnings, err)
	}
	_, _, err = tryPack(files{"Mod.esp": nil}, bsa.PackOptions{Game: game.SkyrimSE})
	if err == nil || !strings.Contains(err.Error(), "Mod.esp") {
		t.Errorf("with nothing else: %v", err)
	}
}

func TestPackTakesACubemapThatCountsFaces(t *testing.T) {
	cube := texture(ddsheader.Header{Width: 8, Height: 8, Mips: 4, Format: ddsheader.BC7, Cube: true})
	input := files{"a.dds": patched(cube, ddsheader.ArraySizeOffset, uint32(6))}
	wantContent(t, open(t, pack(t, input, bsa.PackOptions{Game: game.Fallout4})), files{"a.dds": cube})
}

func TestPackFolderTakesAFolderUnderEachOfItsNames(t *testing.T) {
	dir, name := onDisk(t, files{"meshes/b/x.nif": {1}}), filepath.Join(t.TempDir(), "Mod.bsa")
	symlink(t, "b", filepath.Join(dir, "meshes", "a"))
	must(bsa.PackFolder(t.Context(), name, dir, bsa.PackOptions{Game: game.Skyrim}))
	wantContent(t, open(t, must(os.ReadFile(name))), files{"meshes/a/x.nif": {1}, "meshes/b/x.nif": {1}})
}

func TestDoubleByteNamesSurvive(t *testing.T) {
	page := must(codepage.Parse("932"))
	input := files{"ソース/表ア.txt": {1}, "表/ポ.txt": {2}}
	for _, g := range []game.Game{game.Skyrim, game.Fallout4} {
		data := pack(t, input, bsa.PackOptions{Game: g, CodePage: page})
		a := must(bsa.NewArchive(bytes.NewReader(data), int64(len(data)), bsa.Options{CodePage: page}))
		wantContent(t, a, input)
		if _, found := a.Lookup("ソース/表ヂ.txt"); found || len(a.Verify(bsa.VerifyOptions{})) > 0 {
			t.Errorf("%s: another name is found: %v; %v", g, found, a.Verify(bsa.VerifyOptions{}))
		}
		dir := t.TempDir()
		must(a.Extract(t.Context(), dir, bsa.ExtractOptions{}))
		wantTree(t, dir, input)
	}
}

// cancelling ends a context at the first read of an entry's data, and counts those reads.
type cancelling struct {
	*bytes.Reader
	from   int64
	cancel func()
	reads  int
}

func (c *cancelling) ReadAt(p []byte, offset int64) (int, error) {
	if offset > c.from {
		c.reads++
		c.cancel()
	}
	return c.Reader.ReadAt(p, offset)
}

func TestExtractStopsInsideDataThatGivesNothing(t *testing.T) {
	emptyBlocks := append([]byte{0x78, 0x9C}, bytes.Repeat([]byte{0, 0, 0, 0xFF, 0xFF}, 1<<20)...)
	data := zlibArchives(1, emptyBlocks)[1]
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	source := &cancelling{Reader: bytes.NewReader(data), from: 1000, cancel: cancel}
	a := must(bsa.NewArchive(source, int64(len(data)), bsa.Options{}))
	if _, err := a.Extract(ctx, t.TempDir(), bsa.ExtractOptions{}); !errors.Is(err, context.Canceled) ||
		source.reads > 1 {
		t.Errorf("after %d reads: %v", source.reads, err)
	}
}

func TestACancelledPackDoesNotWalkTheFolder(t *testing.T) {
	dir, name := t.TempDir(), filepath.Join(t.TempDir(), "a.bsa")
	symlink(t, "nowhere", filepath.Join(dir, "dead"))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := bsa.PackFolder(ctx, name, dir, bsa.PackOptions{Game: game.Skyrim})
	if !errors.Is(err, context.Canceled) || errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}
