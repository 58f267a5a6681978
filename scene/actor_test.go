package scene

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/anim"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/facegen"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/facegentest"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

func skinnedPositions(m *Model, node *Node) []mgl32.Vec3 {
	positions, _ := node.Mesh.Deform(nil, node.Skin.Palette(m.Globals()))
	return positions
}

// limbFile is a skinned quad whose partitions are the body and the hands.
// Its first corner follows the first bone alone.
func limbFile(name, first, second string, x float32) []byte {
	b := niftest.New(game.Skyrim)
	quad := b.Quad(0, name, `textures\limb.dds`)
	b.Skin(quad, b.Node(0, first, block.Vec3{}), b.Node(0, second, block.Vec3{}))
	data := nif.Get(b.File, block.As[block.NiGeometry](b.Block(quad)).Data)
	data.Vertices = slices.Clone(data.Vertices)
	data.Vertices[0][0] = x
	return b.Encode()
}

func shieldFile(bone string) []byte {
	b := niftest.New(game.SkyrimSE)
	b.Quad(0, "Shield", `textures\shield.dds`)
	parent := &block.NiStringExtraData{Value: bone}
	root := block.As[block.NiObjectNET](b.Block(0))
	parent.Name = "Prn"
	root.ExtraData = append(root.ExtraData, block.To[block.NiExtraData](b.Add(parent)))
	return b.Encode()
}

const facePath = "meshes/actors/character/facegendata/facegeom/test.esm/00000800.nif"

func actorFiles() map[string][]byte {
	skeleton := niftest.New(game.SkyrimSE)
	skeleton.Node(skeleton.Node(0, "Hip", block.Vec3{0, 0, 50}), "Spine", block.Vec3{0, 0, 10})
	return map[string][]byte{
		"meshes/skeleton.nif": skeleton.Encode(), "meshes/body.nif": limbFile("Body", "Hip", "Spine", 0),
		"meshes/coat_0.nif": limbFile("Coat", "HIP", "Tail", 0),
		"meshes/coat_1.nif": limbFile("Coat", "HIP", "Tail", -4),
		"meshes/shield.nif": shieldFile("Spine"), "meshes/head.nif": limbFile("PlainHead", "Spine", "Hip", 0),
		facePath: limbFile("Face", "Spine", "Hip", 0),
	}
}

// loadActor loads a cell with an actor of height 2 and weight 25, who wears a coat and a shield and has 3 and 4 coins.
func loadActor(t *testing.T, files map[string][]byte) (*Loader, *LoadReport) {
	t.Helper()
	const body, hands, shield, slider = 1 << 2, 1 << 3, 1 << 9, 2
	var armours, addons []et.Node
	for i, part := range []struct {
		model string
		slots int
	}{{"body.nif", body | hands}, {"coat_1.nif", body}, {"shield.nif", shield}} {
		id, slots := uint32(0x810+2*i), et.Sub("BOD2", part.slots, 0)
		armours = append(armours, et.Record("ARMO", id, slots, et.Sub("MODL", id+1)))
		addons = append(addons, et.Record("ARMA", id+1, slots, et.Sub("RNAM", 0x801),
			et.Sub("DNAM", [4]byte{2: slider}, 0, 0.0), et.Text("MOD2", part.model)))
	}
	l := loaderOf(t, files, et.Top("ARMO", armours...), et.Top("ARMA",
		addons...), et.Top("MISC", et.Record("MISC", 0x803)),
		et.Top("HDPT", et.Record("HDPT", 0x804, et.Text("MODL", "head.nif"), et.Sub("PNAM", 1))),
		et.Top("RACE",
			et.Record("RACE", 0x801, et.Sub("WNAM", 0x810), et.Sub("MNAM"), et.Text("ANAM", "skeleton.nif"))),
		et.Top("OTFT", et.Record("OTFT", 0x802, et.Sub("INAM", 0x812, 0x814))),
		et.Top("NPC_", et.Record("NPC_", 0x800, et.Sub("RNAM", 0x801),
			et.Sub("CNTO", 0x803, 3), et.Sub("CNTO", 0x803, 4),
			et.Sub("PNAM", 0x804), et.Sub("NAM6", 2.0), et.Sub("NAM7", 25.0), et.Sub("DOFT", 0x802))),
		et.Interiors(et.Interior(0x900, "Room", et.Actor(0x901, 0x800, [3]float32{100, 0, 0}, [3]float32{}))))
	return l, mustLoad(t, l, 0x900, LoadOptions{})
}

func shownShapes(m *Model) string {
	var names []string
	for i, flags := range m.GlobalFlags() {
		if m.Nodes[i].Mesh != nil && flags == 0 {
			names = append(names, m.Nodes[i].Name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestAnActorIsDressedOnItsSkeleton(t *testing.T) {
	l, report := loadActor(t, actorFiles())
	w, m := l.world, l.world.Snapshot("")
	if got := shownShapes(m); got != "Body Coat Face Shield" || report.Actors != 1 ||
		report.Placed+len(report.MissingParts) != 0 || report.Entities != w.ECS.Len() {
		t.Fatalf("shapes %q: %+v", got, report)
	}
	wantPoint(t, "the coat, three quarters thin", skinnedPositions(m, nodeCalled(m, "Coat"))[0], mgl32.Vec3{98, 0, 100})
	wantPoint(t, "the face", skinnedPositions(m, nodeCalled(m, "Face"))[0], mgl32.Vec3{100, 0, 120})
	wantPoint(t, "the shield", component(w, w.Globals, below(t, w, 0x901, "Shield")).Translation,
		mgl32.Vec3{100, 0, 120})
	mesh := nodeCalled(m, "Body").Mesh
	if len(mesh.Triangles) != 1 || !slices.Equal(mesh.Partitions, []Partition{{BodyPart: 33, Count: 1}}) ||
		mesh.Triangles[0] != [3]uint32{0, 2, 3} || len(nodeCalled(m, "Coat").Mesh.Triangles) != 2 {
		t.Errorf("the body keeps %v", mesh.Partitions)
	}
	if !slices.ContainsFunc(report.Warnings, func(w diag.Warning) bool {
		return w.Code == WarnMissingBone && strings.Contains(w.Message, `"Tail"`)
	}) {
		t.Errorf("the coat's tail bone is not named: %v", report.Warnings)
	}
	root := below(t, w, 0x901, "")
	if got := component(w, w.Inventories, root); !slices.Equal(got, Inventory{{0x812, 1}, {0x814, 1}, {0x803, 7}}) {
		t.Errorf("inventory %v", got)
	}
	if got := component(w, w.Equipment, root); got != (EquipmentSlots{2: 0x812, 9: 0x814}) ||
		component(w, w.Animators, root).Stack.KeepRootMotion {
		t.Errorf("equipment %v, or root motion is kept", got)
	}
}

func TestAMissingPartIsNamedAndTheRestAppears(t *testing.T) {
	for name, want := range map[string]string{
		"meshes/skeleton.nif": "Body Coat Face Shield", "meshes/coat_1.nif": "Body Face Shield",
		facePath: "Body Coat PlainHead Shield",
	} {
		files := actorFiles()
		delete(files, name)
		l, report := loadActor(t, files)
		got := shownShapes(l.world.Snapshot(""))
		if got != want || len(report.MissingParts) != 1 || !strings.EqualFold(report.MissingParts[0].Name, name) {
			t.Errorf("without %s: shapes %q, missing %v", name, got, report.MissingParts)
		}
	}
	files := actorFiles()
	files["meshes/shield.nif"] = files["meshes/shield.nif"][:50]
	if l, report := loadActor(t, files); shownShapes(l.world.Snapshot("")) != "Body Coat Face" ||
		len(report.Broken) != 1 {
		t.Errorf("with a broken shield: %+v", report)
	}
}

func TestACreatureIdlesFromEachUsualPlace(t *testing.T) {
	skeleton, kf := niftest.New(game.Fallout3), niftest.New(game.Fallout3)
	skeleton.Node(skeleton.Node(0, "Hip", block.Vec3{0, 0, 50}), "Spine", block.Vec3{0, 0, 10})
	crouch := block.ControlledBlock{
		Names: block.ControlledNames[string]{Node: "Hip", ControllerType: "NiTransformController"},
	}
	crouch.Interpolator.Set(kf.Add(&block.NiTransformInterpolator{
		Value: block.Pose{Translation: block.Vec3{0, 0, 25}, Rotation: mgl32.QuatIdent(), Scale: 1},
	}))
	kf.Add(&block.NiControllerSequence{Frequency: 1, StopTime: 1, Controlled: []block.ControlledBlock{crouch}})
	for idle, height := range map[string]float32{
		"Idle.kf": 25, "MTIdle.kf": 25, "Locomotion/mtidle.kf": 25, "walk.kf": 50,
	} {
		l := loaderFor(t, game.Fallout3, map[string][]byte{
			"meshes/rat/skeleton.nif": skeleton.Encode(), "meshes/rat/body.nif": limbFile("Body", "Hip", "Spine", 0),
			"meshes/rat/" + idle: kf.Encode(),
		}, et.Top("CREA", et.Record("CREA", 0x800, et.Text("MODL", `Rat\Skeleton.NIF`),
			et.Text("NIFZ", "Body.NIF"), et.Sub("BNAM", 2.0))),
			et.Interiors(et.Interior(0x900, "Den",
				et.Record("ACRE", 0x901, et.Sub("NAME", 0x800), et.Sub("DATA", [6]float32{100})))))
		report := mustLoad(t, l, 0x900, LoadOptions{})
		if report.Actors != 1 || len(report.MissingParts)+len(report.Broken) > 0 {
			t.Fatalf("%s: %+v", idle, report)
		}
		l.world.Step(time.Second / 2)
		m := l.world.Snapshot("")
		wantPoint(t, "the body with "+idle, skinnedPositions(m, nodeCalled(m, "Body"))[0],
			mgl32.Vec3{100, 0, 2 * height})
	}
}

func TestRecordsGiveBareSkinItsTextures(t *testing.T) {
	job := newLoad(loaderOf(t, map[string][]byte{},
		et.Top("TXST", et.Record("TXST", 0x800, et.Text("TX00", "scales.dds"), et.Text("TX01", "scales_msn.dds")))),
		nil, LoadOptions{})
	m := &Model{
		Nodes: []Node{
			{Mesh: &Mesh{}, Material: &Material{ModelSpaceNormals: true}}, {Mesh: &Mesh{}, Material: &Material{}},
		},
	}
	for _, c := range []struct {
		piece piece
		want  [4]string // the colour and normals of the skin, and then of the cloth
	}{
		{piece{Part: datadir.Part{TextureSet: 0x800}}, [4]string{"scales.dds", "scales_msn.dds"}},
		{
			piece{Part: datadir.Part{TextureSet: 0x800}, kind: headPiece},
			[4]string{"scales.dds", "scales_msn.dds", "scales.dds", "scales_msn.dds"},
		},
		{piece{Part: datadir.Part{Texture: "fur.dds"}, kind: bodyPiece}, [4]string{"fur.dds", "", "fur.dds"}},
		// which also shows that the shared model is as it was
		{piece{Part: datadir.Part{TextureSet: 0x801}}, [4]string{}},
	} {
		nodes := job.withSkinTextures(m, c.piece).Nodes
		skin, cloth := nodes[0].Material.Textures, nodes[1].Material.Textures
		if got := [4]string{skin.BaseColor, skin.Normal, cloth.BaseColor, cloth.Normal}; got != c.want {
			t.Errorf("%q, want %q", got, c.want)
		}
	}
}

func TestNoBoneIsDrawnUpFromAWalkingRoot(t *testing.T) {
	m := &Model{Nodes: []Node{
		{Name: "Bip01", Parent: NoNode, Local: movedBy(0, 30, 0)},
		{Name: "Bip01 NonAccum", Local: movedBy(0, 0, 68)}, {Parent: 1, Local: movedBy(0, 0, 6)},
	}}
	if spikes := m.WithBoneShapes().Nodes[3:]; len(spikes) != 1 || spikes[0].Parent != 1 {
		t.Errorf("%+v", spikes)
	}
}

func TestWhichPartitionsAreHidden(t *testing.T) {
	all := []uint16{0, 3, 30, 31, 32, 103, 130, 131, 141, 203, 230, 1000}
	for g, want := range map[game.Game][]uint16{
		game.SkyrimSE: {30, 31, 130, 131, 230}, game.Fallout4: {30, 31}, game.Fallout3: {103, 130, 131, 141, 203, 230},
	} {
		hide := hiddenParts(g, 0b11)
		got := slices.DeleteFunc(slices.Clone(all), func(part uint16) bool { return !hide(part) })
		if !slices.Equal(got, want) {
			t.Errorf("%v hides %v, want %v", g, got, want)
		}
	}
}

func TestAPartsClipsKeepTheirOwnNodes(t *testing.T) {
	part := func(to float32) *Model {
		clip := sliding("", "Flame", mgl32.Vec3{to, 0, 0})
		clip.Transforms[0].Node.ID = 1
		return &Model{
			Nodes: []Node{{Name: "Flame", Parent: NoNode, Local: Identity()}},
			Clips: Clips{Ambient: []*anim.Clip{clip}},
		}
	}
	nodes := Assemble("", nil, part(2), part(6)).Posed(nil, 0.5).Nodes
	if nodes[1].Local.Translation[0] != 1 || nodes[2].Local.Translation[0] != 3 {
		t.Errorf("%+v", nodes)
	}
}

func TestEarlyHeadPartsAreShapedAndStandUpright(t *testing.T) {
	l := loaderOf(t, map[string][]byte{"meshes/ears.egm": facegentest.EGM()})
	ears := &Model{
		Nodes: []Node{
			{Name: "Ears", Parent: NoNode, Local: Identity(), Mesh: &Mesh{Positions: []mgl32.Vec3{{}, {0, 0, 5}}}},
		},
	}
	f := &figure{
		Actor: &datadir.Actor{Traits: &esm.NPC{Face: esm.Face{Symmetric: []float32{0.5}}}, RaceRecord: &esm.Race{}},
	}
	f.RaceRecord.Face.Male.Symmetric = []float32{1}
	head := movedBy(0, 0, 100)
	head.Rotation = mgl32.QuatRotate(1.5, mgl32.Vec3{0, 1, 0})
	skeleton := &Model{Nodes: []Node{{Name: "Bip01 Head", Parent: NoNode, Local: head}}}
	m := Assemble("", skeleton,
		onHead(newLoad(l, nil, LoadOptions{}).withFaceSliders(ears, f, "meshes/ears.nif"), skeleton))
	wantPoint(t, "the tip", m.Globals()[2].Point(m.Nodes[2].Mesh.Positions[1]), mgl32.Vec3{0, 0, 102})
}

func TestGuardIdlesAndUnloadsWithoutATrace(t *testing.T) {
	l := openLoader(t, datadir.Options{Data: filepath.Join(corpus.Repository(t), "testdata", "Data")})
	const hall, guard = 0x900, 0x901
	w := l.world
	for range 2 {
		report := mustLoad(t, l, hall, LoadOptions{})
		if len(report.MissingParts)+len(report.Broken)+len(report.Warnings) > 0 {
			t.Errorf("%+v", report)
		}
		w.Step(time.Second)
		turn := component(w, w.Transforms, below(t, w, guard, "Head")).Rotation
		if !mgl32.FloatEqualThreshold(turn.V[2], 0.342, 0.01) {
			t.Errorf("his head is turned by %v, want 40 degrees", turn)
		}
		if component(w, w.Flags, below(t, w, guard, "DemoHair")) != Hidden ||
			component(w, w.Flags, below(t, w, guard, "DemoHead")) != 0 {
			t.Error("the helmet does not hide the hair alone")
		}
		l.Unload(hall)
		if w.ECS.Len()+w.Clips.Len()+len(w.clipsByModel)+l.Models() != 0 {
			t.Errorf("%d entities, %d clips and %d models are left", w.ECS.Len(), w.Clips.Len(), l.Models())
		}
	}
}

func corpusModel(t *testing.T, parts ...string) *Model {
	t.Helper()
	files := corpus.Files(t, "corpus", filepath.Ext(parts[len(parts)-1]))
	i := slices.IndexFunc(files, func(name string) bool { return strings.HasSuffix(name, filepath.Join(parts...)) })
	if i < 0 {
		t.Fatalf("the corpus lacks %v", parts)
	}
	file, err := nif.Open(files[i])
	if err != nil {
		t.Fatal(err)
	}
	model, err := ModelFromNIF(file, ModelOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestCorpusHeadSkinsAlikeInBothSkyrims(t *testing.T) {
	const source = "BadDogSkyrim+PyNifly"
	skeleton := corpusModel(t, "skyrimse", source, "skeleton_vanilla.nif")
	attack := corpusModel(t, "skyrimle", source, "1hm_attackpowerright.kf")
	var heads [2][3][]mgl32.Vec3 // by edition: in its own pose, on the skeleton, and in mid-swing
	for i, edition := range []string{"skyrimle", "skyrimse"} {
		own := corpusModel(t, edition, source, "malehead.nif")
		bound := Assemble("", skeleton, own)
		for k, m := range []*Model{own, bound, bound.Posed(attack.Clips.Sequences[0], 0.5)} {
			heads[i][k] = skinnedPositions(m,
				&m.Nodes[slices.IndexFunc(m.Nodes, func(n Node) bool { return n.Skin != nil })])
		}
	}
	apart := func(a, b []mgl32.Vec3) (most float32) {
		for i := range a {
			most = max(most, a[i].Sub(b[i]).Len())
		}
		return most
	}
	for k, old := range heads[0] {
		// The Special Edition stores its weights as half floats.
		if len(old) != 898 || len(heads[1][k]) != len(old) || !(apart(old, heads[1][k]) < 0.01) {
			t.Errorf("pose %d: %d vertices, up to %v apart", k, len(old), apart(old, heads[1][k]))
		}
	}
	if rest, swing := apart(heads[0][0], heads[0][1]), apart(heads[0][1], heads[0][2]); rest > 0.1 || swing < 10 {
		t.Errorf("the skeleton moves the head by %v, and the swing by %v", rest, swing)
	}
}

func TestEitherFileOfAWeightPairCanBeNamed(t *testing.T) {
	job := newLoad(loaderOf(t, actorFiles()), nil, LoadOptions{})
	if thin, heavy := job.weightPair(datadir.Part{Model: "coat_0.NIF", WeightSlider: true}); thin !=
		"meshes/coat_0.nif" || heavy != "meshes/coat_1.nif" {
		t.Errorf("%q and %q", thin, heavy)
	}
	if thin, heavy := job.weightPair(datadir.Part{Model: "coat_0.nif"}); thin != "" || heavy != "coat_0.nif" {
		t.Errorf("without a slider, %q and %q", thin, heavy)
	}
}

func TestAClipThatLeavesItsRootAloneGroundsIt(t *testing.T) {
	standing := movedBy(0, 0, 68)
	standing.Rotation = mgl32.QuatRotate(1.5, mgl32.Vec3{0, 0, 1})
	kf := niftest.New(game.Fallout3)
	crouch := block.ControlledBlock{
		Names: block.ControlledNames[string]{Node: "Bip01 NonAccum", ControllerType: "NiTransformController"},
	}
	crouch.Interpolator.Set(kf.Add(&block.NiTransformInterpolator{
		Value: block.Pose{Translation: block.Vec3{0, 0, 25}, Rotation: standing.Rotation, Scale: 1},
	}))
	kf.Add(&block.NiControllerSequence{AccumRoot: "Bip01", Frequency: 1, Controlled: []block.ControlledBlock{crouch}})
	skeleton := &Model{
		Nodes: []Node{{Name: "Bip01", Parent: NoNode, Local: standing}, {Name: "Bip01 NonAccum", Local: Identity()}},
	}
	body := skeleton.Posed(ClipsFromNIF(kf.File, ClipOptions{}).Sequences[0], 0).Globals()[1]
	wantPoint(t, "a point on the body", body.Point(mgl32.Vec3{10, 0, -25}), standing.vector(mgl32.Vec3{10, 0, 0}))
}

func TestMorphsGoToTheShapesThatFit(t *testing.T) {
	tri, err := facegen.ParseTRI(facegentest.TRI())
	if err != nil {
		t.Fatal(err)
	}
	model := &Model{
		Nodes: []Node{{Mesh: &Mesh{Positions: make([]mgl32.Vec3, 3)}}, {Mesh: &Mesh{Positions: make([]mgl32.Vec3, 4)}}},
	}
	with, shapes := model.WithMorphs(tri, MorphOptions{})
	if morphs := with.Nodes[0].Mesh.Morphs; shapes != 1 || len(morphs) != 2 || model.Nodes[0].Mesh.Morphs != nil ||
		morphs[0].Offsets[0] != (mgl32.Vec3{1, -2, 0}) || morphs[1].Name != "Blink" ||
		morphs[1].Offsets[2] != (mgl32.Vec3{0, -0.5, 3}) {
		t.Errorf("%d shapes: %+v", shapes, morphs)
	}
}
