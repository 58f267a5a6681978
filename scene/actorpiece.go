package scene

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/facegen"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

// piece is one mesh of a figure.
type piece struct {
	datadir.Part
	kind    pieceKind
	file    *base
	thin    *base          // the same mesh at weight 0, or nil
	covered esm.BipedSlots // the slots whose partitions are hidden
}

type pieceKind uint8

const (
	wornPiece pieceKind = iota
	bodyPiece
	headPiece
	facePiece // the prebuilt head, which holds all the head's parts
)

// planPieces chooses the meshes that show: what is worn, the body, and either the prebuilt head or its parts.
func (job *load) planPieces(f *figure) {
	add := func(kind pieceKind, part datadir.Part, covered esm.BipedSlots) {
		thin, heavy := job.weightPair(part)
		p := piece{Part: part, kind: kind, covered: covered}
		p.file = job.wantFile(f, heavy)
		p.thin = job.wantFile(f, thin)
		if p.file != nil {
			f.pieces = append(f.pieces, p)
		}
	}
	for _, item := range f.Items {
		for _, part := range item.Parts {
			if part.Slots == 0 || part.HiddenSlots != part.Slots {
				add(wornPiece, part, part.HiddenSlots)
			}
		}
	}
	for _, part := range f.Body {
		add(bodyPiece, part, f.Covered)
	}
	if f.FaceMesh != "" && f.Covered&faceSlot(job.order.Game()) == 0 {
		add(facePiece, datadir.Part{Model: f.FaceMesh}, f.Covered)
		if _, prebuilt := job.files.Mesh(f.FaceMesh); prebuilt {
			return
		}
	}
	for _, part := range f.Head {
		add(headPiece, part, f.Covered)
	}
}

// weightPair returns a part's meshes for the weights 0 and 100. A record can name either. Without both, thin is empty.
func (job *load) weightPair(part datadir.Part) (thin, heavy string) {
	name, _ := job.files.Mesh(part.Model)
	folded := text.Fold(name)
	if part.WeightSlider && (strings.HasSuffix(folded, "_0.nif") || strings.HasSuffix(folded, "_1.nif")) {
		stem := name[:len(name)-len("0.nif")]
		thin, heavy = stem+"0.nif", stem+"1.nif"
		if job.files.Has(thin) && job.files.Has(heavy) {
			return thin, heavy
		}
	}
	return "", part.Model
}

// faceSlot returns the slot that hides the whole of a prebuilt head.
func faceSlot(g game.Game) esm.BipedSlots {
	if g >= game.Fallout4 {
		return 1 << 2
	}
	return 1 << 0
}

// hiddenParts returns a test for the partitions that do not show on a whole actor with some slots covered.
func hiddenParts(g game.Game, covered esm.BipedSlots) func(bodyPart uint16) bool {
	const firstSlot, lastSlot = 30, 61
	return func(part uint16) bool {
		if g < game.Skyrim { // the caps that close a limb when it is cut off
			return part > 100 && part < 300
		}
		if g < game.Fallout4 && part < 300 { // 130 and 230 are the head's slot too
			part %= 100
		}
		return part >= firstSlot && part <= lastSlot && covered>>(part-firstSlot)&1 != 0
	}
}

// copyBytes estimates what an assembly keeps of a model whose vertices it shares.
func (m *Model) copyBytes() int {
	const node, bone, triangle = 256, 96, 12
	bytes := node*len(m.Nodes) + m.animatorBytes()
	for i := range m.Nodes {
		n := &m.Nodes[i]
		if n.Skin != nil {
			bytes += bone * len(n.Skin.Bones)
		}
		if n.Mesh != nil && len(n.Mesh.Partitions) > 0 {
			bytes += triangle * len(n.Mesh.Triangles)
		}
	}
	return bytes
}

// fitPiece returns a piece's model as the figure shows it, or nil.
func (job *load) fitPiece(f *figure, p piece, skeleton *Model) *Model {
	m := job.modelIn(p.file)
	if m == nil || job.exhausted() || !job.spend(m.copyBytes()) {
		return nil
	}
	if thin := job.modelIn(p.thin); thin != nil {
		m = job.atWeight(m, thin, 1-within(f.Traits.Weight/100, 1))
	}
	m = job.retextured(m, p.AlternateTextures)
	if m == nil {
		return nil
	}
	m = job.withSkinTextures(m, p)
	if p.kind == headPiece && job.order.Game() < game.Skyrim {
		m = onHead(job.withFaceSliders(m, f, p.file.path), skeleton)
	}
	if f.morphs {
		m = job.withExpressions(m, f, p)
	}
	return m.WithoutPartitions(hiddenParts(job.order.Game(), p.covered))
}

// reshaped returns the model with the positions of each mesh passed through move.
func (job *load) reshaped(m *Model, move func(node int, positions []mgl32.Vec3)) *Model {
	return m.edited(func(i int, node *Node) {
		if !job.spend(12 * len(node.Mesh.Positions)) {
			return
		}
		mesh := *node.Mesh
		mesh.Positions = slices.Clone(mesh.Positions)
		move(i, mesh.Positions)
		mesh.Bound = BoundOf(mesh.Positions)
		if isSane(mesh.Bound.Radius) {
			node.Mesh = &mesh
		}
	})
}

// atWeight moves the vertices a share of the way to those of the thin model.
func (job *load) atWeight(m, thin *Model, share float32) *Model {
	byName := map[string]*Mesh{}
	for _, node := range thin.Nodes {
		byName[node.Name] = node.Mesh
	}
	return job.reshaped(m, func(i int, positions []mgl32.Vec3) {
		other := byName[m.Nodes[i].Name]
		if len(thin.Nodes) == len(m.Nodes) && (other == nil || thin.Nodes[i].Name == m.Nodes[i].Name) {
			other = thin.Nodes[i].Mesh
		}
		if other != nil && len(other.Positions) == len(positions) {
			for k, p := range positions {
				positions[k] = p.Add(other.Positions[k].Sub(p).Mul(share))
			}
		}
	})
}

// withSkinTextures gives a piece the textures that its records name. On what is worn, only bare skin takes them.
func (job *load) withSkinTextures(m *Model, p piece) *Model {
	base, normal := p.Texture, ""
	if p.TextureSet != 0 {
		if set, ok := read[*esm.TextureSet](job, p.TextureSet); ok {
			base, normal = set.Textures[0], set.Textures[1]
		}
	}
	if base == "" {
		return m
	}
	return m.edited(func(_ int, node *Node) {
		material := *node.Material
		if p.Texture != "" || p.kind == headPiece || material.ModelSpaceNormals || material.Textures.Subsurface != "" {
			material.Textures.BaseColor, node.Material = base, &material
			if normal != "" {
				material.Textures.Normal = normal
			}
		}
	})
}

// faceFile reads a FaceGen file, or returns nil. One that is there and damaged is named.
func (job *load) faceFile(name string) *facegen.File {
	file, known := job.faceFiles[text.Fold(name)]
	if known {
		return file
	}
	data, err := job.readFile(name)
	if err == nil && job.spend(len(data)) {
		file, err = facegen.Parse(data)
	}
	if err != nil && !errors.Is(err, errNoFile) && !errors.Is(err, errors.ErrUnsupported) {
		noteFailure(job.broken, name, err, 1)
	}
	job.faceFiles[text.Fold(name)] = file
	return file
}

func withExtension(name, extension string) string {
	return strings.TrimSuffix(name, path.Ext(name)) + extension
}

// withFaceSliders applies the face sliders of an actor and of its race to a part of the head, by the
// .egm file beside it.
func (job *load) withFaceSliders(m *Model, f *figure, name string) *Model {
	file := job.faceFile(withExtension(name, ".egm"))
	if file == nil || file.EGM == nil {
		return m
	}
	faces := []esm.Face{f.Traits.Face}
	if f.RaceRecord != nil {
		faces = append(faces, f.RaceRecord.Face.For(f.Female))
	}
	return job.reshaped(m, func(_ int, positions []mgl32.Vec3) {
		if len(positions) > file.EGM.Vertices {
			return
		}
		offsets := make([][3]float32, len(positions))
		for _, face := range faces {
			file.EGM.Apply(offsets, face.Symmetric, face.Asymmetric)
		}
		for i, offset := range offsets {
			positions[i] = positions[i].Add(offset)
		}
	})
}

// onHead hangs a rigid part of the head from the head's bone, upright as its file has it.
func onHead(m, skeleton *Model) *Model {
	const head = "Bip01 Head"
	if skeleton == nil || slices.ContainsFunc(m.Nodes, func(n Node) bool { return n.Skin != nil }) {
		return m
	}
	bone, ok := skeleton.Rig().Find(anim.Node{Name: head})
	if !ok {
		return m
	}
	upright := Transform{Rotation: skeleton.Globals()[bone].Rotation.Conjugate(), Scale: 1}
	hung := *m
	hung.AttachTo, hung.Nodes = head, slices.Clone(m.Nodes)
	for i := range hung.Nodes {
		if node := &hung.Nodes[i]; node.Parent == NoNode {
			node.Local = upright.Mul(node.Local)
		}
	}
	return &hung
}

// withExpressions adds the morphs of the head's .tri files. A prebuilt head names each shape after its part's record.
func (job *load) withExpressions(m *Model, f *figure, p piece) *Model {
	add := func(part datadir.Part, shape string) {
		name, _ := job.files.Mesh(withExtension(part.Model, ".tri"))
		if part.From.Type == "HDPT" {
			if record, ok := read[*esm.HeadPart](job, part.From.ID); ok && record.ExpressionMorph != "" {
				name, _ = job.files.Mesh(record.ExpressionMorph)
			}
		}
		if file := job.faceFile(name); file != nil && file.TRI != nil &&
			job.spend(12*min(len(file.TRI.Morphs)*len(file.TRI.Positions), maxMorphOffsets)) {
			m, _ = m.WithMorphs(file.TRI, MorphOptions{Shape: shape, CodePage: job.options.CodePage})
		}
	}
	switch p.kind {
	case headPiece:
		add(p.Part, "")
	case facePiece:
		for _, part := range f.Head {
			add(part, part.From.EditorID)
		}
	}
	return m
}
