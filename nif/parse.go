package nif

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/internal/wire"
	"github.com/byrokit/byrokit/nif/block"
)

// Parse reads a file. The result shares no memory with data.
//
// Where the header gives sizes, a block that is unknown, damaged or of the wrong size does not stop the reading: see
// [File.Spans] and [File.Warnings].
func Parse(data []byte) (*File, error) { return new(Parser).Parse(data) }

// Parser reads one file after another into the same memory, which is faster than [Parse]. The zero value is ready.
type Parser struct {
	decoder block.Decoder
	links   []ownedLink
	room    outlineRoom
	tree    *fileTree // nil unless the fields are being recorded

	file     *File
	data     []byte
	pos      int
	declared int64 // the sum of the header's sizes for the blocks after this one
	warnings limit.Warnings
	unknown  map[string]bool // the types already warned of
}

// outlineRoom holds the lists that grow with a file's blocks, which one outline hands on to the next.
type outlineRoom struct {
	blocks []block.Block
	spans  []Span
	items  []hierarchyItem
	nodes  []Node
}

// cleared returns n zero values in room, which it enlarges if it must.
func cleared[T any](room *[]T, n int) []T {
	clear(*room)
	*room = slices.Grow((*room)[:0], n)[:n]
	return *room
}

type ownedLink struct {
	block.Link
	owner int
}

// Parse is like the function [Parse], but the file, and everything taken from it except strings, is valid only until
// the next call.
func (p *Parser) Parse(data []byte) (*File, error) {
	if len(data) > limit.WholeFile {
		return nil, diag.Unsupportedf("a NIF of more than %d MiB", limit.WholeFile>>20)
	}
	defer p.forget()
	f := new(File)
	h := &f.Header
	if err := h.parse(data, p.tree); err != nil {
		return nil, err
	}
	f.table = block.NewStringTable(h.Strings)
	if p.decoder.Outline && h.NumBlocks <= maxKeptBlocks {
		f.room = &p.room
	}
	room := cmp.Or(f.room, new(outlineRoom))
	f.Blocks, f.Spans = cleared(&room.blocks, h.NumBlocks), cleared(&room.spans, h.NumBlocks)
	p.file, p.data, p.pos, p.links, p.warnings, p.declared = f, data, h.Size, p.links[:0], newWarnings(), 0
	p.unknown = map[string]bool{}
	p.decoder.Reset(h.Version, data, f.table)
	for _, size := range h.BlockSizes {
		p.declared += int64(size)
	}
	err := p.readBlocks()
	p.tree.addBlocks(f, err)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(f.Spans, func(s Span) bool { return s.Status == Recovered }) {
		// Decoding at wrong offsets has marked strings as in use, and writing would drop them as left behind.
		f.table = block.NewStringTable(h.Strings)
	}
	p.checkLinks()
	if err := p.readFooter(); err != nil {
		return nil, err
	}
	f.Warnings = p.warnings.List()
	return f, nil
}

// Outline is like [Parser.Parse], but does not unpack the positions, directions, UVs and colours of packed vertices.
// It is faster, and serves for [File.Check] and for all that is not geometry. The file shares memory with data,
// is for one goroutine at a time, and must not be changed or written.
func (p *Parser) Outline(data []byte) (*File, error) {
	p.decoder.Outline = true
	defer func() { p.decoder.Outline = false }()
	return p.Parse(data)
}

func (p *Parser) readBlocks() error {
	read := p.readUnsized
	if layout(p.file.Header.Version).hasSizes() {
		read = p.readSized
	}
	for i := range p.file.Blocks {
		if err := read(i); err != nil {
			return err
		}
	}
	return nil
}

// forget lets go of the file, so that an idle Parser holds a few MiB at most whatever it last read.
func (p *Parser) forget() {
	const keptLinks = 1 << 14
	p.file, p.data = nil, nil
	if cap(p.links) > keptLinks {
		p.links = nil
	}
	p.decoder.Reset(Version{}, nil, nil)
}

// readUnsized reads a block whose end is known only by decoding it.
func (p *Parser) readUnsized(i int) error {
	var name string
	if h := &p.file.Header; layout(h.Version).hasTypeTable() {
		name = h.typeName(i)
	} else {
		r := wire.NewReader(p.data[p.pos:], int64(p.pos), "block type")
		name = readTypeName(r)
		if r.Err() != nil {
			return blockError(i, "", r.Err())
		}
		p.pos = int(r.Offset())
	}
	if !block.Known(name) {
		return diag.Unsupportedf("%s at offset %d: the type is not known, and this version has no sizes to skip it by",
			describe(i, name), p.pos)
	}
	d, err := p.decoder.Decode(name, p.pos)
	if err != nil {
		return blockError(i, name, err)
	}
	p.accept(i, d, Clean)
	return nil
}

// readTypeName reads the name that precedes each block in Morrowind's version.
func readTypeName(r *wire.Reader) string {
	size := r.Count(r.Framing("type_length").U32(), 1)
	return string(rawText(r.Field("type"), size))
}

// blockError adds the block's index to an error from the decoder.
func blockError(i int, name string, err error) error {
	if corrupt, ok := errors.AsType[*diag.CorruptError](err); ok {
		return &diag.CorruptError{Offset: corrupt.Offset, What: describe(i, name), Err: corrupt.Err}
	}
	return err
}

// accept makes d block i and moves past it.
func (p *Parser) accept(i int, d block.Decoded, status Status) {
	p.file.Blocks[i], p.file.Spans[i] = d.Block, Span{int64(p.pos), int64(d.End - p.pos), status}
	for _, link := range d.Links {
		p.links = append(p.links, ownedLink{link, i})
	}
	for _, w := range d.Warnings {
		p.warnings.Addf(w.Code, w.Offset, "%v: %s", label{p.file, i}, w.Message)
	}
	p.pos = d.End
}

func (p *Parser) readSized(i int) error {
	h := &p.file.Header
	name, size := h.typeName(i), int64(h.BlockSizes[i])
	p.declared -= size
	d, err := p.decoder.Decode(name, p.pos)
	switch {
	case err == nil && int64(d.End-p.pos) == size:
		p.accept(i, d, Clean)
		return nil
	case err == nil:
		return p.resize(i, d.End)
	case errors.Is(err, block.ErrTooLarge):
		return blockError(i, name, err)
	}
	start := int64(p.pos)
	if cut := p.keepRaw(i); cut != nil {
		return cut
	}
	switch corrupt, ok := errors.AsType[*diag.CorruptError](err); {
	case !ok:
		p.file.Spans[i].Status = Unknown
		if !p.unknown[name] {
			p.unknown[name] = true
			p.warnings.Addf(WarnUnknownBlock, start, "%v: the type is not known, so its blocks are kept as bytes",
				label{p.file, i})
		}
	case corrupt.Offset > start+size:
		p.warnings.Addf(WarnBlockSize, start, "%v: the header gives it %d bytes, but its fields take more than %d",
			label{p.file, i}, size, corrupt.Offset-start-1)
	default:
		p.warnings.Addf(WarnDamagedBlock, corrupt.Offset, "%v: %v; its %d bytes are kept",
			label{p.file, i}, corrupt.Err, size)
		if p.file.damage == nil {
			p.file.damage = blockError(i, name, err)
		}
	}
	return nil
}

// keepRaw takes the bytes that the header gives block i without decoding them.
func (p *Parser) keepRaw(i int) error {
	h := &p.file.Header
	name, size := h.typeName(i), h.BlockSizes[i]
	if left := len(p.data) - p.pos; int64(size) > int64(left) {
		return diag.Corruptf(int64(p.pos), describe(i, name), "%w: %d bytes declared, %d left",
			io.ErrUnexpectedEOF, size, left)
	}
	end := p.pos + int(size)
	raw := &block.Unknown{Object: block.Object{TypeName: name}, Data: bytes.Clone(p.data[p.pos:end])}
	p.accept(i, block.Decoded{Block: raw, End: end}, Recovered)
	return nil
}

// resize reads block i, whose fields end at another offset than the header says.
func (p *Parser) resize(i, end int) error {
	h := &p.file.Header
	name, size := h.typeName(i), int64(h.BlockSizes[i])
	p.warnings.Addf(WarnBlockSize, int64(p.pos), "%s: the header gives it %d bytes, but its fields take %d",
		describe(i, name), size, end-p.pos)
	stated := int64(p.pos) + size
	headerIsWrong := stated > int64(len(p.data)) || p.evidence(i+1, end) > p.evidence(i+1, int(stated))
	if !headerIsWrong && stated < int64(end) {
		return p.keepRaw(i)
	}
	d, err := p.decoder.Decode(name, p.pos)
	if err != nil {
		return blockError(i, name, err)
	}
	if !headerIsWrong {
		block.As[block.Object](d.Block).Surplus, d.End = bytes.Clone(p.data[d.End:stated]), int(stated)
	}
	p.accept(i, d, Recovered)
	return nil
}

// evidence scores the guess that block i starts at pos. A footer where the header's sizes then put it counts most, and
// failing that, as when more sizes are wrong, each block ahead that decodes to its declared size.
func (p *Parser) evidence(i, pos int) int {
	const footerAtEnd, footerBeforeEnd = 4 * maxLookAhead, 2
	h := &p.file.Header
	end, ok := p.footerAt(int64(pos) + p.declared)
	if ok && end == len(p.data) {
		return footerAtEnd
	}
	score := 0
	if ok {
		score = footerBeforeEnd
	}
	for stop := min(i+maxLookAhead, h.NumBlocks); i < stop; i++ {
		size := int(h.BlockSizes[i])
		if !block.Known(h.typeName(i)) {
			pos += size
			continue
		}
		d, err := p.decoder.Decode(h.typeName(i), pos)
		if err != nil {
			return score
		}
		if d.End-pos == size && len(d.Warnings) == 0 {
			score++
		}
		pos = d.End
	}
	if _, ok := p.footerAt(int64(pos)); ok && i == h.NumBlocks {
		score += maxLookAhead
	}
	return score
}

// footerAt reports whether a likely footer lies at pos, and where it ends.
func (p *Parser) footerAt(pos int64) (end int, ok bool) {
	if pos < 0 || pos > int64(len(p.data))-8 {
		return 0, false
	}
	rest, blocks := p.data[pos+4:], uint32(len(p.file.Blocks))
	n := binary.LittleEndian.Uint32(p.data[pos:])
	if n == 0 || n > blocks || int(n) > len(rest)/4 || binary.LittleEndian.Uint32(rest) >= blocks {
		return 0, false
	}
	return int(pos) + 4 + 4*int(n), true
}

func (p *Parser) readFooter() error {
	f, r := p.file, p.tree.reader(p.data, p.pos, "NIF footer")
	r.Struct("footer", func() {
		n := limitedCount(r, r.Framing("num_roots").U32(), 4, maxBlocks, "roots")
		f.Roots = make([]int, n)
		r.List("roots", n, func(i int) { f.Roots[i] = p.readRoot(r) })
	})
	if r.Len() > 0 {
		p.warnings.Addf(WarnTrailing, r.Offset(), "%d bytes follow the footer", r.Len())
		f.Trailing = bytes.Clone(r.Rest("trailing"))
	}
	err := failure(r)
	if err == nil {
		return nil
	}
	if earlier := p.warnings.List(); len(earlier) > 0 {
		return fmt.Errorf("%w (after: %v)", err, earlier[0])
	}
	return err
}

func (p *Parser) readRoot(r *wire.Reader) int {
	root, blocks := int(r.I32()), len(p.file.Blocks)
	if link := r.Last(); link != nil {
		link.Type, link.Meaning = field.Link, p.tree.describe(root)
	}
	if root < -1 || root >= blocks {
		p.warnings.Addf(WarnLinkRange, r.Offset()-4, "the root is block %d, but there are %d blocks", root, blocks)
	}
	return root
}

func (p *Parser) checkLinks() {
	f := p.file
	for _, link := range p.links {
		target := f.Block(link.Index)
		if _, raw := target.(*block.Unknown); raw || link.Accepts(target) {
			continue
		}
		if target == nil {
			p.warnings.Addf(WarnLinkRange, int64(link.Offset), "%v links to block %d, but there are %d blocks",
				label{f, link.owner}, link.Index, len(f.Blocks))
		} else {
			p.warnings.Addf(WarnLinkType, int64(link.Offset), "%v links to %v, which is not a %s",
				label{f, link.owner}, label{f, link.Index}, link.Want())
		}
	}
}
