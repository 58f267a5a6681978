package format

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
)

// DecodeOptions returns how the fields of a file whose format is [Plugin] are read.
func (f *File) DecodeOptions() esm.DecodeOptions {
	options := esm.DecodeOptions{
		Name: f.ownName(), Game: f.opts.Game, Language: f.opts.Language, CodePage: f.opts.CodePage,
		Folder: f.opts.Folder,
	}
	if f.closer != nil {
		options.Folder = os.DirFS(filepath.Dir(f.Path))
	}
	return options
}

func verifyPlugin(ctx context.Context, f *File) ([]diag.Warning, error) {
	plugin, err := f.content.Plugin()
	if err != nil {
		return nil, err
	}
	decoding := f.DecodeOptions()
	contents, err := plugin.Verify(ctx, esm.VerifyOptions{
		Workers: f.content.Workers(), Progress: f.content.Progress,
		Name: decoding.Name, Game: decoding.Game, Folder: decoding.Folder,
	})
	return contents.Warnings, err
}

func pluginFields(f *File) field.Seq { return esm.FieldTree(f.content, f.Size(), f.DecodeOptions()) }

func verifyStrings(_ context.Context, f *File) ([]diag.Warning, error) {
	data, err := f.Bytes()
	if err == nil {
		kind, _ := esm.TableKindOf(f.Name()) // the name is what told the format
		_, err = esm.ParseStringTable(data, kind)
	}
	return nil, err
}

// stringsFields reads a table as Special Edition does unless it is told the game, since the name does not tell.
func stringsFields(f *File) field.Seq {
	data, err := f.Bytes()
	if err != nil {
		return field.Of(nil, err)
	}
	kind, _ := esm.TableKindOf(f.Name())
	language := cmp.Or(f.opts.Language, esm.TableLanguage(f.Name()))
	page := cmp.Or(f.opts.CodePage, language.CodePage(cmp.Or(f.opts.Game, game.SkyrimSE)))
	return esm.StringTableTree(data, kind, page)
}
