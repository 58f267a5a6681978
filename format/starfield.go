package format

import (
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/mat"
	"github.com/byrokit/byrokit/nif"
)

func verifyGeometry(data []byte) ([]diag.Warning, error) {
	file, err := nif.ParseGeometryFile(data)
	if err != nil {
		return nil, err
	}
	return file.Warnings, nil
}

func verifyStarfieldMaterial(data []byte) ([]diag.Warning, error) {
	_, err := mat.Parse(data)
	return nil, err
}
