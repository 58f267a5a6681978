package oracle

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/text"
)

// Format names a kind of file, as in the "format" key of [Facts].
type Format string

// The formats that are read.
const (
	FormatArchive  Format = "bsa" // BA2 too
	FormatPlugin   Format = "esm"
	FormatMesh     Format = "nif" // .kf, .btr and .bto too
	FormatTree     Format = "spt"
	FormatTexture  Format = "dds"
	FormatMaterial Format = "bgsm" // BGEM too
	FormatFaceGen  Format = "facegen"
	FormatStrings  Format = "strings"
	// FormatOrder is not a file's format: it marks the facts of a load order.
	FormatOrder Format = "order"
)

// Formats that are recognised and passed over.
const (
	FormatOther           Format = "other" // not a game file that we know
	FormatHavok           Format = "hkx"
	FormatBodySlide       Format = "bodyslide-tri"
	FormatMorrowindPlugin Format = "morrowind-plugin"
)

var extensions = map[string]Format{
	".bsa": FormatArchive, ".ba2": FormatArchive,
	".esm": FormatPlugin, ".esp": FormatPlugin, ".esl": FormatPlugin,
	".nif": FormatMesh, ".kf": FormatMesh, ".btr": FormatMesh, ".bto": FormatMesh,
	".spt": FormatTree, ".dds": FormatTexture, ".bgsm": FormatMaterial, ".bgem": FormatMaterial,
	".tri": FormatFaceGen, ".egm": FormatFaceGen, ".egt": FormatFaceGen,
	".strings": FormatStrings, ".dlstrings": FormatStrings, ".ilstrings": FormatStrings,
	".hkx": FormatHavok,
}

// headSize is the number of leading bytes that tell a format.
const headSize = 32

// signature is how a format begins. A magic word alone also begins text files and fonts, so a file without the
// format's extension must pass confirm too.
type signature struct {
	magic   string
	format  Format
	confirm func(head *[headSize]byte, size int64) bool
}

var signatures = []signature{
	{"Gamebryo File Format, Version ", FormatMesh, nil},
	{"NetImmerse File Format, Version ", FormatMesh, nil},
	{"BSA\x00", FormatArchive, nil},
	{"BTDX", FormatArchive, smallVersion},
	{"\x00\x01\x00\x00", FormatArchive, morrowindTablesFit},
	{"TES4", FormatPlugin, hedrAt(20, 24)},
	{"TES3", FormatMorrowindPlugin, hedrAt(16)},
	{"\xe8\x03\x00\x00\x0c\x00\x00\x00__IdvSpt_02_", FormatTree, nil},
	{"DDS ", FormatTexture, smallVersion},
	{"BGSM", FormatMaterial, smallVersion},
	{"BGEM", FormatMaterial, smallVersion},
	{"FRTRI0", FormatFaceGen, nil},
	{"FREGM0", FormatFaceGen, nil},
	{"FREGT0", FormatFaceGen, nil},
	{"PIRT", FormatBodySlide, nil},
	{"\x00IRT", FormatBodySlide, nil},
	{"\x57\xe0\xe0\x57\x10\xc0\xc0\x10", FormatHavok, nil},
}

func smallVersion(head *[headSize]byte, _ int64) bool {
	return binary.LittleEndian.Uint32(head[4:]) < 256
}

func morrowindTablesFit(head *[headSize]byte, size int64) bool {
	hashes, files := int64(binary.LittleEndian.Uint32(head[4:])), int64(binary.LittleEndian.Uint32(head[8:]))
	return files > 0 && hashes >= 13*files && hashes <= (12+260)*files && 12+hashes+8*files <= size
}

func hedrAt(offsets ...int) func(*[headSize]byte, int64) bool {
	return func(head *[headSize]byte, _ int64) bool {
		for _, at := range offsets {
			if string(head[at:at+4]) == "HEDR" {
				return true
			}
		}
		return false
	}
}

// Sniff tells a file's format from its first bytes. Only string tables and materials saved as JSON, which have no
// magic, are told by name. A file that has one of our extensions and no known magic gives the format that its name
// promises, and a [*diag.CorruptError].
func Sniff(name string, r io.ReaderAt, size int64) (Format, error) {
	var head [headSize]byte
	n, err := r.ReadAt(head[:], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return promised(name), err
	}
	return sniff(name, head[:n], size)
}

func sniff(name string, head []byte, size int64) (Format, error) {
	named := promised(name)
	if named == FormatStrings {
		return named, nil
	}
	var padded [headSize]byte
	copy(padded[:], head)
	for _, s := range signatures {
		if bytes.HasPrefix(head, []byte(s.magic)) && (s.confirm == nil || s.format == named || s.confirm(&padded, size)) {
			return s.format, nil
		}
	}
	isJSON := bytes.HasPrefix(bytes.TrimLeft(head, "\xef\xbb\xbf\xff\xfe\x00 \t\r\n"), []byte("{"))
	switch {
	case named == FormatOther, named == FormatHavok, named == FormatMaterial && isJSON:
		return named, nil
	case size == 0:
		return named, diag.Corruptf(0, "magic", "%w: the file is empty", io.ErrUnexpectedEOF)
	}
	return named, diag.Corruptf(0, "magic", "not a %s file: it begins with %q", extension(name), head[:min(len(head), 8)])
}

// promised returns the format that a name's extension stands for.
func promised(name string) Format { return cmp.Or(extensions[extension(name)], FormatOther) }

// extension returns a name's extension in lower case, with its dot and without a plugin's ".ghost".
func extension(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	return path.Ext(strings.TrimSuffix(text.Fold(name), ".ghost"))
}
