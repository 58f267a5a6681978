package check

import (
	"fmt"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/modrules"
	"github.com/byrokit/byrokit/internal/text"
)

// noteLight says whether the plugin could be light, and so take no slot of the 254.
func (p *pluginCheck) noteLight() {
	if p.game.Plugins().LightFlag == 0 || p.plugin.Update || len(p.unscaled) > 0 {
		return
	}
	caveat := fmt.Sprintf("it adds %s, and the game can lose what stands in a light plugin's new cell when another "+
		"plugin edits that cell", text.Count(p.newCells, "cell"))
	if slices.Contains(p.info.Flags, "light") {
		if p.newCells > 0 {
			p.report.notef(p.info.Path, CodeLightCells, "it is light, but %s", caveat)
		}
		return
	}
	code, verdict := p.lightVerdict()
	if p.newCells > 0 && p.info.NewRecords <= p.lightRoom() {
		verdict += "; but " + caveat
	}
	p.report.notef(p.info.Path, code, "%s", verdict)
}

func (p *pluginCheck) lightVerdict() (diag.Code, string) {
	added := text.Count(p.info.NewRecords, "new record")
	switch {
	case p.info.CouldBeLight:
		return CodeCouldBeLight, "it could be light as it is, with " + added + ": set the light (ESL) flag"
	case p.info.NewRecords > p.lightRoom():
		return CodeCannotBeLight, fmt.Sprintf("it cannot be light: it has %s, and there is room for %d",
			added, p.lightRoom())
	}
	return CodeCannotBeLight, "it cannot be light as it is: it has " + added + ", with IDs outside the light " +
		"range; byrokit compact renumbers them, which breaks saves"
}

// lightRoom returns how many new records the plugin could hold if it were light.
func (p *pluginCheck) lightRoom() int {
	return modrules.LightRange(p.game, &p.plugin.File.Header).Len()
}
