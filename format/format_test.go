package format_test

import (
	"bytes"
	"testing"

	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
)

func TestSniff(t *testing.T) {
	for _, c := range []struct {
		name, content string
		want          format.Format
	}{
		{"font.ttf", "\x00\x01\x00\x00\x00\x11\x01\x00\x00\x04\x00\x10DSIG", format.Other},
		{"notes.txt", "DDS files go here", format.Other},
		{"a_english.STRINGS", "\x00\x01\x00\x00", format.Strings},
		{"body.tri", "PIRT\x01\x00", format.BodySlide},
		{"walk.hkx", "<?xml", format.HavokTagfile},
		{"wall.bgsm", "\xef\xbb\xbf\r\n{", format.Material},
		{"old.esp", "TES3\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00HEDR", format.MorrowindPlugin},
		{"mesh.bsa", string(fixture.TwoNodes()), format.Mesh},
	} {
		got, err := format.Sniff(c.name, bytes.NewReader([]byte(c.content)), int64(len(c.content)))
		if got != c.want || err != nil {
			t.Errorf("%s: got %s, %v; want %s", c.name, got, err, c.want)
		}
	}
}
