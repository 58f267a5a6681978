package datadir_test

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/game"
)

// inInstance changes to a folder with a Mod Organizer instance, MO, in which some files are replaced or added.
func inInstance(t *testing.T, changed files) {
	t.Helper()
	fnv := game.FalloutNV
	content := files{
		"MO/ModOrganizer.ini":               []byte("[General]\ngameName=New Vegas\ngamePath=Game"),
		"MO/Game/Data/FalloutNV.esm":        plugin(fnv, master),
		"MO/profiles/Default/modlist.txt":   []byte("+Top\n-Idle\n+Low"),
		"MO/profiles/Default/plugins.txt":   []byte("FalloutNV.esm\nT.esp\nL.esp"),
		"MO/profiles/Default/loadorder.txt": []byte("FalloutNV.esm\nL.esp\nT.esp"),

		"MO/mods/Top/T.esp": plugin(fnv, 0), "MO/mods/Low/L.esp": plugin(fnv, 0), "MO/mods/Idle/I.esp": plugin(fnv, 0),
	}
	maps.Copy(content, changed)
	t.Chdir(home(t, content))
}

func wantWords(t *testing.T, got any, words string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), words) {
		t.Errorf("got %v, want %q in it", got, words)
	}
}

func TestAModOfAnInstanceIsFoundByName(t *testing.T) {
	inInstance(t, nil)
	wantOrder(t, open(t, datadir.Options{ModOrganizer: "MO", Mods: []string{"idle"}}), "FalloutNV.esm L.esp T.esp I.esp")
	wantAssumed(t, open(t, datadir.Options{ModOrganizer: "MO", Mods: []string{"low"}}), "Low is moved above")
}

func TestAWrongModOrInstanceIsExplained(t *testing.T) {
	inInstance(t, files{"Mod.7z": nil})
	for words, opts := range map[string]datadir.Options{
		`did you mean "Idle"`:   {ModOrganizer: "MO", Mods: []string{"Idel"}},
		"the one that holds it": {Mods: []string{"MO/mods/Top/T.esp"}},
		"unpack it":             {Mods: []string{"Mod.7z"}},
		`--profile "Default"`:   {ModOrganizer: "MO/profiles/Default"},
	} {
		_, err := datadir.Open(opts)
		wantWords(t, err, words)
		wantEqual(t, words, errors.Is(err, datadir.ErrOptions), "true")
	}
}

func TestSlipsInAnInstanceAreNamed(t *testing.T) {
	const ini, profile = "MO/ModOrganizer.ini", "MO/profiles/Default/"
	for _, c := range []struct{ file, content, order, words string }{
		{ini, "[General]\ngameName=Dust\ngamePath=Game", "L.esp T.esp", `the game "Dust", which is not known`},
		{profile + "modlist.txt", "+Tpo\n+Low", "L.esp", `did you mean "Top"`},
		{profile + "plugins.txt", "FalloutNV.esm\nT\u00a0.esp", "", `names "T\u00a0.esp", which is not installed`},
		{profile + "loadorder.txt", "", "T.esp L.esp", "names no plugin, so the order is that of plugins.txt"},
		{profile + "loadorder.txt", "FalloutNV.esm\nL\nT.esp", "T.esp L.esp", `line 2, "L", is not a name`},
		{profile + "loadorder.txt", "FalloutNV.esm\nL.esp", "L.esp T.esp", "it lacks T.esp, which goes last"},
	} {
		t.Run(c.words, func(t *testing.T) {
			inInstance(t, files{c.file: []byte(c.content)})
			install := open(t, datadir.Options{ModOrganizer: "MO"})
			wantOrder(t, install, strings.TrimSpace("FalloutNV.esm "+c.order))
			wantWords(t, []any{install.Assumptions(), install.Warnings()}, c.words)
		})
	}
}

func TestSlipsInAnIniAreNamed(t *testing.T) {
	const custom = "Documents/My Games/Fallout4/Fallout4Custom.ini"
	fo4 := game.Fallout4
	for _, c := range []struct{ file, content, words string }{
		{custom, "bInvalidateOlderFiles=1", "ignores bInvalidateOlderFiles, since it is not below the line [Archive]"},
		{custom, "[Display]\nsResourceArchiveList2=A - B.ba2", "ignores sResourceArchiveList2"},
		{custom, "[Archive]\nsResourceArchiveList2=A – B.ba2", `did you mean "A - B.ba2"`},
		{custom + ".txt", "[Archive]", "rename it to Fallout4Custom.ini"},
	} {
		install := openData(t, files{
			"Data/Fallout4.esm": plugin(fo4, master), "Data/A - B.ba2": files{"a/b": nil}.Archive(fo4),
			c.file: []byte(c.content),
		})
		wantWords(t, install.Warnings(), c.words)
	}
}
