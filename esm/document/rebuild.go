package document

import (
	"context"
	"fmt"
	"slices"
)

// Rebuild decodes every record and writes it again from its fields. That changes no byte of a sound plugin, and so
// shows that the fields hold all of it. It stops at the first record that is damaged.
func (d *Document) Rebuild(ctx context.Context) error {
	for _, record := range slices.AppendSeq([]*Record{d.Header}, d.Records()) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		decoded, err := record.Decode()
		if err != nil {
			return err
		}
		err = record.SetDraft(decoded.Draft())
		if err != nil {
			return fmt.Errorf("writing from the decoded fields: %w", err)
		}
	}
	return nil
}
