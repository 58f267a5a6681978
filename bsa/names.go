package bsa

import (
	"errors"
	"fmt"
	"strings"

	"github.com/byrokit/byrokit/internal/text"
)

// ErrUnsafeName is the cause given for a name that could reach outside a folder, or that is not a file's on Windows.
var ErrUnsafeName = errors.New("unsafe name")

// appendClean appends a raw path with forward slashes, and without empty and "." elements. An absolute path keeps
// its first slash. start is where the path begins in dst, so that a folder and a name can be appended in turn.
func appendClean(dst []byte, start int, path string) []byte {
	if len(dst) == start && path != "" && isSlash(path[0]) {
		dst = append(dst, '/')
	}
	for path != "" {
		n := 0
		for n < len(path) && !isSlash(path[n]) {
			n++
		}
		if element := path[:n]; element != "" && element != "." {
			if len(dst) > start && dst[len(dst)-1] != '/' {
				dst = append(dst, '/')
			}
			dst = append(dst, element...)
		}
		path = path[min(n+1, len(path)):]
	}
	return dst
}

func isSlash(b byte) bool { return b == '/' || b == '\\' }

func foldInPlace(path []byte) {
	for i, b := range path {
		if b-'A' < 26 {
			path[i] = b + ('a' - 'A')
		}
	}
}

// checkPath returns an error matching ErrUnsafeName unless a cleaned path is safe on every system.
// The rules are the same everywhere, so that an archive has the same files everywhere.
func checkPath(path string) error {
	if cause := unsafeCause(path); cause != "" {
		return fmt.Errorf("%w: %s", ErrUnsafeName, cause)
	}
	return nil
}

func unsafeCause(path string) string {
	switch {
	case path == "":
		return "it is empty"
	case len(path) > maxPath:
		return fmt.Sprintf("it is over %d bytes long", maxPath)
	case path[0] == '/':
		return "it is an absolute path"
	}
	for i := range len(path) {
		if path[i] == ':' {
			return "a colon names a drive or a stream on Windows"
		} else if path[i] < ' ' {
			return "it has a control character"
		}
	}
	for element := range strings.SplitSeq(path, "/") {
		// Windows drops dots and spaces from the end of a name.
		if last := element[len(element)-1]; (last == '.' || last == ' ') && strings.Trim(element, ". ") == "" {
			return fmt.Sprintf("%q can lead out of the folder", element)
		}
		if isDevice(element) {
			return fmt.Sprintf("%q is a device on Windows", element)
		}
	}
	return ""
}

func isDevice(element string) bool {
	stem, _, _ := strings.Cut(element, ".")
	stem = strings.TrimRight(stem, " ")
	if len(stem) < 3 || len(stem) > 7 {
		return false
	}
	stem = text.Fold(stem)
	switch stem[:3] {
	case "nul", "aux", "prn":
		return len(stem) == 3
	case "con":
		return stem == "con" || stem == "conin$" || stem == "conout$"
	case "com", "lpt":
		// Superscript digits count too, in Windows-1252 or in UTF-8.
		digit := strings.TrimPrefix(stem[3:], "\xC2")
		return len(digit) == 1 && strings.IndexByte("123456789\xB9\xB2\xB3", digit[0]) >= 0
	}
	return false
}
