package edit

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// shapeContent is what a shape holds, in the layout of neither game. Each array of vertices is nil or as long as
// positions, and may be shared with the file.
type shapeContent struct {
	positions, normals   []block.Vec3
	tangents, bitangents []block.Vec3 // as the format names them: they follow dP/dv and dP/du
	uvs                  []block.Vec2
	colors               []block.Color4
	eyeSides             []float32 // which of a pair of eyes each vertex belongs to, as 0 or 1
	triangles            []block.Triangle
	segments             []block.Segment
	bound                block.Sphere
	skin                 *skinContent // nil unless the shape follows bones

	notes []string
}

func (s *shapeContent) notef(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// readShape returns the content of a shape of either game.
func readShape(file *nif.File, shape nif.Shape) (*shapeContent, error) {
	g := shape.Geometry()
	s := &shapeContent{positions: g.Positions, normals: g.Normals, uvs: g.UVs, colors: g.Colors, triangles: g.Triangles}
	s.tangents, s.bitangents = g.StoredTangents()
	var skin block.Ref[block.NiSkinInstance]
	var packed *block.VertexData
	var err error
	if tri := block.As[block.BSTriShape](shape.Object); tri != nil {
		skin.Set(tri.Skin.Index())
		packed = packedVertices(file, tri)
		err = s.readPacked(tri, packed)
	} else {
		geometry := block.As[block.NiGeometry](shape.Object)
		skin, packed = geometry.Skin, new(block.VertexData)
		err = s.readData(file, geometry.Data)
	}
	if err != nil {
		return nil, err
	}
	switch object := shape.Object.(type) {
	case *block.BSSegmentedTriShape:
		s.segments = object.Segments
	case *block.BSSubIndexTriShape:
		s.segments = object.Segments
	}
	if skin.Index() >= 0 {
		return s, s.readSkin(file, skin, g, packed)
	}
	if len(packed.Weights) > 0 {
		s.notef("its weights are left out, because it has no skin")
	}
	return s, nil
}

// packedVertices returns the vertices that Special Edition draws: those of the skin's partition, if it has any.
func packedVertices(file *nif.File, shape *block.BSTriShape) *block.VertexData {
	if skin := block.As[block.NiSkinInstance](file.Block(shape.Skin.Index())); skin != nil {
		if partition := nif.Get(file, skin.Partition); partition != nil && partition.Vertices.Len() > 0 {
			return &partition.Vertices
		}
	}
	return &shape.Vertices
}

func (s *shapeContent) readPacked(shape *block.BSTriShape, packed *block.VertexData) error {
	n := packed.Len()
	if n == 0 {
		n = int(shape.NumVertices)
	}
	switch {
	case len(packed.Extra) > 0:
		return errors.New("its vertices hold second UVs or landscape data, whose layout is not known")
	case n != len(s.positions):
		return fmt.Errorf("it has %d vertices, but %d positions", n, len(s.positions))
	case packed == &shape.Vertices && len(shape.Triangles) > 0:
		s.triangles = shape.Triangles // with those that have no area, which segments count too
	}
	s.bound = shape.Bound
	if len(packed.EyeData) > 0 {
		s.eyeSides = packed.EyeData
	}
	return nil
}

func (s *shapeContent) readData(file *nif.File, link block.Ref[block.NiGeometryData]) error {
	data := nif.Get(file, link)
	switch b := file.Block(link.Index()).(type) {
	case nil:
		return nil
	case *block.NiTriStripsData:
	case *block.NiTriShapeData:
		if len(b.Triangles) > 0 {
			s.triangles = b.Triangles // with those that have no area, which segments count too
		}
		if len(b.MatchGroups) > 0 {
			s.notef("its lists of vertices that share a normal are left out")
		}
	default:
		return fmt.Errorf("its data is %s, which holds no triangles", blockLabel(link.Index(), b))
	}
	if int(data.NumVertices) != len(s.positions) {
		return fmt.Errorf("it has %d vertices, but %d positions", data.NumVertices, len(s.positions))
	}
	if data.MaterialCRC != 0 {
		s.notef("the material checksum of its data, %#x, is left out", data.MaterialCRC)
	}
	s.bound = data.Bound
	return s.readEyeSides(file, data.AdditionalData)
}

// readEyeSides reads the one kind of additional data that a packed vertex has a place for.
func (s *shapeContent) readEyeSides(file *nif.File, link block.Ref[block.NiAdditionalGeometryData]) error {
	if link.Index() < 0 {
		return nil
	}
	sides := make([]float32, len(s.positions))
	data := nif.Get(file, link)
	if data == nil || !slices.Equal(data.Channels, eyeChannels(len(sides))) || len(data.Buffers) != 1 ||
		data.Buffers[0] == nil || int(data.Buffers[0].Size) != 4*len(sides) || len(data.Buffers[0].Data) != 1 {
		return fmt.Errorf("its %s is not an eye's, and packed vertices have no place for it",
			blockLabel(link.Index(), file.Block(link.Index())))
	}
	s.eyeSides = sides
	return binary.Read(bytes.NewReader(data.Buffers[0].Data[0]), binary.LittleEndian, sides)
}

// eyeChannels describes one float for each of n vertices, as the eyes of a FaceGen head have it.
func eyeChannels(n int) []block.DataChannel {
	return []block.DataChannel{{Type: 1, UnitSize: 4, TotalSize: uint32(4 * n), Stride: 4, Flags: 2}}
}

// eyeData returns the block in which the original Skyrim keeps the eyes' sides.
func (s *shapeContent) eyeData() *block.NiAdditionalGeometryData {
	var raw []byte
	for _, side := range s.eyeSides {
		raw = binary.LittleEndian.AppendUint32(raw, math.Float32bits(side))
	}
	buffer := &block.DataBuffer{
		Size: uint32(len(raw)), Offsets: []uint32{0}, DataSizes: []uint32{4}, Data: [][]byte{raw},
	}
	return &block.NiAdditionalGeometryData{
		NumVertices: uint16(len(s.eyeSides)), Channels: eyeChannels(len(s.eyeSides)),
		Buffers: []*block.DataBuffer{buffer},
	}
}
