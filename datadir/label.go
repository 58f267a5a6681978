package datadir

import (
	"cmp"
	"errors"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
)

// Label identifies a record for people.
type Label struct {
	ID       esm.FormID  `json:"id"`
	Key      esm.FormKey `json:"key"`
	Type     esm.Type    `json:"type"`
	EditorID string      `json:"editor_id"`
	Name     string      `json:"name"`
	// Plugin holds the winning version. For a missing record it is the plugin that should hold it, if any.
	Plugin  string `json:"plugin"`
	Missing bool   `json:"missing"` // no plugin holds the record
	Deleted bool   `json:"deleted"`
}

// String returns the editor ID, or else the key, or else the runtime ID.
func (l Label) String() string { return cmp.Or(l.EditorID, l.Key.String(), l.ID.String()) }

// LabelOf returns the label of the record with a runtime ID, which need not exist.
func LabelOf(order *esm.LoadOrder, id esm.FormID) (Label, error) {
	labels := newLabeller(order)
	label := labels.get(id).Label
	return label, labels.err
}

// EditorIDs returns a function for [esm.Decoder.Labelled] that gives the editor ID of a key's record, or "" if the
// record has none or cannot be read. The function is not safe for concurrent use.
func EditorIDs(order *esm.LoadOrder) func(esm.FormKey) string {
	labels := newLabeller(order)
	return func(key esm.FormKey) string {
		id, known := order.FormID(key)
		if !known {
			return ""
		}
		return labels.get(id).EditorID
	}
}

func labelOf(s *esm.Summary) Label {
	return Label{
		ID: s.ID, Key: s.Key(), Type: s.Type, EditorID: s.EditorID, Name: s.Name, Plugin: s.Plugin.Name,
		Deleted: s.Deleted(),
	}
}

// labeller reads each record's label once, and keeps the first error.
type labeller struct {
	order  *esm.LoadOrder
	known  map[esm.FormID]*labelled
	err    error
	passed []error // that a list has gone on past
	placed int     // references listed so far
}

type labelled struct {
	Label
	model string
}

func newLabeller(order *esm.LoadOrder) *labeller {
	return &labeller{order: order, known: map[esm.FormID]*labelled{}}
}

func (l *labeller) get(id esm.FormID) *labelled {
	if known := l.known[id]; known != nil {
		return known
	}
	key := l.order.Key(id)
	found := &labelled{Label: Label{ID: id, Key: key, Plugin: key.Plugin, Missing: true}}
	if form, ok := l.order.Winner(id); ok {
		s, err := form.Summary()
		found, l.err = &labelled{labelOf(&s), s.Model}, cmp.Or(l.err, err)
		// A deletion is usually empty, and is better known by its old name.
		if versions := l.order.Versions(id); found.Deleted && found.EditorID == "" && len(versions) > 1 {
			before, _ := versions[len(versions)-2].Summary() // without it the label is only less helpful
			found.EditorID = before.EditorID
		}
	}
	l.known[id] = found
	return found
}

// passOver moves an error about one damaged record to the list of those gone past. Any other error stays.
func (l *labeller) passOver() {
	if !errors.As(l.err, new(*diag.CorruptError)) {
		return
	}
	if len(l.passed) < maxWarningsPerCode {
		l.passed = append(l.passed, l.err)
	}
	l.err = nil
}
