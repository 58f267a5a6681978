package audit

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
	"github.com/byrokit/byrokit/scene"
)

const sweetroll = "meshes/clutter/ingredients/sweetroll01.nif"

// specialtyBlocks are the types that the checklist asks after by name.
var specialtyBlocks = []string{
	"BSLODTriShape", "BSMeshLODTriShape", "BSSubIndexTriShape", "BSDynamicTriShape", "BSLagBoneController",
	"BSProceduralLightningController", "BSTreeNode", "BSPackedCombinedGeomDataExtra",
	"BSPackedCombinedSharedGeomDataExtra",
	"BSFadeNode", "BSBlastNode", "BSMultiBoundNode", "BSBehaviorGraphExtraData", "BSBoneLODExtraData",
}

func blockTopic(typeName string) string { return "block-" + typeName }

// auditedMesh is one mesh under audit. Its file is nil if it does not parse.
type auditedMesh struct {
	*ledger
	auditor    *auditor
	file       *nif.File
	name, path string // the path is in lower case
	shapes     []auditedShape
}

// auditedShape is what is kept of a shape once its geometry has been looked at.
type auditedShape struct {
	nif.Shape
	name                string
	vertices, triangles int
	skinned             bool
	material            *scene.Material // nil if the shape has nothing to draw
	textures            []tracedTexture
}

func (a *auditor) seeMesh(l *ledger, f *sweep.File) {
	m := &auditedMesh{ledger: l, auditor: a, name: f.Label(), path: text.Fold(f.DataPath())}
	var warnings []diag.Warning
	err := f.Err
	if err == nil {
		m.file, err = f.Mesh()
	}
	var unclean []string
	if err == nil {
		warnings, err = m.file.Check()
		unclean = m.seeBlocks()
	}
	l.test("meshes-parse", err == nil, "%s%s", m.name, because(err))
	l.test("meshes-clean", err == nil && unclean == nil, "%s%s", m.name, cmp.Or(because(err), suchAs(unclean)))
	l.test("meshes-consistent", err == nil && len(warnings) == 0, "%s%s", m.name,
		cmp.Or(because(err), suchAs(warnings)))
	l.tally("mesh-sources", place(f), 1, countIf(err == nil && unclean == nil), countIf(err == nil && unclean != nil),
		countIf(err != nil))
	for _, w := range warnings {
		l.tally("mesh-warnings", string(w.Code), 1).addExample("%s", m.name)
	}
	if err == nil {
		err = m.seeShapes()
		l.test("meshes-translate", err == nil, "%s%s", m.name, because(err))
	}
	m.seeKind(err)
}

// seeBlocks returns the first block that is not clean, if any.
func (m *auditedMesh) seeBlocks() (unclean []string) {
	for i, b := range m.file.Blocks {
		kind, status := m.auditor.opts.CodePage.Decode(block.TypeOf(b)), m.file.Spans[i].Status
		m.tally("block-types", kind,
			countIf(status == nif.Clean), countIf(status == nif.Recovered), countIf(status == nif.Unknown))
		if status != nif.Clean && unclean == nil {
			unclean = []string{fmt.Sprintf("block %d, %s, is %v", i, kind, status)}
		}
		if slices.Contains(specialtyBlocks, kind) {
			m.test(blockTopic(kind), status == nif.Clean, "%s", m.name)
		}
		if shape := block.As[block.BSTriShape](b); shape != nil {
			m.seeLayout(shape.Desc, &shape.Vertices)
		} else if partition, ok := b.(*block.NiSkinPartition); ok {
			m.seeLayout(partition.Desc, &partition.Vertices)
		}
		m.seeShader(i, status == nif.Clean)
	}
	return unclean
}

func (m *auditedMesh) seeLayout(desc block.VertexDesc, vertices *block.VertexData) {
	if vertices.Len() > 0 {
		layout := desc.String()
		m.test("vertex-layouts", len(vertices.Extra) == 0, "%s (%s)", m.name, layout)
		m.tally("layout-table", layout, 1, vertices.Len()).addExample("%s", m.name)
	}
}

func (m *auditedMesh) seeShapes() error {
	tree, err := m.file.Scene()
	if err != nil {
		return err
	}
	model, err := scene.ModelFromNIF(m.file,
		scene.ModelOptions{Files: m.auditor.files, CodePage: m.auditor.opts.CodePage})
	if err != nil {
		return err
	}
	for _, shape := range tree.Shapes {
		node := &model.Nodes[shape.Index]
		s := auditedShape{Shape: shape, name: fmt.Sprintf("%s #%d", m.name, shape.Block), material: node.Material}
		m.seeGeometry(&s)
		if s.material != nil {
			s.textures = m.resolveTextures(s.material)
			m.seeMaterial(&s)
		}
		m.seeShading(&s)
		m.shapes = append(m.shapes, s)
	}
	return nil
}

// seeKind answers the questions that a mesh's path raises.
func (m *auditedMesh) seeKind(err error) {
	drawn := err == nil && slices.ContainsFunc(m.shapes, func(s auditedShape) bool { return s.triangles > 0 })
	if m.path == sweetroll {
		m.test("sweetroll", drawn, "%s%s", m.name, because(err))
	} else if strings.Contains(m.path, "facegendata/facegeom/") {
		m.test("face-meshes", drawn, "%s%s", m.name, because(err))
	}
	var missing, missingDiffuse []string
	named := false
	for _, s := range m.shapes {
		for _, t := range s.textures {
			named = true
			if !t.found {
				missing = append(missing, t.path)
			}
			if !t.found && t.role == "base_color" {
				missingDiffuse = append(missingDiffuse, t.path)
			}
		}
	}
	if named {
		m.test("mesh-textures", missing == nil, "%s%s", m.name, suchAs(missing))
	}
	switch path.Ext(m.path) {
	case ".btr":
		m.seeLOD("terrain-lod", drawn, missingDiffuse, err)
	case ".bto":
		m.seeLOD("object-lod", drawn, missingDiffuse, err)
	}
	if drawn {
		m.offerTraces(missing == nil)
	}
}

// seeLOD looks at a mesh of distant land or objects, which is named World.Level.X.Y.
func (m *auditedMesh) seeLOD(id string, drawn bool, missingDiffuse []string, err error) {
	kind := path.Ext(m.path)
	if parts := strings.Split(path.Base(m.path), "."); len(parts) >= 5 {
		kind = parts[len(parts)-4] + ", " + kind
	}
	m.test(id, drawn, "%s%s", m.name, because(err))
	m.test("lod-textures", err == nil && missingDiffuse == nil, "%s%s", m.name,
		cmp.Or(because(err), suchAs(missingDiffuse)))
	m.tally("lod-files", kind, 1, countIf(drawn)).addExample("%s", m.name)
}

func (m *auditedMesh) seeGeometry(s *auditedShape) {
	g := s.Geometry()
	s.vertices, s.triangles, s.skinned = len(g.Positions), len(g.Triangles), g.Skin != nil
	m.tally("shape-types", block.TypeOf(s.Object), 1, countIf(s.skinned), s.vertices, s.triangles)
	m.seeSkin(s, g)
	if s.vertices == 0 {
		return
	}
	finite := func(values []float32) bool {
		return !slices.ContainsFunc(values, func(v float32) bool { return !(mgl32.Abs(v) <= math.MaxFloat32) })
	}
	wild := slices.ContainsFunc(g.Positions, func(p block.Vec3) bool { return !finite(p[:]) }) ||
		slices.ContainsFunc(g.UVs, func(uv block.Vec2) bool { return !finite(uv[:]) })
	m.test("vertex-numbers", !wild, "%s", s.name)
	m.test("triangle-indices", len(g.Invalid) == 0, "%s", s.name)
	if along, across := tangentVotes(g); along+across > 0 {
		m.test("tangents", along >= across, "%s", s.name)
	}
}

// tangentVotes counts, among some of the triangles, those whose stored bitangent lies nearer to dP/du than the stored
// tangent does, and the others.
func tangentVotes(g *nif.Geometry) (along, across int) {
	const voters = 64
	tangents, bitangents := g.StoredTangents()
	if tangents == nil || g.UVs == nil {
		return 0, 0
	}
	for i := 0; i < len(g.Triangles); i += 1 + len(g.Triangles)/voters {
		t := g.Triangles[i]
		edge := func(n int) (mgl32.Vec3, mgl32.Vec2) {
			return g.Positions[t[n]].Sub(g.Positions[t[0]]), g.UVs[t[n]].Sub(g.UVs[t[0]])
		}
		p1, uv1 := edge(1)
		p2, uv2 := edge(2)
		du := p1.Mul(uv2[1]).Sub(p2.Mul(uv1[1])).Mul(uv1[0]*uv2[1] - uv2[0]*uv1[1])
		lead := mgl32.Abs(du.Dot(bitangents[t[0]])) - mgl32.Abs(du.Dot(tangents[t[0]]))
		along, across = along+countIf(lead > 0), across+countIf(lead < 0)
	}
	return along, across
}

func (m *auditedMesh) seeSkin(s *auditedShape, g *nif.Geometry) {
	var skin block.Block
	packed := block.As[block.BSTriShape](s.Object)
	if packed != nil {
		skin = m.file.Block(packed.Skin.Index())
	} else if older := block.As[block.NiGeometry](s.Object); older != nil {
		skin = m.file.Block(older.Skin.Index())
	}
	instance := block.As[block.NiSkinInstance](skin)
	if instance != nil && packed != nil && packed.Vertices.Len() == 0 {
		m.test("skinned-geometry", s.vertices > 0 && s.triangles > 0, "%s", s.name)
		partition := cmp.Or(nif.Get(m.file, instance.Partition), &block.NiSkinPartition{})
		m.test("partition-maps", slices.ContainsFunc(partition.Partitions, remapsVertices), "%s", s.name)
	}
	if g.Skin != nil && s.vertices > 0 {
		const slack = 0.02
		off := slices.IndexFunc(g.Skin.Weights, func(w [4]float32) bool {
			excess := w[0] + w[1] + w[2] + w[3] - 1
			mayHaveMore := packed == nil && w[3] > 0
			return !(excess <= slack && (excess >= -slack || mayHaveMore))
		})
		if off < 0 {
			m.test("skin-weights", len(g.Skin.Weights) > 0, "%s", s.name)
		} else {
			m.test("skin-weights", false, "%s: vertex %d has %v", s.name, off, g.Skin.Weights[off])
		}
	}
	if _, ok := skin.(*block.BSDismemberSkinInstance); ok {
		partless := slices.ContainsFunc(g.Partitions, func(p nif.Partition) bool { return p.BodyPart == nif.NoPart })
		m.test("dismember-parts", len(g.Partitions) > 0 && !partless, "%s", s.name)
		for _, p := range g.Partitions {
			m.tally("body-parts", fmt.Sprint(p.BodyPart), 1, len(p.Triangles))
		}
	}
}

func remapsVertices(p block.SkinPartition) bool {
	for i, vertex := range p.VertexMap {
		if int(vertex) != i {
			return true
		}
	}
	return false
}
