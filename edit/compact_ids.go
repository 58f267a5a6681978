package edit

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/document"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/modrules"
	"github.com/byrokit/byrokit/internal/text"
)

// RoomError says that a plugin has more new records than a light plugin can hold.
type RoomError struct {
	Plugin string
	// Records counts the new records, with those that other plugins put among them.
	Records int
	// Dangling counts the IDs that links name and no record has. They stay free, so that such a link gains no target.
	Dangling int
	Room     int
	// LaterVersion, if it is not 0, is a version of the header under which the records would fit.
	LaterVersion float32
}

// Error says by how many records the plugin is too large.
func (e *RoomError) Error() string {
	message := fmt.Sprintf("%s has %s", e.Plugin, text.Count(e.Records, "new record"))
	if e.Dangling > 0 {
		message += fmt.Sprintf(" and links to %d more that do not exist", e.Dangling)
	}
	message += fmt.Sprintf(", %d too many: a light plugin has room for %d", e.Records+e.Dangling-e.Room, e.Room)
	if e.LaterVersion != 0 {
		message += fmt.Sprintf(", and for enough only if its header has version %.2f", e.LaterVersion)
	}
	return message
}

// usage tells which object IDs of the compacted plugin its members use.
type usage struct {
	records map[uint32]*document.Record // the first version of each
	linked  map[uint32]*document.Record // the first record that links to each
	// needHigh holds those that are used by a member in which a low ID means one of the game's built-in forms.
	needHigh map[uint32]*member
}

func (c *compactor) gatherUsage(ctx context.Context) (*usage, error) {
	u := &usage{map[uint32]*document.Record{}, map[uint32]*document.Record{}, map[uint32]*member{}}
	for _, m := range c.members {
		namesLow := modrules.LightRange(c.game, m.header).First < modrules.FirstHighID &&
			(m.Masters()[0] != m.target || c.game.Plugins().MastersByScale)
		note := func(in map[uint32]*document.Record, id esm.FormID, user *document.Record) {
			object, ours := m.objectOf(id)
			if ours && in[object] == nil {
				in[object] = user
			}
			if ours && !namesLow {
				u.needHigh[object] = m
			}
		}
		for record, parent := range m.withParents() {
			decoded, err := record.Decode()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", m.Name(), err)
			}
			note(u.records, record.FormID, record)
			note(u.linked, parent, record)
			for link := range decoded.Root().Links() {
				note(u.linked, esm.FormID(link.Int()), record)
			}
		}
	}
	return u, context.Cause(ctx)
}

// chooseIDs decides the new IDs. Those that fit stay.
func (c *compactor) chooseIDs(ctx context.Context) error {
	u, err := c.gatherUsage(ctx)
	if err != nil {
		return err
	}
	light := modrules.LightRange(c.game, c.members[0].header)
	taken := map[uint32]bool{}
	var homeless []uint32
	for _, object := range slices.Sorted(maps.Keys(u.records)) {
		if light.Has(object) {
			taken[object] = true
		} else {
			homeless = append(homeless, object)
		}
	}
	homeless = append(homeless, c.reserveDangling(u, light, taken)...)
	c.result.NewRecords, c.result.Room = len(u.records), light.Len()
	if needed := len(taken) + len(homeless); needed > light.Len() {
		return c.roomError(needed)
	}
	err = c.assign(u, homeless, freeIDs(light, taken))
	for _, object := range c.moved {
		taken[object] = true
	}
	c.nextID = modrules.FirstHighID
	for object := range taken {
		c.nextID = max(c.nextID, object+1)
	}
	return err
}

// reserveDangling keeps the links that lead to no record from gaining a target, given that a light plugin heeds only
// the last three digits of an ID. It returns the IDs for which that takes a change.
func (c *compactor) reserveDangling(u *usage, light modrules.Range, taken map[uint32]bool) (homeless []uint32) {
	var dangling []uint32
	for _, object := range slices.Sorted(maps.Keys(u.linked)) {
		if u.records[object] != nil {
			continue
		}
		dangling = append(dangling, object)
		switch short := object & game.Light.MaxObject(); {
		case !light.Has(short):
		case u.records[short] != nil:
			homeless = append(homeless, object)
		default:
			taken[short] = true
		}
	}
	if len(dangling) > 0 {
		c.warnf(WarnDanglingLink, "links name %s of %s that no record has, such as %06X in %s; they still lead nowhere",
			text.Count(len(dangling), "ID"), c.plugin.Name, dangling[0], recordOf(u.linked[dangling[0]]))
	}
	return homeless
}

func (c *compactor) roomError(needed int) error {
	r := c.result
	fault := &RoomError{Plugin: r.Plugin, Records: r.NewRecords, Dangling: needed - r.NewRecords, Room: r.Room}
	later := *c.members[0].header
	later.Version = c.game.Plugins().LowIDsSince
	if needed <= modrules.LightRange(c.game, &later).Len() {
		fault.LaterVersion = later.Version
	}
	return fault
}

// freeIDs returns the IDs to give out, in that order. Low ones come last, since older plugins and games cannot name
// them, and 0 last of all.
func freeIDs(light modrules.Range, taken map[uint32]bool) []uint32 {
	var free []uint32
	for object := uint32(modrules.FirstHighID); object <= light.Last; object++ {
		free = append(free, object)
	}
	for object := uint32(modrules.FirstHighID); object > light.First; object-- {
		free = append(free, object-1)
	}
	return slices.DeleteFunc(free, func(object uint32) bool { return taken[object] })
}

// assign gives out IDs in the order of the old ones, but first to the records that need a high one if those run out.
func (c *compactor) assign(u *usage, homeless, free []uint32) error {
	if len(homeless) > 0 && free[len(homeless)-1] < modrules.FirstHighID {
		isEasy := func(object uint32) bool { return u.needHigh[object] == nil }
		hard := slices.DeleteFunc(slices.Clone(homeless), isEasy)
		homeless = append(hard, slices.DeleteFunc(homeless, func(object uint32) bool { return !isEasy(object) })...)
	}
	c.moved = map[uint32]uint32{}
	for i, object := range homeless {
		if m := u.needHigh[object]; m != nil && free[i] < modrules.FirstHighID {
			return fmt.Errorf("%s uses more records of %s than there are IDs from %X on, and cannot name lower ones; "+
				"it needs a header of version %.2f, and %s as its first master", m.Name(), c.plugin.Name,
				modrules.FirstHighID, c.game.Plugins().LowIDsSince, c.game.MainMaster())
		}
		c.moved[object] = free[i]
	}
	for _, object := range slices.Sorted(maps.Keys(c.moved)) {
		if record := u.records[object]; record != nil {
			c.result.Renumbered = append(c.result.Renumbered, Renumbered{
				Old:  esm.FormKey{Plugin: c.plugin.Name, Object: object},
				New:  esm.FormKey{Plugin: c.plugin.Name, Object: c.moved[object]},
				Type: record.Type, EditorID: recordOf(record).EditorID,
			})
		}
	}
	return nil
}
