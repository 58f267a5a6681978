package facegen

import "github.com/byrokit/byrokit/diag"

// File is a file of any kind. Exactly one of its pointers is set.
type File struct {
	Kind Kind
	TRI  *TRI
	EGM  *EGM
	EGT  *EGT
}

// Parse reads a file of whichever kind its magic names.
func Parse(data []byte) (*File, error) {
	f := &File{Kind: Identify(data)}
	var err error
	switch f.Kind {
	case KindEGM:
		f.EGM, err = ParseEGM(data)
	case KindEGT:
		f.EGT, err = ParseEGT(data)
	default:
		f.TRI, err = ParseTRI(data)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Warnings returns what is odd about the file.
func (f *File) Warnings() []diag.Warning {
	switch {
	case f.TRI != nil:
		return f.TRI.Warnings
	case f.EGM != nil:
		return f.EGM.Warnings
	case f.EGT != nil:
		return f.EGT.Warnings
	}
	return nil
}
