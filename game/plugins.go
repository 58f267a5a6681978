package game

// Scale is the share of the FormID space that a plugin takes.
type Scale uint8

// The scales. Starfield calls a light plugin small.
const (
	Full   Scale = iota // slots 00 to FE, 24 bits of object ID
	Medium              // slots FD00 to FDFF, 16 bits
	Light               // slots FE000 to FEFFF, 12 bits
)

// String returns "full", "medium" or "light".
func (s Scale) String() string {
	switch s {
	case Medium:
		return "medium"
	case Light:
		return "light"
	}
	return "full"
}

// MarshalText returns the same text as String.
func (s Scale) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// MaxObject returns the greatest object ID that a plugin of this scale can hold.
func (s Scale) MaxObject() uint32 {
	switch s {
	case Medium:
		return 0xFFFF
	case Light:
		return 0xFFF
	}
	return 0xFFFFFF
}

// PluginRules says how a game reads plugins. A flag is a bit of the plugin header's flags, or 0 if the game lacks it.
type PluginRules struct {
	LocalizedFlag uint32
	LightFlag     uint32
	MediumFlag    uint32
	UpdateFlag    uint32
	BlueprintFlag uint32

	// MasterByExtension is set where the extensions .esm and .esl make a master whatever the flags say.
	MasterByExtension bool
	// MastersByScale is set where a plugin numbers its full, medium and light masters apart.
	MastersByScale bool
	// LowIDsSince is the least header version at which a plugin with masters can own object IDs below 0x800.
	// It is 0 where those IDs always mean the game's built-in forms.
	LowIDsSince float32
	// FirstLowID is the least object ID that such a plugin can give to a new record.
	FirstLowID uint32
	// CellSize is the side of an exterior cell, in the units of a reference's position.
	CellSize float32
}

// Plugins returns the game's rules for plugins.
func (g Game) Plugins() PluginRules {
	rules := g.info().plugins
	if rules.CellSize == 0 {
		rules.CellSize = 4096
	}
	return rules
}
