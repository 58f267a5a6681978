package demo

import (
	"bytes"
	"context"
	"fmt"
	"maps"

	"github.com/pierrec/lz4/v4"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/ddsheader"
	"github.com/byrokit/byrokit/internal/testkit/bgsmtest"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/pextest"
	"github.com/byrokit/byrokit/internal/testkit/spttest"
)

type fileSet = map[string][]byte

// Specimens returns the content of testdata/Specimens by path: files on which a reader's mistakes show, because no
// two of their values are alike. Each file that is named after a cause provokes that fault of the ByroRedux engine.
//
// The engine's answers in testdata/answers are about these very bytes, and must be recorded again if they change.
func Specimens(ctx context.Context) (map[string][]byte, error) {
	all, err := archiveSpecimens(ctx)
	if err != nil {
		return nil, err
	}
	for _, more := range []fileSet{treeSpecimens(), meshSpecimens(), meshFaults(), orderSpecimens(), pluginFaults()} {
		maps.Copy(all, more)
	}
	all["materials/lit.bgsm"] = bgsmtest.Lighting(2, "lit.dds")
	all["scripts/lever.pex"] = leverScript()
	return all, nil
}

func leverScript() []byte {
	const add, assign = 1, 13
	pull := pextest.Function{Name: "Pull", Code: []pextest.Instruction{
		pextest.Op(assign, pextest.Name("n"), pextest.Int(2)),
		pextest.Op(add, pextest.Name("n"), pextest.Name("n"), pextest.Int(3)),
	}}
	return pextest.Script{Game: game.SkyrimSE, Name: "Lever", Functions: []pextest.Function{pull}}.Bytes()
}

// treeSpecimens has each kind of payload, in more entries than spt_walk prints at once.
func treeSpecimens() fileSet {
	f := spttest.New().Words(1002).Text(2000, "ElmBark.dds").Floats(2001, 1100.5).Byte(2002, 7).Floats(2003, -93.25).
		Words(2005, 0x01020304).Floats(2006, 41.5).Floats(2007, 0.375).Words(1014, 1, 1016)
	for tag := uint32(6000); tag <= 6007; tag++ {
		f = f.Curve(tag, 0, float32(tag-5999))
	}
	f = f.Words(6008, 6, 6009, 4).Floats(6010, 0.25).Byte(6015, 1).Words(1017, 1015, 1003, 1004, 1009, 1006, 2)
	for i, leaf := range []string{"ElmLeaf.dds", "ElmLeafFar.dds"} {
		n := float32(i)
		f = f.Words(1007).Byte(4000, 200).Floats(4001, 0.25+n, 0.5, 0.75).Text(4003, leaf).
			Floats(4005, -1.5, 2.5+n, 3.5).Floats(4006, 5, 6, 7+n).Words(1008)
	}
	f = f.Words(1010, 1005, 1001, 8000, 8002, 3).Floats(8003, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13).Words(8001).
		Words(12000).Floats(12002, 1.5, 2.5, 3.5, 4.5).Floats(12003, -1, -2, -3, -4, -5).Words(12001)
	return fileSet{
		"trees/elm.spt":             f,
		"trees/absolute.spt":        spttest.New().Words(1007).Text(4003, `C:\art\leaf.dds`).Words(1008, 1001),
		"faults/spt-dictionary.spt": spttest.New().Words(1001, 10000).Quads(10002, 1).Words(10001),
	}
}

// stripes returns bytes that compress well, although no long run of them equals another.
func stripes(size, seed int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(seed + i%7 + i>>13*11)
	}
	return data
}

func stripedTexture(h ddsheader.Header) []byte {
	return append(h.Append(nil), stripes(int(h.DataSize()), h.Width)...)
}

// archiveSpecimen is an archive as it is packed, and an edit to its bytes.
type archiveSpecimen struct {
	opts    bsa.PackOptions
	content fileSet
	edit    func(data []byte, archive *bsa.Archive)
}

// flagsAt is the offset of a BSA's flags.
const flagsAt = 12

// In a BSA, the last byte of an entry's size has the bit that inverts compression, and bit 31.
const sizeTopByte, invertsCompression, bit31 = 11, 0x40, 0x80

func archiveSpecimens(ctx context.Context) (fileSet, error) {
	se, plain := bsa.PackOptions{Game: game.SkyrimSE}, bsa.PackOptions{Game: game.Skyrim, Uncompressed: true}
	mixed := fileSet{
		"data/long.bin": stripes(150_000, 1), "data/short.bin": stripes(300, 2), "sound/fx/stored.wav": stripes(90, 3),
	}
	textures := fileSet{
		"textures/wide.dds": stripedTexture(ddsheader.Header{Width: 1024, Height: 512, Mips: 11, Format: ddsheader.BC1}),
		"textures/tall.dds": stripedTexture(ddsheader.Header{Width: 8, Height: 32, Mips: 1, Format: ddsheader.BC7}),
		"textures/cube.dds": stripedTexture(
			ddsheader.Header{Width: 16, Height: 16, Mips: 2, Faces: 6, Cube: true, Format: ddsheader.BC3}),
	}
	one := fileSet{"a/b.txt": []byte("\x02abcde")}
	made := fileSet{"faults/morrowind-archive.bsa": morrowindArchive()}
	for name, specimen := range map[string]archiveSpecimen{
		"archives/frames.bsa":   {opts: se, content: mixed},
		"archives/inverted.bsa": {opts: se, content: mixed, edit: invertCompression},
		"archives/named.bsa":    namedEntries(),
		"archives/blocks.ba2":   {opts: bsa.PackOptions{Game: game.Starfield}, content: textures},
		"faults/lossy-names.bsa": {
			opts: plain, content: fileSet{"a/täst.txt": []byte("1"), "a/töst.txt": []byte("2")},
		},
		"faults/size-bit-31.bsa": {opts: plain, content: one, edit: func(data []byte, archive *bsa.Archive) {
			data[archive.Entry(0).RecordOffset()+sizeTopByte] |= bit31
		}},
		"faults/nameless-archive.ba2": {opts: bsa.PackOptions{Game: game.Fallout4}, content: one, edit: dropNames},
	} {
		data, err := specimen.bytes(ctx)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		made[name] = data
	}
	return made, nil
}

func (s archiveSpecimen) bytes(ctx context.Context) ([]byte, error) {
	data, err := pack(ctx, s.opts, s.content)
	if err != nil || s.edit == nil {
		return data, err
	}
	archive, err := bsa.NewArchive(bytes.NewReader(data), int64(len(data)), bsa.Options{})
	if err == nil {
		s.edit(data, archive)
	}
	return data, err
}

// invertCompression says the same of every entry in the other way: by the archive's flag and the entry's bit.
func invertCompression(data []byte, archive *bsa.Archive) {
	data[flagsAt] ^= byte(bsa.FlagCompressed)
	for entry := range archive.Entries() {
		data[entry.RecordOffset()+sizeTopByte] ^= invertsCompression
	}
}

// namedEntries is an archive in which each entry begins with its name, and the first is an LZ4 frame. Our writer
// makes none such for Skyrim SE, so it is given the stored bytes and the flags are set afterwards.
func namedEntries() archiveSpecimen {
	const size = 200
	var frame bytes.Buffer
	w := lz4.NewWriter(&frame)
	_, _ = w.Write(stripes(size, 4)) // a bytes.Buffer does not fail
	_ = w.Close()
	content := fileSet{
		"a/1.bin": esmtest.Pack("\x07a\\1.bin", size, frame.Bytes()),
		"a/2.bin": esmtest.Pack("\x07a\\2.bin", stripes(size, 5)),
	}
	edit := func(data []byte, archive *bsa.Archive) {
		data[flagsAt+1] |= byte(bsa.FlagEmbeddedNames >> 8)
		data[archive.Entry(0).RecordOffset()+sizeTopByte] |= invertsCompression
	}
	return archiveSpecimen{bsa.PackOptions{Game: game.SkyrimSE, Uncompressed: true}, content, edit}
}

// morrowindArchive holds one file, "ab": a header, its size and offset, its name's offset, its name, its hash and data.
func morrowindArchive() []byte {
	const magic, hashesAt = 0x100, 15
	return esmtest.Pack(magic, hashesAt, 1, 4, 0, 0, "ab\x00", uint32(0x61), uint32(0x80000018), "data")
}

func dropNames(data []byte, _ *bsa.Archive) {
	const tableOffsetAt = 16
	clear(data[tableOffsetAt:][:8])
}
