package pex

import (
	"io"
	"os"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/internal/wire"
)

// The codes of this package's warnings.
const (
	WarnScriptCount   diag.Code = "pex-script-count"   // the file holds no script, or several
	WarnSizeMismatch  diag.Code = "pex-size-mismatch"  // a script is not as long as it says
	WarnForeignOpcode diag.Code = "pex-foreign-opcode" // an instruction belongs to a later game
	WarnBadJump       diag.Code = "pex-bad-jump"       // a jump leads out of its function
	WarnTrailingBytes diag.Code = "pex-trailing-bytes" // bytes follow the last script
)

// The first bytes of a file are the number 0xFA57C0DE, which shows the byte order of all the others.
const (
	bigMagic    = "\xFA\x57\xC0\xDE"
	littleMagic = "\xDE\xC0\x57\xFA"
)

// ReadFile reads the compiled script in the named file.
func ReadFile(name string) (*File, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > limit.WholeFile {
		return nil, errTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(f, limit.WholeFile+1))
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

var errTooLarge = diag.Unsupportedf("a script of more than %d MiB", limit.WholeFile>>20)

// Parse reads a compiled script. Damage gives a [*diag.CorruptError]. An unknown version or game, or a file past a
// limit, gives an error that matches [errors.ErrUnsupported]. The result does not borrow from data.
func Parse(data []byte) (*File, error) {
	file := new(File)
	d := newDecoder(data)
	d.file(file)
	if d.Err() != nil {
		return nil, d.failure()
	}
	file.Warnings = d.warnings.List()
	return file, nil
}

// Tree returns the fields of a compiled script, with text decoded by a code page. They borrow from data.
//
// Each declaration has its name as its key, and each instruction has a line of [Function.Listing] as its meaning.
// The string table is framing and its indexes are indirect, so its order makes no difference between two files.
func Tree(data []byte, page codepage.CodePage) field.Seq {
	return func(yield func(field.Field, error) bool) {
		d := newDecoder(data)
		d.Tree, d.CodePage, d.forTree = wire.NewRecorder(), page, true
		d.file(new(File))
		d.Tree.Fields(d.failure())(yield)
	}
}
