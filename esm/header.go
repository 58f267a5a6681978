package esm

import (
	"io"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
)

// The sizes of the header of a record or a group.
const (
	shortHeader = 20 // Oblivion
	longHeader  = 24
)

// Header is a plugin's TES4 record. Its text is the file's bytes, which are Windows-1252 in most releases.
type Header struct {
	Flags       Flags
	Version     float32 // of the file format
	FormVersion uint16  // 0 in Oblivion
	Count       uint32  // of records and groups, as the file claims
	NextObject  uint32
	Author      string
	Description string
	Masters     []string

	headerSize int   // of each record and group
	end        int64 // of the TES4 record
}

// ReadHeader reads only the header of a plugin of the given size.
func ReadHeader(r io.ReaderAt, size int64) (*Header, error) {
	w := window{r: r, size: size}
	start, err := w.bytes(0, int(min(max(size, 0), longHeader)), 1024, "plugin header")
	if err != nil {
		return nil, err
	}
	switch magic := string(start[:min(4, len(start))]); {
	case magic == "TES3":
		return nil, diag.Unsupportedf("a Morrowind plugin")
	case !strings.HasPrefix("TES4", magic):
		return nil, diag.Corruptf(0, "plugin header", "not a plugin: it begins with %q, not TES4", magic)
	case len(start) < longHeader:
		return nil, diag.Corruptf(0, "plugin header", "%w: the file has %d bytes", io.ErrUnexpectedEOF, size)
	case size > maxFileSize:
		return nil, diag.Unsupportedf("a plugin of %d bytes; the limit is 4 GiB", size)
	}
	h := &Header{headerSize: headerSizeOf(start)}
	if n := int64(le.Uint32(start[4:])); n > maxHeaderSize && n > size {
		return nil, diag.Corruptf(4, "plugin header", "its size, %d bytes, is more than the file has", n)
	}
	reader := recordReader{window: w, headerSize: h.headerSize, maxSize: maxHeaderSize}
	record, err := reader.at(0, 0)
	if err != nil {
		return nil, err
	}
	if err := h.parse(record); err != nil {
		return nil, err
	}
	return h, nil
}

// headerSizeOf tells Oblivion's records from later ones by where the first subrecord begins.
func headerSizeOf(start []byte) int {
	if string(start[shortHeader:longHeader]) == "HEDR" {
		return shortHeader
	}
	return longHeader
}

func (h *Header) parse(r Record) error {
	h.Flags, h.FormVersion, h.end = r.Flags, r.Version, r.DataOffset+int64(r.Size)
	hedr, _ := r.Subrecord("HEDR")
	if len(hedr.Data) < 12 {
		return r.corruptf(hedr.Offset, "there is no HEDR subrecord of 12 bytes")
	}
	h.Version = math.Float32frombits(le.Uint32(hedr.Data))
	h.Count, h.NextObject = le.Uint32(hedr.Data[4:]), le.Uint32(hedr.Data[8:])
	for s := range r.Subrecords() {
		switch s.Type {
		case "CNAM":
			h.Author = s.Text()
		case "SNAM":
			h.Description = s.Text()
		case "MAST":
			if len(h.Masters) == maxMasters {
				return diag.Unsupportedf("a plugin with more than %d masters", maxMasters)
			}
			h.Masters = append(h.Masters, s.Text())
		}
	}
	return nil
}

// Games returns the games that the header could belong to, the likeliest first. More than one means that the header
// does not settle it, as with a plugin that both editions of Skyrim load; none, that it fits no game.
func (h *Header) Games() []game.Game {
	if h.headerSize == shortHeader {
		return []game.Game{game.Oblivion}
	}
	byVersion := h.gamesByVersion()
	var byMaster []game.Game
	for _, g := range game.All() {
		isMain := func(master string) bool { return strings.EqualFold(master, g.MainMaster()) }
		if g != game.Oblivion && slices.ContainsFunc(h.Masters, isMain) {
			byMaster = append(byMaster, g)
		}
	}
	if len(byMaster) == 0 {
		return byVersion
	}
	both := slices.DeleteFunc(byVersion, func(g game.Game) bool { return !slices.Contains(byMaster, g) })
	if len(both) > 0 {
		return both
	}
	return byMaster
}

func (h *Header) gamesByVersion() []game.Game {
	switch v, form := h.Version, h.FormVersion; {
	case form >= 500, v == 0.96:
		return []game.Game{game.Starfield}
	case form > 131, v >= 2:
		return []game.Game{game.Fallout76}
	case form > 44, v == 0.95, v == 1:
		return []game.Game{game.Fallout4}
	case form == 44, v == 1.71:
		return []game.Game{game.SkyrimSE}
	case form > 15, v == 1.7:
		if h.Flags&Flags(game.SkyrimSE.Plugins().LightFlag) != 0 {
			return []game.Game{game.SkyrimSE}
		}
		return []game.Game{game.Skyrim, game.SkyrimSE}
	case v >= 1.3 && v < 1.4:
		return []game.Game{game.FalloutNV}
	case v == 0.94, v == 0.85:
		return []game.Game{game.Fallout3, game.FalloutNV, game.Skyrim}
	}
	return nil
}

// Kind is what a plugin's flags and extension mean to a game.
type Kind struct {
	Scale     game.Scale
	Master    bool // loads before the plugins that are not
	Localized bool // its text is in string tables
	Update    bool // adds no ID space of its own
	Blueprint bool
}

// Kind returns what game g makes of a plugin with this header and file name.
func (h *Header) Kind(g game.Game, name string) Kind {
	rules, flags := g.Plugins(), uint32(h.Flags)
	extension := path.Ext(strings.ToLower(trimGhost(name)))
	k := Kind{
		Master:    h.Flags&FlagMaster != 0 || rules.MasterByExtension && (extension == ".esm" || extension == ".esl"),
		Localized: flags&rules.LocalizedFlag != 0,
		Update:    flags&rules.UpdateFlag != 0 && flags&(rules.LightFlag|rules.MediumFlag) == 0 && len(h.Masters) > 0,
		Blueprint: flags&rules.BlueprintFlag != 0,
	}
	switch {
	case flags&rules.LightFlag != 0, rules.LightFlag != 0 && extension == ".esl" && flags&rules.UpdateFlag == 0:
		k.Scale = game.Light
	case flags&rules.MediumFlag != 0:
		k.Scale = game.Medium
	}
	return k
}

// allowsLowIDs reports whether the file's version is one in which object IDs below 0x800 can be a plugin's.
func (h *Header) allowsLowIDs(g game.Game) bool {
	since := g.Plugins().LowIDsSince
	return since != 0 && h.Version >= since
}

// trimGhost removes the suffix with which mod managers hide a plugin from the game.
func trimGhost(name string) string {
	if extension := path.Ext(name); strings.EqualFold(extension, ".ghost") {
		return strings.TrimSuffix(name, extension)
	}
	return name
}
