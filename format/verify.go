package format

import (
	"context"

	"github.com/byrokit/byrokit/bgsm"
	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/dds"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/facegen"
	"github.com/byrokit/byrokit/hkx"
	"github.com/byrokit/byrokit/pex"
	"github.com/byrokit/byrokit/spt"
)

func verifyMesh(_ context.Context, f *File) ([]diag.Warning, error) {
	mesh, err := f.content.MeshOutline()
	if err != nil {
		return nil, err
	}
	return mesh.Check()
}

func verifyArchive(_ context.Context, f *File) ([]diag.Warning, error) {
	archive, err := f.content.Archive()
	if err != nil {
		return nil, err
	}
	return archive.Verify(bsa.VerifyOptions{Game: f.content.Game()}), nil
}

func verifyTree(data []byte) ([]diag.Warning, error) {
	tree, err := spt.Parse(data)
	if tree == nil {
		return nil, err
	}
	return tree.Warnings, err
}

// warnUndecoded marks a sound texture whose pixels we cannot decode. The games ship some, so it is no error.
const warnUndecoded diag.Code = "dds-unsupported-format"

// verifyTexture decodes no pixels: every pattern of bits is a valid block.
func verifyTexture(data []byte) ([]diag.Warning, error) {
	texture, err := dds.Parse(data)
	if err != nil {
		return nil, err
	}
	err = texture.Decodable()
	if err != nil {
		return append(texture.Warnings, diag.Warnf(warnUndecoded, diag.NoOffset, "%v", err)), nil
	}
	return texture.Warnings, nil
}

func verifyMaterial(data []byte) ([]diag.Warning, error) {
	material, err := bgsm.Parse(data)
	if err != nil {
		return nil, err
	}
	return material.Warnings, nil
}

func verifyFaceGen(data []byte) ([]diag.Warning, error) {
	parsed, err := facegen.Parse(data)
	if err != nil {
		return nil, err
	}
	return parsed.Warnings(), nil
}

func verifyScript(data []byte) ([]diag.Warning, error) {
	file, err := pex.Parse(data)
	if err != nil {
		return nil, err
	}
	return file.Warnings, nil
}

func verifyHavok(data []byte) ([]diag.Warning, error) {
	file, err := hkx.Parse(data)
	if err != nil {
		return nil, err
	}
	return file.Warnings, nil
}
