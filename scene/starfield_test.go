package scene

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/mattest"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// hull is a skinned quad of two metres, whose geometry and material are in other files.
func hull() niftest.Builder {
	b := niftest.New(game.Starfield)
	b.Geometry(0, niftest.StarfieldShape{
		Name: "Hull", Mesh: niftest.QuadMesh(true), Path: `AB\Hull`, Material: `Materials\Hull.mat`,
		Bones: []string{"Keel", "Mast"},
	})
	return b
}

func hullFiles() map[string][]byte {
	return map[string][]byte{
		"geometries/ab/hull.mesh": niftest.MeshFile(niftest.QuadMesh(true)),
		"materials/hull.mat":      mattest.Layers(nil, []string{"c.dds", "n.dds", "o.dds", "r.dds", 7: "e.dds"}),
	}
}

func TestAStarfieldShapeJoinsItsFilesAndFollowsASkeleton(t *testing.T) {
	model := converted(t, hull(), folderWith(t, hullFiles()))
	m := model.Nodes[1].Material
	want := Textures{BaseColor: "c.dds", Normal: "n.dds", Opacity: "o.dds", Roughness: "r.dds", Glow: "e.dds"}
	if m.Textures != want || !m.AlphaTest || m.EmissiveSource == EmissiveNone || len(model.Warnings) > 0 {
		t.Errorf("got %+v and %v", m, model.Warnings)
	}
	skeleton := niftest.New(game.Starfield)
	skeleton.Node(skeleton.Node(0, "Keel", block.Vec3{}), "Mast", block.Vec3{0, 0, 4})
	dressed := Assemble("", converted(t, skeleton, nil), model)
	corner := skinnedPositions(dressed, &dressed.Nodes[len(dressed.Nodes)-1])[2].Mul(MetresPerUnit)
	if corner.Sub(mgl32.Vec3{2, 2, 3}).Len() > 1e-3 {
		t.Errorf("the corner that the mast carries by three quarters is at %v metres", corner)
	}
}

func TestWhatAStarfieldShapeLacksIsNamed(t *testing.T) {
	for _, test := range []struct {
		file, words string
		data        []byte
		code        diag.Code
	}{
		{"geometries/ab/hull.mesh", "missing: geometries/AB/Hull.mesh", nil, WarnExternalGeometry},
		{"materials/hull.mat", "compiled material database", nil, WarnStarfieldMaterial},
		{"materials/hull.mat", "builds on res:1", mattest.File(mattest.Object("", "res:1")), WarnStarfieldMaterial},
		{"materials/hull.mat", "Hull.mat", []byte("{"), WarnBadMaterial},
	} {
		files := hullFiles()
		files[test.file] = test.data
		if test.data == nil {
			delete(files, test.file)
		}
		w := converted(t, hull(), folderWith(t, files)).Warnings
		if len(w) != 1 || w[0].Code != test.code || !strings.Contains(w[0].Message, test.words) {
			t.Errorf("got %v, want %q", w, test.words)
		}
	}
}

func TestDamagedGeometryFailsTheModel(t *testing.T) {
	files := hullFiles()
	files["geometries/ab/hull.mesh"] = files["geometries/ab/hull.mesh"][:30]
	_, err := ModelFromNIF(fixture.Must(nif.Parse(hull().Encode())), ModelOptions{Files: folderWith(t, files)})
	if _, corrupt := errors.AsType[*diag.CorruptError](err); !corrupt || !strings.Contains(err.Error(), "Hull.mesh") {
		t.Errorf("got %v", err)
	}
}

// modelAt converts a mesh on disk, with the files beside it.
func modelAt(t *testing.T, path string) *Model {
	t.Helper()
	files := fixture.Must(datadir.OpenFolder(datadir.FolderOf(path), datadir.FolderOptions{}))
	return fixture.Must(ModelFromNIF(fixture.Must(nif.ReadFile(path)), ModelOptions{Files: files}))
}

func TestSamplesGiveTheSameShapeFromEitherPlace(t *testing.T) {
	for folder, name := range map[string]string{
		"HelixTechGroup+HTG-Regenesys-Character": "agility.nif", "BadDogSkyrim+PyNifly": "felidmalehead.nif",
	} {
		apart := modelAt(t, corpus.Path(t, "samples", "mesh", folder, "meshes", name))
		whole := modelAt(t, corpus.Path(t, "samples", "mesh", folder, "internal", name))
		got, want := apart.Nodes[1], whole.Nodes[1]
		if got.Mesh == nil || !reflect.DeepEqual(got.Mesh, want.Mesh) || !reflect.DeepEqual(got.Skin, want.Skin) {
			t.Errorf("%s differs from its twin", name)
		}
	}
}
