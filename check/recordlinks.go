package check

import (
	"bytes"
	"context"
	"iter"
	"strings"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

// fromRecords adds the files that the winning records name.
func (l *links) fromRecords(ctx context.Context) {
	forms := func(yield func(esm.Form) bool) {
		for form := range l.order.Forms() {
			// What lies in a cell is most of a plugin, and names no file but a script.
			inCell := form.Type.IsReference() || form.Cell() != 0
			if form.Deleted() || inCell && !l.thorough {
				continue
			}
			if ctx.Err() != nil || !yield(form) {
				return
			}
		}
	}
	var decoded schema.Record
	eachRecord(l.order, forms, l.noteUnread, func(form esm.Form, record esm.Record) error {
		if !mayNameFiles(form, record) {
			return nil
		}
		form.Plugin.Decoder().Decode(record, &decoded)
		named, err := l.inRecord(form, decoded.Root())
		l.add(named, askerOf(form, decoded.Root()), true)
		return err
	})
}

// mayNameFiles spares the search of what lies in a cell and has no script.
func mayNameFiles(form esm.Form, record esm.Record) bool {
	_, scripted := record.Subrecord("VMAD")
	return scripted || form.Cell() == 0
}

func (l *links) noteUnread(form esm.Form, err error) {
	if len(l.unread) < maxAskers {
		l.unread = append(l.unread, Finding{
			File: form.Plugin.Name, Severity: SeverityWarning, Code: CodeLinksUnread, Offset: form.Offset,
			Message: "the links of a record are not followed: " + err.Error(),
		})
	}
}

// eachRecord is [esm.LoadOrder.Records], but it tells fail of each error and goes on.
func eachRecord(
	order *esm.LoadOrder, forms iter.Seq[esm.Form], fail func(esm.Form, error), visit func(esm.Form, esm.Record) error,
) {
	next, stop := iter.Pull(forms)
	defer stop()
	var current esm.Form
	remaining := func(yield func(esm.Form) bool) {
		for form, ok := next(); ok; form, ok = next() {
			current = form
			if !yield(form) {
				return
			}
		}
	}
	for {
		err := order.Records(remaining, visit)
		if err == nil {
			return
		}
		fail(current, err)
	}
}

func askerOf(form esm.Form, root schema.Value) Asker {
	return Asker{
		Plugin: form.Plugin.Name, ID: form.ID, Type: form.Type, EditorID: root.Get("editor_id").Text(),
		Through: []string{},
	}
}

// eachValue visits the values below v, each before its parts, but for scripts and properties that the plugin removes.
func eachValue(v schema.Value, visit func(schema.Value)) {
	for part := range v.Parts() {
		removable := part.Name() == "script" || part.Name() == "property"
		if removable && strings.Contains(part.Get("status").Meaning(), "removed") {
			continue
		}
		visit(part)
		eachValue(part, visit)
	}
}

// inRecord returns the files that a record's fields name, and those that the game derives from it.
func (f *finder) inRecord(form esm.Form, root schema.Value) ([]link, error) {
	var named []link
	eachValue(root, func(v schema.Value) { named = append(named, f.inValue(form.Type, v)...) })
	switch form.Type {
	case "INFO":
		return append(named, f.voicesOf(form, root)...), nil
	case "TREE", "LTEX", "ARMA", "NPC_", "CREA":
		decoded, err := form.Decode()
		if err != nil {
			return named, err
		}
		return append(named, f.derived(decoded)...), nil
	}
	return named, nil
}

func (f *finder) inValue(record esm.Type, v schema.Value) []link {
	kind := v.Asset()
	switch {
	case f.game == game.Oblivion && (kind == field.Texture || v.Name() == "icon" || v.Name() == "map_image"):
		return f.oblivionTexture(record, v.Text())
	case kind != "" && f.isLoaded(record, v):
		return f.resolve(kind, v.Text())
	case f.thorough && len(v.Bytes()) > 4 && bytes.Contains(v.Bytes(), []byte(".")):
		return f.mentioned(v.Text())
	}
	return nil
}

// isLoaded reports whether the game opens the file that a field names. Icons, canopy shadows and FaceGen's body
// textures are relics from Skyrim on, and a swap only compares its original's name.
func (f *finder) isLoaded(record esm.Type, v schema.Value) bool {
	name := v.Name()
	if record == "MSWP" && name == "original" {
		return false
	}
	isRelic := strings.HasSuffix(name, "icon") || name == "canopy_shadow" || text.Extension(v.Text()) == ".egt"
	return f.game < game.Skyrim || !isRelic
}

// oblivionTexture resolves a texture of one of Oblivion's records, which count from a folder for their type.
func (f *finder) oblivionTexture(record esm.Type, name string) []link {
	if name == "" {
		return nil
	}
	folders := []string{"menus/icons/", "menus/", "menus/map/", "water/", ""}
	var tried []string
	for _, folder := range folders {
		tried = append(tried, folder+slashed(name))
	}
	found := f.ifPresent(f.resolve(field.Texture, tried...))
	if len(found) > 0 {
		return found[:1]
	}
	usual := "menus/icons/"
	switch record {
	case "WATR":
		usual = "water/"
	case "CLMT", "CREA", "EFSH", "EYES", "HAIR", "RACE", "REGN", "WTHR":
		usual = ""
	}
	if strings.HasPrefix(text.Fold(slashed(name)), "menus/") {
		usual = ""
	}
	return f.resolve(field.Texture, usual+slashed(name))
}

// derived returns the files whose paths the game works out from a record.
func (f *finder) derived(decoded esm.Decoded) []link {
	var named []link
	switch r := decoded.(type) {
	case *esm.Tree:
		return byRule(f.files.TreeIcon, r.Icon)
	case *esm.LandTexture:
		return byRule(f.files.Texture, `landscape\`+r.Texture)
	case *esm.ArmorAddon:
		for _, female := range []bool{false, true} {
			if r.WeightSlider.For(female) {
				named = append(named, f.resolve(field.Mesh, otherWeight(r.Worn.For(female).Model))...)
			}
		}
	case *esm.NPC:
		for _, part := range r.Parts {
			folder := r.Model[:strings.LastIndexAny(r.Model, `\/`)+1]
			named = append(named, f.resolve(field.Mesh, folder+part)...)
		}
		named = append(named, f.face(r)...)
	}
	return named
}

// otherWeight returns the other half of a pair of meshes whose names end in _0 and _1, or "".
func otherWeight(mesh string) string {
	for ending, other := range map[string]string{"_0.nif": "_1.nif", "_1.nif": "_0.nif"} {
		if strings.HasSuffix(text.Fold(mesh), ending) {
			return mesh[:len(mesh)-len(ending)] + other
		}
	}
	return ""
}

// face returns the files of an actor's prebuilt head.
func (f *finder) face(npc *esm.NPC) []link {
	if f.game < game.Skyrim || f.game > game.Fallout4 {
		return nil
	}
	mesh, tint := npc.PrebuiltFace()
	named := f.resolve(field.Mesh, mesh)
	if f.thorough { // otherwise it is enough that the head names its tint
		named = append(named, f.resolve(field.Texture, tint)...)
	}
	if !f.needsFace(npc) {
		return f.ifPresent(named)
	}
	for i := range named {
		named[i].role = faceFile
		if f.order.Owner(npc.ID) == npc.Plugin {
			named[i].role = ownFaceFile
		}
	}
	return named
}

// needsFace reports whether the game wants a prebuilt head for an actor. Without the race, head parts show that it
// does. The player's is built as the game runs.
func (f *finder) needsFace(npc *esm.NPC) bool {
	if npc.Preset || npc.ID.BuiltIn() || npc.TemplateFor(esm.UseTraits) != 0 {
		return false
	}
	race, known := f.races[npc.Race]
	if !known {
		race, _ = esm.Get[*esm.Race](f.order, npc.Race) // a damaged one is reported when its own turn comes
		f.races[npc.Race] = race
	}
	if race == nil {
		return len(npc.HeadParts) > 0
	}
	return race.FaceGenHead
}
