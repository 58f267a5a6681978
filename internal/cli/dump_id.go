package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/internal/casepath"
)

// namesRecord reports whether dump's arguments name a record of an install, and not a file.
func namesRecord(args []string, flags *installFlags) bool {
	info, err := os.Stat(casepath.Find(args[0]))
	if len(args) > 1 || err == nil && !info.IsDir() {
		return false
	}
	_, notKey := esm.ParseFormKey(args[0])
	return notKey == nil || flags.chosen() && !strings.ContainsAny(args[0], `/\.`)
}

// winningCopy turns a path that is not on disk into the FILE [ENTRY] that an install has for it, if there is one.
func winningCopy(args []string, flags *installFlags) []string {
	if _, absent := existing(args[0]); absent == nil || len(args) > 1 || !flags.chosen() {
		return args
	}
	install, err := flags.openInstall()
	if err != nil {
		return args
	}
	defer install.Close()
	path, _ := install.FS().Resolve(args[0])
	switch sources := install.FS().Sources(path); {
	case len(sources) == 0:
		return args
	case sources[0].Archive:
		return []string{sources[0].File, path}
	default:
		return []string{sources[0].File}
	}
}

// dumpRecord shows the winning version of a record, and what each plugin changed.
func (a *app) dumpRecord(ctx context.Context, name string, flags *installFlags) error {
	return a.withOrder(ctx, flags, func(install *datadir.Install, order *esm.LoadOrder) error {
		form, err := order.Find(ctx, name)
		if err != nil {
			return err
		}
		versions, err := datadir.History(order, form.ID)
		if err != nil {
			return err
		}
		// The subrecords are still worth showing when they do not decode.
		label, _ := datadir.LabelOf(order, form.ID)
		fields := map[string]any{}
		decoded, undecoded := form.Decode()
		if undecoded == nil {
			fields = decodedFields(decoded)
		}
		return cmp.Or(a.print(struct {
			installJSON
			datadir.Label
			Fields   map[string]any    `json:"fields"`
			Versions []datadir.Version `json:"versions"`
		}{aboutInstall(install), label, fields, versions}, func() { a.printHistory(order, label, versions) }), undecoded)
	})
}

func (a *app) printHistory(order *esm.LoadOrder, label datadir.Label, versions []datadir.Version) {
	a.linef("%s", heading(label))
	for _, field := range versions[len(versions)-1].Fields {
		a.linef("  %s %5d  %s", field.Type, field.Size, fieldValue(order, &field))
	}
	a.linef("")
	for i, version := range versions {
		role := "overrides it"
		if i == 0 {
			role = "has the first version"
			if version.Plugin != label.Key.Plugin {
				role += " (" + label.Key.Plugin + ", whose ID it is, has none)"
			}
		}
		if i == len(versions)-1 {
			role += " and wins"
		}
		if len(version.Flags) > 0 {
			role += "; flags: " + joined(version.Flags)
		}
		a.linef("%s (offset %d) %s", version.Plugin, version.Offset, role)
		if i > 0 && len(version.Changes) == 0 {
			a.linef("  no subrecord differs from %s", versions[i-1].Plugin)
		}
		for _, change := range version.Changes {
			a.printChange(order, change)
		}
	}
}

func (a *app) printChange(order *esm.LoadOrder, change datadir.Change) {
	switch before, after := change.Before, change.After; {
	case before == nil:
		a.linef("  + %s %s", change.Type, fieldValue(order, after))
	case after == nil:
		a.linef("  - %s %s", change.Type, fieldValue(order, before))
	default:
		// A long value is shown from the word in which it first differs.
		const word, shown = 4, 24
		from, at := 0, ""
		for from+word <= min(before.Size, after.Size) && bytes.Equal(before.Data[from:][:word], after.Data[from:][:word]) {
			from += word
		}
		if from >= shown && from < max(before.Size, after.Size) && before.Text == "" && after.Text == "" {
			before, after = &datadir.Field{Data: before.Data[from:]}, &datadir.Field{Data: after.Data[from:]}
			at = fmt.Sprintf(" from byte %d:", from)
		}
		a.linef("  ~ %s%s %s -> %s", change.Type, at, fieldValue(order, before), fieldValue(order, after))
	}
}

func fieldValue(order *esm.LoadOrder, field *datadir.Field) string {
	if field.Text != "" {
		return `"` + field.Text + `"`
	}
	value := previewField(esm.Subrecord{Type: field.Type, Data: field.Data}, order.CodePage())
	if label, err := datadir.LabelOf(order, field.Link); err == nil && !label.Missing {
		value += fmt.Sprintf(" [%s %s]", label.Type, label)
	}
	return value
}
