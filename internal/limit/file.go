package limit

import (
	"os"

	"github.com/byrokit/byrokit/diag"
)

// ReadFile is [os.ReadFile], but refuses a file over [WholeFile] as unsupported.
func ReadFile(name string) ([]byte, error) {
	info, err := os.Stat(name)
	if err == nil && info.Size() > WholeFile {
		return nil, diag.Unsupportedf("%s is %d bytes, over the limit of %d MiB for a file read whole",
			name, info.Size(), WholeFile>>20)
	}
	return os.ReadFile(name)
}
