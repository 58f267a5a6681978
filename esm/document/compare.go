package document

import (
	"bytes"
	"errors"
	"fmt"
)

// Compare returns nil if another document has the same records in the same groups, with the same headers and the same
// uncompressed data. Otherwise the error names the first difference.
func (d *Document) Compare(other *Document) error {
	if err := errors.Join(d.Recount(), other.Recount()); err != nil {
		return err
	}
	if err := compareRecords(d.Header, other.Header); err != nil {
		return err
	}
	return compareItems(d.Items, other.Items)
}

func compareItems(ours, theirs []Item) error {
	if len(ours) != len(theirs) {
		return fmt.Errorf("a group has %d items, not %d", len(theirs), len(ours))
	}
	for i, a := range ours {
		var err error
		switch b := theirs[i]; {
		case a.Record != nil && b.Record != nil:
			err = compareRecords(a.Record, b.Record)
		case a.Group == nil || b.Group == nil || !sameGroupHeader(a.Group, b.Group):
			err = errors.New("the groups differ")
		default:
			err = compareItems(a.Group.Items, b.Group.Items)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func sameGroupHeader(a, b *Group) bool {
	return a.Type == b.Type && a.Label == b.Label && a.Stamp == b.Stamp && a.Extra == b.Extra
}

func compareRecords(a, b *Record) error {
	if a.schemaHeader() != b.schemaHeader() || a.FormID != b.FormID || a.Stamp != b.Stamp || a.Extra != b.Extra {
		return fmt.Errorf("%s begins differently", a)
	}
	ours, ourErr := a.Data()
	theirs, theirErr := b.Data()
	err := errors.Join(ourErr, theirErr)
	if err == nil && !bytes.Equal(ours, theirs) {
		err = fmt.Errorf("%s has other data", a)
	}
	return err
}
