package facegen

import (
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/internal/wire"
)

// File is a file of any kind. Exactly one of its pointers is set.
type File struct {
	Kind Kind
	TRI  *TRI
	EGM  *EGM
	EGT  *EGT
}

// ReadFile parses the named file.
func ReadFile(name string) (*File, error) {
	data, err := limit.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// Parse reads a file of whichever kind its magic names.
func Parse(data []byte) (*File, error) { return newReader(data).file() }

// Tree returns the fields of a file of any kind. Names are decoded by page. The tree borrows from data.
func Tree(data []byte, page codepage.CodePage) field.Seq {
	r := newReader(data)
	r.Tree, r.CodePage = wire.NewRecorder(), page
	_, err := r.file()
	return r.Tree.Fields(err)
}

func (r *reader) file() (*File, error) {
	f := &File{Kind: Identify(r.data)}
	var err error
	switch f.Kind {
	case KindEGM:
		f.EGM, err = r.egm()
	case KindEGT:
		f.EGT, err = r.egt()
	default:
		f.TRI, err = readTRI(r)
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
