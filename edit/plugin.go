package edit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/document"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/limit"
)

// WarnCellOffsets says that a worldspace has lost its table of where its cells lie in the file, because they have
// moved. The games do without it, and xEdit never saves it.
const WarnCellOffsets diag.Code = "edit-cell-offsets"

// Record names a record in a report.
type Record struct {
	Key      esm.FormKey `json:"key"`
	Type     esm.Type    `json:"type"`
	EditorID string      `json:"editor_id"`
}

// String returns the type, the editor ID if there is one, and the key.
func (r Record) String() string {
	return strings.Join(strings.Fields(r.Type.String()+" "+r.EditorID), " ") + " " + r.Key.String()
}

func recordOf(r *document.Record) Record {
	named := Record{Key: r.Key(), Type: r.Type}
	if decoded, err := r.Decode(); err == nil {
		named.EditorID = decoded.Root().Get("editor_id").Text()
	}
	return named
}

// pluginFile is a plugin that a job is changing.
type pluginFile struct {
	*document.Document
	options  esm.DecodeOptions
	original []byte
	// cellOffsets holds where the cells were, for each worldspace that has a table of that.
	cellOffsets map[*document.Record][]int64
	warnings    []diag.Warning
}

func parsePlugin(data []byte, options esm.DecodeOptions) (*pluginFile, error) {
	parsed, err := document.Parse(data, options)
	if err != nil {
		return nil, err
	}
	options.Game = parsed.Decoder().Game()
	p := &pluginFile{Document: parsed, options: options, original: data}
	p.cellOffsets, err = p.tabledCells(data)
	return p, err
}

func readPlugin(path string, options esm.DecodeOptions) (*pluginFile, error) {
	data, err := limit.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p, err := parsePlugin(data, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// tabledCells returns, for each worldspace with a table of offsets, how far after it each of its cells lies in data.
// That is the document as it is now.
func (p *pluginFile) tabledCells(data []byte) (map[*document.Record][]int64, error) {
	records := slices.Collect(p.Records())
	if !slices.ContainsFunc(records, hasCellOffsets) {
		return nil, nil
	}
	file, err := esm.NewFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	offsets := map[*document.Record][]int64{}
	var world *document.Record
	var start int64
	walker := file.Walk()
	for walker.Next() {
		header, isRecord := walker.Header()
		if !isRecord {
			continue
		}
		if hasCellOffsets(records[0]) {
			world, start = records[0], header.Offset
		} else if len(walker.Parents()) < 2 || walker.Parents()[1].Type != esm.GroupWorldChildren {
			world = nil
		}
		if world != nil && (header.Type == "CELL" || header.Type == "WRLD") {
			offsets[world] = append(offsets[world], header.Offset-start)
		}
		records = records[1:]
	}
	return offsets, walker.Err()
}

func hasCellOffsets(r *document.Record) bool {
	if r.Type != "WRLD" {
		return false
	}
	decoded, err := r.Decode()
	return err == nil && decoded.Root().Get("cell_offsets").Len() > 0
}

// encode returns the plugin as a file, without the tables of offsets that its changes have made wrong.
func (p *pluginFile) encode() ([]byte, error) {
	data, err := p.Bytes()
	if err != nil || len(p.cellOffsets) == 0 {
		return data, err
	}
	now, err := p.tabledCells(data)
	if err != nil {
		return nil, err
	}
	for world := range p.Records() {
		if now[world] == nil || slices.Equal(now[world], p.cellOffsets[world]) {
			continue
		}
		err = world.Edit(func(draft *schema.Draft) error { return removeParts(draft, "cell_offsets", "cell_sizes") })
		if err != nil {
			return nil, err
		}
		p.warnings = append(p.warnings, diag.Warnf(WarnCellOffsets, diag.NoOffset,
			"%s: the cells of %s have moved in the file, so its table of their offsets (OFST) is left out",
			p.Name(), recordOf(world)))
	}
	return p.Bytes()
}

// removeParts takes out those of some parts that a draft has.
func removeParts(draft *schema.Draft, paths ...string) error {
	for _, path := range paths {
		if draft.Get(path) == nil {
			continue
		}
		if err := draft.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

// verify fails unless data holds the same records in the same groups as the document.
func (p *pluginFile) verify(data []byte) error {
	read, err := document.Parse(data, p.options)
	if err != nil {
		return err
	}
	return sameItems(
		append([]document.Item{{Record: p.Header}}, p.Items...),
		append([]document.Item{{Record: read.Header}}, read.Items...))
}

func sameItems(meant, read []document.Item) error {
	if len(meant) != len(read) {
		return fmt.Errorf("a group has %d items, not %d", len(read), len(meant))
	}
	for i, a := range meant {
		var err error
		switch b := read[i]; {
		case a.Record != nil && b.Record != nil:
			err = sameRecord(a.Record, b.Record)
		case a.Group == nil || b.Group == nil || a.Group.Type != b.Group.Type || a.Group.Label != b.Group.Label:
			err = errors.New("its groups differ")
		default:
			err = sameItems(a.Group.Items, b.Group.Items)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func sameRecord(a, b *document.Record) error {
	meant, err := a.Data()
	if err != nil {
		return err
	}
	read, err := b.Data()
	if err != nil {
		return err
	}
	sameHeader := a.Type == b.Type && a.FormID == b.FormID && a.Flags == b.Flags && a.Version == b.Version
	if !sameHeader || !bytes.Equal(meant, read) {
		return fmt.Errorf("%s differs", a)
	}
	return nil
}

// withParents yields the header and every record, each with the ID of the record among whose children it lies, or 0.
func (p *pluginFile) withParents() iter.Seq2[*document.Record, esm.FormID] {
	return func(yield func(*document.Record, esm.FormID) bool) {
		if yield(p.Header, 0) {
			eachWithParent(p.Items, 0, yield)
		}
	}
}

func eachWithParent(items []document.Item, parent esm.FormID, yield func(*document.Record, esm.FormID) bool) bool {
	for _, item := range items {
		var more bool
		switch {
		case item.Record != nil:
			more = yield(item.Record, parent)
		case item.Group.Type.HasParent():
			more = eachWithParent(item.Group.Items, esm.FormID(item.Group.Label), yield)
		default:
			more = eachWithParent(item.Group.Items, parent, yield)
		}
		if !more {
			return false
		}
	}
	return true
}

// subject is the plugin of an install that a job is about.
type subject struct {
	install *datadir.Install
	report  *datadir.OrderReport
	order   *esm.LoadOrder
	plugin  *esm.Plugin
}

// findSubject finds an active plugin. Faults of the other plugins are left for the job to weigh.
func findSubject(ctx context.Context, install *datadir.Install, name string) (*subject, error) {
	report, err := install.Inspect(ctx)
	if err != nil {
		return nil, err
	}
	s := &subject{install: install, report: report, order: report.Order, plugin: report.Order.Plugin(name)}
	if s.plugin == nil || s.plugin.StandIn() {
		return nil, fmt.Errorf("%q is not among the plugins that the install loads", name)
	}
	return s, s.readable(s.plugin)
}

// readable fails if the order has left out the records of a plugin that is there.
func (s *subject) readable(plugin *esm.Plugin) error {
	if plugin.Slot.Index == esm.NoSlot {
		return fmt.Errorf("the load order has no slot left for %s", plugin.Name)
	}
	if err := plugin.Err(); err != nil {
		return fmt.Errorf("%s: %w", plugin.Name, err)
	}
	return nil
}

func (s *subject) pathOf(plugin *esm.Plugin) string { return s.report.Plugins[plugin.Index].Path }

// newPlan returns a plan that protects every plugin and archive that the install loads.
func (s *subject) newPlan() Plan {
	plan := newPlan()
	for _, plugin := range s.report.Plugins {
		plan.protect(plugin.Path)
	}
	for _, archive := range s.install.FS().Archives() {
		plan.protect(archive.Path)
	}
	return plan
}

// optionsOf returns how to read a plugin of the order by itself, so that its IDs mean what they do there.
func optionsOf(g game.Game, plugin *esm.Plugin) esm.DecodeOptions {
	page := plugin.Decoder().Context().NamePage
	options := esm.DecodeOptions{Name: plugin.Name, Game: g, CodePage: page, MasterScales: map[string]game.Scale{}}
	for i, master := range plugin.Masters {
		options.MasterScales[page.Decode(plugin.File.Header.Masters[i])] = master.Scale
	}
	return options
}
