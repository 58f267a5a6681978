// Package oracle reads game files to the last byte and says what is in them, what is wrong with them, and where
// another reader disagrees.
//
//   - [Check] reads files, folders and archives and reports warnings and errors.
//   - [CheckInstall] also checks a load order, and follows the links from plugins to meshes to textures.
//   - [Gather] describes each file as [Facts], which any other reader can also produce.
//   - [Crosscheck] compares our facts with another reader's, loaded by [ReadFacts].
//   - [AskEngine] gets such facts from the example programs of the ByroRedux engine.
//   - [CompareBaseline] compares block counts with one of that engine's stored tables.
//   - [TakeCensus] counts the values of a subrecord, a block's field or a tree's tag.
//   - [AuditSkyrim] and [AuditSpeedTree] answer that engine's audit checklists from an install.
//
// It changes no file. For the contents of one file, use the package of its format.
package oracle

import (
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/game"
)

// Options holds the settings that every sweep over files shares. The zero value is ready to use.
type Options struct {
	// Workers is the number of files read at once; 0 means one per processor. Results do not depend on it.
	Workers int
	// CodePage decodes the names of archive entries for display.
	CodePage codepage.CodePage
	// Game, if known, is the game that the files are meant for.
	Game game.Game
	// Install, if not nil, adds the facts of its load order to those of the files.
	Install *datadir.Install
	// Progress, if not nil, is told how many bytes of the input are done. Calls may come from several goroutines.
	Progress func(done, total int64)
}
