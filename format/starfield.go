package format

import (
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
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

func geometryFields(data []byte, _ codepage.CodePage) field.Seq { return nif.GeometryFileTree(data) }

func starfieldMaterialFields(data []byte, _ codepage.CodePage) field.Seq { return mat.Tree(data) }

func verifyStarfieldMaterial(data []byte) ([]diag.Warning, error) {
	_, err := mat.Parse(data)
	return nil, err
}
