package check

import (
	"context"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

// fromRecords adds the files that the winning records name.
func (l *links) fromRecords(ctx context.Context) {
	forms := func(yield func(esm.Form) bool) {
		for form := range l.order.Forms() {
			// What lies in a cell is most of a plugin, and names no file.
			if form.Type.IsReference() || form.Deleted() || form.Cell() != 0 {
				continue
			}
			if ctx.Err() != nil || !yield(form) {
				return
			}
		}
	}
	for decoded, err := range l.order.DecodeAll(forms) {
		s := decoded.Common()
		switch {
		case err == nil:
			asker := Asker{Plugin: s.Plugin.Name, ID: s.ID, Type: s.Type, EditorID: s.EditorID, Through: []string{}}
			l.add(l.inRecord(decoded), asker, true)
		case len(l.unread) < maxAskers:
			l.unread = append(l.unread, Finding{
				File: s.Plugin.Name, Severity: SeverityWarning, Code: CodeLinksUnread, Offset: s.Offset,
				Message: "the links of a record are not followed: " + err.Error(),
			})
		}
	}
}

func (l *links) inRecord(decoded esm.Decoded) []link {
	model := decoded.Common().Model
	meshes, textures := []string{model}, []string(nil)
	switch r := decoded.(type) {
	case *esm.Tree:
		return append(resolve(l.files.TreeModel, model), resolve(l.files.TreeIcon, r.Icon)...)
	case *esm.TextureSet:
		return append(resolve(l.files.Texture, r.Textures[:]...), resolve(l.files.Material, r.Material)...)
	case *esm.LandTexture:
		textures = append(textures, `landscape\`+r.Texture)
	case *esm.Static:
		meshes = append(meshes, r.DistantModels[:]...)
	case *esm.Armor:
		meshes = append(meshes, r.Worn.Male.Model, r.Worn.Female.Model)
	case *esm.ArmorAddon:
		for _, female := range []bool{false, true} {
			worn := r.Worn.For(female).Model
			meshes = append(meshes, worn, r.FirstPerson.For(female))
			if light, ok := strings.CutSuffix(text.Fold(worn), "_1.nif"); ok && r.WeightSlider.For(female) {
				meshes = append(meshes, worn[:len(light)]+"_0.nif")
			}
		}
	case *esm.HeadPart:
		meshes = append(meshes, r.RaceMorph, r.ExpressionMorph, r.CharGenMorph)
	case *esm.NPC:
		for _, part := range r.Parts {
			meshes = append(meshes, model[:strings.LastIndexAny(model, `\/`)+1]+part)
		}
		meshes = append(meshes, l.face(r))
	case *esm.Race:
		meshes = append(meshes, r.Skeleton.Male, r.Skeleton.Female)
		for _, part := range slices.Concat(r.Head.Male, r.Head.Female, r.Body.Male, r.Body.Female) {
			meshes, textures = append(meshes, part.Model), append(textures, part.Texture)
		}
	}
	// A few types of record give a texture as their model.
	if text.Extension(model) == ".dds" {
		meshes, textures = meshes[1:], append(textures, model)
	}
	return append(resolve(l.files.Mesh, meshes...), resolve(l.files.Texture, textures...)...)
}

// face returns the prebuilt head that the game wants for an actor, or "". The head names its own tint texture.
// Without the race, head parts show that there is one. The player's is built as the game runs.
func (l *links) face(npc *esm.NPC) string {
	prebuilt := game.Skyrim <= l.order.Game() && l.order.Game() <= game.Fallout4
	if !prebuilt || npc.Preset || npc.ID.BuiltIn() || npc.TemplateFor(esm.UseTraits) != 0 {
		return ""
	}
	race, known := l.races[npc.Race]
	if !known {
		race, _ = esm.Get[*esm.Race](l.order, npc.Race) // a damaged one is reported when its own turn comes
		l.races[npc.Race] = race
	}
	if race != nil && !race.FaceGenHead || race == nil && len(npc.HeadParts) == 0 {
		return ""
	}
	mesh, _ := npc.PrebuiltFace()
	return mesh
}
