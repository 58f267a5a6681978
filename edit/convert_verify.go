package edit

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// The most by which packing may move a value: half a step of a byte, and a little for arithmetic.
const (
	directionTolerance = 1.01 / 255
	colorTolerance     = 0.51 / 255
)

// parsedMesh is a file with the bytes that it was read from.
type parsedMesh struct {
	*nif.File
	data []byte
}

// bytesOf returns a block as it is stored.
func (m parsedMesh) bytesOf(index int) []byte {
	span := m.Spans[index]
	return m.data[span.Offset:][:span.Size]
}

// verify reads the result as any reader would, and compares it with the input.
func (c *meshConverter) verify(input, result []byte) error {
	original, errOriginal := nif.Parse(input)
	converted, errConverted := nif.Parse(result)
	if err := cmp.Or(errOriginal, errConverted); err != nil {
		return err
	}
	before, after := parsedMesh{original, input}, parsedMesh{converted, result}
	isOdd := func(span nif.Span) bool { return span.Status != nif.Clean }
	switch {
	case len(after.Blocks) != len(c.file.Blocks) || slices.ContainsFunc(after.Spans, isOdd):
		return errors.New("its blocks are not all there")
	case !slices.Equal(before.Header.Strings, after.Header.Strings):
		return errors.New("its strings differ")
	}
	for index, b := range before.Blocks {
		if err := c.verifyBlock(before, after, index); err != nil {
			return fmt.Errorf("%s: %w", blockLabel(index, b), err)
		}
	}
	return c.verifyShapes(converted)
}

// verifyBlock compares a block that was kept byte for byte. Of one that was replaced it compares the links, and the
// name, flags and transform.
func (c *meshConverter) verifyBlock(before, after parsedMesh, index int) error {
	if c.moved[index] < 0 {
		return nil
	}
	old := before.Blocks[index]
	links, err := block.Links(old, before.Header.Version)
	if err != nil {
		return err
	}
	want, got := slices.Clone(before.bytesOf(index)), after.bytesOf(c.moved[index])
	for _, link := range links {
		if link.Index >= 0 {
			binary.LittleEndian.PutUint32(want[link.Offset:], uint32(c.moved[link.Index]))
		}
	}
	if !c.replaced[index] {
		if !bytes.Equal(want, got) {
			return errors.New("its bytes differ")
		}
		return nil
	}
	if object := block.As[block.NiAVObject](old); object != nil {
		const fixedFields = 72 // the name, a count, the controller, flags, the transform and the collision object
		if !bytes.HasPrefix(got, want[:fixedFields+4*len(object.ExtraData)]) {
			return errors.New("its name, flags, transform or extra data differ")
		}
	}
	return c.verifyLinks(before.File, links, after.File, c.moved[index])
}

// verifyLinks checks that a new block leads to all that the old one led to, apart from data and skins.
func (c *meshConverter) verifyLinks(before *nif.File, links []block.Link, after *nif.File, index int) error {
	got, err := block.Links(after.Blocks[index], after.Header.Version)
	linked := map[int]bool{}
	for _, link := range got {
		linked[link.Index] = true
	}
	for _, link := range links {
		switch before.Block(link.Index).(type) {
		case nil, *block.NiTriShapeData, *block.NiTriStripsData:
		case *block.NiSkinInstance, *block.BSDismemberSkinInstance, *block.NiSkinData, *block.NiSkinPartition:
		default:
			if !linked[c.moved[link.Index]] {
				return fmt.Errorf("its link to block %d is lost", link.Index)
			}
		}
	}
	return err
}

func (c *meshConverter) verifyShapes(converted *nif.File) error {
	scene, err := converted.Scene()
	if err != nil {
		return err
	}
	for _, change := range c.changes {
		want, node := c.shapes[change.Block], scene.Node(c.moved[change.Block])
		if want == nil {
			continue
		}
		got, err := readShape(converted, nif.Shape{Node: node})
		if err == nil {
			err = want.compare(got)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", blockLabel(node.Block, node.Object), err)
		}
	}
	return nil
}

// compare returns an error if got differs from s by more than the rounding of packed vertices.
func (s *shapeContent) compare(got *shapeContent) error {
	sameUV := func(a, b block.Vec2) bool {
		return within([]float32{nearestHalf(a[0]), nearestHalf(a[1])}, b[:], 0)
	}
	sameColor := func(a, b block.Color4) bool { return within(a[:], b[:], colorTolerance) }
	samePoint := func(a, b block.Vec3) bool { return within(a[:], b[:], 0) }
	sameDirection := func(a, b block.Vec3) bool { return within(a[:], b[:], directionTolerance) }
	sameSegment := func(a, b block.Segment) bool {
		return a.Flags == b.Flags && a.StartIndex == b.StartIndex && a.NumTriangles == b.NumTriangles
	}
	sphere := func(s block.Sphere) []float32 { return append(s.Center[:], s.Radius) }
	for _, part := range []struct {
		name string
		same bool
	}{
		{"positions", slices.EqualFunc(s.positions, got.positions, samePoint)},
		{"normals", slices.EqualFunc(s.normals, got.normals, sameDirection)},
		{"tangents", slices.EqualFunc(s.tangents, got.tangents, sameDirection)},
		{"bitangents", slices.EqualFunc(s.bitangents, got.bitangents, sameDirection)},
		{"texture coordinates", slices.EqualFunc(s.uvs, got.uvs, sameUV)},
		{"colours", slices.EqualFunc(s.colors, got.colors, sameColor)},
		{"eyes", within(s.eyeSides, got.eyeSides, 0)},
		{"triangles", slices.Equal(s.triangles, got.triangles)},
		{"segments", slices.EqualFunc(s.segments, got.segments, sameSegment)},
		{"bounds", within(sphere(s.bound), sphere(got.bound), 0)},
		{"weights or partitions", s.skin.isNear(got.skin)},
	} {
		if !part.same {
			return fmt.Errorf("its %s differ", part.name)
		}
	}
	return nil
}

// isNear compares two skins, either of which may be nil. A vertex that no triangle uses has no weights to compare,
// because the original Skyrim keeps them in the partitions.
func (k *skinContent) isNear(got *skinContent) bool {
	if k == nil || got == nil {
		return k == got
	}
	return slices.Equal(k.bodyParts, got.bodyParts) && slices.EqualFunc(k.parts, got.parts, func(a, b skinPart) bool {
		isOff := func(vertex uint16) bool { return !k.weights[vertex].isNear(got.weights[vertex]) }
		return slices.Equal(a.triangles, b.triangles) && a.old.LODLevel == b.old.LODLevel &&
			!slices.ContainsFunc(b.old.VertexMap, isOff)
	})
}

// within reports whether two lists have the same numbers, to a tolerance. Two NaNs count as the same.
func within(a, b []float32, tolerance float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool {
		return x == y || magnitude(x-y) <= tolerance || math.IsNaN(float64(x)) && math.IsNaN(float64(y))
	})
}
