package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
)

// An instance of Mod Organizer has a master with 250 records for each mod. Each mod overrides 125 records of the
// master's first fifth, adds 125 of its own, and has five textures, of which another mod has one too.
const (
	masterRecordsPerMod = 250
	recordsOfEachKind   = 125
	firstObject         = 0x800
	masterFlag          = 0x1
	lightFlag           = 0x200
)

// instanceSizes are the numbers of mods: a usual list, and ten times that.
var instanceSizes = []int{200, 2000}

// item returns a record of which an edit above 0 changes one of three fields.
func item(id uint32, edit int) et.Node {
	name, value, keywords := "Item", 10, []uint32{firstObject, firstObject + 1}
	switch {
	case edit == 0:
	case edit%3 == 0:
		name += strconv.Itoa(edit)
	case edit%3 == 1:
		value += edit
	default:
		keywords = append(keywords, firstObject+uint32(edit))
	}
	return et.Record("MISC", id, et.Text("EDID", fmt.Sprintf("Item%06X", id)), et.Sub("OBND", [6]int16{}),
		et.Text("FULL", name), et.Text("MODL", `clutter\item.nif`), et.Sub("KSIZ", len(keywords)),
		et.Sub("KWDA", keywords), et.Sub("DATA", value, 1.5))
}

// items returns the first records of the master. Each one whose number is a multiple of step is edited.
func items(n, step int) et.Node {
	records := make([]et.Node, n)
	for i := range records {
		edit := 0
		if step > 0 && i%step == 0 {
			edit = i/step + 1
		}
		records[i] = item(firstObject+uint32(i), edit)
	}
	return et.Top("MISC", records...)
}

// writeInstance writes an instance with a number of mods. Beside it lie two versions of a plugin, Old.esp and
// New.esp, that override 25 records for each mod; the first changes every other one.
func writeInstance(dir string, mods int) error {
	random := rand.New(rand.NewPCG(1, 2))
	ofGame := et.Plugin{Masters: []string{"Skyrim.esm"}}
	files := map[string][]byte{
		"ModOrganizer.ini": []byte("[General]\ngameName=Skyrim Special Edition\nselected_profile=Default\n"),
		"Data/Skyrim.esm":  et.Plugin{Flags: masterFlag}.Bytes(items(mods*masterRecordsPerMod, 0)),
		"Old.esp":          ofGame.Bytes(items(mods*25, 2)),
		"New.esp":          ofGame.Bytes(items(mods*25, 3)),
	}
	ofGame.Flags = lightFlag
	var modList, pluginList []string
	for mod := range mods {
		name := fmt.Sprintf("Mod%04d", mod)
		var records []et.Node
		for i, object := range random.Perm(mods * masterRecordsPerMod / 5)[:recordsOfEachKind] {
			records = append(records, item(firstObject+uint32(object), mod+1), item(1<<24|firstObject+uint32(i), 0))
		}
		files["mods/"+name+"/"+name+".esp"] = ofGame.Bytes(et.Top("MISC", records...))
		for i := range 5 {
			files[fmt.Sprintf("mods/%s/textures/%d.dds", name, 4*mod+i)] = nil
		}
		modList, pluginList = append(modList, "+"+name), append(pluginList, "*"+name+".esp")
	}
	slices.Reverse(modList)
	files["profiles/Default/modlist.txt"] = []byte(strings.Join(modList, "\n"))
	files["profiles/Default/plugins.txt"] = []byte(strings.Join(pluginList, "\n"))
	for name, data := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (s *settings) instance(mods int) string { return s.made("instance-" + strconv.Itoa(mods)) }

// instanceSteps returns the programs that make the inputs of [settings.instanceWorks].
func (s *settings) instanceSteps() [][]string {
	var steps [][]string
	for _, mods := range instanceSizes {
		dir := s.instance(mods)
		steps = append(steps,
			[]string{s.self, "instance", dir, strconv.Itoa(mods)},
			s.ours("export", filepath.Join(dir, "Old.esp"), "-o", filepath.Join(dir, "Old.yaml")))
	}
	return steps
}

// instanceWorks returns the commands that compare and edit plugins, each at both sizes.
func (s *settings) instanceWorks() []work {
	var works []work
	for _, job := range [][]string{
		{"conflicts", "--mo2", "DIR", "--data", "DIR/Data"},
		{"diff", "DIR/Old.esp", "DIR/New.esp"},
		{"dump", "DIR/Old.esp", "--fields"},
		{"export", "DIR/Old.esp", "-o", "OUT/Old.yaml"},
		{"export", "DIR/Old.yaml", "-o", "OUT/Old.esp"},
		{"clean", "DIR/Old.esp", "--data", "DIR/Data", "-o", "OUT/Old.esp"},
	} {
		for _, mods := range instanceSizes {
			call := strings.Join(job, "\x00")
			args := strings.NewReplacer("DIR", s.instance(mods), "OUT", s.output()).Replace(call)
			shown := strings.NewReplacer("DIR/", "", "OUT/", "", "\x00", " ").Replace(call)
			works = append(works, work{
				name: fmt.Sprintf("`%s`, %d mods", shown, mods), input: s.instance(mods),
				ours: s.ours(strings.Split(args, "\x00")...), differs: job[0] == "diff",
			})
		}
	}
	return works
}
