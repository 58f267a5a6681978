package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
)

// checkLinks reports each record that a record links to and that is absent, deleted or of the wrong type.
func (p *pluginCheck) checkLinks(form esm.Form, root schema.Value) {
	const noForm = 0xFFFFFFFF
	if len(p.unscaled) > 0 {
		return
	}
	reported := map[esm.FormID]bool{}
	properties := sync.OnceValue(func() map[int]string { return propertiesByOffset(root) })
	for value := range root.Links() {
		raw := esm.FormID(value.Int())
		if raw == 0 || raw == noForm || reported[raw] {
			continue
		}
		code, fault := p.faultOf(form, raw, value.Targets())
		if code != "" {
			reported[raw] = true
			p.warnAt(form.Offset, code, "%s links in %q to %s; choose another record there, or clear the link",
				nameOf(form), cmp.Or(properties()[value.Offset()], value.Name()), fault)
		}
	}
}

// propertiesByOffset names the script property that holds each link, for that is how its author knows it.
func propertiesByOffset(root schema.Value) map[int]string {
	names := map[int]string{}
	eachValue(root.Get("papyrus"), func(v schema.Value) {
		if v.Name() != "property" {
			return
		}
		for link := range v.Links() {
			names[link.Offset()] = v.Get("name").Text()
		}
	})
	return names
}

// faultOf describes what is wrong with the target of a link. The code is empty if nothing is known to be.
func (p *pluginCheck) faultOf(from esm.Form, raw esm.FormID, types []string) (diag.Code, string) {
	id := p.plugin.Resolve(raw)
	target, found := p.order.Winner(id)
	switch {
	case id.BuiltIn():
	case !found && p.isBlind(p.order.Owner(id)):
		p.blindLinks[p.order.Owner(id)]++
	case !found && p.heritageOf(from).links[id]:
	case !found:
		return CodeDanglingLink, p.plugin.Decoder().Key(raw).String() + ", which no plugin holds"
	case target.Deleted():
		return CodeDanglingLink, nameOf(target) + ", which " + target.Plugin.Name + " deletes"
	case len(types) == 0, slices.Contains(types, string(target.Type)):
	case target.Plugin == p.plugin, !p.heritageOf(from).links[id]:
		return CodeLinkType, fmt.Sprintf("%s, where the type must be %s", nameOf(target), strings.Join(types, " or "))
	}
	return "", ""
}
