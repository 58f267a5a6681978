package scene

import (
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/diag"
)

// WarnClipUnbound says that a clip given to [Model.WithClips] moves nodes that the model lacks.
const WarnClipUnbound diag.Code = "clip-unbound"

// IdleSequence names the sequence that a placed model plays from the start, if it has one.
const IdleSequence = "Idle"

// Posed returns the model as it stands when its ambient clips and a sequence, which can be nil, have played for some
// seconds. Root motion stays in the pose.
func (m *Model) Posed(sequence *anim.Clip, seconds float32) *Model {
	var clips anim.Registry
	a := newSharedClips(&clips, m).animator()
	a.Stack.Play(clips.Add("", sequence), 0)
	a.advance(seconds)
	posed := *m
	if a.nodes != nil {
		posed.Nodes = a.nodes
	}
	return &posed
}

// WithClips returns the model with the clips of another file, such as a .kf or .hkx, before its own.
// They find their nodes by name.
func (m *Model) WithClips(clips Clips) *Model {
	with := *m
	with.Clips = Clips{
		Sequences: slices.Concat(clips.Sequences, m.Clips.Sequences),
		Ambient:   slices.Concat(clips.Ambient, m.Clips.Ambient),
	}
	with.Warnings = slices.Concat(m.Warnings, clips.Warnings)
	rig, moved := m.Rig(), clips.movedNames()
	all := len(moved)
	absent := slices.DeleteFunc(moved, func(name string) bool {
		_, found := rig.Find(anim.Node{Name: name})
		return found
	})
	if len(absent) > 0 {
		with.Warnings = append(with.Warnings, diag.Warnf(WarnClipUnbound, diag.NoOffset,
			"the model lacks %d of the %d nodes that the animation moves, such as %q", len(absent), all, absent[0]))
	}
	return &with
}

// movedNames lists the nodes that the clips move, each once.
func (c *Clips) movedNames() (names []string) {
	seen, shared := map[string]bool{"": true}, map[*anim.TransformChannel]bool{}
	for _, clip := range slices.Concat(c.Sequences, c.Ambient) {
		// The groups of a timeline share its channels.
		if len(clip.Transforms) == 0 || shared[&clip.Transforms[0]] {
			continue
		}
		shared[&clip.Transforms[0]] = true
		for _, channel := range clip.Transforms {
			if name := channel.Node.Name; !seen[name] {
				seen[name] = true
				names = append(names, name)
			}
		}
	}
	return names
}

// ModelFromClips returns a model without shapes, which has a loose node for each one that the clips move.
func ModelFromClips(clips Clips, options ModelOptions) *Model {
	m := &Model{Name: options.Name, Clips: clips, Warnings: clips.Warnings}
	m.addClipNodes()
	return m
}

// addClipNodes gives the model of a .kf file a node for each name. The file does not say how they hang together.
func (m *Model) addClipNodes() {
	if len(m.Nodes) > 0 {
		return
	}
	for _, name := range m.Clips.movedNames() {
		m.Nodes = append(m.Nodes, Node{Name: name, Parent: NoNode, Block: -1, Local: Identity()})
	}
}

// MorphIndex returns the place in Morphs of the morph that a channel drives, or -1.
func (m *Mesh) MorphIndex(target anim.Target) int {
	switch {
	case target.Property != anim.MorphWeight:
		return -1
	case target.Index >= 0 && target.Index < len(m.Morphs) &&
		(target.Name == "" || m.Morphs[target.Index].Name == target.Name):
		return target.Index
	}
	return slices.IndexFunc(m.Morphs, func(morph Morph) bool { return strings.EqualFold(morph.Name, target.Name) })
}

// aspects says what is driven on a node.
type aspects uint8

const (
	drivesTransform aspects = 1 << iota
	drivesVisibility
	drivesMaterial
	drivesLight
	drivesMorphs
)

// poser applies poses to its own copy of a model's nodes.
// It copies a material, a light or weights when it first drives them.
type poser struct {
	model          *Model
	nodes          []Node           // nil until something plays
	driven, before []aspects        // by node, in the last pose and the one before
	materials      []drivenMaterial // by node; nil until a material is driven
	pose           anim.Pose
}

// applyStacks puts the nodes at rest, and then applies the pose of each stack in turn.
func (p *poser) applyStacks(stacks ...*anim.Stack) {
	if p.nodes == nil {
		n := len(p.model.Nodes)
		p.nodes = slices.Clone(p.model.Nodes)
		p.driven = make([]aspects, n)
		p.before = make([]aspects, n)
	}
	p.driven, p.before = p.before, p.driven
	clear(p.driven)
	clear(p.materials)
	for i, was := range p.before {
		p.rest(i, was)
	}
	for _, stack := range stacks {
		if len(stack.Layers()) > 0 {
			stack.Sample(&p.pose)
			p.apply()
		}
	}
	p.driveMaterials()
}

// rest gives a node back what the model has for it. was says which of its own copies were changed.
func (p *poser) rest(i int, was aspects) {
	node, original := &p.nodes[i], &p.model.Nodes[i]
	node.Local, node.Flags = original.Local, original.Flags
	if was&drivesMaterial != 0 {
		*node.Material = *original.Material
	}
	if was&drivesLight != 0 {
		*node.Light = *original.Light
	}
	if was&drivesMorphs != 0 {
		clear(node.MorphWeights)
		copy(node.MorphWeights, original.MorphWeights)
	}
}

func (p *poser) apply() {
	for i, t := range p.pose.Transforms {
		if p.pose.Moved[i] && isSane(t.Translation[0], t.Translation[1], t.Translation[2], t.Scale) {
			p.nodes[i].Local = Transform(t)
			p.driven[i] |= drivesTransform
		}
	}
	for _, d := range p.pose.Visibility {
		if d.Value {
			p.nodes[d.Bone].Flags &^= Hidden
		} else {
			p.nodes[d.Bone].Flags |= Hidden
		}
		p.driven[d.Bone] |= drivesVisibility
	}
	for _, d := range p.pose.Floats {
		p.set(d.Bone, d.Target, mgl32.Vec3{d.Value})
	}
	for _, d := range p.pose.Colors {
		p.set(d.Bone, d.Target, d.Value)
	}
}

// set applies a colour, or a number in v[0].
func (p *poser) set(i int, target anim.Target, v mgl32.Vec3) {
	if !isSane(v[:]...) {
		return
	}
	switch target.Property {
	case anim.MorphWeight:
		p.morph(i, target, v[0])
	case anim.LightDimmer, anim.LightRadius, anim.LightDiffuseColor, anim.LightAmbientColor:
		p.light(i, target.Property, v)
	default:
		// A material has one transform for all its textures, which is that of the first slot.
		if k := slices.Index(materialProperties[:], target.Property); k >= 0 && target.Index == 0 {
			if p.materials == nil {
				p.materials = make([]drivenMaterial, len(p.nodes))
			}
			p.materials[i].set |= 1 << k
			p.materials[i].values[k] = v
		}
	}
}

func (p *poser) morph(i int, target anim.Target, weight float32) {
	node, original := &p.nodes[i], p.model.Nodes[i].MorphWeights
	if node.Mesh == nil {
		return
	}
	k := node.Mesh.MorphIndex(target)
	if k < 0 {
		return
	}
	// The weights are copied on first use, since the model's own must not change.
	if len(node.MorphWeights) != len(node.Mesh.Morphs) || len(original) > 0 && &original[0] == &node.MorphWeights[0] {
		node.MorphWeights = make([]float32, len(node.Mesh.Morphs))
		copy(node.MorphWeights, original)
	}
	node.MorphWeights[k] = weight
	p.driven[i] |= drivesMorphs
}

func (p *poser) light(i int, property anim.Property, v mgl32.Vec3) {
	node := &p.nodes[i]
	if node.Light == nil {
		return
	}
	if node.Light == p.model.Nodes[i].Light {
		node.Light = new(*node.Light)
	}
	p.driven[i] |= drivesLight
	switch light := node.Light; {
	case property == anim.LightDimmer:
		light.Intensity = max(v[0], 0)
	case property == anim.LightRadius:
		light.Radius = max(v[0], 0)
	case (property == anim.LightAmbientColor) == (light.Kind == AmbientLight):
		light.Color = inGamut(v)
	}
}

// materialProperties are those that a [Material] has a place for.
var materialProperties = [...]anim.Property{
	anim.Alpha, anim.AlphaThreshold, anim.Glossiness, anim.SpecularStrength,
	anim.UOffset, anim.VOffset, anim.UScale, anim.VScale,
	anim.DiffuseColor, anim.SpecularColor, anim.EmissiveColor, anim.EmissiveMultiple,
}

// drivenMaterial holds the values that are driven on one node, in the order of materialProperties.
type drivenMaterial struct {
	set    uint16
	values [len(materialProperties)]mgl32.Vec3
}

// driveMaterials hands each driven value down the tree until another takes its place, and gives it to
// the shapes on the way.
func (p *poser) driveMaterials() {
	for i := range p.materials {
		own, node := &p.materials[i], &p.nodes[i]
		if node.Parent >= 0 && node.Parent < i && p.materials[node.Parent].set != 0 {
			above := &p.materials[node.Parent]
			for k, v := range above.values {
				if own.set>>k&1 == 0 {
					own.values[k] = v
				}
			}
			own.set |= above.set
		}
		if own.set == 0 || node.Material == nil {
			continue
		}
		if node.Material == p.model.Nodes[i].Material {
			node.Material = new(*node.Material)
		}
		p.driven[i] |= drivesMaterial
		for k, property := range materialProperties {
			if own.set>>k&1 != 0 {
				node.Material.drive(property, own.values[k])
			}
		}
	}
}

func (m *Material) drive(property anim.Property, v mgl32.Vec3) {
	switch property {
	case anim.Alpha:
		m.Alpha = within(v[0], 1)
	case anim.AlphaThreshold:
		m.AlphaThreshold = within(v[0]/255, 1)
	case anim.Glossiness:
		m.Smoothness = within(smoothnessOf(v[0]), 1)
	case anim.SpecularStrength:
		m.SpecularStrength = max(v[0], 0)
	case anim.UOffset:
		m.UVOffset[0] = v[0]
	case anim.VOffset:
		m.UVOffset[1] = v[0]
	case anim.UScale:
		m.UVScale[0] = v[0]
	case anim.VScale:
		m.UVScale[1] = v[0]
	case anim.DiffuseColor:
		m.Color = inGamut(v)
	case anim.SpecularColor:
		m.SpecularColor = inGamut(v)
	case anim.EmissiveColor:
		m.glow(inGamut(v), m.EmissiveStrength)
	case anim.EmissiveMultiple:
		m.glow(m.Emissive, max(v[0], 0))
	}
}

// glow sets the emission, which is also the colour of an unlit surface.
func (m *Material) glow(color mgl32.Vec3, strength float32) {
	m.Emissive, m.EmissiveStrength = color, strength
	if m.EmissiveSource == EmissiveNone && color.Mul(strength) != (mgl32.Vec3{}) {
		m.EmissiveSource = EmissiveMaterial
	}
	switch {
	case !m.Unlit || m.EmissiveSource == EmissiveNone:
	case m.Textures.Palette != "":
		m.Color, m.PaletteRow = inGamut(mgl32.Vec3{strength, strength, strength}), color[0]
	default:
		m.Color = inGamut(color.Mul(strength))
	}
}

func inGamut(c mgl32.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{within(c[0], 1), within(c[1], 1), within(c[2], 1)}
}
