package crosscheck

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/describe"
	"github.com/byrokit/byrokit/internal/engine"
)

// formsKey holds the values of single records, by the FormID that their plugin stores.
const formsKey = "forms"

// subrecordFrame is the size of a subrecord's type and length.
const subrecordFrame = 6

// formReader reads the values of one plugin's records through their layouts.
type formReader struct {
	decoder *esm.Decoder
	resolve func(esm.FormID) esm.FormID // nil outside a load order
	q       *quirks
	decoded schema.Record
}

// describe returns those values of a record that theirs may hold.
func (r *formReader) describe(record esm.Record, theirs object) object {
	r.decoder.Decode(record, &r.decoded)
	root := r.decoded.Root()
	ours := object{"found": true, "links": r.links(record, keysAt(theirs, "links"))}
	mark(ours, record.Offset)
	for key, signature := range map[string]esm.Type{"editor_id": "EDID", "model": "MODL"} {
		s, _ := record.Subrecord(signature)
		ours[key] = describe.Text(s.Text())
	}
	if asked := keysAt(theirs, "first_bytes"); asked != nil {
		ours["first_bytes"] = firstBytes(record, asked)
	}
	switch {
	case record.Type.IsReference():
		r.describePlacement(ours, record)
	case record.Type == "NPC_":
		ours["level"], ours["health_offset"] = r.levelAndHealth(record)
	case record.Type == "CONT":
		ours["weight"] = measured(r.containerWeight(root.Get("data")))
	case record.Type == "STAT":
		const engineDistantFlag = 0x10000
		distant, forEngine := record.Flags&esm.FlagVisibleWhenDistant != 0, record.Flags&engineDistantFlag != 0
		ours["distant"] = distant != (distant != forEngine && r.q.makes(causeDistantFlag))
	case theirs["gives_all"] != nil:
		const eachItem, useAll = 0x02, 0x04
		flags := root.Get("flags").Int()
		ours["gives_all"] = flags&useAll != 0 || flags&eachItem != 0 && r.q.makes(causeLevelledFlags)
	}
	return ours
}

// engineLeastConfig gives the size below which the engine passes over an NPC's ACBS, where that is not Skyrim's.
var engineLeastConfig = map[game.Game]int{game.Oblivion: 16, game.Fallout4: 20}

func (r *formReader) levelAndHealth(npc esm.Record) (level, healthOffset any) {
	const skyrimConfig, defaultLevel = 24, 1
	stored, hasConfig := npc.Subrecord("ACBS")
	if !hasConfig {
		return notInFile{}, notInFile{}
	}
	if len(stored.Data) < cmp.Or(engineLeastConfig[r.decoder.Game()], skyrimConfig) && r.q.makes(causeShortSubrecords) {
		return integer(defaultLevel), integer(0)
	}
	config := r.decoded.Root().Get("config")
	return integer(config.Get("level").Int()), integer(config.Get("health_offset").Int())
}

func (r *formReader) containerWeight(data schema.Value) float32 {
	if stored := data.Bytes(); len(stored) >= 4 && r.q.makes(causeContainerData) {
		return math.Float32frombits(binary.LittleEndian.Uint32(stored))
	}
	return data.Get("weight").Float()
}

// placement is where a reference stands.
type placement struct {
	position, rotation [3]float32
	scale              float32
}

func placementOf(root schema.Value) placement {
	p := placement{scale: 1}
	for axis, name := range []string{"x", "y", "z"} {
		p.position[axis] = root.Get("placement.position").Get(name).Float()
		p.rotation[axis] = root.Get("placement.rotation").Get(name).Float()
	}
	if scale := root.Get("scale"); scale.Exists() {
		p.scale = scale.Float()
	}
	return p
}

func (r *formReader) describePlacement(ours object, record esm.Record) {
	p := placementOf(r.decoded.Root())
	x, y, z := p.rotation[0], p.rotation[1], p.rotation[2]
	turn := mgl32.Rotate3DX(-x).Mul3(mgl32.Rotate3DY(-y)).Mul3(mgl32.Rotate3DZ(-z))
	if r.q.makes(causeRotationOrder) {
		turn = mgl32.Rotate3DZ(-z).Mul3(mgl32.Rotate3DY(-y)).Mul3(mgl32.Rotate3DX(-x))
	}
	ours["position"], ours["rotation"] = measuredList(p.position[:]...), measuredList(x, y, z)
	ours["scale"] = measured(p.scale)
	ours["axes"] = []any{measuredList(turn[0:3]...), measuredList(turn[3:6]...), measuredList(turn[6:9]...)}
	ours[engine.AsPrinted] = object{
		"position": ours["position"], "scale": ours["scale"],
		"degrees": measuredList(mgl32.RadToDeg(x), mgl32.RadToDeg(y), mgl32.RadToDeg(z)),
	}
	if data, ok := record.Subrecord("DATA"); ok {
		for _, key := range []string{"position", "rotation", "axes", engine.AsPrinted} {
			markKey(ours, key, offsetOf(record, data))
		}
	}
}

// offsetOf returns where a subrecord lies in the file. In a compressed record that is where the record lies.
func offsetOf(record esm.Record, s esm.Subrecord) int64 {
	if record.Flags&esm.FlagCompressed != 0 {
		return record.Offset
	}
	return record.DataOffset + int64(s.Offset)
}

// links lists, for each type of subrecord that is asked for, the FormIDs in it that are not null.
func (r *formReader) links(record esm.Record, asked object) object {
	ours := object{}
	if len(asked) == 0 {
		return ours
	}
	for signature := range asked {
		ours[signature] = []any{}
	}
	all := slices.Collect(r.decoded.Root().Links())
	for s := range record.Subrecords() {
		signature := string(s.Type)
		var inside []schema.Value
		for len(all) > 0 && all[0].Offset() < s.Offset+subrecordFrame+len(s.Data) {
			inside, all = append(inside, all[0]), all[1:]
		}
		list, isAsked := ours[signature].([]any)
		if !isAsked {
			continue
		}
		if len(list) == 0 {
			markKey(ours, signature, offsetOf(record, s))
		}
		for _, link := range inside[:r.kept(record.Type, s, len(inside))] {
			if link.Int() != 0 {
				list = append(list, r.remap(record.Type, s.Type, esm.FormID(link.Int())).String())
			}
		}
		ours[signature] = list
	}
	return ours
}

// engineLeastSizes gives the size below which the engine passes over a subrecord.
var engineLeastSizes = map[string]int{
	"LVLI.LVLO": 12, "LVLN.LVLO": 12, "LVLC.LVLO": 12, "NPC_.SNAM": 8, "REFR.XLKR": 8, "ACHR.XLKR": 8, "ACRE.XLKR": 8,
}

// kept returns how many of a subrecord's links the reader keeps.
func (r *formReader) kept(record esm.Type, s esm.Subrecord, links int) int {
	name := string(record + "." + s.Type)
	switch {
	case name == "OTFT.INAM" && links > 1 && r.q.makes(causeOutfitItems):
		return 1
	case s.Type == "XLRM" && r.q.makes(causeRoomLinks),
		len(s.Data) < engineLeastSizes[name] && r.q.makes(causeShortSubrecords):
		return 0
	}
	return links
}

// unmappedByEngine lists the links that the engine was seen to leave as they are stored.
var unmappedByEngine = []string{"FLST.LNAM", "TREE.PFIG"}

func (r *formReader) remap(record, subrecord esm.Type, stored esm.FormID) esm.FormID {
	if r.resolve == nil {
		return stored
	}
	id := r.resolve(stored)
	if id != stored && slices.Contains(unmappedByEngine, string(record+"."+subrecord)) && r.q.makes(causeUnmappedLinks) {
		return stored
	}
	return id
}

// firstBytes spells each subrecord as its size and its first bytes, for each limit that is asked for.
func firstBytes(record esm.Record, asked object) object {
	ours := object{}
	for key := range asked {
		limit, _ := strconv.Atoi(key)
		byType := object{}
		for s := range record.Subrecords() {
			list, _ := byType[string(s.Type)].([]any)
			shown := s.Data[:max(0, min(limit, len(s.Data)))]
			byType[string(s.Type)] = append(list, strconv.Itoa(len(s.Data))+":"+hex.EncodeToString(shown))
			markKey(byType, string(s.Type), offsetOf(record, s))
		}
		ours[key] = byType
	}
	return ours
}
