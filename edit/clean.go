package edit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/compare"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/document"
)

// WarnRenamed says that a localised plugin is written under another name than that of its string tables.
const WarnRenamed diag.Code = "edit-renamed"

// Cleaning says what [Clean] changes in a plugin, and what it leaves.
type Cleaning struct {
	Plugin string `json:"plugin"`
	// Removed holds the overrides that were identical to their master's record.
	Removed []Record `json:"removed"`
	// Undeleted holds the deleted references that are now disabled instead.
	Undeleted []Record `json:"undeleted"`
	// Added holds the persistent cells that were copied from a master to hold undeleted actors.
	Added []Record `json:"added"`

	// StillDeleted holds the deleted references that cannot be restored.
	StillDeleted []Refusal `json:"still_deleted"`
	// DeletedNavmeshes are never touched, since only a person can tell which navmesh replaces them.
	DeletedNavmeshes []Record `json:"deleted_navmeshes"`
	// Parents, SameAsOverride and Unjudged hold the overrides that stay although they change nothing, or may change
	// nothing. [compare.Dirt] explains them.
	Parents        []Record `json:"kept_parents"`
	SameAsOverride []Record `json:"kept_same_as_override"`
	Unjudged       []Record `json:"unjudged"`

	Warnings []diag.Warning `json:"-"`
	Plan
}

// Refusal is a record that a job leaves as it is, with the reason.
type Refusal struct {
	Record
	Reason string `json:"reason"`
}

// Clean plans a copy of one of an install's plugins, at the path output, without the records that are identical to
// their master's, and with its deleted references restored and disabled. Cleaning that copy changes nothing.
//
// Only the plugin's masters, and theirs, play a part. One that is missing gives an [*esm.MasterError], unless the
// install allows missing masters.
func Clean(ctx context.Context, install *datadir.Install, plugin, output string) (*Cleaning, error) {
	s, err := findSubject(ctx, install, plugin)
	if err != nil {
		return nil, err
	}
	err = s.requireMasters()
	if err != nil {
		return nil, err
	}
	file, err := readPlugin(s.pathOf(s.plugin), optionsOf(install.Game(), s.plugin))
	if err != nil {
		return nil, err
	}
	c := &cleaner{order: s.order, plugin: s.plugin, file: file}
	c.report = &Cleaning{
		Plugin: s.plugin.Name, Removed: []Record{}, Undeleted: []Record{}, Added: []Record{}, Plan: s.newPlan(),
	}
	data, err := c.run(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.plugin.Name, err)
	}
	c.report.Warnings = append(s.order.Warnings(), file.warnings...)
	if name := filepath.Base(output); s.plugin.Localized && !strings.EqualFold(name, s.plugin.Name) {
		c.report.Warnings = append(c.report.Warnings, diag.Warnf(WarnRenamed, diag.NoOffset,
			"%s has its texts in string tables, which the game finds only if it is named %s", name, s.plugin.Name))
	}
	return c.report, c.report.add(output, data, file.verify)
}

// lineageOf returns a plugin, its masters, and theirs.
func lineageOf(plugin *esm.Plugin) []*esm.Plugin {
	lineage, seen := []*esm.Plugin{plugin}, map[*esm.Plugin]bool{plugin: true}
	for i := 0; i < len(lineage); i++ {
		for _, master := range lineage[i].Masters {
			if !seen[master] {
				lineage, seen[master] = append(lineage, master), true
			}
		}
	}
	return lineage
}

// requireMasters fails if a plugin of the subject's lineage is missing, late or damaged.
func (s *subject) requireMasters() error {
	lineage := lineageOf(s.plugin)
	concerns := func(name string) bool { return slices.Contains(lineage, s.order.Plugin(name)) }
	for _, err := range s.install.Errors() {
		if fault, named := errors.AsType[*fs.PathError](err); named && concerns(filepath.Base(fault.Path)) {
			return err
		}
	}
	for _, err := range s.report.Errors {
		if fault, ofMaster := errors.AsType[*esm.MasterError](err); ofMaster && concerns(fault.Plugin) {
			return err
		}
	}
	for _, plugin := range lineage {
		if err := s.readable(plugin); err != nil {
			return err
		}
	}
	return nil
}

// cleaner cleans one plugin. Its order always holds the plugin as the file was when the current pass began.
type cleaner struct {
	order  *esm.LoadOrder
	plugin *esm.Plugin
	file   *pluginFile
	report *Cleaning

	masters map[*esm.Plugin]bool              // with theirs
	records map[esm.FormID][]*document.Record // by runtime ID; only a faulty plugin has two with one ID
}

// run cleans until nothing is left. A pass that alters records can make more of them identical: a reference that the
// master has disabled in the same way, or a cell whose only child has moved.
func (c *cleaner) run(ctx context.Context) ([]byte, error) {
	for {
		warned := len(c.file.warnings)
		altered, err := c.pass(ctx)
		if err != nil {
			return nil, err
		}
		data, err := c.file.encode()
		if err != nil || !altered && len(c.file.warnings) == warned {
			return data, err
		}
		result, err := esm.NewFile(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return nil, err
		}
		c.order, err = c.order.WithFile(ctx, c.plugin, result)
		if err != nil {
			return nil, err
		}
		c.plugin = c.order.Plugin(c.plugin.Name)
	}
}

// pass cleans once, and reports whether it may have altered a record that stays.
func (c *cleaner) pass(ctx context.Context) (altered bool, err error) {
	dirt, err := compare.Dirty(ctx, c.order, c.plugin)
	if err != nil {
		return false, err
	}
	c.index()
	r := c.report
	r.DeletedNavmeshes, r.Parents = c.named(dirt.DeletedNavmeshes), c.named(dirt.Parents)
	r.SameAsOverride, r.Unjudged = c.named(dirt.SameAsOverride), c.named(dirt.Unjudged)
	undeleted, err := c.undeleteAll(dirt.DeletedReferences)
	if err != nil {
		return false, err
	}
	if undeleted {
		return true, nil // references may have moved into cells that were identical
	}
	removed, err := c.remove(dirt.Identical)
	isResponse := func(record *document.Record) bool { return record.Type == "INFO" }
	return slices.ContainsFunc(removed, isResponse), err // their topics count them
}

func (c *cleaner) index() {
	c.masters, c.records = map[*esm.Plugin]bool{}, map[esm.FormID][]*document.Record{}
	for _, master := range lineageOf(c.plugin)[1:] {
		c.masters[master] = true
	}
	for record := range c.file.Records() {
		id := c.plugin.Resolve(record.FormID)
		c.records[id] = append(c.records[id], record)
	}
}

func (c *cleaner) named(forms []esm.Form) []Record {
	named := make([]Record, len(forms))
	for i, form := range forms {
		named[i] = recordOf(c.records[form.ID][0])
	}
	return named
}

// remove takes out identical records. Of two records with one ID, neither goes unless both are identical.
func (c *cleaner) remove(identical []esm.Form) ([]*document.Record, error) {
	var removed []*document.Record
	copies, gone := map[esm.FormID]int{}, map[esm.FormKey]bool{}
	for _, form := range identical {
		copies[form.ID]++
		if records := c.records[form.ID]; copies[form.ID] == len(records) {
			removed, gone[records[0].Key()] = append(removed, records...), true
			c.report.Removed = append(c.report.Removed, recordOf(records[0]))
		}
	}
	if len(removed) == 0 {
		return nil, nil
	}
	c.report.Undeleted = slices.DeleteFunc(c.report.Undeleted, func(r Record) bool { return gone[r.Key] })
	before := len(slices.Collect(c.file.Records()))
	err := c.file.Remove(removed...)
	if lost := before - len(removed) - len(slices.Collect(c.file.Records())); err == nil && lost != 0 {
		err = fmt.Errorf("removing the identical records would take %d others with them", lost)
	}
	return removed, err
}
