package datadir

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/byrokit/byrokit/internal/text"
)

// readText reads one of the small text files of an install.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := decodeText(file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return content, nil
}

// decodeText obeys a byte-order mark. Without one the bytes stay as they are, for [folder.find] to match.
func decodeText(r io.Reader) (string, error) {
	content, err := io.ReadAll(io.LimitReader(text.Saved(r), maxTextFile+1))
	switch at := bytes.IndexByte(bytes.TrimRight(content, "\x00"), 0); {
	case err != nil:
		return "", err
	case at >= 0:
		return "", fmt.Errorf("byte %d is NUL, so this is not text, or is UTF-16 without a byte-order mark; "+
			"save it as UTF-8", at)
	case len(content) > maxTextFile:
		return "", fmt.Errorf("over %d MiB, which is too long for a plugin list or settings file", maxTextFile>>20)
	}
	return string(content), nil
}

// lines yields each line that is not blank, trimmed, with its number. A line ends in LF, CRLF or CR.
func lines(content string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.SplitSeq(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content), "\n") {
			number++
			line = trim(line)
			if line != "" && !yield(number, line) {
				return
			}
		}
	}
}

// trim removes what an editor does not show from both ends of s: spaces, controls and zero-width marks.
func trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Cf, r)
	})
}

// unquote trims s and removes double quotes around it, which no Windows file name can hold.
func unquote(s string) string { return trim(strings.Trim(trim(s), `"`)) }

// settings holds the values of ini files by section and key, both in lower case.
type settings map[[2]string]setting

type setting struct {
	value string // without quotes or a comment
	raw   string
	file  string
}

// number returns the digits that the value begins with, which is all that Windows reads of a number.
func (v setting) number() (n int, ok bool) {
	rest := strings.TrimLeft(v.value, "0123456789")
	n, err := strconv.Atoi(strings.TrimSuffix(v.value, rest))
	return n, err == nil
}

func settingKey(section, key string) [2]string {
	return [2]string{strings.ToLower(section), strings.ToLower(key)}
}

func (s settings) get(section, key string) (setting, bool) {
	v, ok := s[settingKey(section, key)]
	return v, ok
}

// merge lays an ini file over s. Within a file the first value of a key counts, as for Windows programs.
func (s settings) merge(file, content string) {
	section, seen := "", map[[2]string]bool{}
	for _, line := range lines(content) {
		if line[0] == '[' {
			name, _, _ := strings.Cut(line[1:], "]")
			section = trim(name)
			continue
		}
		name, raw, ok := strings.Cut(line, "=")
		key := settingKey(section, trim(name))
		if !ok || line[0] == ';' || line[0] == '#' || seen[key] {
			continue
		}
		value, _, _ := strings.Cut(raw, ";")
		seen[key] = true
		s[key] = setting{value: unquote(value), raw: trim(raw), file: file}
	}
}
