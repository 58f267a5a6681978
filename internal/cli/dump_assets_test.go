package cli

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/internal/ddsheader"
	"github.com/byrokit/byrokit/internal/testkit/bgsmtest"
	"github.com/byrokit/byrokit/internal/testkit/ddstest"
	"github.com/byrokit/byrokit/internal/testkit/facegentest"
	"github.com/byrokit/byrokit/internal/testkit/spttest"
)

// The files are binary, which a script cannot hold.
func TestDumpAndCheckAssets(t *testing.T) {
	oak := spttest.Oak("oak.dds")
	for name, c := range map[string]struct {
		data                    []byte
		dump, check             string
		dumpStatus, checkStatus int
	}{
		"odd.spt": {
			spttest.New().Floats(2006, float32(math.NaN())).Text(2000, "\x1b[2J").Words(77), `"\x1b[2J"`,
			"spt-unknown-tag", 0, 0,
		},
		"cut.spt": {oak[:30], "1002 wood", "offset 24: tag 2000", 1, 1},
		"sky.dds": {
			ddstest.Raw(67, 2, 2, make([]byte, 16)), "148  mip 0: 2 x 2, 16 bytes",
			"unsupported: DDS pixel format R9G9B9E5", 0, 0,
		},
		"cut.dds":   {ddstest.Raw(ddsheader.BC1, 8, 8, nil), "32 bytes needed", "32 bytes needed", 1, 1},
		"wood.bgsm": {bgsmtest.Lighting(2, "caf\xe9.dds"), "63  sDiffuseTexture: café.dds", "bgsm", 0, 0},
		"text.bgem": {[]byte(`{"sBaseTexture": "café.dds", "fAlpha": "NaN"}`), "sBaseTexture: café.dds", "bgsm", 0, 0},
		"head.tri":  {facegentest.TRI(), "sparse Blink: vertices changed: 1, by up to 3", "facegen", 0, 0},
		"head.egm":  {facegentest.EGM(), "80  asymmetric 0: vertices changed: 1, by up to 6", "facegen", 0, 0},
		"head.egt":  {facegentest.EGT(), "pixels changed: 2, by up to 200", "facegen", 0, 0},
		"body.tri":  {[]byte("PIRT\x00\x00\x00\x00"), "BodySlide", "1 bodyslide-tri", 1, 0},
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, c.data, 0o600); err != nil {
			t.Fatal(err)
		}
		var dump, check, object, messages bytes.Buffer
		status := Byrokit([]string{"dump", path}, &dump, &dump)
		if status != c.dumpStatus || !strings.Contains(dump.String(), c.dump) {
			t.Errorf("dump %s: status %d\n%s", name, status, &dump)
		}
		status = Byrokit([]string{"check", path}, &check, &check)
		if status != c.checkStatus || !strings.Contains(check.String(), c.check) {
			t.Errorf("check %s: status %d\n%s", name, status, &check)
		}
		Byrokit([]string{"dump", path, "--json"}, &object, &messages)
		if !json.Valid(object.Bytes()) || strings.Contains(object.String(), "null") ||
			(messages.Len() > 0) != (c.dumpStatus != 0) {
			t.Errorf("dump %s --json:\n%s%s", name, &object, &messages)
		}
	}
}
