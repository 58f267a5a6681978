package facegen

import (
	"bytes"
	"math"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/wire"
)

// Kind is a kind of file.
type Kind string

// The kinds that [Identify] tells apart.
const (
	KindUnknown   Kind = ""
	KindTRI       Kind = "tri"
	KindEGM       Kind = "egm"
	KindEGT       Kind = "egt"
	KindBodySlide Kind = "bodyslide"
)

// The codes of warnings.
const (
	WarnTrailingData diag.Code = "facegen-trailing-data" // bytes follow the last morph
	WarnIndex        diag.Code = "facegen-index"         // a face or a morph names a vertex or a UV that is not there
)

const headerSize = 64

var magics = map[Kind]string{KindTRI: "FRTRI003", KindEGM: "FREGM002", KindEGT: "FREGT003"}

// Identify tells the kind of a file, of any version, from its first eight bytes.
func Identify(data []byte) Kind {
	for kind, magic := range magics {
		if bytes.HasPrefix(data, []byte(magic[:5])) {
			return kind
		}
	}
	if bytes.HasPrefix(data, []byte("PIRT")) || bytes.HasPrefix(data, []byte("\x00IRT")) {
		return KindBodySlide
	}
	return KindUnknown
}

// open checks the magic, and returns readers of the rest of the header and of what follows it.
func open(data []byte, kind Kind) (header, body *wire.Reader, err error) {
	want := magics[kind]
	magic := data[:min(len(data), len(want))]
	switch found := Identify(data); {
	case found == KindBodySlide:
		return nil, nil, diag.Unsupportedf("a BodySlide morph file, which shares the extension .tri with FaceGen's")
	case found != kind:
		return nil, nil, diag.Corruptf(0, "FaceGen magic", "found %q, not %s", magic, want)
	case len(magic) == len(want) && string(magic) != want:
		return nil, nil, diag.Unsupportedf("FaceGen version %q; only %s is read", magic, want)
	}
	body = wire.NewReader(data, 0, "FaceGen header")
	if body.Bytes(headerSize); body.Err() != nil {
		return nil, nil, body.Err()
	}
	return wire.NewReader(data[len(want):headerSize], int64(len(want)), body.What), body, nil
}

func trailing(r *wire.Reader) []diag.Warning {
	if r.Len() == 0 {
		return nil
	}
	return []diag.Warning{diag.Warnf(WarnTrailingData, r.Offset(), "%d bytes follow the last morph", r.Len())}
}

// readList reads count items of at least size bytes each, and stops at the first failure.
func readList[T any](r *wire.Reader, what string, count, limit uint32, size int, read func() T) []T {
	if r.What = what; count > limit {
		r.Failf("a count of %d is over the limit of %d", count, limit)
	}
	items := make([]T, r.Count(count, size))
	for i := 0; i < len(items) && r.Err() == nil; i++ {
		items[i] = read()
	}
	return items
}

// acts reports whether a weight changes anything. One that is not finite is taken for 0.
func acts(weight float32) bool { return weight != 0 && math.Abs(float64(weight)) <= math.MaxFloat32 }
