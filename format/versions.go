package format

import (
	"slices"
	"strings"
)

// AsVersions returns two files as they are to be read if they are versions of one file. A plugin's records are known
// by its name, so a copy such as Mod.esp.bak is read under the name of the other. Plugins keep their names if one is
// the other's master, or if the name is needed to find string tables. Closing a or b closes its result too.
func AsVersions(a, b *File) (*File, *File) {
	if a.Format != Plugin || b.Format != Plugin || a.needs(b) || b.needs(a) {
		return a, b
	}
	switch {
	case ByName(a.Name()) != Plugin:
		return a.under(b.Name()), b
	case ByName(b.Name()) != Plugin || !b.isLocalized():
		return a, b.under(a.Name())
	}
	return a, b
}

// ReadAlike reports whether a record that has the same bytes in two files is sure to mean the same in both. It is not
// if the plugins have other names, masters or games, or keep their texts in string tables.
func ReadAlike(a, b *File) bool {
	if a.Format != Plugin || b.Format != Plugin || a.opts != b.opts || a.ownName() != b.ownName() {
		return false
	}
	first, err := a.content.Plugin()
	if err != nil {
		return false
	}
	second, err := b.content.Plugin()
	if err != nil || a.isLocalized() {
		return false
	}
	x, y := &first.Header, &second.Header
	return x.Flags == y.Flags && x.Version == y.Version &&
		slices.Equal(x.Masters, y.Masters) && slices.Equal(x.Games(), y.Games())
}

func (f *File) under(name string) *File {
	renamed := *f
	renamed.standsFor = name
	return &renamed
}

// needs reports whether a plugin has another among its masters. One that cannot be read has none.
func (f *File) needs(other *File) bool {
	plugin, err := f.content.Plugin()
	return err == nil && slices.ContainsFunc(plugin.Header.Masters, func(master string) bool {
		return strings.EqualFold(f.opts.CodePage.Decode(master), other.ownName())
	})
}

func (f *File) isLocalized() bool {
	plugin, err := f.content.Plugin()
	return err == nil && plugin.Header.Kind(f.opts.Game, f.Name()).Localized
}
