package edit

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/text"
)

// topFolders holds the folder that the games put before a path of each kind, unless the path has it.
var topFolders = map[field.Asset]string{
	field.Mesh: "meshes", field.Texture: "textures", field.Material: "materials", field.Geometry: "geometries",
	field.Sound: "sound", field.Music: "music", field.Tree: "trees",
}

// replaceRule replaces a part of each path.
type replaceRule struct {
	old *regexp.Regexp
	new string // with forward slashes
	// top is the top folder with which the old text begins, if any. below then matches the rest at the start of a path.
	top   string
	below *regexp.Regexp
	// anywhere matches the old text without its top folder, and clue is the longest stretch of plain ASCII in that.
	anywhere *regexp.Regexp
	clue     string
}

var (
	slashes    = regexp.MustCompile(`[/\\]+`)
	plainASCII = regexp.MustCompile(`[ -.0-~]+`)
)

// pattern returns an expression for a text with forward slashes, in any case and with any slashes.
func pattern(part string) string {
	return "(?i)" + strings.ReplaceAll(regexp.QuoteMeta(part), "/", slashes.String())
}

func newReplaceRule(old, replacement string) (*replaceRule, error) {
	switch {
	case old == "":
		return nil, errors.New("the text to replace is empty")
	case strings.ContainsRune(old+replacement, 0) || !utf8.ValidString(old+replacement):
		return nil, errors.New("a path must be text without a NUL character")
	}
	old, replacement = norm.NFC.String(old), norm.NFC.String(replacement) // macOS gives accents apart
	old = slashes.ReplaceAllString(old, "/")
	r := &replaceRule{old: regexp.MustCompile(pattern(old)), new: slashes.ReplaceAllString(replacement, "/")}
	rest := old
	for _, top := range topFolders {
		if below, found := cutTop(old, top); found {
			r.top, rest = top, below
			r.below = regexp.MustCompile("^" + pattern(rest))
		}
	}
	r.anywhere = regexp.MustCompile(pattern(cmp.Or(rest, old)))
	for _, stretch := range plainASCII.FindAllString(rest, -1) {
		if len(stretch) > len(r.clue) {
			r.clue = stretch
		}
	}
	return r, nil
}

// cutTop returns what follows a top folder at the start of a path with forward slashes, or after Data/ there.
func cutTop(path, top string) (string, bool) {
	for _, start := range []string{top + "/", "data/" + top + "/"} {
		if strings.HasPrefix(text.Fold(path), start) {
			return path[len(start):], true
		}
	}
	return "", false
}

func (r *replaceRule) apply(kind field.Asset, path string) (string, error) {
	inStyle := func(part string) string {
		if strings.Contains(path, "/") && !strings.Contains(path, `\`) {
			return part
		}
		return strings.ReplaceAll(part, "/", `\`)
	}
	if r.old.MatchString(path) {
		return r.old.ReplaceAllLiteralString(path, inStyle(r.new)), nil
	}
	if r.top == "" || topFolders[kind] != r.top {
		return path, nil
	}
	start := pathFromTop(path, r.top)
	matched := r.below.FindStringIndex(path[start:])
	if matched == nil {
		return path, nil
	}
	rest, stays := cutTop(r.new, r.top)
	if !stays {
		return "", fmt.Errorf("the path %q is read from the folder %s, and cannot lead out of it", path, r.top)
	}
	return path[:start] + inStyle(rest) + path[start+matched[1]:], nil
}

// pathFromTop returns where the part of a path below its top folder begins.
func pathFromTop(path, top string) int {
	rest := strings.TrimLeft(strings.ReplaceAll(path, `\`, "/"), "/ ")
	if below, found := cutTop(rest, top); found {
		rest = below
	}
	return len(path) - len(rest)
}

func (r *replaceRule) mayMatch(data []byte, _ codepage.CodePage) bool {
	return mentions(data, r.clue, codepage.UTF8)
}

func (r *replaceRule) occursIn(undecoded string) bool { return r.anywhere.MatchString(undecoded) }
