package wire

import "github.com/byrokit/byrokit/field"

// Recorder builds a tree of fields while a decoder reads. Its methods do nothing on a nil Recorder, so one decoder
// serves both the tree and the fast path.
type Recorder struct {
	levels []level // the root, and then each field that has been opened and not closed
	end    int64   // of the last field added
}

type level struct {
	field field.Field
	parts []field.Field
}

// NewRecorder returns a recorder with no fields.
func NewRecorder() *Recorder { return &Recorder{levels: make([]level, 1, 8)} }

// Open begins a field at an offset. The fields added until [Recorder.Close] are its parts.
func (t *Recorder) Open(name string, offset int64, traits field.Traits) {
	if t != nil {
		t.levels = append(t.levels, level{field: field.Field{Name: name, Offset: offset, Traits: traits}})
		t.end = offset
	}
}

// Close ends the field that was opened last, where its last part ends.
func (t *Recorder) Close() {
	if t == nil {
		return
	}
	last := len(t.levels) - 1
	closed := t.levels[last]
	t.levels = t.levels[:last]
	closed.field.Size = t.end - closed.field.Offset
	closed.field.Parts = field.Of(closed.parts, nil)
	t.Add(closed.field)
}

// Add appends a whole field: a leaf, or one whose parts are decoded on demand.
func (t *Recorder) Add(f field.Field) {
	if t != nil {
		open := &t.levels[len(t.levels)-1]
		open.parts = append(open.parts, f)
		t.end = f.End()
	}
}

// Last returns the field that was added or closed last, so that its meaning or traits can be set. It returns nil if
// there is none. The pointer is valid until the next field is added.
func (t *Recorder) Last() *field.Field {
	if t == nil {
		return nil
	}
	parts := t.levels[len(t.levels)-1].parts
	if len(parts) == 0 {
		return nil
	}
	return &parts[len(parts)-1]
}

// Fields closes what is still open and returns the tree. If err is not nil, it follows the last field.
func (t *Recorder) Fields(err error) field.Seq {
	for len(t.levels) > 1 {
		t.Close()
	}
	return field.Of(t.levels[0].parts, err)
}
