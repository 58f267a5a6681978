package datadir

import (
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
)

// ordering is where a game takes its load order from.
type ordering uint8

const (
	byFileTime  ordering = iota // every name in Plugins.txt is active; the oldest file loads first
	byOrderFile                 // every name in Plugins.txt is active; loadorder.txt, if present, orders them
	byListOrder                 // likewise, but where the two files disagree, the order of Plugins.txt holds
	byStars                     // Plugins.txt gives the order, and a star marks an active plugin
)

// steamApp is a game's number on Steam and its folder under steamapps/common.
type steamApp struct{ id, folder string }

// store is a file that only one shop's release has in its game folder, and what that release adds to the name of
// the user's folders.
type store struct{ marker, suffix string }

// rules says how one release of a game finds and orders its files.
type rules struct {
	marker     string // a plugin that only this release has; "" for the usual release
	title      string // of a release that has a marker
	steam      []steamApp
	dataPath   string // from the game folder, if not "Data"
	userFolder string // under AppData/Local and Documents/My Games
	stores     []store

	gameInis      []string // in the game folder, lowest priority first
	userInis      []string // in My Games, likewise; they outrank gameInis
	steamLanguage bool     // Steam's manifest sets the language, unless the user's ini does

	ordering    ordering
	fixed       []string // active if installed, and first, in this order
	unasked     []string // active if installed, at no fixed place
	ccc         string
	listInData  bool // Plugins.txt is in the Data folder
	portable    bool // an ini setting can move Plugins.txt and the ini to the game folder
	keepsOrder  bool // masters are not moved in front of other plugins
	namFiles    bool // X.nam activates X.esm or X.esp
	testsOnly   bool // a valid sTestFile turns off Plugins.txt and the ccc file
	userData    bool // My Games holds a ccc file and a Data folder that outrank the game's
	shipPlugins bool // BlueprintShips-X.esm is active whenever X is

	archiveExt      string
	ownArchives     []string // prefixes of the names of the game's own archives
	archiveKeys     []string // ini keys that list archives, lowest priority first
	lateArchiveKeys []string // likewise, but above the plugins' archives
	unlistedOwn     bool     // the game loads archives of its own that no ini key lists
	suffixes        []string // plugin X loads X+suffix, with %s for the language; if nil, any name that begins X
	numbered        bool     // digits can follow a suffix
	espArchivesOnly bool
	looseByIni      bool // the ini must allow loose files to replace archived ones
	earliestWins    bool // archives are searched from the first, and a loose file must not be older than the archive
	approximate     bool // the precedence of files is not established
}

const (
	gogMarker       = "Galaxy64.dll"
	epicMarker      = "EOSSDK-Win64-Shipping.dll"
	microsoftMarker = "appxmanifest.xml"
)

var (
	skyrimKeys = []string{"sResourceArchiveList", "sResourceArchiveList2"}
	ba2Keys    = []string{
		"sResourceIndexFileList", "sResourceStartUpArchiveList", "sResourceArchiveList",
		"sResourceArchiveList2",
	}
	skyrimDLC = []string{"Skyrim.esm", "Update.esm", "Dawnguard.esm", "HearthFires.esm", "Dragonborn.esm"}
)

// voices holds the codes, in the names of archives, of the languages that Starfield speaks besides English.
var voices = map[esm.Language]string{"french": "fr", "german": "de", "japanese": "ja", "spanish": "es"}

// releases holds each game's releases, the usual one first.
var releases = map[game.Game][]rules{
	game.Oblivion: {{
		steam: []steamApp{{"22330", "Oblivion"}}, userFolder: "Oblivion",
		gameInis: []string{"Oblivion_default.ini"}, userInis: []string{"Oblivion.ini"},
		ordering: byFileTime, portable: true,
		archiveExt: ".bsa", ownArchives: []string{"Oblivion - "}, archiveKeys: []string{"sArchiveList"},
		espArchivesOnly: true, earliestWins: true, approximate: true,
	}, {
		marker: "AltarESPMain.esp", title: "Oblivion Remastered",
		steam: []steamApp{{"2623190", "Oblivion Remastered"}}, dataPath: "OblivionRemastered/Content/Dev/ObvData/Data",
		gameInis: []string{"Oblivion_default.ini", "Oblivion.ini"},
		ordering: byOrderFile, listInData: true, keepsOrder: true,
		archiveExt: ".bsa", ownArchives: []string{"Oblivion - "}, archiveKeys: []string{"sArchiveList"},
		espArchivesOnly: true, earliestWins: true, approximate: true,
	}},
	game.Fallout3: {{
		steam: []steamApp{{"22370", "Fallout 3 goty"}, {"22300", "Fallout 3"}}, userFolder: "Fallout3",
		gameInis: []string{"Fallout_default.ini"}, userInis: []string{"Fallout.ini"},
		ordering:   byFileTime,
		archiveExt: ".bsa", ownArchives: []string{"Fallout - "}, archiveKeys: []string{"sArchiveList"},
		approximate: true,
	}},
	game.FalloutNV: {{
		steam:      []steamApp{{"22380", "Fallout New Vegas"}, {"22490", "Fallout New Vegas enplczru"}},
		userFolder: "FalloutNV", stores: []store{{"EOSSDK-Win32-Shipping.dll", "_Epic"}},
		gameInis: []string{"Fallout_default.ini"}, userInis: []string{"Fallout.ini"},
		ordering: byFileTime, namFiles: true,
		archiveExt: ".bsa", ownArchives: []string{"Fallout - ", "Update.bsa"}, archiveKeys: []string{"sArchiveList"},
		unlistedOwn: true, approximate: true,
	}},
	game.Skyrim: {{
		steam: []steamApp{{"72850", "Skyrim"}}, userFolder: "Skyrim",
		gameInis: []string{"Skyrim_default.ini"}, userInis: []string{"Skyrim.ini"},
		ordering: byListOrder, fixed: []string{"Skyrim.esm"}, unasked: []string{"Update.esm"},
		archiveExt: ".bsa", ownArchives: []string{"Skyrim - "}, archiveKeys: skyrimKeys, suffixes: []string{""},
	}},
	game.SkyrimSE: {{
		steam: []steamApp{{"489830", "Skyrim Special Edition"}}, userFolder: "Skyrim Special Edition",
		stores:   []store{{gogMarker, " GOG"}, {epicMarker, " EPIC"}, {microsoftMarker, " MS"}},
		gameInis: []string{"Skyrim_Default.ini"}, userInis: []string{"Skyrim.ini", "SkyrimCustom.ini"},
		ordering: byStars, fixed: skyrimDLC, ccc: "Skyrim.ccc",
		archiveExt: ".bsa", ownArchives: []string{"Skyrim - "}, archiveKeys: skyrimKeys,
		suffixes: []string{"", " - Textures"},
	}, {
		marker: "SkyrimVR.esm", title: "Skyrim VR",
		steam: []steamApp{{"611670", "SkyrimVR"}}, userFolder: "Skyrim VR",
		gameInis: []string{"Skyrim.ini"}, userInis: []string{"SkyrimVR.ini"},
		ordering: byStars, fixed: append(skyrimDLC[:len(skyrimDLC):len(skyrimDLC)], "SkyrimVR.esm"),
		archiveExt: ".bsa", ownArchives: []string{"Skyrim - ", "Skyrim_VR - "}, archiveKeys: skyrimKeys,
		lateArchiveKeys: []string{"sVrResourceArchiveList"}, unlistedOwn: true, suffixes: []string{"", " - Textures"},
	}},
	game.Fallout4: {{
		steam: []steamApp{{"377160", "Fallout 4"}}, userFolder: "Fallout4",
		stores:   []store{{microsoftMarker, " MS"}, {epicMarker, " EPIC"}},
		gameInis: []string{"Fallout4_Default.ini"}, userInis: []string{"Fallout4.ini", "Fallout4Custom.ini"},
		ordering: byStars, ccc: "Fallout4.ccc", testsOnly: true,
		fixed: []string{
			"Fallout4.esm", "DLCRobot.esm", "DLCworkshop01.esm", "DLCCoast.esm", "DLCworkshop02.esm",
			"DLCworkshop03.esm", "DLCNukaWorld.esm", "DLCUltraHighResolution.esm",
		},
		archiveExt: ".ba2", ownArchives: []string{"Fallout4 - "}, archiveKeys: ba2Keys, looseByIni: true,
	}, {
		marker: "Fallout4_VR.esm", title: "Fallout 4 VR",
		steam: []steamApp{{"611660", "Fallout 4 VR"}}, userFolder: "Fallout4VR",
		gameInis: []string{"Fallout4.ini"},
		userInis: []string{"Fallout4VR.ini", "Fallout4Custom.ini", "Fallout4VRCustom.ini"},
		ordering: byStars, fixed: []string{"Fallout4.esm", "Fallout4_VR.esm"}, testsOnly: true,
		archiveExt: ".ba2", ownArchives: []string{"Fallout4 - "}, archiveKeys: ba2Keys, looseByIni: true,
	}},
	game.Fallout76: {{
		steam: []steamApp{{"1151340", "Fallout76"}}, userFolder: "Fallout 76",
		gameInis: []string{"Fallout76.ini"}, userInis: []string{"Fallout76.ini", "Fallout76Custom.ini"},
		ordering: byStars, fixed: []string{"SeventySix.esm"},
		archiveExt: ".ba2", ownArchives: []string{"SeventySix - "}, unlistedOwn: true, approximate: true,
		archiveKeys: append(ba2Keys[:len(ba2Keys):len(ba2Keys)], "sResourceArchive2List"),
	}},
	game.Starfield: {{
		steam: []steamApp{{"1716740", "Starfield"}}, userFolder: "Starfield",
		gameInis: []string{"Starfield.ini"}, userInis: []string{"StarfieldCustom.ini"}, steamLanguage: true,
		ordering: byStars, ccc: "Starfield.ccc", testsOnly: true, userData: true, shipPlugins: true,
		fixed: []string{
			"Starfield.esm", "Constellation.esm", "OldMars.esm", "ShatteredSpace.esm", "SFBGS003.esm", "SFBGS004.esm",
			"SFBGS006.esm", "SFBGS007.esm", "SFBGS008.esm", "SFBGS00D.esm", "SFBGS047.esm", "SFBGS050.esm",
		},
		archiveExt: ".ba2", ownArchives: []string{"Starfield - "}, archiveKeys: ba2Keys, unlistedOwn: true,
		suffixes: []string{" - Main", " - Textures", " - Localization", " - Voices_%s"}, numbered: true,
		looseByIni: true,
	}},
}

// rulesFor returns the rules of the release whose Data folder is data.
func rulesFor(g game.Game, data *folder) *rules {
	all := releases[g]
	if all == nil {
		return &rules{}
	}
	for i := 1; i < len(all); i++ {
		if data.find(all[i].marker) != nil {
			return &all[i]
		}
	}
	return &all[0]
}
