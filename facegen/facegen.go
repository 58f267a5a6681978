package facegen

import (
	"bytes"
	"math"

	"github.com/byrokit/byrokit/diag"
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

// acts reports whether a weight changes anything. One that is not finite is taken for 0.
func acts(weight float32) bool { return weight != 0 && math.Abs(float64(weight)) <= math.MaxFloat32 }
