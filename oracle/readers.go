package oracle

import (
	"context"

	"github.com/byrokit/byrokit/diag"
)

// reader is what the oracle can do with the files of one format.
type reader struct {
	// check decodes the whole file. Warnings count even beside an error.
	check func(context.Context, *file) ([]diag.Warning, error)
	// facts returns a struct whose JSON keys follow "file" and "format" in the file's line. It is nil for a
	// format that has no facts.
	facts func(context.Context, *file) (any, error)
}

// readers holds a reader for each format. Files of any other format are passed over.
var readers = map[Format]reader{
	// Plugins.
	FormatPlugin:  {check: checkPlugin, facts: describePlugin},
	FormatStrings: {check: checkStrings},

	// Meshes.
	FormatMesh: {check: checkMesh, facts: describeMesh},

	// Trees and small assets.
	FormatTree:     {check: checkTree, facts: treeFacts},
	FormatTexture:  {check: checkTexture},
	FormatMaterial: {check: checkMaterial},
	FormatFaceGen:  {check: checkFaceGen},

	// Archives are checked by checkArchive, which goes on into their entries.
	FormatArchive: {facts: describeArchive},
}
