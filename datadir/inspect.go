package datadir

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
)

// OrderReport describes a load order, sound or not.
type OrderReport struct {
	Plugins []PluginInfo `json:"plugins"` // in load order
	// Inactive names the plugins in the Data folder that do not load.
	Inactive []string `json:"inactive"`
	// Warnings are about IDs. Those about the install come from [Install.Warnings].
	Warnings []diag.Warning `json:"-"`
	// Errors holds an [*esm.MasterError] for each master that is missing or late, an [*fs.PathError] for each
	// plugin whose records cannot be read, and an error for each scale that has too few slots.
	Errors []error `json:"-"`
	// Order has an empty stand-in for each missing master, and no record of a damaged plugin.
	Order *esm.LoadOrder `json:"-"`
}

// PluginInfo describes one plugin of a load order.
type PluginInfo struct {
	Name   string     `json:"name"`
	Path   string     `json:"path"` // on disk; empty for a missing master
	Slot   esm.Slot   `json:"slot"`
	Scale  game.Scale `json:"scale"`
	Reason string     `json:"reason"`        // why it loads
	Mod    string     `json:"mod,omitempty"` // the name of the mod that supplies it
	// Flags holds those of "master", "light", "medium", "update", "blueprint", "localized", "ghost" and "stand-in"
	// that apply.
	Flags          []string `json:"flags"`
	Masters        []string `json:"masters"`
	MissingMasters []string `json:"missing_masters"`
	LateMasters    []string `json:"late_masters"`
	NewRecords     int      `json:"new_records"`
	Overrides      int      `json:"overrides"`
	// OutOfRange counts the new records whose IDs the plugin's scale cannot hold.
	OutOfRange int `json:"out_of_range"`
	// CouldBeLight is set if the plugin is not light, and would keep its IDs if it were.
	CouldBeLight bool `json:"could_be_light"`
}

// Inspect describes the load order. Unlike [Install.Order] it goes on past missing and late masters, damaged
// plugins and a lack of slots, and lists them in the report.
func (in *Install) Inspect(ctx context.Context) (*OrderReport, error) {
	result := &OrderReport{Plugins: []PluginInfo{}, Inactive: []string{}}
	order, err := in.strictOrder(ctx)
	if err != nil {
		order, err = in.merge(ctx, true)
		if err != nil {
			return nil, err
		}
		result.Errors = order.Errors()
	}
	result.Order = order
	result.Errors = append(in.damage(order), result.Errors...)
	p := in.planner
	active := map[string]*pluginFile{}
	for _, plugin := range in.plugins {
		active[p.key(plugin.Name)] = plugin
	}
	var rep report
	for _, plugin := range result.Order.Plugins() {
		info := in.describe(plugin, active)
		if err := info.countIDs(plugin, &rep); err != nil {
			return nil, err
		}
		result.Plugins = append(result.Plugins, info)
		result.Errors = append(result.Errors, in.masterErrors(info)...)
	}
	for _, name := range p.data.files(isPluginName) {
		if active[p.key(unghost(name))] == nil {
			result.Inactive = append(result.Inactive, name)
		}
	}
	result.Warnings = rep.list()
	return result, nil
}

func (in *Install) describe(plugin *esm.Plugin, active map[string]*pluginFile) PluginInfo {
	info := PluginInfo{
		Name: plugin.Name, Slot: plugin.Slot, Scale: plugin.Scale, Reason: "a master that is not installed",
		Flags: []string{}, Masters: []string{}, MissingMasters: []string{}, LateMasters: []string{},
	}
	file := active[in.planner.key(plugin.Name)]
	if file != nil {
		info.Path, info.Reason, info.Mod = file.Path, file.Reason, file.mod
	} else if pluginPath(in.planner.data, plugin.Name) != "" {
		info.Reason = "a master that is installed but does not load"
	}
	for _, flag := range []struct {
		name string
		set  bool
	}{
		{"master", plugin.Master}, {plugin.Scale.String(), plugin.Scale != game.Full}, {"update", plugin.Update},
		{"blueprint", plugin.Blueprint}, {"localized", plugin.Localized}, {"ghost", file != nil && file.isGhost()},
		{"stand-in", plugin.StandIn() || plugin.Err() != nil},
	} {
		if flag.set {
			info.Flags = append(info.Flags, flag.name)
		}
	}
	for _, master := range plugin.Masters {
		info.Masters = append(info.Masters, master.Name)
		if active[in.planner.key(master.Name)] == nil {
			info.MissingMasters = append(info.MissingMasters, master.Name)
		} else if master.Index >= plugin.Index {
			info.LateMasters = append(info.LateMasters, master.Name)
		}
	}
	return info
}

func (in *Install) masterErrors(info PluginInfo) []error {
	var faults []error
	for _, name := range info.MissingMasters {
		if !in.opts.AllowMissingMasters {
			faults = append(faults, in.explain(&esm.MasterError{Plugin: info.Name, Master: name}))
		}
	}
	for _, name := range info.LateMasters {
		faults = append(faults, in.explain(&esm.MasterError{Plugin: info.Name, Master: name, Late: true}))
	}
	return faults
}

// explain adds to an error about a master that the file is there after all, or that no order can satisfy it.
func (in *Install) explain(err error) error {
	fault, ok := errors.AsType[*esm.MasterError](err)
	if !ok {
		return err
	}
	p := in.planner
	plugin := p.known[p.key(fault.Plugin)]
	switch master, read := p.known[p.key(fault.Master)]; {
	case fault.Late && master != nil && master != plugin && slices.Contains(p.mastersOf(master), plugin):
		return fmt.Errorf("%w (each is a master of the other, so no order works)", err)
	case fault.Late || pluginPath(p.data, fault.Master) == "":
		return err
	case read && master == nil:
		return fmt.Errorf("%w (%s is installed but cannot be read)", err, fault.Master)
	}
	return fmt.Errorf("%w (%s is installed but not active)", err, fault.Master)
}

func (info *PluginInfo) countIDs(plugin *esm.Plugin, rep *report) error {
	if plugin.StandIn() {
		return nil
	}
	use, err := plugin.IDUse()
	info.NewRecords, info.Overrides, info.OutOfRange = use.New, use.Overrides, use.OutOfRange
	// A plugin that the game loads by name is not the user's to change.
	info.CouldBeLight = use.FitsLight && plugin.Scale != game.Light && !plugin.Update && info.Reason != alwaysLoaded
	if use.OutOfRange > 0 {
		kind := plugin.Scale.String()
		if slices.Contains(info.Flags, "update") {
			kind = "update"
		}
		rep.warnf(WarnLightRange, "%s has new records whose IDs are out of range for %s plugins: %d, such as %s",
			plugin.Name, kind, use.OutOfRange, strings.Trim(fmt.Sprint(use.Examples), "[]"))
	}
	return err
}
