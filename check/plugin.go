package check

import (
	"context"
	"os"
	"path/filepath"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/internal/sweep"
)

// plugin verifies a loose plugin, and that its text fits its code page.
func (c *checker) plugin(ctx context.Context, f *sweep.File) ([]diag.Warning, error) {
	plugin, err := f.Plugin()
	if err != nil {
		return nil, err
	}
	var warnings []diag.Warning
	page, markErr := c.opts.Encodings.Of(f.Disk.Path, &plugin.Header)
	if markErr != nil && c.opts.Install == nil { // an install warns of that itself
		warnings = append(warnings, diag.Warnf(esm.WarnEncoding, diag.NoOffset, "%v", markErr))
	}
	contents, err := plugin.Verify(ctx, esm.VerifyOptions{
		Workers: f.Workers(), Progress: f.Progress, CodePage: page, Name: filepath.Base(f.Disk.Path),
		Game: f.Game(), Folder: os.DirFS(filepath.Dir(f.Disk.Path)),
	})
	return append(warnings, contents.Warnings...), err
}
