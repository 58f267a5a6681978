package schema

import "github.com/byrokit/byrokit/field"

// Asset returns the kind of file that a text names, as [field.Field.Asset] does, or "" if it names none.
func (v Value) Asset() field.Asset {
	if !v.Exists() {
		return ""
	}
	return v.node.file
}
