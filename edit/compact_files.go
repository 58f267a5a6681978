package edit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/modrules"
	"github.com/byrokit/byrokit/internal/text"
)

// copyFiles plans the files that a game finds by a record's ID, or that hold IDs.
func (c *compactor) copyFiles(ctx context.Context) error {
	for _, m := range c.members {
		if err := c.writeSEQ(m); err != nil {
			return err
		}
	}
	if len(c.moved) == 0 {
		return nil
	}
	folders := []modrules.Folder{modrules.FaceMeshes(c.plugin.Name), modrules.FaceTextures(c.game, c.plugin.Name)}
	if c.game != game.Starfield {
		folders = append(folders, modrules.Voices(c.plugin.Name))
	}
	for _, folder := range folders {
		err := c.eachFile(ctx, folder.Path, func(name string) error {
			return c.copyFile(name, c.newName(folder, name))
		})
		if err != nil {
			return err
		}
	}
	for _, m := range c.members[1:] { // a dependent's actor may wear the face of one that gets a new ID
		err := c.eachFile(ctx, modrules.FaceMeshes(m.Name()).Path, func(name string) error {
			return c.copyFile(name, name)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// eachFile visits the install's files below a folder, loose or archived. The folder need not exist.
func (c *compactor) eachFile(ctx context.Context, folder string, visit func(name string) error) error {
	return fs.WalkDir(c.install.FS(), folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == folder && errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil || ctx.Err() != nil || entry.IsDir():
			return errors.Join(err, context.Cause(ctx))
		}
		return visit(name)
	})
}

// newName returns the path of one of a folder's files under the new IDs. The path may have either slash.
func (c *compactor) newName(folder modrules.Folder, name string) string {
	const digits = 6
	base := strings.LastIndexAny(name, `/\`) + 1
	at := folder.ObjectAt(name[base:])
	if at < 0 {
		return name
	}
	at += base
	old, _ := strconv.ParseUint(name[at:at+digits], 16, 32) // they are hexadecimal
	object, moves := c.moved[uint32(old)]
	if !moves {
		return name
	}
	return fmt.Sprintf("%s%06X%s", name[:at], object, name[at+digits:])
}

// outputPath returns where a file of the install goes in the output.
func (c *compactor) outputPath(name string) string {
	return filepath.Join(c.output, filepath.FromSlash(name))
}

// readFile returns the winning copy of a file of the install, which is from now on an input.
func (c *compactor) readFile(name string) ([]byte, error) {
	onDisk, _ := c.install.FS().Find(name)
	c.result.protect(onDisk)
	return c.install.FS().ReadFile(name)
}

// copyFile plans a file under its new name, unless both its name and its content stay.
func (c *compactor) copyFile(old, name string) error {
	isMesh := format.ByName(old) == format.Mesh
	if old == name && !isMesh {
		return nil
	}
	data, err := c.readFile(old)
	if err != nil {
		return err
	}
	var change *rewrite
	if isMesh {
		page := c.plugin.Decoder().Context().NamePage
		change, err = rewriteMesh(data, &pathEditor{rule: faceRule{c}, page: page})
	}
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", old, err)
	case old != name:
		c.result.Renamed = append(c.result.Renamed, Renamed{old, name})
	case change == nil:
		return nil
	}
	if change == nil {
		return c.result.add(c.outputPath(name), data, nil)
	}
	return c.result.add(c.outputPath(name), change.data, change.verify)
}

// faceRule points a head at the new names of its textures.
type faceRule struct{ *compactor }

func (r faceRule) apply(_ field.Asset, name string) (string, error) {
	folder := modrules.FaceTextures(r.game, r.plugin.Name)
	lies := path.Dir("/" + strings.ReplaceAll(strings.ToLower(name), `\`, "/"))
	if !strings.HasSuffix(lies, strings.ToLower(strings.TrimPrefix(folder.Path, "textures"))) {
		return name, nil
	}
	return r.newName(folder, name), nil
}

func (r faceRule) mayMatch(data []byte, page codepage.CodePage) bool {
	return mentions(data, r.plugin.Name, page)
}

func (r faceRule) occursIn(undecoded string) bool {
	return strings.Contains(strings.ToLower(undecoded), strings.ToLower(r.plugin.Name))
}

// mentions reports whether bytes hold a name, with the letters A to Z in either case.
func mentions(data []byte, name string, page codepage.CodePage) bool {
	stored, _ := page.Encode(name) // a name that the page lacks is "", and so may be anywhere
	return strings.Contains(text.Fold(string(data)), text.Fold(stored))
}

// writeSEQ plans a member's SEQ file. A dependent's is rewritten only if it lists a quest that gets a new ID.
func (c *compactor) writeSEQ(m *member) error {
	if !modrules.HasSEQ(c.game) {
		return nil
	}
	name := modrules.SEQPath(m.Name())
	data, err := c.readFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	exists, listed := err == nil, modrules.ParseSEQ(data)
	quests := slices.Clone(listed)
	isSubject := m == c.members[0]
	if isSubject {
		quests, err = c.startingQuests(listed)
		if err != nil {
			return err
		}
	}
	for i, quest := range quests {
		quests[i], _ = c.newID(m, quest) // it fails only in Starfield
	}
	if slices.Equal(quests, listed) && (!isSubject || !exists) {
		return nil
	}
	return c.result.add(c.outputPath(name), modrules.EncodeSEQ(quests), func(data []byte) error {
		if !slices.Equal(modrules.ParseSEQ(data), quests) {
			return errors.New("it lists other quests")
		}
		return nil
	})
}

// startingQuests returns the old IDs of the plugin's quests that belong in its SEQ file, or that were listed there.
func (c *compactor) startingQuests(listed []esm.FormID) ([]esm.FormID, error) {
	var quests []esm.FormID
	wasListed := map[esm.FormID]bool{}
	for _, quest := range listed {
		wasListed[quest] = true
	}
	unknown := 0
	for form := range c.plugin.Forms() {
		if form.Type != "QUST" || form.Deleted() {
			continue
		}
		record, err := form.Read()
		switch {
		case err != nil:
			return nil, err
		case wasListed[record.FormID] || modrules.BelongsInSEQ(c.order, form):
			quests = append(quests, record.FormID)
		case !modrules.HasRecords(c.order.Owner(form.ID)):
			unknown++
		}
	}
	if unknown > 0 {
		c.warnf(WarnMasterAbsent, "the SEQ file leaves out %s whose original is not at hand, as the old one did",
			text.Count(unknown, "overridden quest"))
	}
	return quests, nil
}

// warn tells of what holds the plugin's IDs and cannot be rewritten.
func (c *compactor) warn(ctx context.Context) error {
	name := c.plugin.Name
	if cells := c.newCells(); cells > 0 {
		c.warnf(WarnNewCells, "%s adds %s, and the game can lose what stands in a light plugin's new cell when "+
			"another plugin edits that cell", name, text.Count(cells, "cell"))
	}
	if len(c.moved) == 0 {
		if c.plugin.Scale != game.Light {
			c.warnf(WarnSaves, "saved games know %s as a %s plugin, and may lose its objects and quests", name,
				c.plugin.Scale)
		}
		return nil
	}
	c.warnf(WarnSaves, "saved games that used %s hold the old IDs, and will lose its objects and quests; "+
		"start a new game", name)
	naming, err := c.filesNamingPlugin(ctx)
	if err != nil {
		return err
	}
	found := "no compiled script or ini file of the install has its name"
	if len(naming) > 0 {
		found = "look at the files that have its name: " + strings.Join(naming, ", ")
	}
	c.warnf(WarnScripts, "scripts and settings that name an ID of %s, as GetFormFromFile does, are not rewritten; %s",
		name, found)
	c.warnOfPrecombined()
	return nil
}

func (c *compactor) newCells() int {
	cells := 0
	for form := range c.plugin.Forms() {
		if form.Type == "CELL" && c.order.Owner(form.ID) == c.plugin {
			cells++
		}
	}
	return cells
}

// filesNamingPlugin returns the compiled scripts and the settings that have the plugin's name. The game's own archives
// cannot know it, and are not read.
func (c *compactor) filesNamingPlugin(ctx context.Context) ([]string, error) {
	files, page := c.install.FS(), c.plugin.Decoder().Context().NamePage
	var naming []string
	look := func(name string) error {
		onDisk, entry := files.Find(name)
		isOfficial := entry != "" && c.install.Official(filepath.Base(onDisk))
		if isOfficial || !slices.Contains([]string{".pex", ".ini", ".json", ".toml"}, text.Extension(name)) {
			return nil
		}
		data, err := files.ReadFile(name)
		if err != nil || mentions(data, c.plugin.Name, page) || mentions(data, c.plugin.Name, codepage.UTF8) {
			naming = append(naming, name)
		}
		return nil
	}
	top, err := files.ReadDir(".")
	for _, entry := range top {
		isSearched := slices.Contains([]string{"scripts", "skse", "f4se", "sfse", "mcm"}, text.Fold(entry.Name()))
		if isSearched || !entry.IsDir() {
			err = errors.Join(err, c.eachFile(ctx, entry.Name(), look))
		}
	}
	return naming, err
}

func (c *compactor) warnOfPrecombined() {
	for _, folder := range modrules.Precombined(c.plugin.Name) {
		if entries, _ := c.install.FS().ReadDir(folder); len(entries) > 0 {
			c.warnf(WarnPrecombined, "the files in %s were built for the old IDs; build them again in the editor",
				folder)
		}
	}
}
