package esm

import (
	"context"
	"errors"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/internal/parallel"
)

// LinksTo returns the winning, undeleted records that have a link to a form, in load order. The form need not exist,
// and is not among the results. If types are given, only records of those are read. Damaged records are passed over,
// and noted in [LoadOrder.Errors].
func (o *LoadOrder) LinksTo(ctx context.Context, id FormID, types ...Type) ([]Form, error) {
	target, exists := o.Winner(id)
	searches := make([]linkSearch, parallel.Workers(o.options.Workers))
	for i := range searches {
		// Land is large and compressed, and links only to its textures.
		searches[i] = linkSearch{id: id, types: newTypeSet(types), skipLand: exists && target.Type != "LTEX"}
		searches[i].reader.shared = true
	}
	found, faults := make([][]Form, len(o.chunks)), make([][]error, len(o.chunks))
	err := parallel.For(ctx, len(searches), len(o.chunks), func(worker, job int) {
		found[job], faults[job] = searches[worker].in(o.chunks[job])
	})
	if err != nil {
		return nil, err
	}
	err = o.passOverDamage(slices.Concat(faults...))
	if err != nil {
		return nil, err
	}
	return slices.Concat(found...), nil
}

// passOverDamage notes the errors that are about damaged records, and returns the first of any other kind.
func (o *LoadOrder) passOverDamage(faults []error) error {
	for _, fault := range faults {
		if !errors.As(fault, new(*diag.CorruptError)) {
			return fault
		}
		o.log.passOver(fault)
	}
	return nil
}

// linkSearch is one goroutine's share of [LoadOrder.LinksTo].
type linkSearch struct {
	id       FormID
	types    typeSet
	skipLand bool
	reader   formReader
	decoded  schema.Record
}

func (s *linkSearch) in(c *chunk) (found []Form, faults []error) {
	land := Type("LAND").code()
	for i, e := range c.entries {
		wanted := s.types.has(e.code) && (!s.skipLand || e.code != land)
		if !wanted || !c.wins(i) || e.flags&FlagDeleted != 0 || e.id == s.id {
			continue
		}
		f := c.form(i)
		links, err := s.links(f.whole())
		if links {
			found = append(found, f)
		}
		if err != nil && len(faults) < maxWarnings {
			faults = append(faults, err)
		}
	}
	return found, faults
}

func (s *linkSearch) links(f Form) (bool, error) {
	record, err := s.reader.read(f)
	if errors.Is(err, errors.ErrUnsupported) {
		largeRecords.Lock()
		defer largeRecords.Unlock()
		record, err = f.Read()
	}
	if err != nil || !s.mayLink(f.Plugin, record.Data) {
		return false, err
	}
	f.Plugin.Decoder().Decode(record, &s.decoded)
	for link := range s.decoded.Root().Links() {
		if raw := FormID(link.Int()); raw != noForm && f.Plugin.Resolve(raw) == s.id {
			return true, nil
		}
	}
	return false, nil
}

// mayLink reports whether any four bytes would name the form if they were a link, which spares most records their
// decoding. However a plugin numbers a form, the lowest twelve bits are the same.
func (s *linkSearch) mayLink(p *Plugin, data []byte) bool {
	const kept = 0xFFF
	for ; len(data) >= 4; data = data[1:] {
		if raw := FormID(le.Uint32(data)); (raw^s.id)&kept == 0 && p.Resolve(raw) == s.id {
			return true
		}
	}
	return false
}
