package format

import (
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/pex"
)

func verifyScript(data []byte) ([]diag.Warning, error) {
	file, err := pex.Parse(data)
	if err != nil {
		return nil, err
	}
	return file.Warnings, nil
}

func scriptFields(f *File) field.Seq {
	data, err := f.Bytes()
	if err != nil {
		return field.Of(nil, err)
	}
	return pex.Tree(data, f.content.CodePage())
}
