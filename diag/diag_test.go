package diag_test

import (
	"errors"
	"fmt"
	"io"

	"github.com/byrokit/byrokit/diag"
)

func ExampleCorruptError() {
	err := diag.Corruptf(36, "folder record 0", "%w", io.ErrUnexpectedEOF)
	if corrupt, ok := errors.AsType[*diag.CorruptError](err); ok {
		fmt.Println(corrupt.Offset, errors.Is(err, io.ErrUnexpectedEOF))
	}
	fmt.Println(err)
	// Output:
	// 36 true
	// folder record 0 at offset 36: unexpected EOF
}

func ExampleUnsupportedf() {
	err := diag.Unsupportedf("%s compression", "XMem")
	fmt.Println(err, errors.Is(err, errors.ErrUnsupported))
	// Output: unsupported: XMem compression true
}

func ExampleWarning() {
	fmt.Println(diag.Warnf("demo", 12, "%d spare bytes", 3))
	fmt.Println(diag.Warnf("demo", diag.NoOffset, "no names"))
	// Output:
	// offset 12: 3 spare bytes [demo]
	// no names [demo]
}
