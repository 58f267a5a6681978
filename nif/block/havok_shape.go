package block

func init() {
	register[BhkSphereShape]("bhkSphereShape")
	register[BhkBoxShape]("bhkBoxShape")
	register[BhkCapsuleShape]("bhkCapsuleShape")
	register[BhkCylinderShape]("bhkCylinderShape")
	register[BhkConvexVerticesShape]("bhkConvexVerticesShape")
	register[BhkMultiSphereShape]("bhkMultiSphereShape")
	register[BhkPlaneShape]("bhkPlaneShape")
	register[BhkTransformShape]("bhkTransformShape", "bhkConvexTransformShape")
	register[BhkConvexSweepShape]("bhkConvexSweepShape")
	register[BhkListShape]("bhkListShape")
	register[BhkConvexListShape]("bhkConvexListShape")
	register[BhkMoppBvTreeShape]("bhkMoppBvTreeShape")
}

// BhkShape is the start of every collision shape.
type BhkShape struct{ Object }

// HavokMaterial says what a surface is made of.
type HavokMaterial struct {
	Unknown uint32 // up to version 10.0.1.2
	ID      uint32 // a number per game and, from Skyrim, the hash of a name
}

func (m *HavokMaterial) layout(s *stream) {
	if s.hasHavokPrefix() {
		numbers(s, &m.Unknown)
	}
	numbers(s, &m.ID)
}

// BhkConvexShape is the start of the simple solids.
type BhkConvexShape struct {
	BhkShape
	Material HavokMaterial
	Radius   float32 // of a shell around the shape
}

func (b *BhkConvexShape) layout(s *stream) {
	b.Material.layout(s)
	numbers(s, &b.Radius)
}

// BhkSphereShape is a sphere: the shell around a point.
type BhkSphereShape struct{ BhkConvexShape }

// BhkBoxShape is a box.
type BhkBoxShape struct {
	BhkConvexShape
	Unused      [2]uint32
	HalfExtents Vec4
}

func (b *BhkBoxShape) layout(s *stream) {
	b.BhkConvexShape.layout(s)
	numbers(s, &b.Unused)
	numbers(s, &b.HalfExtents)
}

// BhkCapsuleShape is a cylinder with round ends.
type BhkCapsuleShape struct {
	BhkConvexShape
	Unused [2]uint32
	Ends   [2]Sphere
}

func (b *BhkCapsuleShape) layout(s *stream) {
	b.BhkConvexShape.layout(s)
	numbers(s, &b.Unused)
	numbers(s, &b.Ends)
}

// BhkCylinderShape is a cylinder with flat ends.
type BhkCylinderShape struct {
	BhkConvexShape
	Unused1        [2]uint32
	Ends           [2]Vec4
	CylinderRadius float32
	Unused2        [3]uint32
}

func (b *BhkCylinderShape) layout(s *stream) {
	b.BhkConvexShape.layout(s)
	numbers(s, &b.Unused1)
	numbers(s, &b.Ends)
	numbers(s, &b.CylinderRadius)
	numbers(s, &b.Unused2)
}

// BhkConvexVerticesShape is a convex hull.
type BhkConvexVerticesShape struct {
	BhkConvexShape
	Arrays   [2]HavokArray
	Vertices []Vec4
	Planes   []Vec4 // an outward normal, and minus the distance from the origin
}

func (b *BhkConvexVerticesShape) layout(s *stream) {
	b.BhkConvexShape.layout(s)
	numbers(s, &b.Arrays)
	countedArray[uint32](s, &b.Vertices)
	countedArray[uint32](s, &b.Planes)
}

// BhkMultiSphereShape is several spheres.
type BhkMultiSphereShape struct {
	BhkShape
	Material HavokMaterial
	Array    HavokArray
	Spheres  []Sphere
}

func (b *BhkMultiSphereShape) layout(s *stream) {
	b.Material.layout(s)
	numbers(s, &b.Array)
	countedArray[uint32](s, &b.Spheres)
}

// BhkPlaneShape is the part of a plane that lies within a box.
type BhkPlaneShape struct {
	BhkShape
	Material            HavokMaterial
	Unused              [3]uint32
	Plane               Plane
	HalfExtents, Center Vec4
}

func (b *BhkPlaneShape) layout(s *stream) {
	b.Material.layout(s)
	numbers(s, &b.Unused)
	numbers(s, &b.Plane)
	numbers(s, &b.HalfExtents, &b.Center)
}

// BhkTransformShape moves another shape. It is also the struct of bhkConvexTransformShape.
type BhkTransformShape struct {
	BhkShape
	Shape     Ref[BhkShape]
	Material  HavokMaterial
	Radius    float32
	Unused    [2]uint32
	Transform Mat4
}

func (b *BhkTransformShape) layout(s *stream) {
	ref(s, &b.Shape)
	b.Material.layout(s)
	numbers(s, &b.Radius)
	numbers(s, &b.Unused)
	numbers(s, &b.Transform)
}

// BhkConvexSweepShape is the space that another shape sweeps through.
type BhkConvexSweepShape struct {
	BhkShape
	Shape    Ref[BhkShape]
	Material HavokMaterial
	Radius   float32
	Unknown  Vec3
}

func (b *BhkConvexSweepShape) layout(s *stream) {
	ref(s, &b.Shape)
	b.Material.layout(s)
	numbers(s, &b.Radius)
	numbers(s, &b.Unknown)
}

// BhkListShape is several shapes.
type BhkListShape struct {
	BhkShape
	Shapes   []Ref[BhkShape]
	Material HavokMaterial
	Arrays   [2]HavokArray
	Filters  []CollisionFilter
}

func (b *BhkListShape) layout(s *stream) {
	refs(s, &b.Shapes)
	b.Material.layout(s)
	numbers(s, &b.Arrays)
	countedArray[uint32](s, &b.Filters)
}

// BhkConvexListShape is several convex shapes, taken as their hull from afar.
type BhkConvexListShape struct {
	BhkShape
	Shapes       []Ref[BhkShape]
	Material     HavokMaterial
	Radius       float32
	UnknownInt   uint32
	UnknownFloat float32
	Array        HavokArray
	CacheBounds  bool
	HullDistance float32
}

func (b *BhkConvexListShape) layout(s *stream) {
	refs(s, &b.Shapes)
	b.Material.layout(s)
	numbers(s, &b.Radius)
	numbers(s, &b.UnknownInt)
	numbers(s, &b.UnknownFloat)
	numbers(s, &b.Array)
	s.bool(&b.CacheBounds)
	numbers(s, &b.HullDistance)
}

// BhkMoppBvTreeShape adds a search tree to another shape.
type BhkMoppBvTreeShape struct {
	BhkShape
	Shape     Ref[BhkShape]
	Unused    [3]uint32
	Scale     float32
	Origin    Vec4   // of the tree's grid, and its scale; from version 10.1.0.0
	BuildType uint8  // from Skyrim
	Code      []byte // in Havok's own format
}

func (b *BhkMoppBvTreeShape) layout(s *stream) {
	ref(s, &b.Shape)
	numbers(s, &b.Unused)
	numbers(s, &b.Scale)
	n := count[uint32](s, &b.Code)
	if s.hasHavokLimits() {
		numbers(s, &b.Origin)
	}
	if s.sinceSkyrim() {
		numbers(s, &b.BuildType)
	}
	array(s, &b.Code, n)
}
