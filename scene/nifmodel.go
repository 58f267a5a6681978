package scene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/bgsm"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/mat"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// MetresPerUnit is the length of the games' unit: 128 of them are six feet.
const MetresPerUnit = 0.0142875

// The codes of [Model.Warnings], beside those of the model's file.
const (
	WarnMissingMaterial   diag.Code = "model-missing-material"   // a BGSM or BGEM file is not there
	WarnBadMaterial       diag.Code = "model-bad-material"       // it is there but cannot be read
	WarnStarfieldMaterial diag.Code = "model-starfield-material" // all or part of it is in the compiled database
	WarnExternalGeometry  diag.Code = "model-external-geometry"  // a shape's .mesh file is not there
	WarnBadNumbers        diag.Code = "model-bad-numbers"        // what is not finite is left out
)

// ModelOptions holds the settings of [ModelFromNIF] and [ModelFromTree].
type ModelOptions struct {
	Name     string            // becomes Model.Name
	Files    *datadir.FS       // for .mesh files, material files and textures that are found by rule; can be nil
	CodePage codepage.CodePage // of the names in the file
}

// converter makes one model.
type converter struct {
	file    *nif.File
	options ModelOptions
	model   *Model

	// stretches holds what the transforms of a node and its ancestors do beyond turning and scaling evenly, where
	// they do more. It is applied to meshes and binds instead.
	stretches     map[int]mgl32.Mat3
	meshes        map[block.Ref[block.NiGeometryData]]*Mesh
	materials     map[Material]*Material // by value, without the name
	materialFiles map[string]*bgsm.Material
	layers        map[string]mat.Layer // of Starfield's material files
	geometryBytes int64                // of the .mesh files read
	warnings      limit.Warnings
	morphOffsets  int
}

func newConverter(file *nif.File, options ModelOptions) *converter {
	return &converter{
		file: file, options: options, model: &Model{Name: options.Name},
		stretches: map[int]mgl32.Mat3{}, meshes: map[block.Ref[block.NiGeometryData]]*Mesh{},
		materials: map[Material]*Material{}, materialFiles: map[string]*bgsm.Material{},
		layers: map[string]mat.Layer{},
	}
}

// ModelFromNIF converts a mesh file of any game. Its first nodes are those of [nif.File.Scene], in the same order.
// The model shares no memory with the file.
// It fails if a block or a .mesh file is damaged, the nodes form a cycle, or a limit is passed.
func ModelFromNIF(file *nif.File, options ModelOptions) (*Model, error) {
	source, err := file.Scene()
	if err := cmp.Or(file.Damage(), err); err != nil {
		return nil, err
	}
	if len(source.Shapes) > maxShapes {
		return nil, diag.Unsupportedf("a model of %d shapes; the limit is %d", len(source.Shapes), maxShapes)
	}
	c := newConverter(file, options)
	c.model.Nodes = make([]Node, len(source.Nodes))
	for i := range source.Nodes {
		c.model.Nodes[i] = c.node(&source.Nodes[i])
	}
	for _, shape := range source.Shapes {
		if err := c.addShape(shape); err != nil {
			return nil, fmt.Errorf("shape %q: %w", c.text(shape.Name), err)
		}
	}
	c.model.Clips = ClipsFromNIF(file, ClipOptions{CodePage: options.CodePage})
	c.model.AttachTo = c.attachment()
	c.model.addClipNodes()
	c.model.Warnings = slices.Concat(file.Warnings, source.Warnings, c.warnings.List(), c.model.Clips.Warnings)
	return c.model, nil
}

func (c *converter) warnf(code diag.Code, format string, args ...any) {
	c.warnings.Addf(code, diag.NoOffset, format, args...)
}

func (c *converter) text(raw string) string {
	return c.options.CodePage.Decode(raw[:min(len(raw), maxNameBytes)])
}

func (c *converter) node(n *nif.Node) Node {
	node := Node{Name: c.text(n.Name), Parent: n.Parent, Block: n.Block, Local: c.local(n), Light: lightOf(n.Object)}
	if n.OwnFlags&nif.EditorMarker != 0 {
		node.Flags |= EditorMarker
	}
	// The skeletons of Fallout 3 and New Vegas have a triangle that is only there to carry the weights
	// of the face's morphs.
	if n.OwnFlags&^nif.EditorMarker != 0 || n.Name == "HeadAnims:0" {
		node.Flags |= Hidden
	}
	if b, ok := n.Object.(*block.NiBillboardNode); ok {
		node.Billboard = billboardOf(b, c.file.Header.Version)
	}
	node.Emitter = c.emitter(n.Object)
	if node.Emitter != nil {
		node.Emitter.Material = c.material(n)
	}
	return node
}

// local returns a node's transform, and notes what is left over for its children.
func (c *converter) local(n *nif.Node) Transform {
	matrix, translation, scale := n.Local.Rotation, n.Local.Translation, n.Local.Scale
	turn := mgl32.Mat3FromRows(matrix[0], matrix[1], matrix[2])
	if above, ok := c.stretches[n.Parent]; ok {
		turn, translation = above.Mul3(turn), above.Mul3x1(translation)
	}
	squares := turn.Mul3(turn.Transpose())
	if !isSane(squares[:]...) || !isSane(translation[0], translation[1], translation[2], scale) {
		c.warnf(WarnBadNumbers, "node %q: its transform is not finite", c.text(n.Name))
		return Identity()
	}
	rotation, size, rest := decompose(turn)
	if rest != mgl32.Ident3() {
		c.stretches[n.Index] = rest
	}
	if n.Parent == nif.NoNode && c.file.Header.Game() == game.Starfield { // which measures in metres
		translation, scale = translation.Mul(1/MetresPerUnit), scale/MetresPerUnit
	}
	return Transform{Translation: translation, Rotation: rotation, Scale: scale * size}
}

func billboardOf(b *block.NiBillboardNode, v block.Version) BillboardMode {
	const firstWithMode = 0x0A010000
	mode := b.Mode & 7
	if v.File < firstWithMode {
		mode = block.BillboardMode(b.Flags >> 5 & 3)
	}
	switch mode {
	case block.RotateAboutUp:
		return BillboardUpright
	case block.BSRotateAboutUp:
		return BillboardTree
	}
	return BillboardFacing
}

func lightOf(object block.Block) *Light {
	l := block.As[block.NiLight](object)
	if l == nil {
		return nil
	}
	light := &Light{Kind: DirectionalLight, Color: mgl32.Vec3(l.Diffuse), Intensity: l.Dimmer}
	if block.TypeOf(object) == "NiAmbientLight" {
		light.Kind, light.Color = AmbientLight, mgl32.Vec3(l.Ambient)
	}
	if p := block.As[block.NiPointLight](object); p != nil {
		light.Kind, light.Radius = PointLight, reach(p)
	}
	if spot, ok := object.(*block.NiSpotLight); ok {
		light.Kind, light.Angle = SpotLight, mgl32.DegToRad(spot.OuterAngle)
	}
	zeroInsane(&light.Color[0], &light.Color[1], &light.Color[2], &light.Intensity, &light.Radius, &light.Angle)
	return light
}

// reach returns the distance at which a light's attenuation leaves a twentieth of it, or 0 if it never does.
func reach(p *block.NiPointLight) float32 {
	const faded = 20
	a := p.QuadraticAttenuation
	b := p.LinearAttenuation
	rest := faded - p.ConstantAttenuation
	if distance := 2 * rest / (b + sqrt(b*b+4*a*rest)); distance > 0 && isSane(distance) {
		return distance
	}
	return 0
}

func zeroInsane(values ...*float32) {
	for _, v := range values {
		if !isSane(*v) {
			*v = 0
		}
	}
}

// controllerOf returns the first controller of an object that is or extends a T, or nil.
func controllerOf[T any](file *nif.File, object block.Block) *T {
	link := block.As[block.NiObjectNET](object).Controller
	for range maxControllers {
		next := nif.Get(file, link)
		if next == nil {
			break
		}
		if found := block.As[T](file.Block(link.Index())); found != nil {
			return found
		}
		link = next.Next
	}
	return nil
}
