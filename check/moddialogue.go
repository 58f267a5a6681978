package check

import (
	"slices"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/internal/modrules"
	"github.com/byrokit/byrokit/internal/text"
)

// gatherLines notes the lines of a new response that nobody speaks.
func (p *pluginCheck) gatherLines(info esm.Form, root schema.Value) {
	for _, line := range p.spokenLines(info, root) {
		if !line.silent && !slices.ContainsFunc(line.files, func(l link) bool { return isSound(l.path) }) {
			p.unvoiced = append(p.unvoiced, MissingFile{
				Path: voicePattern(p.game, p.plugin.Name, line.name), WantedBy: []Asker{askerOf(info, root)}, Wanted: 1,
			})
		}
	}
}

// checkVoices reports each line without a voice. A plugin that has many lines and no voice at all gets one finding.
func (p *pluginCheck) checkVoices() {
	const advice = "record the voice or ship a silent file, for the game hurries past a line without one"
	p.report.Missing = append(p.report.Missing, p.unvoiced...)
	if len(p.unvoiced) > maxExamples && len(p.voicesIn(p.plugin.Name)) == 0 {
		folder := modrules.Voices(p.plugin.Name).Path
		p.warnf(folder, CodeMissingFile, "missing, with the voice files of %s, such as %s; %s",
			text.Count(len(p.unvoiced), "line"), p.unvoiced[0].Path, advice)
		return
	}
	for _, missing := range p.unvoiced {
		p.reportMissing(missing, advice)
	}
}

// startingQuest is a quest that the plugin makes start with the game.
type startingQuest struct {
	Asker
	stored esm.FormID // as the plugin has it
}

// checkSEQ reports a SEQ file that is absent, or lacks a quest. Only a quest with dialogue or scenes suffers from
// not being in it.
func (p *pluginCheck) checkSEQ() {
	const advice = `make it with xEdit's "Create SEQ File", or the quest's dialogue and scenes do not start`
	path := modrules.SEQPath(p.plugin.Name)
	data, err := p.files.ReadFile(path)
	quests := slices.DeleteFunc(slices.Clone(p.startingQuests), func(q startingQuest) bool { return !p.speaking[q.ID] })
	if err != nil && len(quests) == 0 && len(p.startingQuests) > 0 {
		p.report.notef(p.info.Path, CodeOptionalSEQ, "there is no %s; it is needed once a quest that starts with "+
			"the game, such as %s, has dialogue or scenes", path, p.startingQuests[0].Asker)
	}
	if err != nil && len(quests) > 0 {
		missing := MissingFile{Path: path, WantedBy: []Asker{quests[0].Asker}, Wanted: len(quests)}
		p.report.Missing = append(p.report.Missing, missing)
		p.reportMissing(missing, advice)
		return
	}
	listed := modrules.ParseSEQ(data)
	for _, quest := range quests {
		if !slices.Contains(listed, quest.stored) {
			p.warnf(path, CodeStaleSEQ, "it lacks %s, which starts with the game; %s", quest.Asker, advice)
		}
	}
}
