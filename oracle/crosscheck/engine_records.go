package crosscheck

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/internal/describe"
	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/spt"
)

const (
	billboardsKey = "billboards"
	exteriorsKey  = "exteriors"
	navmeshesKey  = "navmeshes"
)

// recordSurvey gathers, in one walk of a plugin, the values that the other reader's line asks about.
type recordSurvey struct {
	formReader
	askedForms                   object
	forms, billboards, exteriors object
	world                        string // the editor ID of the worldspace that the walk is in, in lower case
	cell                         []object
	placed                       []placement // in that cell
	navmeshes, vertices, faces   int
}

// recordsAsAsked describes the records of a plugin by itself, with its FormIDs as they are stored.
func recordsAsAsked(ctx context.Context, f *sweep.File, theirs object, q *quirks) (object, error) {
	keys := []string{formsKey, billboardsKey, exteriorsKey, "exterior_count", navmeshesKey}
	if !slices.ContainsFunc(keys, func(key string) bool { return theirs[key] != nil }) {
		return nil, nil
	}
	plugin, err := f.Plugin()
	if err != nil {
		return nil, err
	}
	s := recordSurvey{askedForms: keysAt(theirs, formsKey), forms: object{}, billboards: object{}, exteriors: object{}}
	s.q = q
	s.decoder, err = decoderOf(f, &plugin.Header)
	if err != nil {
		return nil, err
	}
	w := plugin.Walk()
	for ctx.Err() == nil && w.Next() {
		if header, isRecord := w.Header(); !isRecord || !s.wants(header) {
			continue
		}
		record, err := w.Record()
		if err != nil {
			return nil, err
		}
		s.add(record, w.Parents())
	}
	s.closeCell()
	return s.result(), w.Err()
}

// decoderOf reads a plugin whose game cannot be told as one of the latest game that its header fits. The games that
// share a header agree on the few fields that are compared here.
func decoderOf(f *sweep.File, header *esm.Header) (*esm.Decoder, error) {
	options := esm.DecodeOptions{
		Name: filepath.Base(f.Disk.Path), Game: f.Game(), Folder: os.DirFS(filepath.Dir(f.Disk.Path)),
	}
	decoder, err := esm.NewDecoder(header, options)
	if games := header.Games(); err != nil && len(games) > 0 {
		options.Game = games[len(games)-1]
		return esm.NewDecoder(header, options)
	}
	return decoder, err
}

func (s *recordSurvey) wants(header esm.RecordHeader) bool {
	switch header.Type {
	case "CELL", "WRLD", "LAND", "NAVM", "TREE":
		return true
	}
	return header.Type.IsReference() && len(s.cell) > 0 || s.askedForms[header.FormID.String()] != nil
}

func (s *recordSurvey) add(record esm.Record, parents []esm.Group) {
	id := record.FormID.String()
	var form object
	if asked := keysAt(s.askedForms, id); asked != nil {
		form = s.describe(record, asked)
		s.forms[id] = form
	} else {
		s.decoder.Decode(record, &s.decoded)
	}
	root := s.decoded.Root()
	name, _ := record.Subrecord("EDID")
	switch record.Type {
	case "WRLD":
		s.world = describe.Text(text.Fold(name.Text()))
	case "CELL":
		s.closeCell()
		if form != nil {
			s.cell = append(s.cell, form)
		}
		if len(parents) > 0 && parents[len(parents)-1].Type == esm.GroupExteriorSubBlock {
			square := object{"land": false, "editor_id": describe.Text(name.Text())}
			mark(square, record.Offset)
			grid := fmt.Sprintf("%d,%d", root.Get("grid.x").Int(), root.Get("grid.y").Int())
			overlay(s.exteriors, nested(square, s.world, grid))
			s.cell = append(s.cell, keysAt(s.exteriors, s.world, grid))
		}
	case "LAND":
		for _, cell := range s.cell {
			cell["land"] = true
		}
	case "NAVM":
		s.navmeshes++
		s.vertices += root.Get("vertices").Len() + root.Get("navmesh.vertices").Len()
		s.faces += root.Get("triangles").Len() + root.Get("navmesh.triangles").Len()
	case "TREE":
		if tree, ok := describe.TreeRecord(record); ok {
			s.billboards[id] = billboardOf(record, tree, s.q)
		}
	case "REFR", "ACHR", "ACRE":
		if record.Flags&esm.FlagDeleted == 0 {
			s.placed = append(s.placed, placementOf(root))
		}
	}
}

// closeCell sums up the references of the cell that the walk has left.
func (s *recordSurvey) closeCell() {
	for _, cell := range s.cell {
		cell["references"] = integer(len(s.placed))
		if len(s.placed) > 0 {
			cell[engine.AsPrinted] = distributionOf(s.placed)
		}
	}
	s.cell, s.placed = nil, s.placed[:0]
}

// distributionOf sums in float32 and in the file's order, as the engine does, so that rounding is the same.
func distributionOf(placed []placement) object {
	var mean, spread [3]float32
	n, least, most := float32(len(placed)), placed[0].scale, placed[0].scale
	for axis := range mean {
		for _, p := range placed {
			mean[axis] += p.position[axis]
			least, most = min(least, p.scale), max(most, p.scale)
		}
		mean[axis] /= n
		for _, p := range placed {
			distance := p.position[axis] - mean[axis]
			spread[axis] += float32(distance * distance)
		}
		spread[axis] = float32(math.Sqrt(float64(spread[axis] / n)))
	}
	return object{
		"mean_position": measuredList(mean[:]...), "position_spread": measuredList(spread[:]...),
		"scale_range": measuredList(least, most),
	}
}

func (s *recordSurvey) result() object {
	exteriors := 0
	for world := range s.exteriors {
		exteriors += len(keysAt(s.exteriors, world))
	}
	markPart(s.billboards, Trees)
	return object{
		formsKey: s.forms, billboardsKey: s.billboards, exteriorsKey: s.exteriors, "exterior_count": integer(exteriors),
		navmeshesKey: objectOf(map[string]int{"count": s.navmeshes, "vertices": s.vertices, "triangles": s.faces}),
	}
}

// billboardOf describes a tree record's billboard with the mistakes of q.
func billboardOf(record esm.Record, tree spt.Record, q *quirks) object {
	ours := objectOf(describe.Billboard(nil, tree))
	mark(ours, record.Offset)
	var leaves [2]float32
	parameters, _ := record.Subrecord("CNAM")
	if _, err := binary.Decode(parameters.Data, binary.LittleEndian, &leaves); err == nil && q.makes(causeTreeWind) {
		ours["wind"] = measuredList(max(leaves[0], 0), min(max(leaves[1], 0), 1))
	}
	size := tree.BillboardSize
	if tree.Bounds == nil && size != nil && math.IsNaN(float64(size[0]+size[1])) && q.makes(causeBillboardNaN) {
		clamped := func(v float32) float32 { return min(max(v, -v, 16), 8192) }
		half, height := clamped(size[0])/2, clamped(size[1])
		ours["positions"] = []any{
			measuredList(-half, 0, 0), measuredList(half, 0, 0),
			measuredList(half, height, 0), measuredList(-half, height, 0),
		}
		ours["center"], ours["radius"] = measuredList(0, height/2, 0), "NaN"
	}
	return ours
}
