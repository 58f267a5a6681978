package cli

import (
	"context"
	"io"
	"os"
	"slices"

	"github.com/byrokit/byrokit/esm/document"
	"github.com/byrokit/byrokit/format"
)

// asPlugin holds the extensions of a plugin.
var asPlugin = []string{".esp", ".esm", ".esl"}

// copyPlugin writes a plugin again from its decoded fields.
func copyPlugin(ctx context.Context, in *format.File, flags *exportFlags) (*exported, error) {
	switch {
	case !slices.Contains(asPlugin, flags.out.format()):
		return nil, usagef("a plugin is not a mesh; 'byrokit cell ID -o OUT' exports one of its cells")
	case flags.pose.given() || flags.install.named():
		return nil, usagef("a plugin is copied by itself, so a pose or an install has no effect; --game names its game")
	case sameFile(in.Path, flags.out.path):
		return nil, usagef("the copy must be another file, since a plugin is never changed in place")
	}
	data, err := in.Bytes()
	if err != nil {
		return nil, err
	}
	options := in.DecodeOptions()
	options.Game, options.Language = flags.install.opts.Game, flags.install.opts.Language
	plugin, err := document.Parse(data, options)
	if err == nil {
		err = plugin.Rebuild(ctx)
	}
	if err == nil {
		data, err = plugin.Bytes()
	}
	if err != nil {
		return nil, err
	}
	result, err := flags.out.save(ctx, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	result.Report = reportOf(nil)
	return result, err
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
