package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/byrokit/byrokit/dds"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/edit"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

// convertsMesh reports whether the flags ask for a mesh in the form of a game.
func (f *exportFlags) convertsMesh() bool {
	isMesh := slices.Contains([]string{asNIF, ".kf", ".btr", ".bto"}, f.out.format())
	return isMesh && f.install.opts.Game != game.Unknown
}

// checkConversion refuses the flags that make no sense when a mesh is converted.
func (f *exportFlags) checkConversion() error {
	switch {
	case f.pose.given():
		return usagef(
			"--skeleton, --anim, --sequence, --morphs and --time apply to a mesh that becomes a .glb or a .png")
	case f.headParts && (!f.convertsMesh() || f.install.opts.Game != game.SkyrimSE):
		return usagef("--head-parts applies to a mesh that --game sse converts")
	}
	return nil
}

// convertMesh writes a mesh for the game of --game.
func (a *app) convertMesh(ctx context.Context, args []string, flags *exportFlags) error {
	if err := flags.checkConversion(); err != nil {
		return err
	}
	if flags.install.named() {
		a.notef("warning: converting a mesh reads no install, so only --game and --encoding count")
	}
	picture := flags.out.opts
	if picture.Hidden || picture.View != 0 || picture.Width != 0 || flags.texture != (dds.ImageOptions{}) {
		a.notef("warning: --hidden, --view, --size, --mip and --face change nothing in a converted mesh")
	}
	in, closer, err := openFile(args, format.Options{CodePage: flags.install.opts.CodePage})
	if err != nil {
		return err
	}
	defer closer.Close()
	conversion, err := conversionOf(in, flags)
	if err != nil {
		return fmt.Errorf("%s: %w", in, err)
	}
	options := flags.out.writeOptions()
	if err := writePlan(ctx, &conversion.Plan, options); err != nil {
		return err
	}
	written := exported{Output: flags.out.path, Bytes: int64(conversion.Files[0].Size), Report: reportOf(nil)}
	return a.print(struct {
		File  string `json:"file"`
		Entry string `json:"entry,omitempty"`
		exported
		*edit.Conversion
		DryRun bool `json:"dry_run"`
	}{in.Path, in.Entry, written, conversion, options.DryRun}, func() {
		a.printConversion(conversion, flags.headParts)
		a.printPlan(&conversion.Plan, options)
	})
}

func conversionOf(in *format.File, flags *exportFlags) (*edit.Conversion, error) {
	switch in.Format {
	case format.Mesh:
	case format.Archive:
		return nil, usagef("name the entry to convert after the archive; 'byrokit list' shows them")
	case format.Tree, format.Texture, format.Plugin:
		return nil, usagef("only a mesh becomes a mesh, and this is %s", in.Format.Title())
	default:
		return nil, diag.Unsupportedf("converting %s", in.Format.Title())
	}
	data, err := in.Bytes()
	if err != nil {
		return nil, err
	}
	return edit.ConvertMesh(data, edit.ConvertOptions{
		Game: flags.install.opts.Game, Input: in.Path, Output: flags.out.path, HeadParts: flags.headParts,
		CodePage: flags.install.opts.CodePage,
	})
}

func (a *app) printConversion(conversion *edit.Conversion, headParts bool) {
	a.noteWarnings(conversion.Warnings)
	if conversion.From == conversion.To {
		if headParts {
			a.notef("warning: --head-parts changes nothing in a mesh that is not converted")
		}
		a.linef("the mesh is already for %v, so the copy is identical", conversion.To)
		return
	}
	for _, change := range conversion.Changes {
		what := change.From + " gets the other layout"
		if change.From != change.To {
			triangles := text.Count(change.Triangles, "triangle")
			what = fmt.Sprintf("%s becomes %s, with %s", change.From, change.To, triangles)
		}
		a.linef("block %d %q: %s", change.Block, change.Name, what)
		for _, note := range change.Notes {
			a.linef("  %s", note)
		}
	}
	a.linef("%v to %v: %s converted, %d kept", conversion.From, conversion.To,
		text.Count(len(conversion.Changes), "block"), conversion.Kept)
}
