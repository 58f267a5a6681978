package cli

import (
	"cmp"
	"errors"
	"maps"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/casepath"
)

// parseEncoding takes in one --encoding, and returns the code page of everything that has none of its own.
func (f *installFlags) parseEncoding(given string) (codepage.CodePage, error) {
	cut := strings.LastIndexByte(given, '=')
	page, err := codepage.Parse(given[cut+1:])
	if err != nil || cut < 0 {
		return page, err
	}
	name := strings.TrimSpace(given[:cut])
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	if name == "" {
		return page, errors.New("a plugin's name must stand before the =, as in Old.esp=1251")
	}
	if f.opts.PluginCodePages == nil {
		f.opts.PluginCodePages = map[string]codepage.CodePage{}
	}
	maps.DeleteFunc(f.opts.PluginCodePages, func(other string, _ codepage.CodePage) bool {
		return strings.EqualFold(other, name)
	})
	f.opts.PluginCodePages[name] = page
	return f.opts.CodePage, nil
}

// pageOfFile returns the code page in which to show one file: a plugin's own, if --encoding or a mark gives it one,
// and otherwise that of --encoding. It warns of a mark or a PLUGIN=PAGE that has no effect.
func (a *app) pageOfFile(path string, f *installFlags) codepage.CodePage {
	encodings := datadir.NewEncodings(f.opts)
	defer func() { a.noteWarnings(encodings.Unused()) }()
	// Whoever shows the file says why it cannot be read.
	file, err := format.Open(casepath.Find(path), format.Options{})
	if err != nil {
		return f.opts.CodePage
	}
	defer file.Close()
	header, err := esm.ReadHeader(file, file.Size())
	if err != nil {
		return f.opts.CodePage
	}
	page, err := encodings.Of(file.Path, header)
	if err != nil {
		a.noteWarnings([]diag.Warning{diag.Warnf(esm.WarnEncoding, diag.NoOffset, "%v", err)})
	}
	likeliest := append(header.Games(), game.Unknown)[0]
	if page == f.opts.Language.CodePage(cmp.Or(f.opts.Game, likeliest)) && f.opts.CodePage == codepage.Default {
		return codepage.Default // the language's page is for shown text alone, not for names
	}
	return page
}
