package check

import (
	"slices"
	"strings"

	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

// assetFolders are the top folders whose files are, as a rule, loaded only if something names them.
var assetFolders = strings.Fields("geometries materials meshes music scripts sound textures trees")

// foundByName are the folders below those in which the game, or a script extender, works out the names itself: distant
// land and objects, precombined meshes, maps, menus, and the faces and bodies of the older games.
var foundByName = strings.Fields(`
	meshes/animationdata/ meshes/animationsetdata/ meshes/animtextdata/ meshes/landscape/lod/ meshes/lod/
	meshes/precombined/ meshes/terrain/ meshes/actors/character/facegenmorphs/
	scripts/source/ sound/songs/ sound/soundbanks/
	textures/actors/character/overlays/ textures/characters/bodymods/ textures/characters/facemods/ textures/faces/
	textures/fonts/ textures/interface/ textures/landscape/lod/ textures/landscapelod/ textures/lod/ textures/maps/
	textures/menus/ textures/menus50/ textures/menus80/ textures/terrain/`)

// Files with these extensions are found through behaviour graphs, by the folder they lie in, or by tools and people.
var unnamedExtensions = strings.Fields(`
	.af .afx .agx .bto .btr .btt .cdb .egm .egt .ffxanim .hkx .ini .json .kf .lod .lst .md .psc .rig .toml .txt .xml
	.yaml .yml`)

func topFolder(folded string) string {
	top, _, _ := strings.Cut(folded, "/")
	return top
}

// isMisplaced reports whether a file is an asset that lies where no game looks: in no folder, or one folder too deep.
func isMisplaced(name string) bool {
	folded := text.Fold(name)
	top, rest, nested := strings.Cut(folded, "/")
	kind := format.ByName(name)
	isAsset := kind == format.Mesh || kind == format.Texture || kind == format.Material || kind == format.Script
	return isAsset && !slices.Contains(assetFolders, top) && (!nested || slices.Contains(assetFolders, topFolder(rest)))
}

// isLoadedByName reports whether a file can be of use although no record or file names it.
func (m *modCheck) isLoadedByName(name string) bool {
	folded := text.Fold(name)
	isBelow := func(folder string) bool { return strings.HasPrefix(folded, folder) }
	switch {
	case !slices.Contains(assetFolders, topFolder(folded)):
		return !isMisplaced(name)
	case slices.Contains(unnamedExtensions, text.Extension(folded)):
		return true
	case isBelow("textures/menus/icons/"), isBelow("textures/interface/icons/"):
		return false
	case isBelow("textures/trees/"), isBelow("music/"): // SpeedTree's own, and music by its folder
		return m.game < game.Skyrim
	case format.ByName(name) == format.Script:
		script := m.script(name)
		return script != nil && script.isLibrary
	}
	return slices.ContainsFunc(foundByName, isBelow)
}

// companions returns the files that a game looks for beside one that it loads, whether they exist or not.
func (f *finder) companions(name string) []link {
	base := stem(name)
	var paths []string
	add := func(base, endings string) {
		for ending := range strings.FieldsSeq(endings) {
			paths = append(paths, base+ending)
		}
	}
	switch format.ByName(name) {
	case format.Mesh:
		add(base, ".tri .sclp .ssf _far.nif _lod.nif _lod_0.nif _lod_1.nif _lod_2.nif _lod_flat.nif _facebones.nif")
		if other := otherWeight(name); other != "" {
			paths = append(paths, other, other[:len(other)-len("_0.nif")]+".tri")
		}
	case format.Texture:
		family := base // Oblivion's variants, such as wall_red, share the maps of wall
		if cut := strings.LastIndexAny(base, "_/"); cut >= 0 && base[cut] == '_' {
			family = base[:cut]
		}
		if f.game < game.Skyrim {
			add(base, "_n.dds _g.dds _hl.dds _hh.dds _sk.dds")
			add(family, "_n.dds _g.dds")
		} else if strings.Contains(text.Fold(name), "/facecustomization/") {
			add(family, "_msn.dds _s.dds")
		}
	}
	if isSound(name) {
		add(base, ".lip _mono.ogg _stereo.ogg")
	}
	named := make([]link, len(paths))
	for i, path := range paths {
		named[i].path = path
	}
	return named
}
