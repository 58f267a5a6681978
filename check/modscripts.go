package check

import (
	"slices"
	"strings"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/pex"
)

// declarations is what a compiled script offers to plugins and to other scripts.
type declarations struct {
	parent     string
	properties map[string]pex.Type // by folded name
	isLibrary  bool                // it has a global or native function, which other mods may call
}

// scriptLibrary holds the scripts read so far by folded path, with nil for one that is absent or unreadable.
type scriptLibrary map[string]*declarations

func (m *modCheck) script(path string) *declarations {
	key := text.Fold(slashed(path))
	if _, known := m.scripts[key]; !known {
		m.scripts[key] = nil
		m.withContent(key, func(data []byte) { m.scripts[key] = declarationsOf(data) })
	}
	return m.scripts[key]
}

// engineScripts are the scripts that stand for the games' own types of object, and that mods' scripts extend. Every
// copy of a game has those of its types, and they have no property for a plugin to set.
var engineScripts = strings.Fields(`activator activemagiceffect actor alias armor book container door form furniture
	globalvariable location locationalias miscobject objectreference package perk potion quest refcollectionalias
	referencealias scene scriptobject spell terminal terminalmenu topic topicinfo weapon`)

func isEngineScript(name string) bool { return slices.Contains(engineScripts, text.Fold(name)) }

func declarationsOf(data []byte) *declarations {
	file, err := pex.Parse(data)
	if err != nil {
		return nil
	}
	script := file.Script()
	d := &declarations{parent: script.Parent, properties: map[string]pex.Type{}}
	for _, property := range script.Properties {
		d.properties[text.Fold(property.Name)] = property.Type
	}
	for _, state := range script.States {
		offered := slices.ContainsFunc(state.Functions, func(f pex.Function) bool { return f.Global || f.Native })
		d.isLibrary = d.isLibrary || offered
	}
	return d
}

// declaredType returns the type of a property in a script or its parents, or "" if they have none of that name.
// The answer is not known if one of them, other than the engine's, is absent before the property is found.
func (m *modCheck) declaredType(script, property string) (declared pex.Type, known bool) {
	for range maxScriptParents {
		d := m.script(pex.Path(script))
		if d == nil {
			return "", isEngineScript(script)
		}
		declared = d.properties[text.Fold(property)]
		if declared != "" || d.parent == "" {
			return declared, true
		}
		script = d.parent
	}
	return "", false
}

// setting is a property that a record sets in one of its scripts.
type setting struct{ script, property, stored string }

func settingsOf(root schema.Value) (settings []setting) {
	eachValue(root.Get("papyrus"), func(script schema.Value) {
		name := script.Get("name")
		if script.Name() != "script" || name.Asset() != field.Script {
			return
		}
		for property := range script.Get("properties").Parts() {
			if property.Get("status").Meaning() != "removed" {
				set := setting{name.Text(), property.Get("name").Text(), property.Get("type").Meaning()}
				settings = append(settings, set)
			}
		}
	})
	return settings
}

// checkProperties holds the properties that a record sets against the scripts that it attaches.
func (p *pluginCheck) checkProperties(form esm.Form, root schema.Value) {
	for _, set := range settingsOf(root) {
		if !p.owns(slashed(pex.Path(set.script))) && p.heritageOf(form).settings[set] {
			continue
		}
		declared, known := p.declaredType(set.script, set.property)
		switch {
		case !known:
			p.blindProperties = append(p.blindProperties, set.script)
		case declared == "":
			p.warnAt(form.Offset, CodeUnknownProperty, "%s sets the property %s, which neither %s nor its parents "+
				"have; clear it in the plugin, or compile the script again", nameOf(form), set.property, set.script)
		case set.stored != "none" && storedAs(declared) != "var" && set.stored != storedAs(declared):
			p.warnAt(form.Offset, CodePropertyType, "%s sets the property %s of %s as %s, but the script declares it "+
				"as %s; set it again in the plugin", nameOf(form), set.property, set.script, set.stored, declared)
		}
	}
}

// storedAs returns the word by which a plugin knows a type of Papyrus.
func storedAs(declared pex.Type) string {
	element, isArray := declared.Element()
	word := text.Fold(string(element))
	switch {
	case strings.Contains(word, "#"):
		word = "struct"
	case !slices.Contains([]string{"bool", "float", "int", "string", "var"}, word):
		word = "object"
	}
	if isArray {
		return word + "-array"
	}
	return word
}
