package engine

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// Stats is a table of nif_stats.
type Stats struct {
	Files int
	// Clean counts the files read whole and without an unknown block. Stored baselines do not give it.
	Clean *int
	// Parsed counts blocks by the engine's type names; see TypeName.
	Parsed map[string]int
	// Unknown counts the blocks that it could not read, by the header's type names.
	Unknown map[string]int
}

// Stats runs nif_stats on a mesh, or on the .nif entries of an archive.
func (e *Engine) Stats(ctx context.Context, file string) (Stats, error) {
	out, err := e.run(ctx, NIFStats, file, "--tsv")
	if err != nil {
		return Stats{}, err
	}
	stats, err := ParseStats(out.stdout)
	if err == nil && stats.Clean == nil {
		err = lacking("count of clean files")
	}
	// Status 1 is how it says that a file is not clean.
	if out.exit != nil && (out.status != 1 || err != nil || *stats.Clean == stats.Files) {
		return Stats{}, out.crash()
	}
	return stats, err
}

// ParseStats reads the output of "nif_stats --tsv", or a stored baseline.
func ParseStats(printed []byte) (Stats, error) {
	stats := Stats{Files: -1, Parsed: map[string]int{}, Unknown: map[string]int{}}
	for _, line := range lines(printed) {
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		if strings.HasPrefix(fields[0], "#") {
			stats.readTotals(fields)
			continue
		}
		counts, ok := numbers(fields[1:])
		if !ok || len(counts) != 2 {
			return Stats{}, unexpected(line)
		}
		if counts[0] > 0 {
			stats.Parsed[fields[0]] += counts[0]
		}
		if counts[1] > 0 {
			stats.Unknown[fields[0]] += counts[1]
		}
	}
	if stats.Files < 0 {
		return Stats{}, lacking(`first line with "total="`)
	}
	return stats, nil
}

func (s *Stats) readTotals(fields []string) {
	for _, field := range fields {
		key, value, _ := strings.Cut(field, "=")
		switch n, ok := numbers([]string{value}); {
		case ok && key == "total":
			s.Files = n[0]
		case ok && key == "clean":
			s.Clean = &n[0]
		}
	}
}

// numbers parses counts, which are never negative.
func numbers(fields []string) ([]int, bool) {
	counts := make([]int, len(fields))
	for i, field := range fields {
		n, err := strconv.ParseUint(field, 10, strconv.IntSize-1)
		if err != nil {
			return nil, false
		}
		counts[i] = int(n)
	}
	return counts, true
}

// Probe is what import_probe says of a mesh. Its counts of nodes and meshes follow the engine's choices of what to
// show rather than the file, so they are not kept.
type Probe struct {
	BSVersion, Blocks int
}

// Probe runs import_probe on a mesh.
func (e *Engine) Probe(ctx context.Context, file string) (Probe, error) {
	return ask(ctx, e, ImportProbe, ParseProbe, file)
}

// ParseProbe reads the output of import_probe.
func ParseProbe(printed []byte) (Probe, error) {
	var probe Probe
	all := lines(printed)
	for _, line := range all {
		if strings.Contains(line, "parse FAIL: ") {
			return probe, fmt.Errorf("refused the file: %s", quote(line))
		}
	}
	if len(all) < 2 {
		return probe, lacking("count of blocks")
	}
	if _, err := fmt.Sscanf(all[0], "Header parse OK: user_version_2 (BSVER) = %d", &probe.BSVersion); err != nil {
		return probe, unexpected(all[0])
	}
	if _, err := fmt.Sscanf(all[1], "parse OK: %d blocks", &probe.Blocks); err != nil {
		return probe, unexpected(all[1])
	}
	return probe, nil
}
