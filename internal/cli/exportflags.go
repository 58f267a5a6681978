package cli

import (
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/edit"
	"github.com/byrokit/byrokit/export"
	"github.com/byrokit/byrokit/internal/safefile"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/scene"
)

// The extensions of the files that -o can name.
const (
	asGLB = ".glb"
	asPNG = ".png"
	asNIF = ".nif"
)

// outputFlags are the flags of the commands that write a model as glTF or as a picture.
type outputFlags struct {
	path  string
	force bool
	opts  export.Options
	// dryRun is set by --dry-run, which only export has.
	dryRun bool
}

// add gives a command -o and the flags that go with it.
func (f *outputFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVarP(&f.path, "output", "o", "", "write `FILE`; its extension chooses the format")
	flags.BoolVar(&f.force, "force", false, "replace the output if it exists")
	flags.BoolVar(&f.opts.Hidden, "hidden", false, "include hidden shapes and editor markers")
	typedFlag(command, &f.opts.View, "view", "the `SIDE` to draw from: iso (default), front, side or top",
		export.ParseView,
		"iso", "front", "side", "top")
	typedFlag(command, new(string), "size", "the picture's `WIDTHxHEIGHT` (default 1280x720)",
		func(given string) (_ string, err error) {
			f.opts.Width, f.opts.Height, err = parseSize(given)
			return given, err
		}, "640x360", "1280x720", "1920x1080")
}

// parseSize reads "1280x720", or one number for a square.
func parseSize(given string) (width, height int, err error) {
	first, second, two := strings.Cut(strings.NewReplacer("X", "x", "×", "x", "*", "x", ",", "x").Replace(given), "x")
	if !two {
		second = first
	}
	width, errWidth := strconv.Atoi(strings.TrimSpace(first))
	height, errHeight := strconv.Atoi(strings.TrimSpace(second))
	if errWidth != nil || errHeight != nil || min(width, height) < 1 || max(width, height) > export.MaxSide {
		return 0, 0, fmt.Errorf("want a size such as 1280x720, each side from 1 to %d", export.MaxSide)
	}
	return width, height, nil
}

func (f *outputFlags) writeOptions() edit.WriteOptions {
	return edit.WriteOptions{Force: f.force, DryRun: f.dryRun}
}

func (f *outputFlags) format() string { return text.Fold(filepath.Ext(f.path)) }

// check refuses, before any work, an output that exists or is not .glb, .png or one of the other formats.
// It accepts the lack of -o.
func (f *outputFlags) check(others ...string) error {
	if f.path == "" {
		return nil
	}
	if formats := append([]string{asGLB, asPNG}, others...); !slices.Contains(formats, f.format()) {
		return usagef("%s: the output's name must end in %s", f.path, strings.Join(formats, " or "))
	}
	return safefile.Check(f.path, f.force)
}

// exported is what a command says about the file it wrote.
type exported struct {
	Output string `json:"output"`
	Bytes  int64  `json:"bytes"`
	Width  int    `json:"width,omitempty"`
	Height int    `json:"height,omitempty"`
	*export.Report
}

// save writes the output file.
func (f *outputFlags) save(ctx context.Context, write func(io.Writer) error) (*exported, error) {
	result := &exported{Output: f.path}
	return result, safefile.Write(ctx, f.path, f.force, func(file *os.File) (err error) {
		err = write(file)
		if err == nil {
			result.Bytes, err = file.Seek(0, io.SeekCurrent)
		}
		return err
	})
}

func (f *outputFlags) savePicture(ctx context.Context, picture image.Image) (*exported, error) {
	result, err := f.save(ctx, func(w io.Writer) error { return png.Encode(w, picture) })
	result.Width, result.Height = picture.Bounds().Dx(), picture.Bounds().Dy()
	return result, err
}

// write exports a model to the output, with textures from files.
func (f *outputFlags) write(
	ctx context.Context, model *scene.Model, files *datadir.FS, interior bool,
) (result *exported, err error) {
	opts := f.opts
	opts.Files, opts.Interior = files, interior
	var report *export.Report
	if f.format() == asGLB {
		result, err = f.save(ctx, func(w io.Writer) (err error) {
			report, err = export.GLB(ctx, w, model, opts)
			return err
		})
	} else {
		var picture image.Image
		picture, report, err = export.Image(ctx, model, opts)
		if err == nil {
			result, err = f.savePicture(ctx, picture)
		}
	}
	if err != nil {
		return nil, err
	}
	result.Report = report
	return result, nil
}

// printExport tells people what was written, and what was missing from it.
func (a *app) printExport(e *exported) {
	facts := []string{byteSize(e.Bytes).String()}
	if e.Width > 0 {
		facts = append(facts, fmt.Sprintf("%dx%d", e.Width, e.Height))
	}
	if e.Report == nil {
		a.linef("wrote %s: %s", e.Output, strings.Join(facts, ", "))
		return
	}
	a.noteWarnings(e.Warnings)
	if e.Shapes > 0 {
		facts = append(facts, text.Count(e.Shapes, "shape"),
			text.Count(e.Triangles, "triangle"), text.Count(e.Textures, "texture"))
	}
	if e.Animations > 0 {
		facts = append(facts, text.Count(e.Animations, "animation"))
	}
	if e.Lights > 0 {
		facts = append(facts, text.Count(e.Lights, "light"))
	}
	a.linef("wrote %s: %s", e.Output, strings.Join(facts, ", "))
	for _, path := range e.MissingTextures {
		a.linef("missing texture: %s", path)
	}
}
