package census

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// countedMesh is a mesh whose blocks are being counted.
type countedMesh struct {
	*nif.File
	file     *sweep.File
	selected map[selection][]datum
	steps    int   // values selected or passed on so far
	err      error // why the counts of this file are not to be trusted
}

// selection is a path in one block, or with wholeMesh a term about the file.
type selection struct {
	block int
	path  string
}

const wholeMesh = -1

type countedBlock struct {
	*countedMesh
	index int
}

func (b countedBlock) String() string { return fmt.Sprintf("%s #%d", b.file.Label(), b.index) }

// blockKinds is the types of block that a name, which can hold "*", stands for.
type blockKinds struct {
	pattern string   // in lower case
	known   []string // sorted
}

func parseKinds(name string) (blockKinds, error) {
	kinds := blockKinds{pattern: strings.ToLower(name)}
	kinds.known = slices.DeleteFunc(block.Types(), func(known string) bool { return !kinds.matches(known) })
	if len(kinds.known) == 0 {
		return kinds, fmt.Errorf("%q is no type of record or block, and no tag%s", name,
			text.Suggest(name, slices.Values(block.Types())))
	}
	return kinds, nil
}

func (k blockKinds) matches(typeName string) bool {
	matched, _ := path.Match(k.pattern, strings.ToLower(typeName)) // a malformed pattern matches no type
	return matched
}

func (k blockKinds) has(b block.Block) bool {
	name := block.TypeOf(b)
	_, found := slices.BinarySearch(k.known, name)
	return found || !block.Known(name) && k.matches(name)
}

func blockCounter(query Query) (counter, error) {
	name, field, hasField := strings.Cut(query.Subject, ".")
	kinds, err := parseKinds(name)
	if err != nil {
		return counter{}, err
	} else if query.As != "" || query.Lengths {
		return counter{}, errors.New("a block's field has a type of its own; block.size gives the lengths of blocks")
	} else if !hasField {
		field = "block.type"
	}
	subject, err := kinds.term(field)
	if err != nil {
		return counter{}, err
	}
	p, err := newPlan(subject, query, kinds.term)
	return counter{format.Mesh, "block", field, func(ctx context.Context, into *sheet, f *sweep.File) error {
		parsed, err := f.Mesh()
		if err != nil {
			return err
		}
		mesh := &countedMesh{File: parsed, file: f, selected: map[selection][]datum{}, err: parsed.Damage()}
		for i, b := range mesh.Blocks {
			unit := countedBlock{mesh, i}
			if mesh.err == nil && ctx.Err() == nil && kinds.has(b) {
				p.count(into, unit, unit.String)
			}
		}
		return mesh.err
	}}, err
}

var blockTerms = map[string]term[countedBlock]{
	"block.type":   func(b countedBlock) []datum { return []datum{b.text(block.TypeOf(b.Blocks[b.index]))} },
	"block.size":   func(b countedBlock) []datum { return countDatum(int(b.Spans[b.index].Size)) },
	"block.status": func(b countedBlock) []datum { return []datum{textDatum(b.Spans[b.index].Status.String())} },
	"file.version": func(b countedBlock) []datum { return countDatum(int(b.Header.Version.Stream)) },
	"file.shapes": countBlocksThat("file.shapes", func(b block.Block) bool {
		switch b.(type) {
		case *block.NiTriShape, *block.NiTriStrips, *block.BSLODTriShape, *block.BSSegmentedTriShape:
			return true
		}
		return block.As[block.BSShape](b) != nil
	}),
	"file.collisions": countBlocksThat("file.collisions", func(b block.Block) bool {
		return block.As[block.NiCollisionObject](b) != nil
	}),
}

func countBlocksThat(name string, is func(block.Block) bool) term[countedBlock] {
	return func(b countedBlock) []datum {
		return b.once(selection{wholeMesh, name}, func() []datum { return countDatum(len(b.indices(is))) })
	}
}

// term reads a name that is asked of blocks of these kinds: a field of theirs, or else another type in the same file.
func (k blockKinds) term(name string) (term[countedBlock], error) {
	if values := fileTerm(name, func(b countedBlock) *sweep.File { return b.file }); values != nil {
		return values, nil
	} else if values := blockTerms[strings.ToLower(name)]; values != nil {
		return values, nil
	}
	hops, err := splitAtLinks(k.known, name)
	if err == nil {
		return func(b countedBlock) []datum { return b.follow([]int{b.index}, hops) }, nil
	}
	typeName, field, hasField := strings.Cut(name, ".")
	others, notType := parseKinds(typeName)
	switch {
	case notType != nil && (typeName == "file" || typeName == "block"):
		return nil, fmt.Errorf("no term %q; there are file.archive, file.path, %s", name,
			strings.Join(slices.Sorted(maps.Keys(blockTerms)), ", "))
	case notType != nil:
		return nil, err
	case !hasField:
		return countBlocksThat(name, others.has), nil
	}
	hops, err = splitAtLinks(others.known, field)
	return func(b countedBlock) []datum {
		return b.once(selection{wholeMesh, name}, func() []datum { return b.follow(b.indices(others.has), hops) })
	}, err
}

// splitAtLinks cuts a path into the parts that lie in one block each.
func splitAtLinks(types []string, fieldPath string) ([]string, error) {
	names := strings.Split(fieldPath, ".")
	var refusal error
	for n := len(names); n > 0; n-- {
		head := strings.Join(names[:n], ".")
		for _, name := range types {
			fields, err := block.Select(block.New(name), nif.VersionOf(game.SkyrimSE), head)
			if refusal == nil {
				refusal = err
			}
			switch {
			case err != nil:
			case n == len(names):
				return []string{head}, nil
			case len(fields) == 0 || isLink(fields[0].Value()):
				rest, err := splitAtLinks(block.Types(), strings.Join(names[n:], "."))
				if err != nil {
					return nil, fmt.Errorf("%s leads to no block with a field %q", head, strings.Join(names[n:], "."))
				}
				return append([]string{head}, rest...), nil
			}
		}
	}
	if len(types) > 1 {
		return nil, fmt.Errorf("none of those types of block has a field %q", fieldPath)
	}
	return nil, refusal
}

type blockLink interface{ Index() int }

func isLink(value any) bool {
	_, ok := value.(blockLink)
	return ok
}

func (m *countedMesh) indices(is func(block.Block) bool) (indices []int) {
	for i, b := range m.Blocks {
		if is(b) {
			indices = append(indices, i)
		}
	}
	return indices
}

// once remembers a selection, since many blocks can ask for the same one.
func (m *countedMesh) once(key selection, selectAll func() []datum) []datum {
	values, ok := m.selected[key]
	if !ok && m.err == nil {
		values = selectAll()
		m.selected[key] = values
	}
	m.steps += len(values)
	if m.steps > maxCensusSteps {
		m.err = diag.Unsupportedf("the query takes more than %d values from one mesh", maxCensusSteps)
		return nil
	}
	return values
}

// follow selects the first hop in the blocks, the next in those that it links to, and so on.
func (m *countedMesh) follow(from []int, hops []string) (values []datum) {
	for _, hop := range hops {
		values = nil
		for _, index := range from {
			values = append(values, m.once(selection{index, hop}, func() []datum { return m.selectIn(index, hop) })...)
		}
		from = nil
		for _, value := range values {
			if value.link {
				from = append(from, int(value.number)-1)
			}
		}
	}
	return values
}

func (m *countedMesh) selectIn(index int, fieldPath string) []datum {
	if m.Spans[index].Size > maxCensusBlock {
		m.err = diag.Unsupportedf("block %d has over %d MiB, which is too much to select fields in", index,
			maxCensusBlock>>20)
		return nil
	}
	fields, _ := block.Select(m.Blocks[index], m.Header.Version, fieldPath) // a block of another type has no such field
	values := make([]datum, min(len(fields), maxCensusSteps+1))
	for i := range values {
		values[i] = m.datum(fields[i].Value())
	}
	return values
}

func (m *countedMesh) text(raw string) datum { return textDatum(m.file.CodePage().Decode(raw)) }

// datum shows a link as the type of the block that it leads to.
func (m *countedMesh) datum(value any) (d datum) {
	if link, ok := value.(blockLink); ok {
		if target := m.Block(link.Index()); target != nil {
			return datum{
				text: m.text(block.TypeOf(target)).text, number: float64(link.Index() + 1), numeric: true, link: true,
			}
		}
		return datum{text: "none", numeric: true}
	}
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.String:
		return m.text(v.String())
	case v.Kind() == reflect.Slice:
		return signedDatum(int64(v.Len())).named(text.Count(v.Len(), "byte"))
	case v.Kind() == reflect.Bool && v.Bool():
		return signedDatum(1).named("true")
	case v.Kind() == reflect.Bool:
		return signedDatum(0).named("false")
	case v.CanInt():
		d = signedDatum(v.Int())
	case v.CanUint():
		d = unsignedDatum(v.Uint())
	case v.CanFloat():
		d = floatDatum(float32(v.Float()))
	default:
		return m.text(fmt.Sprint(value))
	}
	if named, ok := value.(fmt.Stringer); ok {
		d.text = named.String()
	}
	return d
}
