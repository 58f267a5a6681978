package oracle

import (
	"context"

	"github.com/byrokit/byrokit/bgsm"
	"github.com/byrokit/byrokit/dds"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/facegen"
)

// warnUndecoded marks a sound texture whose pixels we cannot decode. The games ship some, so it is no error.
const warnUndecoded diag.Code = "dds-unsupported-format"

// checkTexture decodes no pixels: every pattern of bits is a valid block.
func checkTexture(_ context.Context, f *file) ([]diag.Warning, error) {
	texture, err := parseWhole(f, dds.Parse)
	if err != nil {
		return nil, err
	}
	if err := texture.Decodable(); err != nil {
		return append(texture.Warnings, diag.Warnf(warnUndecoded, diag.NoOffset, "%v", err)), nil
	}
	return texture.Warnings, nil
}

func checkMaterial(_ context.Context, f *file) ([]diag.Warning, error) {
	material, err := parseWhole(f, bgsm.Parse)
	if err != nil {
		return nil, err
	}
	return material.Warnings, nil
}

func checkFaceGen(_ context.Context, f *file) ([]diag.Warning, error) {
	parsed, err := parseWhole(f, facegen.Parse)
	if err != nil {
		return nil, err
	}
	return parsed.Warnings(), nil
}
