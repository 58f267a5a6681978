package block

import "strings"

func init() {
	register[NiControllerManager]("NiControllerManager")
	register[NiControllerSequence]("NiControllerSequence")
	register[NiSequenceStreamHelper]("NiSequenceStreamHelper")
	register[NiDefaultAVObjectPalette]("NiDefaultAVObjectPalette")
	register[NiStringPalette]("NiStringPalette")
	register[BSAnimNotes]("BSAnimNotes")
	register[BSAnimNote]("BSAnimNote")
}

func (v Version) hasSequenceTiming() bool  { return v.since(10, 1, 0, 106) }
func (v Version) hasSequencePhase() bool   { return v.until(10, 4, 0, 1) }
func (v Version) hasPlayBackwards() bool   { return v.until(10, 1, 0, 106) }
func (v Version) hasAccumFlags() bool      { return v.since(20, 3, 0, 8) }
func (v Version) hasSequencePalette() bool { return v.since(10, 1, 0, 113) && !v.hasStringTable() }
func (v Version) hasPaletteOffsets() bool  { return v.since(10, 2, 0, 0) && !v.hasStringTable() }
func (v Version) hasBlendLink() bool       { return v.hasInterpolators() && v.until(10, 1, 0, 110) }
func (v Version) hasPriority() bool        { return v.hasSequenceTiming() && v.Stream > 0 }
func (v Version) hasAnimNotes() bool       { return v.isBethesda202() && v.Stream >= 24 }
func (v Version) hasAnimNoteList() bool    { return v.isBethesda202() && v.Stream > 28 }

// NiControllerManager holds the named animations of a model.
type NiControllerManager struct {
	NiTimeController
	Cumulative bool
	Sequences  []Ref[NiControllerSequence]
	Objects    Ref[NiDefaultAVObjectPalette]
}

func (b *NiControllerManager) layout(s *stream) {
	b.NiTimeController.layout(s)
	s.bool(&b.Cumulative)
	refs(s, &b.Sequences)
	ref(s, &b.Objects)
}

// NiControllerSequence is one named animation, in a model or as the root of a .kf file.
// Before version 10.1.0.106 it has no timing of its own, only that of its controllers.
type NiControllerSequence struct {
	Object
	Name                string
	GrowBy              uint32
	Controlled          []ControlledBlock
	Weight              float32
	TextKeys            Ref[NiTextKeyExtraData]
	Cycle               CycleType
	Frequency           float32
	Phase               float32 // up to version 10.4.0.1
	StartTime, StopTime float32
	PlayBackwards       bool // version 10.1.0.106
	Manager             Ref[NiControllerManager]
	AccumRoot           string // the node whose movement moves the whole model
	AccumFlags          uint32 // from version 20.3.0.8
	Palette             Ref[NiStringPalette]
	AnimNotes           []Ref[BSAnimNotes] // exactly one link in stream versions 24 to 28
}

func (b *NiControllerSequence) blockName() string { return b.Name }

func (b *NiControllerSequence) layout(s *stream) {
	s.sharedString(&b.Name)
	if !s.hasInterpolators() {
		s.sharedString(&b.AccumRoot)
		ref(s, &b.TextKeys)
	}
	n := count[uint32](s, &b.Controlled)
	if s.hasSequenceTiming() {
		numbers(s, &b.GrowBy)
	}
	eachItem(s, &b.Controlled, n, 8, (*ControlledBlock).layout)
	if s.hasSequenceTiming() {
		b.timingLayout(s)
	}
	if s.hasAccumFlags() {
		numbers(s, &b.AccumFlags)
	}
	if s.hasSequencePalette() {
		ref(s, &b.Palette)
	}
	switch {
	case s.hasAnimNoteList():
		linkArray(s, &b.AnimNotes, count[uint16](s, &b.AnimNotes), false)
	case s.hasAnimNotes() && s.writing && len(b.AnimNotes) == 0:
		ref(s, new(Ref[BSAnimNotes]))
	case s.hasAnimNotes():
		linkArray(s, &b.AnimNotes, 1, false)
	}
}

func (b *NiControllerSequence) timingLayout(s *stream) {
	numbers(s, &b.Weight)
	ref(s, &b.TextKeys)
	numbers(s, &b.Cycle)
	numbers(s, &b.Frequency)
	if s.hasSequencePhase() {
		numbers(s, &b.Phase)
	}
	numbers(s, &b.StartTime, &b.StopTime)
	if s.hasPlayBackwards() {
		s.bool(&b.PlayBackwards)
	}
	ptr(s, &b.Manager)
	s.sharedString(&b.AccumRoot)
}

// ControlledBlock ties an interpolator of a sequence to the controller that it drives.
type ControlledBlock struct {
	Interpolator Ref[NiInterpolator]
	Controller   Ref[NiTimeController]    // none in most .kf files
	Blend        Ref[NiBlendInterpolator] // from version 10.1.0.104 to 10.1.0.110
	BlendIndex   uint16
	Priority     uint8
	Names        ControlledNames[string]

	// From version 10.2.0.0 to Oblivion's the names lie in a palette instead. See [NiStringPalette.Names].
	Palette Ref[NiStringPalette]
	Offsets ControlledNames[int32]
}

// ControlledNames find a controller in a model, as strings or as offsets into a [NiStringPalette].
type ControlledNames[T string | int32] struct {
	Node           T
	PropertyType   T // of the node's property that has the controller, if it is not the node's own
	ControllerType T
	ControllerID   T // tells controllers of one type apart
	InterpolatorID T // tells the interpolators of one controller apart
}

func (c *ControlledBlock) layout(s *stream) {
	names := &c.Names
	if !s.hasInterpolators() {
		s.inlineString(&names.Node)
	}
	if s.hasSequenceTiming() {
		ref(s, &c.Interpolator)
	}
	// A controller belongs to its target, except where sequences have nothing else.
	link(s, &c.Controller, s.hasInterpolators())
	if s.hasBlendLink() {
		ref(s, &c.Blend)
		numbers(s, &c.BlendIndex)
	}
	if s.hasPriority() {
		numbers(s, &c.Priority)
	}
	if s.hasPaletteOffsets() {
		ref(s, &c.Palette)
		numbers(s, &c.Offsets)
	} else if s.hasInterpolators() {
		s.sharedString(&names.Node, &names.PropertyType, &names.ControllerType)
		s.sharedString(&names.ControllerID, &names.InterpolatorID)
	}
}

// NiStringPalette holds the names that Oblivion's sequences use, each ended by a zero byte.
type NiStringPalette struct {
	Object
	Text string
}

func (b *NiStringPalette) layout(s *stream) {
	s.inlineString(&b.Text)
	derived(s, &b.Text, "text_length_copy", uint32(len(b.Text)))
}

// At returns the name at an offset, or "" if the offset lies outside the palette, as -1 does.
func (b *NiStringPalette) At(offset int32) string {
	if offset < 0 || int(offset) >= len(b.Text) {
		return ""
	}
	name, _, _ := strings.Cut(b.Text[offset:], "\x00")
	return name
}

// Names looks up the offsets of a [ControlledBlock].
func (b *NiStringPalette) Names(o ControlledNames[int32]) ControlledNames[string] {
	return ControlledNames[string]{
		b.At(o.Node), b.At(o.PropertyType), b.At(o.ControllerType), b.At(o.ControllerID), b.At(o.InterpolatorID),
	}
}

// NiSequenceStreamHelper is the root of Morrowind's .kf files. Its extra data are the text keys and then, for each of
// its controllers in turn, the name of the node to move.
type NiSequenceStreamHelper struct{ NiObjectNET }

// NiDefaultAVObjectPalette finds the objects that a manager's sequences name.
type NiDefaultAVObjectPalette struct {
	Object
	Scene   Ref[NiAVObject]
	Entries []PaletteEntry
}

// PaletteEntry gives an object a name.
type PaletteEntry struct {
	Name   string
	Target Ref[NiAVObject]
}

func (b *NiDefaultAVObjectPalette) layout(s *stream) {
	ptr(s, &b.Scene)
	countedItems[uint32](s, &b.Entries, 8, func(e *PaletteEntry, s *stream) {
		s.inlineString(&e.Name)
		ptr(s, &e.Target)
	})
}

// BSAnimNotes lists the notes of a sequence.
type BSAnimNotes struct {
	Object
	Notes []Ref[BSAnimNote]
}

func (b *BSAnimNotes) layout(s *stream) { linkArray(s, &b.Notes, count[uint16](s, &b.Notes), false) }

// NoteKind says which fields of a [BSAnimNote] count.
type NoteKind uint32

// The kinds of note.
const (
	NoteGrab NoteKind = 1
	NoteLook NoteKind = 2
)

// String returns the kind's name.
func (k NoteKind) String() string { return nameOrNumber(k, "", "grab", "look") }

// BSAnimNote switches inverse kinematics at a moment of a sequence.
type BSAnimNote struct {
	Object
	Kind  NoteKind
	Time  float32
	Arm   uint32  // grab
	Gain  float32 // look
	State uint32  // look
}

func (b *BSAnimNote) layout(s *stream) {
	numbers(s, &b.Kind)
	numbers(s, &b.Time)
	switch b.Kind {
	case NoteGrab:
		numbers(s, &b.Arm)
	case NoteLook:
		numbers(s, &b.Gain)
		numbers(s, &b.State)
	}
}
