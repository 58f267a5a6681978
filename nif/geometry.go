package nif

import (
	"encoding/binary"
	"math"

	"github.com/byrokit/byrokit/nif/block"
)

// Geometry is a shape's vertices and triangles in its own space, wherever and however the file stores them. Each array
// of vertices is nil or as long as Positions. Numbers are as stored: directions are not normalised, and any may be NaN.
// The arrays may be the file's own, so copy one before changing it.
type Geometry struct {
	Positions []block.Vec3
	Normals   []block.Vec3
	// Tangents follow dP/du, and dP/dv follows w times the cross product of normal and tangent. See also
	// StoredTangents.
	Tangents []block.Vec4
	UVs      []block.Vec2 // the first set
	UVs2     []block.Vec2 // the second set of Starfield's geometry
	Colors   []block.Color4

	// Triangles have three different indices, all in range.
	Triangles []block.Triangle
	// Invalid holds the triangles that were left out for naming a vertex that the shape lacks.
	Invalid []block.Triangle

	Skin       *Skin       // nil unless the shape follows bones
	Partitions []Partition // of a skin, or else the segments of a shape

	src  source
	room room
}

// room is the arrays that a Geometry has allocated, as against those that it shares with the file.
type room struct {
	positions, normals []block.Vec3
	tangents           []block.Vec4
	colors             []block.Color4
	triangles          []block.Triangle
	joints             [][4]uint16
	weights            [][4]float32
}

// reuse returns n items of an array, which it enlarges if need be. They may hold old values.
func reuse[T any](array *[]T, n int) []T {
	if cap(*array) < n {
		*array = make([]T, max(n, 2*cap(*array)))
	}
	return (*array)[:n:n]
}

// NoPart is the body part of a partition that has none.
const NoPart = -1

// Partition is some of a shape's triangles.
type Partition struct {
	BodyPart  int // that of a dismember skin or of a Fallout 4 sub-segment, or NoPart
	Triangles []block.Triangle
}

// Geometry decodes the shape's geometry. It is empty if the file holds none, as with Fallout 4's precombined meshes and
// Starfield's external ones, for which see [Shape.GeometryFrom]. [File.Check] says what is wrong with it.
func (s Shape) Geometry() *Geometry {
	g := new(Geometry)
	s.GeometryInto(g)
	return g
}

// GeometryInto is like [Shape.Geometry], but overwrites g and its arrays. That is faster when going through many
// shapes.
func (s Shape) GeometryInto(g *Geometry) {
	*g = Geometry{src: s.source(), room: g.room}
	g.decode()
}

// decode fills g from its source.
func (g *Geometry) decode() {
	switch src := &g.src; {
	case src.numVertices() == 0:
		g.Skin = src.bones()
		return
	case src.data != nil:
		g.fromData(src.data)
	case src.meshData != nil:
		g.fromMeshData(src.meshData)
	default:
		g.fromPacked(src.packed)
	}
	g.addTriangles()
	g.Skin = g.src.bones()
	if g.Skin != nil {
		g.src.weigh(g.Skin, &g.room)
	}
}

// whole returns items if there are n of them, and otherwise nil.
func whole[T any](items []T, n int) []T {
	if len(items) != n {
		return nil
	}
	return items
}

// convert returns f of each item if there are n of them, and otherwise nil.
func convert[From, To any](items []From, n int, f func(From) To) []To {
	if len(items) != n {
		return nil
	}
	out := make([]To, n)
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func (g *Geometry) fromData(d *block.NiGeometryData) {
	n := len(d.Vertices)
	g.Positions, g.Normals, g.Colors = d.Vertices, whole(d.Normals, n), whole(d.Colors, n)
	if len(d.UVSets) > 0 {
		g.UVs = whole(d.UVSets[0], n)
	}
	if alongV, alongU := g.StoredTangents(); alongU != nil && g.Normals != nil {
		g.Tangents = reuse(&g.room.tangents, n)
		for i := range g.Tangents {
			u, v := &alongU[i], &alongV[i]
			setTangent(&g.Tangents[i], &g.Normals[i], u[0], u[1], u[2], v[0], v[1], v[2])
		}
	}
}

// setTangent takes components, because Go keeps arrays in memory and numbers in registers.
func setTangent(t *block.Vec4, n *block.Vec3, ux, uy, uz, vx, vy, vz float32) {
	side := (n[1]*uz-n[2]*uy)*vx + (n[2]*ux-n[0]*uz)*vy + (n[0]*uy-n[1]*ux)*vz
	const one, sign = 0x3F800000, 1 << 31
	t[0], t[1], t[2], t[3] = ux, uy, uz, math.Float32frombits(one|math.Float32bits(side)&sign)
}

// signed and fraction hold the values of bytes that span -1 to 1 and 0 to 1.
var signed, fraction = func() (signed, fraction [256]float32) {
	for b := range signed {
		signed[b], fraction[b] = block.PackedVector{3: uint8(b)}.W(), float32(b)/255
	}
	return signed, fraction
}()

func (g *Geometry) fromPacked(d *block.VertexData) {
	n := g.src.numVertices()
	g.Positions = d.Positions
	if len(g.src.dynamic) > 0 {
		g.Positions = reuse(&g.room.positions, n)
		for i := range g.Positions {
			g.Positions[i] = block.Vec3(g.src.dynamic[i][:3])
		}
	}
	g.UVs = whole(d.UVs, n)
	if len(d.Normals) == n {
		g.Normals = reuse(&g.room.normals, n)
		for i := range g.Normals {
			out, p := &g.Normals[i], &d.Normals[i]
			out[0], out[1], out[2] = signed[p[0]], signed[p[1]], signed[p[2]]
		}
	}
	if g.Normals != nil && len(d.Tangents) == n {
		g.Tangents = reuse(&g.room.tangents, n)
		for i := range g.Tangents {
			v := &d.Tangents[i]
			setTangent(&g.Tangents[i], &g.Normals[i], g.src.bitangentX(i), signed[d.Normals[i][3]], signed[v[3]],
				signed[v[0]], signed[v[1]], signed[v[2]])
		}
	}
	if len(d.Colors) == n {
		g.Colors = reuse(&g.room.colors, n)
		for i := range g.Colors {
			out, c := &g.Colors[i], &d.Colors[i]
			out[0], out[1], out[2], out[3] = fraction[c[0]], fraction[c[1]], fraction[c[2]], fraction[c[3]]
		}
	}
}

func (src *source) bitangentX(vertex int) float32 {
	if vertex < len(src.dynamic) {
		return src.dynamic[vertex][3]
	} else if vertex < len(src.packed.BitangentX) {
		return src.packed.BitangentX[vertex]
	}
	return 0
}

// StoredTangents returns the two arrays under the format's names, which are the reverse of the usual: its tangent
// follows dP/dv and its bitangent dP/du. Both are nil if the file has none.
func (g *Geometry) StoredTangents() (tangents, bitangents []block.Vec3) {
	n, src := len(g.Positions), &g.src
	switch {
	case n == 0:
	case src.data != nil && len(src.data.Tangents) == n && len(src.data.Bitangents) == n:
		return src.data.Tangents, src.data.Bitangents
	case src.data != nil:
		return src.oblivionTangents(n)
	case src.packed != nil && g.Tangents != nil:
		return convert(src.packed.Tangents, n, block.PackedVector.Vec3), convert(g.Tangents, n, block.Vec4.Vec3)
	}
	return nil, nil
}

func (src *source) oblivionTangents(n int) (tangents, bitangents []block.Vec3) {
	extra := extraData(src, func(b *block.NiBinaryExtraData) bool {
		return b.Name == "Tangent space (binormal & tangent vectors)" && len(b.Data) == 24*n
	})
	if extra == nil {
		return nil, nil
	}
	both := make([]block.Vec3, 2*n)
	for i := range both {
		for k := range both[i] {
			both[i][k] = math.Float32frombits(binary.LittleEndian.Uint32(extra.Data[12*i+4*k:]))
		}
	}
	return both[:n:n], both[n:]
}

func (g *Geometry) addTriangles() {
	src := &g.src
	own := src.ownTriangles()
	g.Triangles, g.Invalid = sift(own, len(g.Positions))
	var parts []block.BodyPart
	if skin, ok := src.skin.(*block.BSDismemberSkinInstance); ok {
		parts = skin.Parts
	}
	for i := range src.partitions() {
		valid, invalid := sift(src.partitionTriangles(&src.partition.Partitions[i]), len(g.Positions))
		p := Partition{BodyPart: NoPart, Triangles: valid}
		if i < len(parts) {
			p.BodyPart = int(parts[i].Part)
		}
		g.Partitions = append(g.Partitions, p)
		if len(own) > 0 {
			continue
		}
		if i == 0 {
			g.room.triangles = g.room.triangles[:0]
		}
		g.room.triangles = append(g.room.triangles, valid...)
		g.Triangles, g.Invalid = g.room.triangles, append(g.Invalid, invalid...)
	}
	if g.Partitions == nil {
		g.addSegments(own)
	}
}

// sift drops triangles without area and sets apart those out of range. It copies only if it finds one.
func sift(triangles []block.Triangle, vertices int) (valid, invalid []block.Triangle) {
	first := 0
	for ; first < len(triangles); first++ {
		t := &triangles[first]
		if t[0] == t[1] || t[1] == t[2] || t[0] == t[2] || int(max(t[0], t[1], t[2])) >= vertices {
			break
		}
	}
	if first == len(triangles) {
		return triangles, nil
	}
	valid = append(make([]block.Triangle, 0, len(triangles)), triangles[:first]...)
	for _, t := range triangles[first:] {
		switch {
		case degenerate(t):
		case inRange(t, vertices):
			valid = append(valid, t)
		default:
			invalid = append(invalid, t)
		}
	}
	return valid, invalid
}

// addSegments makes a partition of each segment, or of each of its sub-segments. A triangle that several of them take
// in goes to the first alone.
func (g *Geometry) addSegments(triangles []block.Triangle) {
	var segments []block.Segment
	var parts []block.SegmentPart
	switch shape := g.src.shape.Object.(type) {
	case *block.BSSegmentedTriShape:
		segments = shape.Segments
	case *block.BSSubIndexTriShape:
		segments = shape.Segments
		if shape.Shared != nil {
			parts = shape.Shared.Parts
		}
	}
	done, total := uint64(0), uint64(len(triangles))
	add := func(start, count uint32, part int) {
		first := min(max(uint64(start/3), done), total)
		end := min(max(uint64(start/3)+uint64(count), first), total)
		valid, _ := sift(triangles[first:end:end], len(g.Positions))
		g.Partitions = append(g.Partitions, Partition{part, valid})
		if end > first {
			done = end
		}
	}
	entry := 0 // parts lists each segment and then its sub-segments
	for _, segment := range segments {
		entry++
		if len(segment.SubSegments) == 0 {
			add(segment.StartIndex, segment.NumTriangles, NoPart)
		}
		for _, sub := range segment.SubSegments {
			part := NoPart
			if entry < len(parts) && parts[entry].UserIndex >= firstBodySlot {
				part = int(parts[entry].UserIndex)
			}
			add(sub.StartIndex, sub.NumTriangles, part)
			entry++
		}
	}
}

// firstBodySlot is the least number that names a body slot. A sub-segment with a smaller one is merely numbered.
const firstBodySlot = 30
