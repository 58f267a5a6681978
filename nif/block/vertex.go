package block

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/byrokit/byrokit/field"
)

// VertexFlags say what a packed vertex holds.
type VertexFlags uint16

// The parts of a packed vertex.
const (
	VertexPosition VertexFlags = 1 << iota
	VertexUV
	VertexUV2
	VertexNormal
	VertexTangent
	VertexColor
	VertexSkinned
	VertexLandscape
	VertexEye
	VertexInstance
	// VertexFullPrecision makes positions float32 from Fallout 4 on. In Skyrim SE they always are.
	VertexFullPrecision
)

// String returns the names of the flags that are set.
func (f VertexFlags) String() string {
	return joinFlags(bitNames(uint64(f), []string{
		"position", "uv", "uv2", "normal", "tangent", "color", "skinned", "landscape", "eye", "instance",
		"full_precision",
	}))
}

// VertexDesc describes a packed vertex: its size, where its parts lie, and which it has.
type VertexDesc uint64

// The positions within a VertexDesc of its 4-bit fields, which count 32-bit words.
const (
	descStride, descUV, descNormal, descTangent, descColor, descSkin, descEye = 0, 8, 16, 20, 24, 28, 36
	descFlags                                                                 = 44
)

// Flags returns the parts that each vertex has.
func (d VertexDesc) Flags() VertexFlags { return VertexFlags(d >> descFlags) }

// Stride returns the stated size of a vertex in bytes.
func (d VertexDesc) Stride() int { return d.bytes(descStride) }

func (d VertexDesc) bytes(shift int) int { return int(d>>shift&15) * 4 }

// String returns the stride and the flags.
func (d VertexDesc) String() string {
	return strconv.Itoa(d.Stride()) + " bytes: " + d.Flags().String()
}

// PackedVector is a direction in three bytes, and in the fourth one component of the bitangent.
type PackedVector [4]uint8

// Vec3 returns the direction, not normalised.
func (p PackedVector) Vec3() Vec3 { return Vec3{unitTable[p[0]], unitTable[p[1]], unitTable[p[2]]} }

// W returns the fourth component, from -1 to 1.
func (p PackedVector) W() float32 { return unitTable[p[3]] }

// Pack returns the nearest PackedVector to components from -1 to 1.
func Pack(v Vec3, w float32) (p PackedVector) {
	for i, c := range v.Vec4(w) {
		p[i] = uint8(math.Round((float64(max(-1, min(c, 1))) + 1) / 2 * 255))
	}
	return p
}

var unitTable = func() (table [256]float32) {
	for b := range table {
		table[b] = float32(float64(b)/255*2 - 1)
	}
	return table
}()

// VertexData is packed vertices, unpacked into one array for each part. An array is nil unless the [VertexDesc] has
// its flag. Halves are widened exactly, and writing rounds to the nearest.
type VertexData struct {
	Positions   []Vec3
	BitangentX  []float32 // the fourth component of each position, even without tangents; may be left nil
	UVs         []Vec2
	Normals     []PackedVector // W is the bitangent's y
	Tangents    []PackedVector // W is the bitangent's z; there are none without normals
	Colors      [][4]uint8
	Weights     [][4]float32
	BoneIndices [][4]uint8 // into the skin's bones, not a partition's
	EyeData     []float32
	// Extra is what each vertex holds in turn beyond the parts above, where the stride leaves room for more. Nothing
	// public says what second UVs and landscape data look like, so they end up here.
	Extra []byte

	skipped, skippedPositions int // the vertices and positions that an outline has passed over
}

// Len returns the number of vertices.
func (d *VertexData) Len() int {
	return max(d.skipped, len(d.Positions), len(d.UVs), len(d.Normals), len(d.Colors), len(d.Weights), len(d.EyeData))
}

// NumPositions returns the length of Positions, or what it would be without [Decoder.Outline].
func (d *VertexData) NumPositions() int { return max(d.skippedPositions, len(d.Positions)) }

// Describe returns the descriptor of the arrays that d has, plus more flags such as [VertexFullPrecision].
func (d *VertexData) Describe(v Version, more VertexFlags) VertexDesc {
	for flag, n := range map[VertexFlags]int{
		VertexPosition: len(d.Positions), VertexUV: len(d.UVs), VertexNormal: len(d.Normals),
		VertexTangent: len(d.Tangents),
		VertexColor:   len(d.Colors), VertexSkinned: len(d.Weights), VertexEye: len(d.EyeData),
	} {
		if n > 0 {
			more |= flag
		}
	}
	desc := VertexDesc(more) << descFlags
	l := packedFormat(v, desc)
	for part, at := range l.at {
		desc |= VertexDesc(max(at, 0)/4) << vertexParts[part].shift
	}
	return desc | VertexDesc(l.stride/4)
}

// The parts that follow the position.
const (
	partUV = iota
	partNormal
	partTangent
	partColor
	partSkin
	partEye
)

var vertexParts = [...]struct {
	flags       VertexFlags
	shift, size int
}{
	{VertexUV, descUV, 4}, {VertexNormal, descNormal, 4}, {VertexNormal | VertexTangent, descTangent, 4},
	{VertexColor, descColor, 4}, {VertexSkinned, descSkin, 12}, {VertexEye, descEye, 4},
}

// vertexFormat gives the byte offsets within a vertex.
type vertexFormat struct {
	stride    int
	component int // the size of each of the position's components, or 0
	fourth    int // where the last of them lies
	at        [len(vertexParts)]int
	gaps      []int // the bytes that no part takes
}

// packedFormat returns the format that the flags alone imply. The descriptor's offsets are often left wrong by tools.
func packedFormat(v Version, desc VertexDesc) vertexFormat {
	var l vertexFormat
	flags := desc.Flags()
	if flags&VertexPosition != 0 {
		l.component = 4
		if v.hasHalfPositions() && flags&VertexFullPrecision == 0 {
			l.component = 2
		}
	}
	l.fourth, l.stride = 3*l.component, 4*l.component
	for i, part := range vertexParts {
		l.at[i] = -1
		if flags&part.flags == part.flags {
			l.at[i], l.stride = l.stride, l.stride+part.size
		}
	}
	return l
}

// widened returns the format that the descriptor's own stride and offsets give, if they leave gaps and make sense.
func (l vertexFormat) widened(desc VertexDesc) (vertexFormat, bool) {
	if desc.Stride() <= l.stride {
		return l, false
	}
	wide, end := l, 4*l.component
	wide.stride = desc.Stride()
	skip := func(from, to int) {
		for ; from < to; from++ {
			wide.gaps = append(wide.gaps, from)
		}
	}
	for i, part := range vertexParts {
		if l.at[i] < 0 {
			continue
		}
		at := desc.bytes(part.shift)
		if at < end || at+part.size > wide.stride {
			return l, false
		}
		if i == partUV && l.component == 4 {
			// More floats after the position come before the bitangent's x.
			wide.fourth = at - 4
			skip(l.fourth, wide.fourth)
		} else {
			skip(end, at)
		}
		wide.at[i], end = at, at+part.size
	}
	skip(end, wide.stride)
	return wide, true
}

// shape returns the fields of one vertex.
func (l *vertexFormat) shape() *shape {
	vertex, end := &shape{size: l.stride}, 0
	skipTo := func(at int) {
		if at > end {
			gap := shape{name: "extra_" + strconv.Itoa(end), size: at - end}
			gap.stored, gap.traits = field.Bytes, field.Undecoded
			vertex.parts, end = append(vertex.parts, gap), at
		}
	}
	add := func(at int, parts ...shape) {
		if at < 0 {
			return
		}
		skipTo(at)
		for _, part := range parts {
			vertex.parts, end = append(vertex.parts, part), end+part.size
		}
	}
	half, float := leafShape(field.F16, nil), leafShape(field.F32, nil)
	octet, unit := leafShape(field.U8, nil), leafShape(field.U8, unitByte)
	if component := map[int]*shape{2: half, 4: float}[l.component]; component != nil {
		add(0, vectorShape(component, "xyz").named("position"))
		add(l.fourth, component.named("bitangent_x"))
	}
	add(l.at[partUV], vectorShape(half, "uv").named("uv"))
	add(l.at[partNormal], vectorShape(unit, "xyz").named("normal"), unit.named("bitangent_y"))
	add(l.at[partTangent], vectorShape(unit, "xyz").named("tangent"), unit.named("bitangent_z"))
	add(l.at[partColor], vectorShape(octet, "rgba").named("color"))
	add(l.at[partSkin], listShape(half, 4).named("weights"), listShape(octet, 4).named("bone_indices"))
	add(l.at[partEye], float.named("eye_data"))
	skipTo(l.stride)
	return vertex
}

// formatFor returns the format in which d is written.
func (d *VertexData) formatFor(v Version, desc VertexDesc) vertexFormat {
	l := packedFormat(v, desc)
	if len(d.Extra) > 0 {
		l, _ = l.widened(desc)
	}
	return l
}

// layout reads or writes n vertices. Each part is a column of the bytes, so that the loops stay tight.
func (d *VertexData) layout(s *stream, l *vertexFormat, n int) {
	c := columns{stream: s, stride: l.stride, n: n}
	if s.writing {
		if have := d.Len(); have != n && have > 0 {
			s.failf("there are %d vertices where the block's other fields call for %d", have, n)
			return
		}
		start := len(s.data)
		s.data = append(s.data, make([]byte, n*l.stride)...)
		c.raw = s.data[start:]
	} else {
		c.raw = s.take(n * l.stride)
	}
	if s.err != nil {
		return
	}
	if s.recording() {
		s.recorder.vertices(placeOf(d), l, n)
	}
	if at := l.at[partSkin]; at >= 0 {
		column(c, &d.Weights, at, halfColumn)
		column(c, &d.BoneIndices, at+8, copyColumn)
	}
	if s.outline {
		d.skip(l, n)
		return
	}
	position, fourth, move := 0, l.fourth, copyColumn
	switch l.component {
	case 0:
		position, fourth = -1, -1
	case 2:
		move = halfColumn
	}
	column(c, &d.Positions, position, move)
	if !s.writing || d.BitangentX != nil && fourth >= 0 {
		column(c, &d.BitangentX, fourth, move)
	}
	column(c, &d.UVs, l.at[partUV], halfColumn)
	column(c, &d.Normals, l.at[partNormal], copyColumn)
	column(c, &d.Tangents, l.at[partTangent], copyColumn)
	column(c, &d.Colors, l.at[partColor], copyColumn)
	column(c, &d.EyeData, l.at[partEye], copyColumn)
	if len(l.gaps) > 0 {
		c.gaps(&d.Extra, l.gaps)
	}
}

// skip keeps only the number of the vertices.
func (d *VertexData) skip(l *vertexFormat, n int) {
	if l.stride > 0 {
		d.skipped = n
	}
	if l.component > 0 {
		d.skippedPositions = n
	}
}

// columns is n interleaved vertices.
type columns struct {
	*stream
	raw       []byte
	stride, n int
}

// column reads or writes the part at an offset, unless that is negative. move is given the part's array as bytes.
func column[T any](c columns, p *[]T, at int, move func(c columns, array []byte, at int)) {
	switch {
	case at < 0:
		if c.writing && len(*p) > 0 {
			c.failf("the vertex descriptor lacks the flag for a %T", *p)
		}
		return
	case c.writing:
		requireLength(c.stream, p, c.n)
	default:
		*p = alloc[T](c.stream, c.n)
	}
	if c.err == nil && c.n > 0 {
		move(c, bytesOf(*p), at)
	}
}

func copyColumn(c columns, array []byte, at int) {
	size, raw, stride := len(array)/c.n, c.raw[at:], c.stride
	switch {
	case c.writing:
		for i := range c.n {
			copy(raw[i*stride:], array[i*size:][:size])
		}
	case size == 4:
		gather(view[[4]byte](array), raw, stride)
	default:
		gather(view[[12]byte](array), raw, stride)
	}
}

// gather fills out with the values that lie a stride apart in raw.
func gather[T any](out []T, raw []byte, stride int) {
	base := strided[T](raw, len(out), stride)
	for i := range out {
		out[i] = *base.at(i * stride)
	}
}

func halfColumn(c columns, array []byte, at int) {
	floats, raw, stride := view[float32](array), c.raw[at:], c.stride
	width := len(floats) / c.n
	if c.writing {
		for i, f := range floats {
			binary.LittleEndian.PutUint16(raw[i/width*stride+i%width*2:], uint16(ToHalf(f)))
		}
		return
	}
	table := halfTable()
	if width == 2 {
		out, base := view[Vec2](array), strided[[2]Half](raw, c.n, stride)
		for i := range out {
			h := base.at(i * stride)
			out[i][0], out[i][1] = table[h[0]], table[h[1]]
		}
		return
	}
	if width == 4 {
		out, base := view[Vec4](array), strided[[4]Half](raw, c.n, stride)
		for i := range out {
			h, to := base.at(i*stride), &out[i]
			to[0], to[1], to[2], to[3] = table[h[0]], table[h[1]], table[h[2]], table[h[3]]
		}
		return
	}
	for k := range width {
		base := strided[Half](raw[2*k:], c.n, stride)
		for i, from := k, 0; i < len(floats); i, from = i+width, from+stride {
			floats[i] = table[*base.at(from)]
		}
	}
}

func (c columns) gaps(p *[]byte, gaps []int) {
	if c.writing {
		requireLength(c.stream, p, c.n*len(gaps))
	} else {
		*p = alloc[byte](c.stream, c.n*len(gaps))
	}
	for i := 0; i < len(*p) && c.err == nil; i++ {
		at := i/len(gaps)*c.stride + gaps[i%len(gaps)]
		if c.writing {
			c.raw[at] = (*p)[i]
		} else {
			(*p)[i] = c.raw[at]
		}
	}
}
