package edit

import (
	"context"
	"fmt"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/internal/text"
)

// warnOfScriptNumbers tells of the script properties that seem to name a record by its old FormID. A script can pass
// such a number to GetForm, but nothing says that it does, so the number stays. The members still have their old IDs.
func (c *compactor) warnOfScriptNumbers(ctx context.Context) error {
	for _, m := range c.members {
		found, err := c.scriptNumbers(m)
		if err != nil {
			return fmt.Errorf("%s: %w", m.Name(), err)
		}
		if len(found) > 0 {
			c.warnf(WarnScriptNumber, "%s: an old ID stays as a plain number in %s of script properties, such as %s",
				m.Name(), text.Count(len(found), "value"), found[0])
		}
	}
	return context.Cause(ctx)
}

// scriptNumbers describes each whole number in a member's script properties that equals a FormID which changes.
func (c *compactor) scriptNumbers(m *member) ([]string, error) {
	var found []string
	for record := range m.Records() {
		decoded, err := record.Decode()
		if err != nil {
			return nil, err
		}
		eachInteger(decoded.Root().Get("papyrus"), func(property string, number int64) {
			id := esm.FormID(number)
			object, ours := m.objectOf(id)
			_, moves := c.moved[object]
			if ours && moves {
				found = append(found, fmt.Sprintf("%s of %s, where %d was %s and that is now %s",
					property, recordOf(record), number, m.before.Key(id), c.newKey(m, id)))
			}
		})
	}
	return found, nil
}

// eachInteger visits the whole numbers of the script properties below a value, with those in structs and arrays.
func eachInteger(v schema.Value, visit func(property string, number int64)) {
	kind := ""
	if v.Name() == "property" {
		kind = v.Get("type").Meaning()
	}
	switch kind {
	case "int":
		visit(v.Get("name").Text(), v.Get("value").Int())
	case "int-array":
		for item := range v.Get("value").Parts() {
			visit(v.Get("name").Text(), item.Int())
		}
	default:
		for part := range v.Parts() {
			eachInteger(part, visit)
		}
	}
}
