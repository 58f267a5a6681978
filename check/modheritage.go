package check

import (
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/internal/text"
)

// heritage is what the original of an override holds already. The games' own records have faults, and a mod that
// merely copies one along with the record is not to blame.
type heritage struct {
	of       esm.Form
	links    map[esm.FormID]bool // runtime IDs
	files    map[string]bool     // folded paths
	settings map[setting]bool
}

// heritageOf returns the heritage of one of the plugin's records, which is empty if there is no original at hand.
func (p *pluginCheck) heritageOf(form esm.Form) heritage {
	if p.heritage.of == form {
		return p.heritage
	}
	original, root := p.originalOf(form)
	p.heritage = heritage{of: form}
	if !root.Exists() {
		return p.heritage
	}
	h := heritage{of: form, links: map[esm.FormID]bool{}, files: map[string]bool{}, settings: map[setting]bool{}}
	for value := range root.Links() {
		h.links[original.Plugin.Resolve(esm.FormID(value.Int()))] = true
	}
	named, _ := p.inRecord(original, root) // what cannot be decoded excuses nothing
	for _, l := range named {
		h.files[text.Fold(l.path)] = true
	}
	for _, set := range settingsOf(root) {
		h.settings[set] = true
	}
	p.heritage = h
	return h
}

// originalOf returns the first version of a record with its fields. They do not exist if that is the record itself,
// or cannot be read.
func (p *pluginCheck) originalOf(form esm.Form) (esm.Form, schema.Value) {
	original := p.order.Versions(form.ID)[0]
	if original.Plugin == p.plugin {
		return original, schema.Value{}
	}
	record, err := original.Read()
	if err != nil {
		return original, schema.Value{}
	}
	decoded := &schema.Record{}
	original.Plugin.Decoder().Decode(record, decoded)
	return original, decoded.Root()
}
