package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/byrokit/byrokit/compare"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/field"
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
func winningCopy(args []string, flags *installFlags) ([]string, error) {
	_, absent := existing(args[0])
	if absent == nil || len(args) > 1 || !flags.chosen() {
		return args, nil
	}
	install, err := flags.openInstall()
	if err != nil {
		return nil, fmt.Errorf("%w; nor can it be sought in the install: %w", absent, err)
	}
	defer install.Close()
	path, _ := install.FS().Resolve(args[0])
	switch sources := install.FS().Sources(path); {
	case len(sources) == 0:
		return args, nil
	case sources[0].Archive:
		return []string{sources[0].File, path}, nil
	default:
		return []string{sources[0].File}, nil
	}
}

// shownVersion is a version of a record with the fields in which it differs from the one before.
type shownVersion struct {
	datadir.Version
	FieldChanges []fieldChange `json:"field_changes"`
}

type fieldChange struct {
	Kind compare.Kind `json:"kind"`
	Path string       `json:"path"`
	Old  string       `json:"old,omitempty"`
	New  string       `json:"new,omitempty"`
	Note string       `json:"note,omitempty"`
}

// dumpRecord shows the winning version of a record, and what each plugin changed.
func (a *app) dumpRecord(ctx context.Context, name string, flags *installFlags) error {
	return a.withOrder(ctx, flags, func(install *datadir.Install, order *esm.LoadOrder) error {
		form, err := order.Find(ctx, name)
		if err != nil {
			return err
		}
		versions, err := a.versionsOf(order, form.ID)
		if err != nil {
			return err
		}
		// The named fields are still worth showing when the record's summary or Go type cannot be filled in.
		label, _ := datadir.LabelOf(order, form.ID)
		fields := map[string]any{}
		decoded, undecoded := form.Decode()
		if undecoded == nil {
			fields = decodedFields(decoded)
		}
		if schema.Title(order.Game(), string(form.Type)) == "" {
			a.noteNoLayout(order.Game(), form.Type)
		}
		return cmp.Or(a.print(struct {
			installJSON
			datadir.Label
			Fields   map[string]any `json:"fields"`
			Versions []shownVersion `json:"versions"`
		}{aboutInstall(install), label, fields, versions}, func() { a.printHistory(order, label, versions) }), undecoded)
	})
}

func (a *app) versionsOf(order *esm.LoadOrder, id esm.FormID) ([]shownVersion, error) {
	history, err := datadir.History(order, id)
	if err != nil {
		return nil, err
	}
	versions := make([]shownVersion, len(history))
	for i, version := range history {
		versions[i] = shownVersion{version, []fieldChange{}}
		if i == 0 {
			continue
		}
		for c, err := range compare.Fields(history[i-1].Tree, version.Tree, compare.Options{}) {
			if err != nil {
				return nil, err
			}
			shown := fieldChange{c.Kind, c.Path.String(), c.Old, c.New, c.Note}
			shown.inWords(namedLister{app: a, page: order.CodePage()}, c)
			versions[i].FieldChanges = append(versions[i].FieldChanges, shown)
		}
	}
	return versions, nil
}

// inWords spells the two values as the listing of the record does, where they fit on a line.
func (f *fieldChange) inWords(lister namedLister, c compare.Change) {
	before, fitsBefore := lister.inline(c.OldField.Content(), inlineWidth)
	after, fitsAfter := lister.inline(c.NewField.Content(), inlineWidth)
	switch {
	case c.Kind == compare.Added && (fitsAfter || after != ""):
		f.New = after
	case c.Kind == compare.Removed && (fitsBefore || before != ""):
		f.Old = before
	case c.Kind == compare.Changed && fitsBefore && fitsAfter && before != after && c.Note == "":
		f.Old, f.New = before, after
	}
}

func (a *app) printHistory(order *esm.LoadOrder, label datadir.Label, versions []shownVersion) {
	a.linef("%s", heading(label))
	namedLister{app: a, page: order.CodePage()}.list(field.Field{Parts: versions[len(versions)-1].Tree}, 1)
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
		if i > 0 && len(version.FieldChanges) == 0 {
			a.linef("  no field differs from %s", versions[i-1].Plugin)
		}
		for _, c := range version.FieldChanges {
			a.linef("  %s", compare.Change{Kind: c.Kind, Path: field.Path{c.Path}, Old: c.Old, New: c.New, Note: c.Note})
		}
	}
}
