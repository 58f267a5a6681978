package cli

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/oracle/facts"
)

// recordFacts prints a line for each record of the plugins that paths name, or that lie in those folders.
func (a *app) recordFacts(ctx context.Context, paths []string, flags *installFlags) error {
	if flags.named() {
		return usagef("--records reads each plugin by itself and takes no install; name the plugins or their folder")
	}
	var verdict error
	for _, path := range paths {
		plugins := pluginsAt(path)
		if len(plugins) == 0 {
			a.notef("%s holds no plugin", path)
			verdict = errReported
		}
		for _, plugin := range plugins {
			err := a.printRecordFacts(ctx, plugin, flags)
			if err != nil && !errors.Is(err, errReported) {
				return err
			}
			verdict = cmp.Or(verdict, err)
		}
	}
	return verdict
}

// pluginsAt returns the plugins below a folder, or else the path itself.
func pluginsAt(path string) (plugins []string) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}
	}
	for _, found := range format.Walk(path) {
		if format.ByName(found.Name) == format.Plugin {
			plugins = append(plugins, found.Path)
		}
	}
	return plugins
}

func (a *app) printRecordFacts(ctx context.Context, path string, flags *installFlags) (verdict error) {
	opts := format.Options{CodePage: a.pageOfFile(path, flags), Game: flags.opts.Game, Language: flags.opts.Language}
	f, closer, err := openFile([]string{path}, opts)
	if err != nil {
		return a.noteErrors([]error{err})
	}
	defer closer.Close()
	header, err := esm.ReadHeader(f, f.Size())
	if err == nil { // facts.Records reports a bad header and an unknown game
		decoder, _ := esm.NewDecoder(header, f.DecodeOptions())
		a.noteAssumedScales(decoder)
	}
	withoutLayout := 0
	for line, damage := range facts.Records(ctx, f) {
		if err := a.stopped(ctx); err != nil {
			return err
		}
		if damage != nil {
			a.notef("%s: %v", f, damage)
			verdict = errReported
			continue
		}
		if !line.HasLayout {
			withoutLayout++
		}
		encoded, _ := text.JSON(line, "") // text and numbers always encode
		_, _ = a.stdout.Write(encoded)    // a failed write shows when flushing
	}
	if withoutLayout > 0 {
		a.notef("warning: %s: no layout is known for %s, so the rest of each is not decoded [%s]",
			f, text.Count(withoutLayout, "record"), esm.WarnNotDecoded)
	}
	return verdict
}
