package nif

import (
	"errors"
	"strconv"
	"sync"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/wire"
	"github.com/byrokit/byrokit/nif/block"
)

// Tree returns the fields of a file: "header", "blocks", "footer" and, if there are any, "trailing" bytes.
// Text is decoded by the code page. The fields borrow from data.
//
// Each item of "blocks" is named for the block's type, and has the block's name as its meaning. A block is decoded
// when its parts are asked for. One that is damaged ends with an error, though the blocks after it are still listed
// if the header gives their sizes.
func Tree(data []byte, page codepage.CodePage) field.Seq {
	read := sync.OnceValue(func() field.Seq { return readTree(data, page) })
	return func(yield func(field.Field, error) bool) { read()(yield) }
}

// readTree parses the file to learn where its blocks lie. It keeps the header and the footer, but no block.
func readTree(data []byte, page codepage.CodePage) field.Seq {
	t := &fileTree{recorder: wire.NewRecorder()}
	t.source = block.Source{Data: data, CodePage: page, Describe: t.describe}
	p := Parser{tree: t}
	_, err := p.Parse(data)
	return t.recorder.Fields(err)
}

// fileTree is what a [Parser] records for [Tree]. Its methods do nothing on a nil fileTree.
type fileTree struct {
	recorder *wire.Recorder
	source   block.Source
	blocks   []blockOutline
}

// blockOutline is what a tree keeps of a block.
type blockOutline struct {
	typeName, name string
	// start is that of the block's own fields, and lead is that of the type's name before them in Morrowind's version.
	lead, start, end int
	surplus          int   // how many bytes follow the last field
	raw              bool  // its fields do not fit, or are not known
	cut              error // why the file cannot be read beyond this block
}

// reader returns a reader of the file from an offset on, which records its fields if a tree is wanted.
func (t *fileTree) reader(data []byte, offset int, what string) *wire.Reader {
	r := wire.NewReader(data[offset:], int64(offset), what)
	if t != nil {
		r.Tree, r.CodePage = t.recorder, t.source.CodePage
	}
	return r
}

// addBlocks records the blocks of f that have been read. If err is not nil, the next one has ended reading.
func (t *fileTree) addBlocks(f *File, err error) {
	if t == nil {
		return
	}
	t.source.Version, t.source.Strings = f.Header.Version, f.Header.Strings
	end := f.Header.Size
	for i, b := range f.Blocks {
		if b == nil {
			t.addCutBlock(&f.Header, end, err)
			break
		}
		_, raw := b.(*block.Unknown)
		start := int(f.Spans[i].Offset)
		t.blocks = append(t.blocks, blockOutline{
			typeName: block.TypeOf(b), name: block.Name(b), lead: end, start: start, end: start + int(f.Spans[i].Size),
			surplus: len(block.As[block.Object](b).Surplus), raw: raw,
		})
		end = t.blocks[i].end
	}
	list := field.Field{Name: "blocks", Offset: int64(f.Header.Size), Traits: field.List, Parts: t.eachBlock}
	if len(t.blocks) > 0 {
		list.Size = int64(t.blocks[len(t.blocks)-1].end) - list.Offset
	}
	t.recorder.Add(list)
}

// addCutBlock records the block at which reading ended. Its size is not known, so it takes the rest of the file.
func (t *fileTree) addCutBlock(h *Header, offset int, err error) {
	cut := blockOutline{lead: offset, start: offset, end: len(t.source.Data), cut: err}
	if layout(h.Version).hasTypeTable() {
		cut.typeName = h.typeName(len(t.blocks))
	} else {
		r := wire.NewReader(t.source.Data[offset:], int64(offset), "")
		cut.typeName = readTypeName(r)
		cut.start = int(r.Offset())
	}
	t.blocks = append(t.blocks, cut)
}

func (t *fileTree) eachBlock(yield func(field.Field, error) bool) {
	page := t.source.CodePage
	for i, b := range t.blocks {
		item := field.Field{Name: page.Decode(b.typeName), Meaning: page.Decode(b.name)}
		item.Offset, item.Size = int64(b.lead), int64(b.end-b.lead)
		item.Parts = func(yield func(field.Field, error) bool) { t.blockFields(i)(yield) }
		if !yield(item, nil) {
			return
		}
		if b.cut != nil {
			yield(field.Field{}, b.cut)
		}
	}
}

// blockFields reads block i again, to record its fields.
func (t *fileTree) blockFields(i int) field.Seq {
	b := &t.blocks[i]
	r := wire.NewReader(t.source.Data[b.lead:b.end], int64(b.lead), "")
	r.Tree, r.CodePage = wire.NewRecorder(), t.source.CodePage
	if b.lead < b.start {
		readTypeName(r)
	}
	fields, err := field.Collect(t.source.Tree(b.typeName, b.start))
	corrupt, isCorrupt := errors.AsType[*diag.CorruptError](err)
	isDamaged := isCorrupt && corrupt.Offset <= int64(b.end)
	switch {
	case b.cut != nil:
		err = b.cut
	case b.raw && !isDamaged:
		r.Rest("data")
		return r.Tree.Fields(nil)
	case b.surplus > 0:
		surplus := t.source.Data[b.end-b.surplus : b.end : b.end]
		fields = append(fields, field.Field{
			Name: "surplus", Offset: int64(b.end - b.surplus), Size: int64(b.surplus),
			Type: field.Bytes, Data: surplus, Traits: field.Undecoded,
		})
	default:
		err = blockError(i, b.typeName, err)
	}
	return field.Join(r.Tree.Fields(nil), field.Of(fields, err))
}

// describe returns the meaning of a link: the type of the block that it leads to, and its name.
func (t *fileTree) describe(index int) string {
	const longest = 80
	if index == -1 {
		return "none"
	}
	if uint(index) >= uint(len(t.blocks)) {
		return ""
	}
	b, page := &t.blocks[index], t.source.CodePage
	if b.name == "" || len(b.name) > longest {
		return page.Decode(b.typeName)
	}
	return page.Decode(b.typeName) + " " + strconv.Quote(page.Decode(b.name))
}

// lazyList reads n items with no recording, and adds a list whose items are read again on demand. So a table of a
// million strings takes no memory until it is shown. An item is a single read or a struct.
func lazyList(r *wire.Reader, name string, n int, traits field.Traits, read func(r *wire.Reader, i int)) {
	if r.Err() != nil {
		return
	}
	tree, start := r.Tree, *r
	r.Tree = nil
	for i := 0; i < n && r.Err() == nil; i++ {
		read(r, i)
	}
	r.Tree = tree
	if tree != nil {
		list := field.Field{Name: name, Offset: start.Offset(), Size: r.Offset() - start.Offset()}
		list.Traits, list.Parts = field.List|traits, readAgain(start, n, traits, read)
		tree.Add(list)
	}
}

// readAgain returns the items of a [lazyList], whose reader is given as it was before the first.
func readAgain(start wire.Reader, n int, traits field.Traits, read func(r *wire.Reader, i int)) field.Seq {
	return func(yield func(field.Field, error) bool) {
		r := start
		for i := 0; i < n && r.Err() == nil; i++ {
			r.Tree = wire.NewRecorder()
			read(&r, i)
			item := r.Tree.Last()
			if item == nil {
				return
			}
			item.Traits |= traits
			if !yield(*item, nil) {
				return
			}
		}
	}
}
