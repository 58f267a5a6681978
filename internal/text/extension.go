package text

import (
	"path"
	"strings"
)

// Extension returns a file name's extension in lower case, with its dot. The ".ghost" with which mod managers hide a
// plugin does not count.
func Extension(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	return path.Ext(strings.TrimSuffix(Fold(name), ".ghost"))
}
