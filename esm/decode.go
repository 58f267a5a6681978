package esm

import (
	"fmt"
	"iter"
)

// Decoded is a decoded record: a pointer to one of this package's record types, or to a plain [Summary].
//
//	CELL  Cell          REFR ACHR ACRE  Reference      ARMO CLOT       Armor
//	WRLD  World         STAT            Static         ARMA            ArmorAddon
//	LAND  Land          LIGH            Light          NPC_ CREA       NPC
//	LTEX  LandTexture   WEAP            Weapon         RACE            Race
//	TXST  TextureSet    ADDN            AddonNode      HDPT            HeadPart
//	TREE  Tree          OTFT            Outfit         LVLI LVLN LVLC  LevelledList
//	LGTM  LightingTemplate              FLST  FormList
//
// Every FormID in it is a runtime ID. A field that the record or its game lacks is zero unless it says otherwise.
// Paths are as the record spells them, usually with backslashes and below meshes\ or textures\.
type Decoded interface {
	// Common returns the fields that every record has.
	Common() *Summary
	// decode fills in all but the common fields.
	decode(*reading)
}

func newDecoded(t Type) Decoded {
	if create := decoders[t]; create != nil {
		return create()
	}
	return &Summary{}
}

func newReference() Decoded    { return &Reference{} }
func newArmor() Decoded        { return &Armor{} }
func newNPC() Decoded          { return &NPC{} }
func newLevelledList() Decoded { return &LevelledList{} }

var decoders = map[Type]func() Decoded{
	"REFR": newReference, "ACHR": newReference, "ACRE": newReference,
	"ARMO": newArmor, "CLOT": newArmor,
	"NPC_": newNPC, "CREA": newNPC,
	"LVLI": newLevelledList, "LVLN": newLevelledList, "LVLC": newLevelledList,
	"CELL": func() Decoded { return &Cell{} },
	"WRLD": func() Decoded { return &World{} },
	"LGTM": func() Decoded { return &LightingTemplate{} },
	"LAND": func() Decoded { return &Land{} },
	"LTEX": func() Decoded { return &LandTexture{} },
	"TXST": func() Decoded { return &TextureSet{} },
	"STAT": func() Decoded { return &Static{} },
	"LIGH": func() Decoded { return &Light{} },
	"WEAP": func() Decoded { return &Weapon{} },
	"ADDN": func() Decoded { return &AddonNode{} },
	"TREE": func() Decoded { return &Tree{} },
	"ARMA": func() Decoded { return &ArmorAddon{} },
	"RACE": func() Decoded { return &Race{} },
	"HDPT": func() Decoded { return &HeadPart{} },
	"OTFT": func() Decoded { return &Outfit{} },
	"FLST": func() Decoded { return &FormList{} },
}

// Get decodes the winning version of a record as type T, as in Get[*Cell](order, id). The error matches
// [ErrNotFound] if the record is absent, deleted or of another type. Get[Decoded] takes any type.
func Get[T Decoded](o *LoadOrder, id FormID) (record T, err error) {
	f, ok := o.Winner(id)
	if !ok {
		return record, o.notFound(id)
	}
	if f.Deleted() {
		return record, fmt.Errorf("%w: %s %s is deleted by %s", ErrNotFound, f.Type, id, f.Plugin.escapedName())
	}
	decoded, err := f.Decode()
	if err != nil {
		return record, err
	}
	record, ok = decoded.(T)
	if !ok {
		return record, fmt.Errorf("%w: %s is of type %s, which does not fit here", ErrNotFound, id, f.Type)
	}
	return record, nil
}

// Decode reads and decodes this version of the record. A partial one takes its fields from the version before it.
func (f Form) Decode() (Decoded, error) {
	into := newDecoded(f.Type)
	if err := f.decodeInto(into, &formReader{}); err != nil {
		return nil, err
	}
	return into, nil
}

// Summary reads the fields that every record can have.
func (f Form) Summary() (Summary, error) {
	var s Summary
	err := f.decodeInto(&s, &formReader{})
	return s, err
}

// Summaries is [Form.Summary] for many forms, and much faster when they are in file order.
// The sequence goes on after an error.
func (o *LoadOrder) Summaries(forms iter.Seq[Form]) iter.Seq2[Summary, error] {
	return func(yield func(Summary, error) bool) {
		var reader formReader
		var s Summary
		for f := range forms {
			s = Summary{}
			if err := f.decodeInto(&s, &reader); !yield(s, err) {
				return
			}
		}
	}
}

// DecodeAll is [Form.Decode] for many forms, and much faster when they are in file order.
// The sequence goes on after an error, beside which only the record's Form is to be relied on.
func (o *LoadOrder) DecodeAll(forms iter.Seq[Form]) iter.Seq2[Decoded, error] {
	return func(yield func(Decoded, error) bool) {
		var reader formReader
		for f := range forms {
			into := newDecoded(f.Type)
			if err := f.decodeInto(into, &reader); !yield(into, err) {
				return
			}
		}
	}
}

func (f Form) decodeInto(into Decoded, reader *formReader) error {
	common := into.Common()
	common.Form = f
	source := f.whole()
	record, err := reader.read(source)
	if err != nil {
		return err
	}
	if into == Decoded(common) {
		record.Data = record.Data[:summaryEnd(record.Data)]
		if len(record.Data) == 0 {
			return nil
		}
	}
	x := &reader.fields
	x.begin(source.Plugin, record)
	common.read(x)
	into.decode(x)
	return source.Plugin.wrap(x.err)
}
