package cli

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif/block"
)

// damaged returns a copy of data that is cut, or has a few bytes or words changed.
func damaged(random *rand.Rand, data []byte) []byte {
	words := []uint32{0, 1, math.MaxUint16, math.MaxInt32, math.MaxUint32, 0x7FC00000, 0x7F7FFFFF, 0x6D305B1B}
	data, kind := slices.Clone(data), random.IntN(5)
	if kind == 0 {
		return data[:random.IntN(len(data))]
	}
	for range 1 + random.IntN(4) {
		at := random.IntN(len(data) - 3)
		if kind <= 2 {
			data[at] ^= 1 << random.IntN(8)
		} else {
			binary.LittleEndian.PutUint32(data[at:], words[random.IntN(len(words))])
		}
	}
	return data
}

// damageSamples returns the loose files of the test Data folder, and a mesh of each version.
func damageSamples(t *testing.T) map[string][]byte {
	t.Helper()
	samples := map[string][]byte{}
	data := os.DirFS(filepath.Join(corpus.Repository(t), "testdata", "Data"))
	if err := fs.WalkDir(data, ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			samples[strings.ReplaceAll(name, "/", "-")], err = fs.ReadFile(data, name)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	for _, g := range []game.Game{game.Oblivion, game.Fallout3, game.Skyrim, game.SkyrimSE, game.Fallout4} {
		b := niftest.New(g)
		hip := b.Node(0, "Hip", block.Vec3{0, 0, 10})
		b.Skin(b.Quad(0, "Body", `textures\body.dds`), hip, b.Node(hip, "Spine", block.Vec3{0, 0, 5}))
		samples[g.String()+".nif"] = b.Encode()
	}
	return samples
}

// readingCalls returns every call that reads the file at path.
func readingCalls(path, out string) [][]string {
	calls := [][]string{{"check", path}, {"dump", path}, {"facts", path}}
	export := func(extension string, flags ...string) {
		calls = append(calls, append([]string{"export", path, "--force", "-o", out + extension}, flags...))
	}
	switch filepath.Ext(path) {
	case ".nif":
		export(".nif")
		fallthrough
	case ".spt":
		export(".glb")
		export(".png", "--size", "32x32")
	case ".dds":
		export(".png")
	case ".bsa":
		calls = append(calls, []string{"list", path})
	}
	return calls
}

func TestDamagedFilesEndWithStatus0Or1(t *testing.T) {
	const copies = 16
	refused := 0
	for name, sample := range damageSamples(t) {
		random := rand.New(rand.NewPCG(1, uint64(len(sample))))
		path, out := filepath.Join(t.TempDir(), name), filepath.Join(t.TempDir(), "out")
		for i := range copies {
			if err := os.WriteFile(path, damaged(random, sample), 0o666); err != nil {
				t.Fatal(err)
			}
			for _, call := range readingCalls(path, out) {
				if i%2 == 1 && call[0] != "facts" {
					call = append(call, "--json")
				}
				refused += wantOrderlyEnd(t, call, name, i)
			}
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

// wantOrderlyEnd runs a call on a damaged copy of the named file, and returns the exit status.
func wantOrderlyEnd(t *testing.T, call []string, name string, number int) int {
	t.Helper()
	var stdout, stderr bytes.Buffer
	status, fault := Byrokit(call, &stdout, &stderr), ""
	switch all := stdout.String() + stderr.String(); {
	case status != exitDone && status != exitBadInput:
		fault = "a wrong status"
	case status == exitBadInput && !strings.Contains(stderr.String(), name):
		fault = "the file is not named"
	case !utf8.ValidString(all) || strings.ContainsFunc(all, func(r rune) bool {
		return r != '\n' && unicode.IsControl(r)
	}):
		fault = "output that is not text"
	case slices.Contains(call, "--json") && !json.Valid(stdout.Bytes()):
		fault = "invalid JSON"
	}
	if fault != "" {
		t.Errorf("copy %d, %q: %s: status %d, %q", number, call, fault, status, stderr.String())
	}
	return status
}

func TestAHugeBlockIsNotBuiltAsJSON(t *testing.T) {
	b, path := niftest.New(game.Skyrim), filepath.Join(t.TempDir(), "huge.nif")
	b.Add(&block.NiBinaryExtraData{Data: make([]byte, maxJSONBlock)})
	if err := os.WriteFile(path, b.Encode(), 0o666); err != nil {
		t.Fatal(err)
	}
	var stdout, stderr bytes.Buffer
	status := Byrokit([]string{"dump", path, "--block", "1", "--json"}, &stdout, &stderr)
	if status != exitBadInput || !strings.Contains(stderr.String(), "limit") {
		t.Errorf("status %d: %s", status, &stderr)
	}
}

func TestMemoryLimitFollowsTheHeap(t *testing.T) {
	if os.Getenv("GOMEMLIMIT") != "" {
		t.Skip("GOMEMLIMIT is set")
	}
	limitMemory()
	await := func(reached func(limit int64) bool) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); !reached(debug.SetMemoryLimit(-1)); runtime.GC() {
			if time.Now().After(deadline) {
				t.Fatalf("the limit stays at %d", debug.SetMemoryLimit(-1))
			}
		}
	}
	held := make([]byte, softMemory)
	await(func(limit int64) bool { return limit > softMemory && limit < 2*softMemory })
	runtime.KeepAlive(held)
	await(func(limit int64) bool { return limit == softMemory })
}
