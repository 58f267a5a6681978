package bsa_test

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
)

type archiveFacts struct {
	File, Format string
	Count        int `json:"entry_count"`
	Entries      map[string]struct {
		SHA256 string
		Pixels string `json:"pixels_sha256"`
	}
}

func TestCorpusMatchesIndependentReader(t *testing.T) {
	for dir, facts := range map[string]string{"corpus": "expected/reference.jsonl", "cases": "cases/expected.jsonl"} {
		data, err := os.ReadFile(corpus.Path(t, facts))
		if err != nil {
			t.Fatal(err)
		}
		lines, compared := bufio.NewScanner(bytes.NewReader(data)), 0
		for lines.Buffer(nil, len(data)+1); lines.Scan(); {
			if !bytes.Contains(lines.Bytes(), []byte(`"bsa"`)) {
				continue
			}
			var want archiveFacts
			if err := json.Unmarshal(lines.Bytes(), &want); err != nil {
				t.Fatal(err)
			}
			compareWithFacts(t, corpus.Path(t, dir, want.File), want)
			compared++
		}
		if compared == 0 {
			t.Errorf("no archive in %s", facts)
		}
	}
}

func compareWithFacts(t *testing.T, name string, want archiveFacts) {
	a, err := bsa.Open(name, bsa.Options{})
	if err != nil {
		t.Errorf("%s: %v", want.File, err)
		return
	}
	defer a.Close()
	if a.Len() != want.Count {
		t.Errorf("%s: %d entries, want %d", want.File, a.Len(), want.Count)
	}
	for path, entry := range want.Entries {
		var raw []byte // the facts spell each byte as one code point
		for _, r := range path {
			raw = append(raw, byte(r))
		}
		e, ok := a.Lookup(codepage.Default.Decode(string(raw)))
		if !ok {
			t.Errorf("%s: no %q", want.File, path)
			continue
		}
		data, err := e.ReadAll(nil)
		texture, _ := e.Texture()
		if err != nil || fmt.Sprintf("%x", sha256.Sum256(data[texture.HeaderSize:])) != entry.SHA256+entry.Pixels {
			t.Errorf("%s: %q has other content: %v", want.File, path, err)
		}
	}
}

func TestCorpusRejects(t *testing.T) {
	for _, name := range corpus.Files(t, "rejects", ".bsa", ".ba2") {
		a, err := bsa.Open(name, bsa.Options{})
		if err == nil {
			for e := range a.Entries() {
				err = errors.Join(err, e.Verify())
			}
			err = errors.Join(err, a.Close())
		}
		_, corrupt := errors.AsType[*diag.CorruptError](err)
		unsupported := strings.Contains(strings.ToLower(filepath.Base(name)), "version") ||
			strings.Contains(name, "xmem")
		if corrupt == unsupported || errors.Is(err, errors.ErrUnsupported) != unsupported {
			t.Errorf("%s: %v", name, err)
		}
	}
}
