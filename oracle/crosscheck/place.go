package crosscheck

// place is where a value lies in its file, and the part of the engine that it belongs to. Our side of a comparison
// carries places as marks, under keys that no reader has. A value without a mark has that of the object around it.
type place struct {
	offset int64
	part   Part
}

const (
	offsetMark = "\x00offset "
	partMark   = "\x00part"
)

// mark gives an object's offset.
func mark(o object, offset int64) { markKey(o, "", offset) }

// markKey gives the offset of one of an object's values.
func markKey(o object, key string, offset int64) { o[offsetMark+key] = offset }

func markPart(o object, part Part) { o[partMark] = part }

// within returns the place of a key of the object o, which lies at p.
func (p place) within(o object, key string) place {
	if part, ok := o[partMark].(Part); ok {
		p.part = part
	}
	if offset, ok := o[offsetMark+key].(int64); ok {
		p.offset = offset
	} else if offset, ok := o[offsetMark].(int64); ok {
		p.offset = offset
	}
	return p
}
