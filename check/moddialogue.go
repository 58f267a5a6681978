package check

import (
	"encoding/binary"
	"slices"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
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
		p.warnf(voiceFolder(p.plugin.Name), CodeMissingFile, "missing, with the voice files of %s, such as %s; %s",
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

func startsWithGame(quest schema.Value) bool { return quest.Get("data.flags").Int()&1 != 0 }

// gatherQuest notes a quest that belongs in the plugin's SEQ file, which only Skyrim has.
func (p *pluginCheck) gatherQuest(quest esm.Form, stored esm.FormID, root schema.Value) {
	if p.game != game.Skyrim && p.game != game.SkyrimSE || !startsWithGame(root) {
		return
	}
	_, original := p.originalOf(quest)
	if p.isBlind(p.order.Owner(quest.ID)) || startsWithGame(original) {
		return
	}
	p.startingQuests = append(p.startingQuests, startingQuest{askerOf(quest, root), stored})
}

// checkSEQ reports a SEQ file that is absent, or lacks a quest. It is a list of FormIDs as the plugin stores them.
// Only a quest with dialogue or scenes suffers from not being in it.
func (p *pluginCheck) checkSEQ() {
	const advice = `make it with xEdit's "Create SEQ File", or the quest's dialogue and scenes do not start`
	path := "seq/" + stem(p.plugin.Name) + ".seq"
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
	listed := map[esm.FormID]bool{}
	for ; len(data) >= 4; data = data[4:] {
		listed[esm.FormID(binary.LittleEndian.Uint32(data))] = true
	}
	for _, quest := range quests {
		if !listed[quest.stored] {
			p.warnf(path, CodeStaleSEQ, "it lacks %s, which starts with the game; %s", quest.Asker, advice)
		}
	}
}
