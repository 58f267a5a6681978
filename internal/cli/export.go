package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/dds"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/export"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/scene"
	"github.com/byrokit/byrokit/spt"
)

type exportFlags struct {
	out     outputFlags
	install installFlags
	texture dds.ImageOptions
	pose    poseFlags

	headParts bool
}

func exportCommand(a *app) *cobra.Command {
	var flags exportFlags
	command := &cobra.Command{
		Use:   "export FILE [ENTRY] -o OUT",
		Short: "Convert a mesh, tree or texture to .glb, .png or .nif; a plugin to text and back",
		Long: `Convert a mesh, tree, texture or plugin, loose or inside an archive, by the extension of OUT.

  .glb  a mesh or tree as glTF: Y up, in metres, with its textures embedded
  .png  a picture of a mesh or tree, or the pixels of a .dds texture
  .nif  a mesh written again from its decoded blocks; with --game sse or
        --game skyrim, converted from the other Skyrim (also .kf, .btr and .bto)
  .yaml a plugin as text, for git and for editing by hand; nothing is lost
  .esp  a plugin built from such a text, or written again from the decoded
        fields of another, byte for byte (also .esm and .esl)

Textures, materials and Starfield's geometry are found beside the mesh's "meshes" folder,
or in its archive and that archive's companions, and then in the install if one is chosen.

A .glb holds the mesh's skins, morphs and animations, and those of --anim. A picture
shows the pose at --time. FILE can also be an animation (.kf or .hkx), with or without
--skeleton, a Havok skeleton, or a Starfield .mesh.`,
		Example: `  byrokit export testdata/Data/meshes/demo/crate.nif -o crate.glb
  byrokit export testdata/Data/meshes/demo/crate.nif -o crate.png --view front --size 800x600
  byrokit export testdata/Data/meshes/demo/crate.nif -o crate-le.nif --game skyrim
  byrokit export testdata/Data/Base.bsa meshes/demo/guard/cuirass.nif -o wave.png ` +
			`--skeleton demo/guard/skeleton.nif --anim demo/guard/wave.kf --time 0.8
  byrokit export testdata/Data/textures/demo/crate.dds -o texture.png
  byrokit export testdata/Data/Mod.esp -o Mod.yaml
  byrokit export testdata/Pan.yaml -o Pan.esp
  byrokit export testdata/Data/Mod.esp -o Copy.esp`,
		Args: takes(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			if flags.writesPlugin() {
				return a.exportPlugin(command, args, &flags)
			}
			return a.exportFile(command.Context(), args, &flags)
		},
	}
	flags.out.add(command)
	dryRunFlag(command, &flags.out.dryRun)
	flags.pose.add(command)
	flags.pose.addMeshFlags(command)
	flags.install.add(command)
	command.Flags().BoolVar(&flags.headParts, "head-parts", false,
		"with --game sse: the mesh is hair, brows, eyes or another part of a head")
	command.Flags().IntVar(&flags.texture.Mip, "mip", 0, "take mip level `N` of a texture")
	command.Flags().IntVar(&flags.texture.Face, "face", 0,
		"take face `N` of a cube map: 0 to 5 for +X, -X, +Y, -Y, +Z, -Z")
	jobsFlag(command, &flags.out.opts.Workers)
	return command
}

func (a *app) exportFile(ctx context.Context, args []string, flags *exportFlags) error {
	if flags.out.path == "" {
		return usagef("name the output with -o, such as -o out.glb")
	}
	if flags.convertsMesh() || flags.headParts {
		return a.convertMesh(ctx, args, flags)
	}
	if err := flags.out.check(asNIF, asText[0], asPlugin[0]); err != nil {
		return err
	}
	if flags.out.dryRun {
		return usagef("--dry-run applies to a plugin, its text, or a mesh that --game converts")
	}
	in, closer, err := openFile(args, format.Options{CodePage: flags.install.opts.CodePage})
	if err != nil {
		return err
	}
	defer closer.Close()
	result, err := a.convert(ctx, in, flags)
	if err != nil {
		return fmt.Errorf("%s: %w", in, err)
	}
	return a.print(struct {
		File  string `json:"file"`
		Entry string `json:"entry,omitempty"`
		*exported
	}{in.Path, in.Entry, result}, func() { a.printExport(result) })
}

func (a *app) convert(ctx context.Context, in *format.File, flags *exportFlags) (*exported, error) {
	to := flags.out.format()
	switch in.Format {
	case format.Mesh:
	case format.Havok, format.Geometry:
		if to == asNIF {
			return nil, usagef("%s becomes a .glb or a .png", in.Format.Title())
		}
	case format.Tree:
		if to == asNIF {
			return nil, usagef("a tree becomes a .glb or a .png")
		}
	case format.Texture:
		if to != asPNG {
			return nil, usagef("a texture becomes a .png")
		}
	case format.Archive:
		return nil, usagef("name the entry to export after the archive; 'byrokit list' shows them")
	case format.Plugin:
		return nil, usagef("a plugin is not a mesh; 'byrokit cell ID -o OUT' exports one of its cells")
	case format.Material, format.StarfieldMaterial, format.Script, format.FaceGen, format.Strings:
		return nil, diag.Unsupportedf("only a mesh, a tree or a texture can be exported")
	default:
		return nil, diag.Unsupportedf("%s", in.Format.Title())
	}
	if flags.pose.given() && (in.Format != format.Mesh && in.Format != format.Havok || flags.out.format() == asNIF) {
		return nil, usagef(
			"--skeleton, --anim, --sequence, --morphs and --time apply to a mesh that becomes a .glb or a .png")
	}
	data, err := in.Bytes()
	switch {
	case err != nil:
		return nil, err
	case in.Format == format.Texture:
		return exportTexture(ctx, data, flags)
	case flags.out.format() == asNIF:
		return rewriteMesh(ctx, data, &flags.out)
	}
	var result *exported
	err = a.withAssets(in, &flags.install, func(files *datadir.FS) error {
		model, err := modelOf(in, data, flags.pose.skeleton, scene.ModelOptions{
			Name: path.Base(filepath.ToSlash(in.Name())), Files: files, CodePage: flags.install.opts.CodePage,
		})
		if err == nil {
			model, err = a.posedMesh(model, in, flags, files)
		}
		if err != nil {
			return err
		}
		if !flags.out.opts.Hidden && onlyHidden(model) {
			a.notef("every shape is hidden or an editor marker, so they are shown")
			flags.out.opts.Hidden = true
		}
		result, err = flags.out.write(ctx, model, files, false)
		return err
	})
	return result, err
}

// reportOf returns the report of an output that is not a model.
func reportOf(warnings []diag.Warning) *export.Report {
	return &export.Report{MissingTextures: []string{}, Warnings: orEmpty(warnings)}
}

func exportTexture(ctx context.Context, data []byte, flags *exportFlags) (*exported, error) {
	texture, err := dds.Parse(data)
	if err != nil {
		return nil, err
	}
	if _, _, err := texture.Extent(flags.texture); err != nil {
		return nil, usageError{err}
	}
	picture, err := texture.Image(flags.texture)
	if err != nil {
		return nil, err
	}
	result, err := flags.out.savePicture(ctx, picture)
	result.Report = reportOf(texture.Warnings)
	return result, err
}

func rewriteMesh(ctx context.Context, data []byte, out *outputFlags) (*exported, error) {
	file, err := nif.Parse(data)
	if err != nil {
		return nil, err
	}
	if err := file.Damage(); err != nil {
		return nil, err
	}
	result, err := out.save(ctx, func(w io.Writer) error {
		_, err := file.WriteTo(w)
		return err
	})
	result.Report = reportOf(file.Warnings)
	return result, err
}

func modelOf(in *format.File, data []byte, skeleton string, options scene.ModelOptions) (*scene.Model, error) {
	switch in.Format {
	case format.Havok:
		return havokModel(data, clipSource{in.Name(), skeleton, options.Files, options.CodePage}, options)
	case format.Geometry:
		file, err := nif.ParseGeometryFile(data)
		if err != nil {
			return nil, err
		}
		return scene.ModelFromGeometry(file, options), nil
	case format.Tree:
		tree, err := spt.Parse(data)
		if err != nil {
			return nil, err
		}
		return scene.ModelFromTree(spt.NewPlaceholder(tree, spt.Record{}), options), nil
	}
	file, err := nif.Parse(data)
	if err != nil {
		return nil, err
	}
	return scene.ModelFromNIF(file, options)
}

// onlyHidden reports whether a model has shapes, and none that is shown.
func onlyHidden(model *scene.Model) (found bool) {
	for i, flags := range model.GlobalFlags() {
		if model.Nodes[i].Mesh == nil {
			continue
		}
		if flags == 0 {
			return false
		}
		found = true
	}
	return found
}

// withAssets calls use with the files that belong with an input, above those of the install if the flags choose one.
func (a *app) withAssets(in *format.File, flags *installFlags, use func(*datadir.FS) error) error {
	f := *flags
	home := datadir.FolderOf(in.Path)
	if in.Entry != "" {
		f.opts.Archives = append(datadir.Companions(in.Path), f.opts.Archives...)
	}
	var overlays []string
	if f.chosen() {
		f.opts.Overlays = []string{home}
		opened := false
		err := a.withInstall(&f, func(install *datadir.Install) error {
			opened = true
			return use(install.FS())
		})
		// A folder of textures is enough, though it is no game's, and so is the name of a game that is not installed.
		switch plain := f.opts.PluginList == "" && len(f.masters)+len(f.esms) == 0; {
		case opened || !plain || !errors.Is(err, datadir.ErrOptions):
			return err
		case f.opts.Data == "":
			a.notef("%v; going on without it", err)
		default:
			home, overlays = f.opts.Data, f.opts.Overlays
		}
	}
	files, err := datadir.OpenFolder(home, datadir.FolderOptions{
		Archives: f.opts.Archives, Overlays: overlays, CodePage: f.opts.CodePage,
	})
	if err != nil {
		return installError(err)
	}
	defer files.Close()
	return use(files)
}
