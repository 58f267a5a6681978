package check

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"
)

func TestCheckCountsAFloodOfBadEntriesWithoutListingIt(t *testing.T) {
	const n = maxArchiveFindings + 5
	le := binary.LittleEndian
	data := le.AppendUint64(le.AppendUint32([]byte("BTDX\x01\x00\x00\x00GNRL"), n), 0)
	for i := range uint32(n) { // each record says that one byte lies far past the end
		data = append(le.AppendUint32(data, i), "nif\x00\x00\x00\x00\x00\x00\x01\x10\x00"...)
		data = le.AppendUint32(le.AppendUint64(le.AppendUint64(data, 1<<40), 1<<32), 0xBAADF00D)
	}
	name := filepath.Join(t.TempDir(), "flood.ba2")
	if err := os.WriteFile(name, data, 0o666); err != nil {
		t.Fatal(err)
	}
	report, err := Files(t.Context(), []string{name}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	last := report.Findings[len(report.Findings)-1]
	if report.Errors != n || len(report.Findings) != maxArchiveFindings+2 || last.Code != CodeUnlisted {
		t.Errorf("%d errors, %d findings, the last %v", report.Errors, len(report.Findings), last)
	}
}
