package check

import (
	"fmt"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/hkx"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/internal/text"
)

// specialEditionForms is the form version that the editor of Skyrim Special Edition writes.
const specialEditionForms = 44

// checkFormVersion reports a plugin that was not saved by Special Edition's editor. An override keeps the version of
// the record that it copies, so only new records count.
func (p *pluginCheck) checkFormVersion() {
	const advice = "open the plugin in Special Edition's Creation Kit and save it"
	version := p.plugin.File.Header.FormVersion
	switch {
	case p.game != game.SkyrimSE:
	case version < specialEditionForms:
		p.warnAt(0, CodeOldFormVersion, "it has old Skyrim's form version %d, not %d; %s",
			version, specialEditionForms, advice)
	case p.oldRecords > 0:
		p.warnf(p.info.Path, CodeOldFormVersion, "it has %s with a form version below %d, as in old Skyrim; %s",
			text.Count(p.oldRecords, "new record"), specialEditionForms, advice)
	}
}

// suitsEdition warns of a file that was made for the other edition of Skyrim.
func suitsEdition(f *sweep.File) []diag.Warning {
	made, code, advice := editionOf(f)
	isSkyrim := func(g game.Game) bool { return g == game.Skyrim || g == game.SkyrimSE }
	if made == f.Game() || !isSkyrim(made) || !isSkyrim(f.Game()) {
		return nil
	}
	if made == game.Skyrim {
		return []diag.Warning{diag.Warnf(code, diag.NoOffset, "it is for old Skyrim, not Special Edition; %s", advice)}
	}
	return []diag.Warning{diag.Warnf(code, diag.NoOffset, "it is for Special Edition, not old Skyrim; %s", advice)}
}

// editionOf returns the game that a file was made for, where its format tells, and how to report the wrong one.
func editionOf(f *sweep.File) (made game.Game, code diag.Code, advice string) {
	switch {
	case f.Format == format.Mesh && text.Extension(f.Name()) != ".kf":
		mesh, _ := f.MeshOutline() // it has been read
		return mesh.Header.Game(), CodeMeshEdition, "some such meshes crash the game, and byrokit export --game " +
			"converts them"
	case f.Format == format.Havok:
		data, _ := f.Bytes() // it has been read
		header, _ := hkx.ParseHeader(data)
		return havokEdition(header), CodeHavokEdition, fmt.Sprintf("the game cannot load a %d-bit Havok file, so "+
			"convert it or export it again", 8*header.PointerSize)
	}
	return game.Unknown, "", ""
}

// havokEdition returns the Skyrim that a packfile is for. Both use one version, and differ in the size of pointers.
func havokEdition(header hkx.Header) game.Game {
	const skyrimsVersion = 8
	switch {
	case header.Version != skyrimsVersion:
		return game.Unknown
	case header.PointerSize == 4:
		return game.Skyrim
	}
	return game.SkyrimSE
}

// adviseOnArchives adds what to do to the warnings of archives that their game does not load.
func adviseOnArchives(findings []Finding) {
	for i := range findings {
		if findings[i].Code == bsa.WarnWrongGame {
			findings[i].Message += "; extract it, and pack it again with byrokit pack --game"
		}
	}
}
