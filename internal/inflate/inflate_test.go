package inflate

import (
	"bytes"
	"compress/zlib"
	"errors"
	"io"
	"math/rand/v2"
	"testing"
)

func deflate(data []byte, level int) []byte {
	var out bytes.Buffer
	w, _ := zlib.NewWriterLevel(&out, level)
	_, _ = w.Write(data[:len(data)/3])
	_ = w.Flush()
	_, _ = w.Write(data[len(data)/3:])
	_ = w.Close()
	return out.Bytes()
}

// sample has literals skewed enough to need 15-bit codes, and matches of every distance and length.
func sample(n int, seed uint64) []byte {
	rng := rand.New(rand.NewPCG(seed, 0))
	var data []byte
	for len(data) < n {
		if rng.IntN(12) > 0 || len(data) == 0 {
			data = append(data, byte(rng.ExpFloat64()*float64(2+seed%30)))
			continue
		}
		distance := 1 + rng.IntN(min(len(data), 1<<rng.IntN(16)))
		for range 3 + rng.IntN(1<<rng.IntN(10)) {
			data = append(data, data[len(data)-distance])
		}
	}
	return data[:n]
}

var levels = []int{zlib.HuffmanOnly, zlib.NoCompression, zlib.BestSpeed, zlib.BestCompression}

func TestRoundTrip(t *testing.T) {
	for seed, n := range []int{0, 1, 20, 289, 290, 291, 1000, 5000, 70_000, 400_000} {
		for _, level := range levels {
			want, got := sample(n, uint64(seed)), make([]byte, n)
			if err := Zlib(got, append(deflate(want, level), "trailing"...)); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%d bytes at level %d: %v", n, level, err)
			}
		}
	}
}

func TestFaultsAreToldApart(t *testing.T) {
	want := sample(3000, 1)
	for _, level := range levels {
		src, dst := deflate(want, level), make([]byte, len(want)+1)
		for n := range src {
			fault := io.ErrUnexpectedEOF
			if n >= len(src)-4 {
				fault = ErrNoChecksum
			}
			if err := Zlib(dst[:len(want)], src[:n]); !errors.Is(err, fault) {
				t.Fatalf("level %d cut to %d of %d: %v", level, n, len(src), err)
			}
		}
		for _, n := range []int{0, len(want) - 1, len(want) + 1} {
			if err := Zlib(dst[:n], src); err == nil || errors.Is(err, ErrChecksum) {
				t.Errorf("level %d declared as %d bytes: %v", level, n, err)
			}
		}
		src[len(src)-1]++
		clear(dst)
		if err := Zlib(dst[:len(want)], src); !errors.Is(err, ErrChecksum) || !bytes.Equal(dst[:len(want)], want) {
			t.Errorf("level %d with a wrong checksum: %v", level, err)
		}
	}
}

// agree holds the result for src against the standard library's.
func agree(t *testing.T, src []byte) {
	const limit = 1 << 20
	var want []byte
	r, wantErr := zlib.NewReader(bytes.NewReader(src))
	if wantErr == nil {
		want, wantErr = io.ReadAll(io.LimitReader(r, limit))
	}
	if len(want) == limit || len(src) > 1 && src[1]&0x20 != 0 { // the library accepts an empty preset dictionary
		return
	}
	got := make([]byte, len(want)+1000)
	if Zlib(got, src) == nil {
		t.Fatalf("filled %d bytes where the library gave %d and %v", len(got), len(want), wantErr)
	}
	got = got[:len(want)]
	err, checksum := Zlib(got, src), errors.Is(wantErr, zlib.ErrChecksum)
	if errors.Is(wantErr, io.ErrUnexpectedEOF) && errors.Is(err, ErrChecksum) {
		checksum = true // the library does not say where a stream is cut
	}
	sameFault := (err == nil) == (wantErr == nil) && errors.Is(err, ErrChecksum) == checksum
	if !sameFault || (err == nil || checksum) && !bytes.Equal(got, want) {
		t.Fatalf("got %v, the library %v", err, wantErr)
	}
}

func TestFlippedBitsAgreeWithTheLibrary(t *testing.T) {
	for _, level := range levels {
		src := deflate(sample(1500, 7), level)
		for bit := range 8 * min(len(src), 400) {
			src[bit/8] ^= 1 << (bit % 8)
			agree(t, src)
			src[bit/8] ^= 1 << (bit % 8)
		}
	}
}

func FuzzZlib(f *testing.F) {
	for seed, level := range levels {
		f.Add(deflate(sample(40, uint64(seed)), level))
		f.Add(deflate(sample(2000, uint64(seed)), level))
	}
	f.Fuzz(agree)
}
