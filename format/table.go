package format

import (
	"context"

	"github.com/byrokit/byrokit/bgsm"
	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/dds"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/facegen"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/hkx"
	"github.com/byrokit/byrokit/internal/describe"
	"github.com/byrokit/byrokit/internal/source"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/pex"
	"github.com/byrokit/byrokit/spt"
)

// row is all that the commands know of one format.
type row struct {
	format     Format
	title      string   // as in "a mesh"
	extensions []string // in lower case
	// signatures is nil for a format that is told by its extension alone.
	signatures []signature
	// unsigned, if not nil, accepts a file that has one of the extensions and none of the signatures.
	unsigned func(*start) bool
	// unsignedAs, if not empty, is the format of the files that unsigned accepts.
	unsignedAs Format

	// verify decodes the whole file. Its warnings count even beside an error. Without it, files are passed over.
	verify func(context.Context, *File) ([]diag.Warning, error)
	fields func(*File) field.Seq
	// facts, if not nil, returns a struct whose JSON keys follow "file" and "format" in the file's line of facts.
	facts func(context.Context, *source.File) (any, error)
}

// table holds the formats. A new format is one package and one row here.
var table = []row{{
	format: Mesh, title: "a mesh", extensions: []string{".nif", ".kf", ".btr", ".bto"},
	signatures: []signature{{"Gamebryo File Format, Version ", nil}, {"NetImmerse File Format, Version ", nil}},
	verify:     verifyMesh,
	fields:     wholeTree(nif.Tree),
	facts:      describe.Mesh,
}, {
	format: Texture, title: "a texture", extensions: []string{".dds"},
	signatures: []signature{{"DDS ", smallVersion}},
	verify:     whole(verifyTexture),
	fields:     wholeTree(textureFields),
}, {
	format: Archive, title: "an archive", extensions: []string{".bsa", ".ba2"},
	signatures: []signature{{"BSA\x00", nil}, {"BTDX", smallVersion}, {"\x00\x01\x00\x00", morrowindTablesFit}},
	verify:     verifyArchive,
	fields:     archiveFields,
	facts:      describe.Archive,
}, {
	format: Plugin, title: "a plugin", extensions: []string{".esm", ".esp", ".esl"},
	signatures: []signature{{"TES4", hedrAt(20, 24)}},
	verify:     verifyPlugin,
	fields:     pluginFields,
	facts:      describe.Plugin,
}, {
	format: Strings, title: "a string table", extensions: []string{".strings", ".dlstrings", ".ilstrings"},
	verify: verifyStrings,
	fields: stringsFields,
}, {
	format: Tree, title: "a SpeedTree file", extensions: []string{".spt"},
	signatures: []signature{{"\xe8\x03\x00\x00\x0c\x00\x00\x00__IdvSpt_02_", nil}},
	verify:     whole(verifyTree),
	fields:     wholeTree(spt.FieldTree),
	facts:      describe.Tree,
}, {
	format: Material, title: "a material", extensions: []string{".bgsm", ".bgem"},
	signatures: []signature{{"BGSM", smallVersion}, {"BGEM", smallVersion}},
	unsigned:   startsAsJSON,
	verify:     whole(verifyMaterial),
	fields:     wholeTree(bgsm.Tree),
}, {
	format: Geometry, title: "a Starfield geometry file", extensions: []string{".mesh"},
	verify: whole(verifyGeometry),
	fields: wholeTree(geometryFields),
	facts:  describe.Geometry,
}, {
	format: StarfieldMaterial, title: "a Starfield material", extensions: []string{".mat"},
	verify: whole(verifyStarfieldMaterial),
	fields: wholeTree(starfieldMaterialFields),
	facts:  describe.StarfieldMaterial,
}, {
	format: FaceGen, title: "a FaceGen file", extensions: []string{".tri", ".egm", ".egt"},
	signatures: []signature{{"FRTRI0", nil}, {"FREGM0", nil}, {"FREGT0", nil}},
	verify:     whole(verifyFaceGen),
	fields:     wholeTree(facegen.Tree),
}, {
	format: Script, title: "a compiled script", extensions: []string{".pex"},
	signatures: []signature{{"\xfa\x57\xc0\xde", nil}, {"\xde\xc0\x57\xfa", nil}},
	verify:     whole(verifyScript),
	fields:     wholeTree(pex.Tree),
	facts:      describe.Script,
}, {
	format: Havok, title: "a Havok file (.hkx)", extensions: []string{".hkx"},
	signatures: []signature{{"\x57\xe0\xe0\x57\x10\xc0\xc0\x10", nil}},
	unsigned:   startsAsOtherHavok,
	unsignedAs: HavokTagfile,
	verify:     whole(verifyHavok),
	fields:     wholeTree(hkx.Tree),
	facts:      describe.Havok,
}, {
	format: HavokTagfile, title: "a Havok tagfile or XML file, which shares the extension .hkx with packfiles",
}, {
	format: BodySlide, title: "a BodySlide morph file, which shares the extension .tri with FaceGen's",
	signatures: []signature{{"PIRT", nil}, {"\x00IRT", nil}},
}, {
	format: MorrowindPlugin, title: "a Morrowind plugin",
	signatures: []signature{{"TES3", hedrAt(16)}},
}}

var otherRow = row{format: Other, title: "not a format that byrokit reads", unsigned: anyStart}

// whole makes a row's verify from a function that takes the whole content.
func whole(verify func([]byte) ([]diag.Warning, error)) func(context.Context, *File) ([]diag.Warning, error) {
	return func(_ context.Context, f *File) ([]diag.Warning, error) {
		data, err := f.Bytes()
		if err != nil {
			return nil, err
		}
		return verify(data)
	}
}

// wholeTree makes a row's fields from a function that takes the whole content.
func wholeTree(tree func([]byte, codepage.CodePage) field.Seq) func(*File) field.Seq {
	return func(f *File) field.Seq {
		data, err := f.Bytes()
		if err != nil {
			return field.Of(nil, err)
		}
		return tree(data, f.opts.CodePage)
	}
}

func textureFields(data []byte, _ codepage.CodePage) field.Seq { return dds.Tree(data) }

func archiveFields(f *File) field.Seq {
	return bsa.Tree(f.content, f.Size(), bsa.Options{CodePage: f.opts.CodePage})
}
