package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/bgsm"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/parallel"
	"github.com/byrokit/byrokit/internal/source"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// MissingFile is a file that is named and is neither loose nor in a loaded archive.
type MissingFile struct {
	Path string `json:"path"` // where the game would look
	// WantedBy holds the first few that name it, and Wanted counts them all.
	WantedBy []Asker `json:"wanted_by"`
	Wanted   int     `json:"wanted"`
}

// Asker is a winning record that names a file, itself or through a mesh or material.
type Asker struct {
	Plugin   string     `json:"plugin"`
	ID       esm.FormID `json:"id"`
	Type     esm.Type   `json:"type"`
	EditorID string     `json:"editor_id"`
	// Through lists the files between the record and the one that is missing. Only the first record that leads to
	// each of them is given.
	Through []string `json:"through"`
}

// String returns the chain from the record on.
func (a Asker) String() string {
	return strings.Join(append([]string{fmt.Sprintf("%s %s in %s", a.Type, cmp.Or(a.EditorID, a.ID.String()), a.Plugin)}, a.Through...), " > ")
}

func (m MissingFile) finding() Finding {
	message := "missing; wanted by " + m.WantedBy[0].String()
	if m.Wanted > 1 {
		message += fmt.Sprintf(" and %d more", m.Wanted-1)
	}
	return Finding{File: m.Path, Severity: SeverityWarning, Code: CodeMissingFile, Offset: diag.NoOffset, Message: message}
}

// linked is a file that something names.
type linked struct {
	MissingFile
	found bool
}

// resolver is one of the methods of [datadir.FS] that turn a name into a path.
type resolver func(name string) (path string, found bool)

// links is the files that an install's records lead to.
type links struct {
	order  *esm.LoadOrder
	files  *datadir.FS
	races  map[esm.FormID]*esm.Race // those met so far; nil for one that is missing
	byPath map[string]*linked
	all    []*linked // in the order met
	// records holds the faults of records that cannot be decoded, which are left out.
	records []Finding
	large   sync.Mutex // held while a large file is in memory
}

// followLinks goes from the winning records to meshes, and from those to materials and textures.
func followLinks(ctx context.Context, order *esm.LoadOrder, files *datadir.FS, workers int) (*links, error) {
	l := &links{order: order, files: files, races: map[esm.FormID]*esm.Race{}, byPath: map[string]*linked{}}
	l.fromRecords(ctx)
	parsers := make([]nif.Parser, parallel.Workers(workers))
	for done := 0; done < len(l.all); {
		round := l.all[done:]
		done = len(l.all)
		err := parallel.Ordered(ctx, workers, len(round), func(worker, job int) []link {
			return l.inFile(&parsers[worker], round[job].Path, round[job].found)
		}, func(job int, named []link) error {
			asker := round[job].WantedBy[0]
			asker.Through = append(slices.Clone(asker.Through), round[job].Path)
			l.add(named, asker)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return l, context.Cause(ctx)
}

// link is a resolved name.
type link struct {
	path  string
	found bool
}

// resolve appends the links for names. Editors leave stray bytes in unused slots, so a name needs an extension.
// Starfield's materials are in a database and not files.
func resolve(to []link, rule resolver, names ...string) []link {
	for _, name := range names {
		if !strings.Contains(name, ".") {
			continue
		}
		if path, found := rule(name); text.Extension(path) != "" && text.Extension(path) != ".mat" {
			to = append(to, link{path, found})
		}
	}
	return to
}

func (l *links) add(named []link, asker Asker) {
	seen := map[*linked]bool{}
	for _, one := range named {
		file := l.byPath[text.Fold(one.path)]
		if file == nil {
			file = &linked{MissingFile{Path: one.path}, one.found}
			l.byPath[text.Fold(one.path)], l.all = file, append(l.all, file)
		}
		if seen[file] {
			continue
		}
		if seen[file], file.Wanted = true, file.Wanted+1; file.Wanted == 1 || !file.found && file.Wanted <= maxAskers {
			file.WantedBy = append(file.WantedBy, asker)
		}
	}
}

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
		if err != nil {
			if len(l.records) < maxAskers {
				l.records = append(l.records, Finding{
					File: s.Plugin.Name, Severity: SeverityWarning, Code: CodeLinksUnread, Offset: s.Offset,
					Message: "the links of a record are not followed: " + err.Error(),
				})
			}
		} else if named := l.inRecord(decoded); named != nil {
			l.add(named, Asker{Plugin: s.Plugin.Name, ID: s.ID, Type: s.Type, EditorID: s.EditorID, Through: []string{}})
		}
	}
}

func (l *links) inRecord(decoded esm.Decoded) []link {
	model := decoded.Common().Model
	meshes, textures := []string{model}, []string(nil)
	switch r := decoded.(type) {
	case *esm.Tree:
		return resolve(resolve(nil, l.files.TreeModel, model), l.files.TreeIcon, r.Icon)
	case *esm.TextureSet:
		return resolve(resolve(nil, l.files.Texture, r.Textures[:]...), l.files.Material, r.Material)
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
	return resolve(resolve(nil, l.files.Mesh, meshes...), l.files.Texture, textures...)
}

// face returns the prebuilt head that the game wants for an actor, or "". The head names its own tint texture.
// Without the race, head parts show that there is one. The player's is built as the game runs.
func (l *links) face(npc *esm.NPC) string {
	if l.order.Game() < game.Skyrim || l.order.Game() > game.Fallout4 || npc.Preset || npc.ID.BuiltIn() || npc.TemplateFor(esm.UseTraits) != 0 {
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

// inFile returns what a mesh or material names. One that cannot be read names nothing; checking it says why.
func (l *links) inFile(parser *nif.Parser, path string, found bool) []link {
	kind := format.ByName(path)
	if !found || kind != format.Mesh && kind != format.Material {
		return nil
	}
	if info, err := l.files.Stat(path); err == nil && info.Size() > source.MaxKeptBuffer {
		l.large.Lock()
		defer l.large.Unlock()
		parser = new(nif.Parser)
	}
	data, err := l.files.ReadFile(path)
	if err != nil {
		return nil
	}
	if kind == format.Mesh {
		mesh, err := parser.Parse(data)
		if err != nil {
			return nil
		}
		textures, materials := namedByMesh(mesh)
		return resolve(resolve(nil, l.files.Material, materials...), l.files.Texture, textures...)
	}
	material, err := bgsm.Parse(data)
	if err != nil {
		return nil
	}
	t := material.Textures
	return resolve(nil, l.files.Texture, t.Diffuse, t.Normal, t.SmoothSpec, t.Grayscale, t.Environment, t.EnvironmentMask, t.Glow,
		t.InnerLayer, t.Wrinkles, t.Displacement, t.Specular, t.Lighting, t.Flow, t.DistanceFieldAlpha, t.GlassScratch, t.GlassDirt)
}

// namedByMesh returns copies of the names in a mesh's shaders. A material file replaces its shader's own textures.
func namedByMesh(mesh *nif.File) (textures, materials []string) {
	isMaterial := func(name string) bool {
		ok := format.ByName(strings.TrimSpace(name)) == format.Material
		if ok {
			materials = append(materials, strings.Clone(name))
		}
		return ok
	}
	addSet := func(ref block.Ref[block.BSShaderTextureSet]) {
		if set := nif.Get(mesh, ref); set != nil {
			textures = append(textures, set.Textures...)
		}
	}
	sets := map[block.Ref[block.BSShaderTextureSet]]bool{}
	for _, b := range mesh.Blocks {
		switch b := b.(type) {
		case *block.BSLightingShaderProperty:
			if !isMaterial(b.Name) && !sets[b.TextureSet] {
				sets[b.TextureSet] = true
				addSet(b.TextureSet)
			}
		case *block.BSShaderPPLightingProperty:
			if !sets[b.TextureSet] {
				sets[b.TextureSet] = true
				addSet(b.TextureSet)
			}
		case *block.BSEffectShaderProperty:
			if !isMaterial(b.Name) {
				textures = append(textures, b.SourceTexture, b.GreyscaleTexture, b.EnvironmentTexture, b.NormalTexture,
					b.EnvironmentMaskTexture, b.ReflectanceTexture, b.LightingTexture, b.EmitGradientTexture)
			}
		default:
			textures = append(textures, onlyTexture(b))
		}
	}
	for i, name := range textures {
		textures[i] = strings.Clone(name) // the parser uses its memory again
	}
	return textures, materials
}

// onlyTexture returns the texture of a block that has one at most.
func onlyTexture(b block.Block) string {
	switch b := b.(type) {
	case *block.NiSourceTexture:
		if b.External {
			return b.File
		}
	case *block.BSShaderNoLightingProperty:
		return b.File
	case *block.SkyShaderProperty:
		return b.File
	case *block.TallGrassShaderProperty:
		return b.File
	case *block.TileShaderProperty:
		return b.File
	case *block.BSSkyShaderProperty:
		return b.SourceTexture
	}
	return ""
}

// missing returns the files that are not there, sorted by path.
func (l *links) missing() []MissingFile {
	missing := []MissingFile{}
	for _, file := range l.all {
		if !file.found {
			missing = append(missing, file.MissingFile)
		}
	}
	slices.SortFunc(missing, func(a, b MissingFile) int { return strings.Compare(text.Fold(a.Path), text.Fold(b.Path)) })
	return missing
}

// loose returns where on disk the linked files are that do not come from an archive.
func (l *links) loose() []string {
	var paths []string
	for _, file := range l.all {
		if !file.found {
			continue
		}
		if sources := l.files.Sources(file.Path); len(sources) > 0 && !sources[0].Archive {
			paths = append(paths, sources[0].File)
		}
	}
	return paths
}
