package lz4frame

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pierrec/lz4/v4"

	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/testkit/fieldtest"
)

func sample(n int) []byte {
	words, rng := make([]byte, 3000), rand.New(rand.NewPCG(1, 2))
	_, _ = rand.NewChaCha8([32]byte{}).Read(words)
	var data []byte
	for len(data) < n {
		data = append(data, bytes.Repeat(words[rng.IntN(2900):][:1+rng.IntN(40)], 1+rng.IntN(3))...)
	}
	return data[:n]
}

// libraryFrame has every optional field.
func libraryFrame(data []byte) []byte {
	var out bytes.Buffer
	w := lz4.NewWriter(&out)
	_ = w.Apply(lz4.BlockSizeOption(lz4.Block64Kb), lz4.ChecksumOption(true), lz4.BlockChecksumOption(true),
		lz4.SizeOption(uint64(len(data))))
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

// linkedFrame stores every other block, and compresses the rest against all that came before.
func linkedFrame(data []byte, blockSize int) []byte {
	out := append([]byte(magic), flagVersion1|flagContentChecksum, 0x40, 0x5E)
	for at := 0; at < len(data); at += blockSize {
		block, word := data[at:min(at+blockSize, len(data))], uint32(storedBit)
		if at/blockSize%2 == 1 {
			room := make([]byte, 2*blockSize)
			n, _ := lz4.CompressBlockWithDict(block, room, data[:at])
			block, word = room[:n], 0
		}
		out = append(binary.LittleEndian.AppendUint32(out, word|uint32(len(block))), block...)
	}
	other := libraryFrame(data)
	return append(out, other[len(other)-8:]...) // the end mark and the checksum
}

func streamFrame(src []byte) ([]byte, error) {
	r, err := NewReader(bufio.NewReader(bytes.NewReader(src)))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func streamBlock(src []byte) ([]byte, error) {
	return io.ReadAll(NewBlockReader(bufio.NewReader(bytes.NewReader(src))))
}

func TestFrames(t *testing.T) {
	for _, n := range []int{0, 1, 15, 16, 17, 5000, 700_001} {
		want := sample(n)
		for i, src := range [][]byte{libraryFrame(want), linkedFrame(want, 64<<10), linkedFrame(want, 1003)} {
			got := make([]byte, n)
			if err := decodeBytes(got, src); err != nil || !bytes.Equal(got, want) {
				t.Errorf("frame %d of %d bytes, whole: %v", i, n, err)
			}
			if got, err := streamFrame(src); err != nil || !bytes.Equal(got, want) {
				t.Errorf("frame %d of %d bytes, streamed: %v", i, n, err)
			}
		}
	}
}

func TestDamagedFrames(t *testing.T) {
	want := sample(5000)
	src := libraryFrame(want)
	for at, cause := range map[int]string{
		0: "not an LZ4 frame", 5: "header checksum", 14: "header checksum", 18: "damaged", 30: "block checksum",
		len(src) - 1: "content checksum",
	} {
		bad := slices.Clone(src)
		bad[at]++
		if err := decodeBytes(make([]byte, len(want)), bad); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", cause, err)
		}
	}
	independent := linkedFrame(want, 1003)
	independent[4] |= flagIndependent
	independent[6] = 0xA7
	if decodeBytes(make([]byte, len(want)), independent) == nil {
		t.Error("an independent block reached into the one before")
	}
}

func TestOnlyAWholeFrameIsAccepted(t *testing.T) {
	want := sample(300)
	for _, src := range [][]byte{libraryFrame(want), linkedFrame(want, 100)} {
		for n := range src {
			if err := decodeBytes(make([]byte, len(want)), src[:n]); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("cut to %d of %d bytes: %v", n, len(src), err)
			}
		}
		for n := range 9 {
			if err := decodeBytes(make([]byte, len(want)), slices.Concat(src, make([]byte, n))); err != nil {
				t.Errorf("with %d bytes after it: %v", n, err)
			}
		}
	}
}

func TestEachSizeOfBlockHasItsHeader(t *testing.T) {
	for code := byte(4); code <= 7; code++ {
		data := make([]byte, blockLimit(code))
		frame, _ := new(Compressor).AppendFramePart(nil, data, true, true)
		if err := decodeBytes(data, frame); err != nil || frame[5] != code<<4 {
			t.Errorf("code %d: % X, %v", code, frame[:7], err)
		}
	}
}

func TestFieldsCoverAFrame(t *testing.T) {
	want := sample(150_000)
	for _, src := range [][]byte{libraryFrame(want), append(linkedFrame(want, 40_000), 0, 0)} {
		tree := field.Of(Fields(bytes.NewReader(src), 0, int64(len(src))))
		fieldtest.Check(t, "frame", src, tree, fieldtest.Options{})
		var content int64
		_ = field.Walk(tree, func(_ field.Path, f field.Field) error {
			if f.Name == "content" || f.Name == "data" && f.Type == field.Bytes {
				content += f.Size
			}
			return nil
		})
		if content != int64(len(want)) {
			t.Errorf("the blocks hold %d bytes", content)
		}
	}
}

func TestCompressedPartsReadWithTheLibrary(t *testing.T) {
	want := make([]byte, 9000)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(want)
	want = slices.Concat(want[:5000], sample(400_000), want, sample(3), want[:1])
	for _, size := range []int{1000, 70_000, len(want) - 1, len(want)} {
		var c Compressor
		var j Joiner
		var frame, block []byte
		for at := 0; at < len(want); at += size {
			part, last := want[at:min(at+size, len(want))], at+size >= len(want)
			frame, _ = c.AppendFramePart(frame, part, at == 0, last)
			one, _ := c.AppendBlock(nil, part)
			j.Join(one, last, func(p []byte) { block = append(block, p...) })
		}
		if got, err := io.ReadAll(lz4.NewReader(bytes.NewReader(frame))); err != nil || !bytes.Equal(got, want) {
			t.Errorf("frame in parts of %d: %v", size, err)
		}
		got := make([]byte, len(want))
		if err := DecodeBlock(got, block); err != nil || !bytes.Equal(got, want) {
			t.Errorf("block in parts of %d: %v", size, err)
		}
		if got, err := streamBlock(block); err != nil || !bytes.Equal(got, want) {
			t.Errorf("block in parts of %d, streamed: %v", size, err)
		}
	}
}

// FuzzDecode holds the streaming decoders against those for slices.
func FuzzDecode(f *testing.F) {
	block, _ := new(Compressor).AppendBlock(nil, sample(400))
	for _, src := range [][]byte{libraryFrame(sample(400)), linkedFrame(sample(400), 100), block} {
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		streamed, streamErr := streamFrame(src)
		whole := make([]byte, len(streamed))
		err := decodeBytes(whole, src)
		_, fieldsErr := Fields(bytes.NewReader(src), 0, int64(len(src)))
		if err == nil && fieldsErr != nil {
			t.Errorf("a frame that decodes has no fields: %v", fieldsErr)
		}
		if (err == nil) != (streamErr == nil) || err == nil && !bytes.Equal(whole, streamed) {
			t.Errorf("frame: whole %v, streamed %v", err, streamErr)
		}
		streamed, streamErr = streamBlock(src)
		whole = make([]byte, len(streamed))
		if DecodeBlock(whole, src) == nil && streamErr == nil && !bytes.Equal(whole, streamed) {
			t.Error("the block's content differs")
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	data := sample(200_000)
	plain, _ := new(Compressor).AppendFramePart(nil, data, true, true)
	for name, src := range map[string][]byte{"independent": plain, "linked": linkedFrame(data, 64<<10)} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if err := decodeBytes(data, src); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func decodeBytes(dst, src []byte) error { return Decode(dst, bytes.NewReader(src)) }
