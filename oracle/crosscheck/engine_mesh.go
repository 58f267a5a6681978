package crosscheck

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/internal/describe"
	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

const (
	meshesKey = "meshes"
	driftKey  = "drift"
)

// meshCounts is the blocks of one mesh or of many, as the engine counts them.
type meshCounts struct {
	Files         int            `json:"files"`
	Clean         *int           `json:"clean,omitempty"` // files read to the end with no unknown block
	Blocks        int            `json:"blocks"`
	UnknownBlocks int            `json:"unknown_blocks"`
	Types         map[string]int `json:"types"`   // by the engine's names
	Unknown       map[string]int `json:"unknown"` // by the header's

	misplaced bool // whether blocks were read from where a wrong size puts them
}

func newMeshCounts(s engine.Stats) meshCounts {
	return meshCounts{
		Files: s.Files, Clean: s.Clean, Blocks: sum(s.Parsed) + sum(s.Unknown), UnknownBlocks: sum(s.Unknown),
		Types: s.Parsed, Unknown: s.Unknown,
	}
}

// noMeshes returns counts to add to.
func noMeshes() meshCounts {
	return meshCounts{Clean: new(0), Types: map[string]int{}, Unknown: map[string]int{}}
}

func (c *meshCounts) add(more meshCounts) {
	c.misplaced = c.misplaced || more.misplaced
	c.Files += more.Files
	*c.Clean += *more.Clean
	c.Blocks += more.Blocks
	c.UnknownBlocks += more.UnknownBlocks
	for name, n := range more.Types {
		c.Types[name] += n
	}
	for name, n := range more.Unknown {
		c.Unknown[name] += n
	}
}

// probeFacts is the keys of a mesh's facts that import_probe gives.
type probeFacts struct {
	BSVersion  int `json:"bs_version"`
	BlockCount int `json:"block_count"`
}

func statsQuestion(path string) question {
	return question{program: engine.NIFStats, at: []string{meshesKey},
		ask: func(ctx context.Context, e *engine.Engine) (any, error) {
			stats, err := e.Stats(ctx, path)
			return newMeshCounts(stats), err
		}}
}

func driftQuestion(path string) question {
	ask := func(ctx context.Context, e *engine.Engine) (any, error) { return e.Drift(ctx, path) }
	return question{program: engine.NIFStats, at: []string{driftKey}, ask: ask}
}

func meshQuestions(path string) []question {
	probe := func(ctx context.Context, e *engine.Engine) (any, error) {
		probe, err := e.Probe(ctx, path)
		return probeFacts{BSVersion: probe.BSVersion, BlockCount: probe.Blocks}, err
	}
	return []question{
		statsQuestion(path), driftQuestion(path), {program: engine.ImportProbe, ask: probe},
		valuesQuestion(engine.ShapeBounds, []string{drawnKey}, path),
		valuesQuestion(engine.ShapeMaterials, []string{materialsKey}, path),
	}
}

// meshAsAsked counts a mesh's blocks as the engine does, and gives the facts that the mistakes of q change.
func meshAsAsked(f *sweep.File, theirs object, q *quirks) (object, error) {
	mesh, err := f.Mesh()
	if err != nil {
		return nil, err
	}
	scene, err := mesh.Scene()
	if err != nil {
		return nil, err
	}
	counts := countBlocks(f, mesh, q)
	ours := objectOf(map[string]any{meshesKey: counts, "block_count": counts.Blocks})
	ours[driftKey] = driftOfMesh(mesh, q)
	if theirs["shapes"] != nil {
		ours["shapes"] = shapesAsAsked(mesh, scene, q)
	}
	if theirs[drawnKey] != nil || theirs[materialsKey] != nil {
		data, _ := f.Bytes() // they were loaded to parse the mesh
		ours[drawnKey], ours[materialsKey] = drawnShapes(mesh, scene, blocksRead(mesh, data, q), q)
	}
	if counts.misplaced {
		ours[driftKey], ours[drawnKey], ours[materialsKey] = notInFile{}, notInFile{}, notInFile{}
	}
	return ours, nil
}

// driftOfMesh gives the blocks that the mistakes of q leave unfinished, and for each type the offset of its first.
// The engine ends a rigid body of Fallout 4 early if what it takes for the count of constraints happens to be 0.
func driftOfMesh(mesh *nif.File, q *quirks) object {
	const unreadOfBody = 32
	types, bodies := object{}, map[string]int{}
	for i, span := range slices.Backward(mesh.Spans) {
		name := block.TypeOf(mesh.Blocks[i])
		markKey(types, name, span.Offset)
		if refusedFor(mesh.Header.Version, mesh.Blocks[i]) == causeRigidBody && q.makes(causeRigidBody) {
			bodies[name]++
			types[name] = fmt.Sprintf("drift=+%d×%d", unreadOfBody, bodies[name])
		}
	}
	return object{"blocks": integer(sum(bodies)), "types": types}
}

// driftOf says that no block is read too far or not far enough. After a wrong size in the header, a reader that
// trusts it takes other bytes for each later block, and how far it then reads cannot be foretold.
func driftOf(counts meshCounts) any {
	if counts.misplaced {
		return notInFile{}
	}
	return object{"blocks": integer(0)}
}

// partitionTriangles maps the triangles of a skinned Skyrim SE shape through their partitions' vertex maps.
func partitionTriangles(mesh *nif.File, b block.Block, q *quirks) ([]block.Triangle, bool) {
	partitions := partitionsOf(mesh, b)
	if partitions == nil || !q.makes(causePartitionIndices) {
		return nil, false
	}
	var mapped []block.Triangle
	for _, part := range partitions.Partitions {
		for _, t := range part.Triangles {
			if int(slices.Max(t[:])) >= len(part.VertexMap) {
				continue
			}
			t = (block.Triangle{part.VertexMap[t[0]], part.VertexMap[t[1]], part.VertexMap[t[2]]})
			if t[0] != t[1] && t[1] != t[2] && t[0] != t[2] {
				mapped = append(mapped, t)
			}
		}
	}
	return mapped, true
}

func countArchivedMeshes(ctx context.Context, f *sweep.File, entries []bsa.Entry, q *quirks) meshCounts {
	total := noMeshes()
	sweep.Entries(ctx, f, entries, func(entry *sweep.File) meshCounts { return countMesh(entry, q) }, total.add)
	return total
}

// countMesh counts a mesh that cannot be read as a file with no blocks that is not clean.
func countMesh(f *sweep.File, q *quirks) meshCounts {
	if f.Err == nil {
		if mesh, err := f.Mesh(); err == nil {
			return countBlocks(f, mesh, q)
		}
	}
	failed := noMeshes()
	failed.Files = 1
	return failed
}

func countBlocks(f *sweep.File, mesh *nif.File, q *quirks) meshCounts {
	data, _ := f.Bytes() // they were loaded to parse the mesh
	counts := noMeshes()
	counts.Files = 1
	for i, size := range mesh.Header.BlockSizes {
		if i < len(mesh.Spans) && mesh.Spans[i].Size != int64(size) && q.makes(causeHeaderBlockSize) {
			counts.misplaced = true
		}
	}
	for i, read := range blocksRead(mesh, data, q) {
		name := block.TypeOf(mesh.Blocks[i])
		counts.Blocks++
		if read {
			counts.Types[engine.TypeName(name)]++
		} else {
			counts.UnknownBlocks++
			counts.Unknown[describe.Text(name)]++
		}
	}
	if counts.Blocks == len(mesh.Blocks) && counts.UnknownBlocks == 0 {
		*counts.Clean = 1
	}
	return counts
}

// blocksRead says, for each block that a reader gets to, whether it decodes that block.
func blocksRead(mesh *nif.File, data []byte, q *quirks) []bool {
	h := &mesh.Header
	read := make([]bool, 0, len(mesh.Blocks))
	for i, b := range mesh.Blocks {
		_, raw := b.(*block.Unknown)
		mistake := refusedFor(h.Version, b)
		refused := mistake != "" && q.makes(mistake)
		if refused && h.BlockSizes == nil {
			return read
		}
		read = append(read, !raw && !refused)
		if readShort(h.Version, b) && q.makes(causeMorrowindBlocks) {
			return read
		}
		if h.BlockSizes != nil && mesh.Spans[i].Size != int64(h.BlockSizes[i]) && q.makes(causeHeaderBlockSize) {
			return append(read, readAtStatedOffsets(mesh, data, i)...)
		}
	}
	return read
}

// refusedFor returns the mistake for which the engine refuses a sound block, or "".
func refusedFor(v nif.Version, b block.Block) Cause {
	switch {
	case engine.Lacks(block.TypeOf(b)):
		return causeMissingBlockType
	case v.Stream == fallout4Stream && block.As[block.BhkRigidBody](b) != nil:
		return causeRigidBody
	}
	switch b := b.(type) {
	case *block.NiFloatData:
		return refusedKeys(b.Data)
	case *block.NiPosData:
		return refusedKeys(b.Data)
	case *block.NiColorData:
		return refusedKeys(b.Data)
	case *block.NiBoolData:
		return refusedKeys(b.Data)
	case *block.NiTransformData:
		return cmp.Or(refusedKeys(b.Rotations), refusedKeys(b.Translations), refusedKeys(b.Scales))
	}
	return ""
}

func refusedKeys[T any](group block.KeyGroup[T]) Cause {
	if len(group.Keys) > 0 && group.Type == 0 {
		return causeKeyType
	}
	return ""
}

const (
	fallout4Stream   = 130
	morrowindVersion = 0x04000002
)

// readShort reports whether the engine stops before the end of a Morrowind block: 2 bytes early in each texture
// slot, 8 in each particle, and before a texture effect's list of nodes.
func readShort(v nif.Version, b block.Block) bool {
	if v.File != morrowindVersion {
		return false
	}
	switch b := b.(type) {
	case *block.NiTexturingProperty:
		return cmp.Or(b.Base, b.Dark, b.Detail, b.Gloss, b.Glow, b.Bump, b.Decals[0]) != nil
	case *block.NiParticleSystemController:
		return len(b.Particles) > 0
	case *block.NiTextureEffect:
		return true
	}
	return false
}

// readAtStatedOffsets decodes the blocks after one whose size is wrong, each where the header's sizes put it.
func readAtStatedOffsets(mesh *nif.File, data []byte, wrong int) []bool {
	h := &mesh.Header
	var decoder block.Decoder
	var read []bool
	at := mesh.Spans[wrong].Offset + int64(h.BlockSizes[wrong])
	for i := wrong + 1; i < len(mesh.Blocks) && at <= int64(len(data)); i++ {
		decoder.Reset(h.Version, data, block.NewStringTable(h.Strings))
		_, err := decoder.Decode(block.TypeOf(mesh.Blocks[i]), int(at))
		read = append(read, err == nil)
		at += int64(h.BlockSizes[i])
	}
	return read
}
