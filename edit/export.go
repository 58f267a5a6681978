package edit

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/document"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/modrules"
	"github.com/byrokit/byrokit/internal/text"
)

// WarnStaleOffsets says that a worldspace's table of where its cells lie in the file does not lead to them.
const WarnStaleOffsets diag.Code = "edit-stale-offsets"

// WarnLightRange says that a light plugin was built with new records whose IDs a light plugin cannot have.
const WarnLightRange diag.Code = "edit-light-range"

// ExportOptions says how [ExportPlugin] reads a plugin, and what it makes of it.
type ExportOptions struct {
	// Input is the file on disk that the data comes from, if any. It is never written over.
	Input string
	// Output is the file to write.
	Output string
	// FromText says that the data is a plugin's text, and ToText that the output is to be.
	FromText, ToText bool
	// Decode says how to read a plugin. A text states all of that itself.
	Decode esm.DecodeOptions
}

// PluginExport is the result of [ExportPlugin].
type PluginExport struct {
	Plan
	// Plugin is the name that the keys of the plugin's own records have.
	Plugin   string         `json:"plugin"`
	Game     game.Game      `json:"game"`
	Records  int            `json:"records"`
	Warnings []diag.Warning `json:"warnings"`
}

// ExportPlugin turns a plugin into YAML text, builds a plugin from such a text, or copies a plugin by writing it again
// from its decoded fields. Every record keeps its header and its uncompressed bytes, and a copy keeps every byte.
func ExportPlugin(ctx context.Context, data []byte, options ExportOptions) (*PluginExport, error) {
	plugin, err := options.read(ctx, data)
	if err != nil {
		return nil, err
	}
	result := &PluginExport{
		Plan: newPlan(options.Input), Plugin: plugin.Name(), Game: plugin.Decoder().Game(), Warnings: []diag.Warning{},
	}
	for range plugin.Records() {
		result.Records++
	}
	switch {
	case options.ToText:
		err = result.addText(ctx, options.Output, plugin)
	case options.FromText:
		err = result.addBuilt(options.Output, plugin)
	default:
		err = result.addCopy(ctx, options.Output, plugin, data)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (o ExportOptions) read(ctx context.Context, data []byte) (*document.Document, error) {
	if o.FromText {
		return document.ParseYAML(ctx, data)
	}
	return document.Parse(data, o.Decode)
}

func (e *PluginExport) addText(ctx context.Context, path string, plugin *document.Document) error {
	data, err := plugin.YAML(ctx)
	if err != nil {
		return err
	}
	return e.add(path, data, func(data []byte) error {
		again, err := document.ParseYAML(ctx, data)
		if err != nil {
			return err
		}
		return plugin.Compare(again)
	})
}

func (e *PluginExport) addBuilt(path string, plugin *document.Document) error {
	data, err := plugin.Bytes()
	if err != nil {
		return err
	}
	err = e.add(path, data, func(data []byte) error {
		again, err := document.Parse(data, esm.DecodeOptions{Name: e.Plugin, Game: e.Game})
		if err != nil {
			return err
		}
		return plugin.Compare(again)
	})
	if err != nil {
		return err
	}
	file, err := esm.NewFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	e.checkLightRange(filepath.Base(path), &file.Header, plugin)
	return e.checkCellOffsets(file, data, plugin.Decoder())
}

// checkLightRange warns of new records that do not fit, if the plugin is light by its flag or by its file's name.
func (e *PluginExport) checkLightRange(name string, header *esm.Header, plugin *document.Document) {
	if header.Kind(e.Game, name).Scale != game.Light {
		return
	}
	light := modrules.LightRange(e.Game, header)
	var outside []*document.Record
	for record := range plugin.Records() {
		key := record.Key()
		if key.Plugin == e.Plugin && !light.Has(key.Object) {
			outside = append(outside, record)
		}
	}
	if len(outside) > 0 {
		e.Warnings = append(e.Warnings, diag.Warnf(WarnLightRange, diag.NoOffset,
			"%s is light, and has %s outside the IDs %03X to %03X, such as %s; change the keys, or compact the plugin",
			name, text.Count(len(outside), "new record"), light.First, light.Last, recordOf(outside[0])))
	}
}

func (e *PluginExport) addCopy(ctx context.Context, path string, plugin *document.Document, original []byte) error {
	if err := plugin.Rebuild(ctx); err != nil {
		return err
	}
	data, err := plugin.Bytes()
	if err != nil {
		return err
	}
	return e.add(path, data, func(data []byte) error {
		if !bytes.Equal(data, original) {
			return errors.New("its bytes differ from the original's")
		}
		return nil
	})
}

// checkCellOffsets warns of each table of offsets that misses its cells. A text keeps such a table like any other
// field, but an edit moves the cells, and so does compressing them again.
func (e *PluginExport) checkCellOffsets(file *esm.File, data []byte, decoder *esm.Decoder) error {
	var decoded schema.Record
	walker := file.Walk()
	for walker.Next() {
		header, isRecord := walker.Header()
		if !isRecord || header.Type != "WRLD" {
			continue
		}
		world, err := file.RecordAt(header.Offset)
		if err != nil {
			return err
		}
		decoder.Decode(world, &decoded)
		if !leadToCells(decoded.Root().Get("cell_offsets"), data[header.Offset:]) {
			e.Warnings = append(e.Warnings, diag.Warnf(WarnStaleOffsets, diag.NoOffset,
				"the cell_offsets of worldspace %s do not lead to its cells; remove them, and any cell_sizes, "+
					"from the text", decoder.Key(header.FormID)))
		}
	}
	return walker.Err()
}

// leadToCells reports whether a cell begins at each offset but 0, counted from the start of their worldspace.
func leadToCells(offsets schema.Value, fromWorld []byte) bool {
	for offset := range offsets.Parts() {
		at := min(max(offset.Int(), 0), int64(len(fromWorld)))
		if at != 0 && !bytes.HasPrefix(fromWorld[at:], []byte("CELL")) {
			return false
		}
	}
	return true
}
