package audit

import (
	"context"
	"slices"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/sweep"
)

// Skyrim answers the engine's Skyrim checklist from one sweep over every file in an install's folder, loose or
// archived, and from its load order. Bad data makes a row fail; the error is only ever that of ctx.
func Skyrim(ctx context.Context, install *datadir.Install, opts check.Options) (*Audit, error) {
	a, err := newAuditor(ctx, install, opts, func(a *auditor) sweep.Survey[*ledger] {
		return sweep.Survey[*ledger]{
			Fresh: newLedger,
			Merge: (*ledger).merge,
			File:  func(l *ledger, f *sweep.File) { a.seeFile(ctx, l, f) },
			Archive: func(l *ledger, f *sweep.File, archive *bsa.Archive) []bsa.Entry {
				a.seeArchive(l, f, archive)
				return slices.Collect(archive.Entries())
			},
		}
	})
	if err != nil {
		return nil, err
	}
	for _, trace := range meshTraces {
		if s, ok := a.specimens[trace.id]; ok {
			a.merge(s.found)
		}
	}
	a.listShaderTypes()
	if report := a.inspect(ctx); report != nil {
		g := install.Game()
		if len(report.Plugins) > 0 {
			a.test("game", g == game.Skyrim || g == game.SkyrimSE, "%s", g.Title())
		}
		a.seePlugins(ctx, report)
		a.seeRecords(ctx, report.Order)
		a.seeCells(ctx, report.Order)
		a.seeActors(ctx, report.Order)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return a.conclude("skyrim", "Skyrim audit", []dimension{
		geometryDimension(), shaderDimension(), actorDimension(), orderDimension(), archiveDimension(), meshDimension(),
		materialDimension(),
	}), nil
}

func geometryDimension() dimension {
	const skinned = "skinned shapes whose vertices lie in a partition"
	return dimension{"Packed geometry and skinned reconstruction", []question{
		expected("vertex-layouts", "The descriptor's flags account for every byte of a vertex",
			"packed vertex buffers"),
		expected("vertex-numbers", "Every position and texture coordinate is finite", "shapes with vertices"),
		expected("triangle-indices", "Every 16-bit index names a vertex", "shapes with vertices"),
		required("skinned-geometry", "The partition gives the shape its vertices and triangles", skinned),
		counted("partition-maps", "A vertex map is not the identity, so that mapping the triangles through it "+
			"would scramble them", skinned),
		expected("skin-weights", "Each vertex's weights sum to 1, or to less if an older skin has more than four",
			"skinned shapes"),
		expected("tangents", "The stored bitangent, rather than the stored tangent, follows dP/du",
			"shapes with tangents"),
		beyondData("alpha-once", "The material has the test and threshold of the nearest alpha property",
			onlyOurOwnCode),
		counted("alpha-inherited", "The alpha property is an ancestor's", "shapes with an alpha property"),
	}, []Table{
		tableOf("layout-table", "Vertex layouts", "Stride and parts", "Buffers", "Vertices"),
		tableOf("shape-types", "Types of shape", "Block", "Shapes", "Skinned", "Vertices", "Triangles"),
	}}
}

func shaderDimension() dimension {
	const lighting, effect = "lighting shaders", "effect shaders"
	return dimension{"Shader-type dispatch", []question{
		required("lighting-shaders", "A lighting shader's trailing fields end exactly where the header says", lighting),
		expected("shader-types", "The shader type is one of the 21 that Skyrim and Fallout 4 have", lighting),
		required("shaders-76", "The lighting shader reads cleanly by Fallout 76's own numbering",
			"lighting shaders of Fallout 76 or later"),
		required("effect-shaders", "An effect shader ends exactly where the header says", effect),
		expected("environment-slots", "An environment-mapped shader names its cube map",
			"shapes with an environment-mapped shader"),
		counted("glow-slots", "Slot 2 is filled without the glow flag",
			"shapes whose shader is no tint and fills slot 2"),
		expected("shader-scalars", "The specular strength and glossiness are numbers in range, so that they reach "+
			"the material unchanged", "shapes with a lighting shader of Skyrim"),
		required("no-pbr", "The PBR flag is not set", "materials that come from no material file"),
		beyondData("shaders-render", "Each shader type renders", inRunningEngine),
	}, []Table{
		tableOf("shader-matrix", "Shader-type coverage matrix", "Type (trailing fields)", "Blocks", "Parsed exactly",
			"Shapes", "With a material", "With every texture"),
		tableOf("shader-flags", "Shader flags", "Flag", "Lighting shaders", "Effect shaders"),
		tableOf("texture-slots", "Filled texture slots", "Type and slot", "Shapes"),
		tableOf("effect-fields", "Fields that effect shaders set", "Field", "Shaders"),
	}}
}

func actorDimension() dimension {
	const dressed = "NPCs whose outfit the load order holds whole"
	return dimension{"NPC equipment and FaceGen", []question{
		required("bannered-mare-npcs", "Each of the Bannered Mare's six NPCs wears something",
			"named NPCs of the Bannered Mare").unless("the load order has no cell " + banneredMare),
		required("npcs-resolve", "Templates and levelled lists resolve, with no cycle or missing record",
			"NPCs that need no absent master"),
		required("outfit-items", "The outfit's item exists", "outfit items that lie in no absent master"),
		expected("npcs-equipped", "The NPC wears something of its outfit at its own level", dressed),
		expected("armour-addons", "ARMO leads through an ARMA to a mesh for the wearer's race and sex",
			"worn items that need no absent master"),
		expected("armour-meshes", "The worn or bare mesh is in the install", "meshes of worn items and bare skin"),
		beyondData("skin-coverage", "The race's skin shows only in slots that nothing worn takes", onlyOurOwnCode),
		counted("skin-overlap", "A mesh of the skin is partly covered, so that it can be neither kept nor dropped "+
			"whole", "NPCs that show skin"),
		counted("outfit-lists", "An outfit reaches the levelled list", "levelled item lists"),
		required("face-meshes", "The prebuilt head parses, and has geometry", "meshes under facegendata/facegeom"),
		counted("npc-faces", "The NPC has a prebuilt head in the install", "NPCs with head parts"),
		required("face-morphs", "The FaceGen morph file parses", ".tri, .egm or .egt files"),
		expected("dismember-parts", "Each dismember partition has a body part",
			"shapes with a BSDismemberSkinInstance"),
	}, []Table{
		tableOf("list-flags", "Levelled lists that outfits reach", "Flags", "Lists", "Entries"),
		tableOf("body-parts", "Dismember partitions", "Body part", "Partitions", "Triangles"),
	}}
}

func orderDimension() dimension {
	return dimension{"Load order and cells", []question{
		required("game", "The install is Skyrim", "games").unless("the folder has no plugin to tell the game by"),
		required("load-order", "The plugin loads, after its masters", "plugins"),
		expected("masters-present", "The plugin is installed, and no empty stand-in", "plugins in the order"),
		required("plugins-read", "Every record inflates, and its subrecords fill it", "plugin files"),
		required("records-decode", "The winning version decodes", "records"),
		required("compressed-records", "The compressed record decodes", "compressed records"),
		counted("overrides", "A later plugin's version wins over the first", "records"),
		required("references-resolve", "The reference's base exists and is not deleted",
			"references whose base is neither built in nor an absent master's"),
		beyondData("deleted-references", "No cell keeps a deleted reference", onlyOurOwnCode),
		counted("deletions", "The winning version of the reference deletes it", "references"),
		required("light-plugins", "Every new record of a light plugin fits the 12 bits of its FE slot",
			"light plugins"),
		required("string-tables", "All three string tables load", "localised plugins"),
		required("string-names", "A localised name is in its plugin's own string table", "names in localised plugins"),
		required("winking-skeever", "The Winking Skeever is there, with references",
			"cells").unless("the load order has no cell " + winkingSkeever),
		required("cells-load", "The cell loads into a world, with no broken model or record",
			"sampled interiors").unless("found no interiors"),
		beyondData("control-bench", "The Bannered Mare's frame rate holds", inRunningEngine),
	}, []Table{
		tableOf("plugin-table", "Plugins", "Plugin", "New records", "Overrides", "Deletions that win"),
		tableOf("record-types", "Records that a cell needs, or that must at least parse", "Type", "Records", "Decoded",
			"Compressed"),
		tableOf("unresolved-bases", "Unresolved references", "Where the base should be", "References"),
		tableOf("cell-loads", "Cells loaded", "Cell", "References", "Placed", "Missing base", "Missing model",
			"Entities"),
	}}
}

func archiveDimension() dimension {
	return dimension{"Archives", []question{
		required("archives-open", "The archive's header and directory read", "archives"),
		required("extraction", "The entry extracts to its stated size", "archive entries"),
		required("lz4-frames", "The entry extracts from an LZ4 frame", "compressed entries of version 105"),
		expected("archive-directories", "Hashes, totals and folder records agree, and the game loads this version",
			"archives"),
		counted("embedded-names", "Entries have their names embedded", "archives"),
		counted("inverted-compression", "The entry's own bit inverts the archive's default compression", "BSA entries"),
		required("sweetroll", "The sweetroll extracts, parses and has geometry",
			"copies").unless("found no " + sweetroll),
		expected("numbered-siblings", "The install loads a numbered sibling archive",
			"numbered archives of a loaded series"),
	}, []Table{
		tableOf("archive-table", "Extraction sweep", "Archive", "Entries", "Extracted", "Compressed",
			"Bytes extracted"),
		tableOf("extensions", "Entries by extension", "Extension", "Entries", "Bytes"),
	}}
}

func meshDimension() dimension {
	d := dimension{"Specialty blocks and real-data traces", []question{
		required("meshes-parse", "The mesh parses, with no damaged block", "meshes"),
		required("meshes-clean", "No block is recovered or unknown", "meshes"),
		expected("meshes-consistent", "The mesh gives no warning", "meshes"),
	}, []Table{
		tableOf("mesh-sources", "Clean, recovered and failed meshes", "Archive", "Meshes", "Clean", "Recovered",
			"Failed"),
		tableOf("mesh-warnings", "Warnings about meshes", "Code", "Warnings"),
		tableOf("lod-files", "LOD files", "Level and kind", "Files", "With geometry"),
	}}
	for _, name := range specialtyBlocks {
		d.questions = append(d.questions,
			required(blockTopic(name), name+" reads exactly by its own layout", name+" blocks"))
	}
	d.questions = append(d.questions,
		required("terrain-lod", "The distant terrain parses and has geometry", ".btr files"),
		required("object-lod", "The distant objects parse and have geometry", ".bto files"),
		expected("lod-textures", "Every diffuse texture of a LOD file resolves through the loaded archives",
			".btr or .bto files"),
		counted("visible-when-distant", "The record has the flag 0x8000, visible when distant",
			"statics or references"),
		expected("mesh-textures", "Every texture of the mesh resolves", "meshes that name a texture"),
	)
	for _, trace := range meshTraces {
		d.questions = append(d.questions, expected(trace.id,
			"Traced through "+trace.what+", the shape gets a material whose textures all resolve", "shapes").
			unless("found no readable mesh that is "+trace.what))
		d.tables = append(d.tables, tableOf(trace.id+"-shapes", "Trace of "+trace.what, "Shape", "Vertices",
			"Triangles", "Textures", "Resolved"))
	}
	d.questions = append(d.questions, beyondData("lod-ring",
		"LOD quads come and go with the ring, and the sweetroll's frame rate holds", inRunningEngine))
	d.tables = append(d.tables, tableOf("block-types", "Blocks by type", "Block", "Clean", "Recovered", "Unknown"))
	return d
}

func materialDimension() dimension {
	return dimension{"Material translation", []question{
		required("meshes-translate", "The mesh becomes a model through the one material function", "meshes that parse"),
		beyondData("materials-resolved", "Metalness and roughness are plain numbers in range, which a second pass "+
			"leaves alone", onlyOurOwnCode),
		beyondData("glass-last", "Glass keeps its own roughness, whatever keyword its texture has", onlyOurOwnCode),
		counted("glass-shapes", "The shape is glass by its names or its material file", "shapes with a material"),
		beyondData("emissive-source", "The emission's source is its own shader: lighting for a lighting shader, "+
			"effect for an effect", onlyOurOwnCode),
		beyondData("one-material-path", "The engine has no second translation, and classifies nothing while drawing",
			inEngineSource),
	}, []Table{
		tableOf("emissive-sources", "Emissive sources", "Source", "Shapes"),
		tableOf("substances", "Metalness and roughness", "Values", "Shapes"),
	}}
}
