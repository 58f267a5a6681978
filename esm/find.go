package esm

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/internal/parallel"
	"github.com/byrokit/byrokit/internal/text"
)

// lazyIndexes are built when first needed.
type lazyIndexes struct {
	mutex     sync.Mutex
	editorIDs map[string][]keyed // by choice of types; the keys are hashes of editor IDs
	grids     map[FormID]map[Grid]FormID

	placesOnce      sync.Once
	byCell, byWorld []keyed // the positions are those of spans
}

var hashSeed = maphash.MakeSeed()

func hashEditorID(name string) uint32 { return uint32(maphash.String(hashSeed, strings.ToLower(name))) }

func (f Form) editorID(r Record) string {
	s, _ := r.Subrecord("EDID")
	s.Data = s.Data[:min(len(s.Data), maxTextSize)]
	return f.Plugin.editorIDPage().Decode(s.Text())
}

// Find returns the winning version of the record that a user means by name: a key such as 012EB7:Skyrim.esm, an editor
// ID in any letter case, or a runtime ID in hexadecimal. If types are given, the record must have one of them, and
// the search is much faster. The error matches [ErrNotFound] if there is none, and suggests a near editor ID.
func (o *LoadOrder) Find(ctx context.Context, name string, types ...Type) (Form, error) {
	name = strings.TrimSpace(name)
	if key, err := ParseFormKey(name); err == nil {
		if id, ok := o.FormID(key); ok {
			return o.winnerOfType(id, types)
		}
		if p := o.Plugin(key.Plugin); p != nil {
			return Form{}, fmt.Errorf("%w: %06X is out of the range of the %s plugin %s",
				ErrNotFound, key.Object, p.Scale, p.escapedName())
		}
		return Form{}, fmt.Errorf("%w: %q is not in the load order%s",
			ErrNotFound, key.Plugin, o.suggestPlugin(key.Plugin))
	}
	// A short word such as "Face" can be either, and is then more likely an editor ID.
	id, notHex := ParseFormID(name)
	if notHex == nil && (len(name) >= 8 || name[0] == '0') {
		if f, err := o.winnerOfType(id, types); err == nil {
			return f, nil
		}
	}
	if f, found, err := o.ByEditorID(ctx, name, types...); found || err != nil {
		return f, err
	}
	if notHex == nil {
		return o.winnerOfType(id, types)
	}
	return Form{}, fmt.Errorf("%w: no %s has the editor ID %q%s",
		ErrNotFound, typeNamesOr(types), name, o.suggest(ctx, name, types))
}

func (o *LoadOrder) suggestPlugin(name string) string {
	names := make([]string, len(o.plugins))
	for i, p := range o.plugins {
		names[i] = p.Name
		if strings.EqualFold(strings.TrimSuffix(p.Name, path.Ext(p.Name)), name) {
			name = p.Name
		}
	}
	return text.Suggest(name, slices.Values(names))
}

func typeNamesOr(types []Type) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.String()
	}
	return cmp.Or(strings.Join(names, " or "), "record")
}

func (o *LoadOrder) winnerOfType(id FormID, types []Type) (Form, error) {
	f, ok := o.Winner(id)
	switch {
	case !ok:
		return Form{}, o.notFound(id)
	case len(types) > 0 && !slices.Contains(types, f.Type):
		return Form{}, fmt.Errorf("%w: %s is of type %s, not %s", ErrNotFound, id, f.Type, typeNamesOr(types))
	}
	return f, nil
}

func (o *LoadOrder) suggest(ctx context.Context, name string, types []Type) string {
	return text.Suggest(name, func(yield func(string) bool) {
		var reader formReader
		for f := range o.Forms(types...) {
			if f.Type == "LAND" {
				continue
			}
			record, _ := reader.read(f) // a damaged record is only not suggested
			if id := f.editorID(record); ctx.Err() != nil || id != "" && !yield(id) {
				return
			}
		}
	})
}

// ByEditorID returns the winning version of the record with an editor ID, in any letter case. The ID can be that of
// any version, since a deletion or an override can drop it; where records share it, the latest version decides.
// The first call for a choice of types reads every record of those types, or of all types if none is given.
// Records that are too damaged to show an editor ID are passed over, and noted in [LoadOrder.Errors].
func (o *LoadOrder) ByEditorID(ctx context.Context, name string, types ...Type) (form Form, found bool, err error) {
	hashes, err := o.editorIndex(ctx, types)
	if err != nil {
		return Form{}, false, err
	}
	for _, k := range slices.Backward(withKey(hashes, hashEditorID(name))) {
		f := o.formAt(k.position())
		record, err := f.Read()
		if err != nil {
			return Form{}, false, err
		}
		if !strings.EqualFold(f.editorID(record), name) {
			continue
		}
		winner, _ := o.Winner(f.ID)
		if winner == f && !f.Deleted() {
			return f, true, nil
		}
		if !found {
			form, found = winner, true
		}
	}
	return form, found, nil
}

func (o *LoadOrder) editorIndex(ctx context.Context, types []Type) ([]keyed, error) {
	o.lazy.mutex.Lock()
	defer o.lazy.mutex.Unlock()
	choice, set := fmt.Sprint(types), newTypeSet(types)
	if hashes, ok := o.lazy.editorIDs[choice]; ok {
		return hashes, nil
	}
	readers := make([]formReader, parallel.Workers(o.options.Workers))
	parts, faults := make([][]keyed, len(o.chunks)), make([][]error, len(o.chunks))
	err := parallel.For(ctx, len(readers), len(o.chunks), func(worker, job int) {
		parts[job], faults[job] = o.chunks[job].editorIDs(&readers[worker], set)
	})
	if err != nil {
		return nil, err
	}
	err = o.passOverDamage(slices.Concat(faults...))
	if err != nil {
		return nil, err
	}
	hashes := slices.Concat(parts...)
	slices.Sort(hashes)
	if o.lazy.editorIDs == nil {
		o.lazy.editorIDs = map[string][]keyed{}
	}
	o.lazy.editorIDs[choice] = hashes
	return hashes, nil
}

func (c *chunk) editorIDs(reader *formReader, set typeSet) (hashes []keyed, faults []error) {
	reader.shared = true
	land := Type("LAND").code() // large, compressed and nameless
	for i := range c.entries {
		if code := c.entries[i].code; !set.has(code) || code == land {
			continue
		}
		f := c.form(i)
		record, err := reader.read(f)
		name := f.editorID(record)
		if err != nil {
			name, err = f.largeEditorID()
			if err != nil && name == "" && len(faults) < maxWarnings {
				faults = append(faults, err)
			}
		}
		if name != "" {
			hashes = append(hashes, newKeyed(hashEditorID(name), f.at))
		}
	}
	return hashes, faults
}

func (f Form) largeEditorID() (string, error) {
	largeRecords.Lock()
	defer largeRecords.Unlock()
	record, err := f.Read()
	return f.editorID(record), err
}
