package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// meshView is what dump shows of a NIF.
type meshView struct {
	assetHead
	Error       string            `json:"error,omitempty"`
	Version     block.FileVersion `json:"version"`
	UserVersion uint32            `json:"user_version"`
	BSVersion   uint32            `json:"bs_version"`
	Game        game.Game         `json:"game,omitzero"`
	Author      string            `json:"author,omitempty"`
	BlockCount  int               `json:"block_count"`
	Roots       []int             `json:"roots"`
	Blocks      []blockView       `json:"blocks"`
}

type blockView struct {
	Index    int        `json:"index"`
	Type     string     `json:"type"`
	Name     string     `json:"name,omitempty"`
	Offset   int64      `json:"offset"`
	Size     int64      `json:"size"`
	Status   nif.Status `json:"status"`
	Children []int      `json:"children"` // the blocks that it owns, of any kind
	Shape    *shapeView `json:"shape,omitempty"`

	summary string
}

type shapeView struct {
	Vertices  int               `json:"vertices"`
	Triangles int               `json:"triangles"`
	Bones     int               `json:"bones"`
	Flags     []string          `json:"flags"`
	Geometry  string            `json:"geometry,omitempty"` // Starfield's .mesh file
	Material  string            `json:"material,omitempty"`
	Textures  map[string]string `json:"textures"`

	roles []string // the keys of Textures, in order
}

func (a *app) dumpMesh(_ context.Context, in *input, flags dumpFlags) error {
	data, err := in.bytes()
	if err != nil {
		return err
	}
	f, err := nif.Parse(data)
	if err != nil {
		return err
	}
	if flags.block != nil {
		return a.dumpBlockJSON(in, f, *flags.block, flags.page)
	}
	view, err := viewMesh(headOf(in), f, flags.page)
	if err != nil {
		view.Error = err.Error()
	}
	return cmp.Or(a.print(view, func() { a.printMesh(view) }), err)
}

// viewMesh returns as much as could be read, even beside an error.
func viewMesh(head assetHead, f *nif.File, page codepage.CodePage) (meshView, error) {
	v := f.Header.Version
	view := meshView{
		assetHead: head, Version: v.File, UserVersion: v.User, BSVersion: v.Stream, Game: f.Header.Game(),
		Author: page.Decode(f.Header.Author), BlockCount: len(f.Blocks), Roots: f.Roots,
		Blocks: make([]blockView, len(f.Blocks)),
	}
	warnings, fault := f.Check()
	view.Warnings = orEmpty(warnings)
	for i := range f.Blocks {
		var err error
		view.Blocks[i], err = viewBlock(f, i, page)
		fault = cmp.Or(fault, err)
	}
	if scene, err := f.Scene(); err == nil {
		for _, shape := range scene.Shapes {
			view.Blocks[shape.Block].Shape = viewShape(shape, page)
		}
	}
	return view, fault
}

func viewBlock(f *nif.File, i int, page codepage.CodePage) (blockView, error) {
	b, span := f.Blocks[i], f.Spans[i]
	view := blockView{
		Index: i, Type: page.Decode(block.TypeOf(b)), Name: page.Decode(block.Name(b)), Offset: span.Offset,
		Size:   span.Size,
		Status: span.Status, Children: []int{}, summary: page.Decode(summarize(b, f.Header.Version)),
	}
	links, err := block.Links(b, f.Header.Version)
	for _, link := range links {
		if !link.Weak && f.Block(link.Index) != nil {
			view.Children = append(view.Children, link.Index)
		}
	}
	return view, err
}

// clip shortens text that a file can make us repeat many times.
func clip(s string) string {
	const most = 200
	if len(s) <= most {
		return s
	}
	end := most
	for end > most-utf8.UTFMax && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + "..."
}

// summarize returns the one value that people look for in a block.
func summarize(b block.Block, v nif.Version) string {
	switch b := b.(type) {
	case *block.BSLightingShaderProperty:
		if b.Type76 != 0 {
			return b.Type76.String()
		} else if !b.MaterialOnly(v) {
			return b.Type.String()
		}
	case *block.NiSourceTexture:
		return b.File
	case *block.NiStringExtraData:
		return "= " + b.Value
	case *block.NiIntegerExtraData:
		return fmt.Sprint("= ", b.Value)
	case *block.BSBehaviorGraphExtraData:
		return b.File
	}
	return ""
}

func viewShape(shape nif.Shape, page codepage.CodePage) *shapeView {
	g := shape.Geometry()
	view := &shapeView{
		Vertices: len(g.Positions), Triangles: len(g.Triangles), Flags: shape.Flags.Names(),
		Material: page.Decode(shape.MaterialFile()), Textures: map[string]string{},
	}
	view.Geometry = page.Decode(shape.GeometryPath())
	if view.Geometry != "" {
		view.Vertices, view.Triangles = shape.StatedSize()
	}
	if g.Skin != nil {
		view.Bones = len(g.Skin.Bones)
	}
	for role, path := range shape.Textures().All() {
		view.Textures[role], view.roles = page.Decode(path), append(view.roles, role)
	}
	return view
}

func (a *app) printMesh(view meshView) {
	made := ""
	if view.Game != game.Unknown {
		made = " (" + view.Game.Title() + ")"
	}
	a.linef("NIF %v, user version %d, stream version %d%s, %s",
		view.Version, view.UserVersion, view.BSVersion, made, text.Count(view.BlockCount, "block"))
	if view.Author != "" {
		a.linef("author: %s", view.Author)
	}
	a.linef("%10s  %s", "offset", "block")
	shown, owned := make([]bool, len(view.Blocks)), make([]bool, len(view.Blocks))
	for _, b := range view.Blocks {
		for _, child := range b.Children {
			owned[child] = true
		}
	}
	for _, root := range view.Roots {
		if root >= 0 && root < len(shown) {
			a.printBlockTree(view.Blocks, root, shown)
		}
	}
	if slices.Contains(shown, false) {
		a.linef("not below a root:")
	}
	// Blocks that nothing owns head their trees. What is left after them lies in cycles.
	for _, inCycle := range []bool{false, true} {
		for i := range shown {
			if !shown[i] && owned[i] == inCycle {
				a.printBlockTree(view.Blocks, i, shown)
			}
		}
	}
	for _, w := range view.Warnings {
		a.linef("warning: %v", w)
	}
}

func (a *app) printBlockTree(blocks []blockView, top int, shown []bool) {
	type visit struct{ index, depth int }
	for stack := []visit{{top, 0}}; len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		b, indent := &blocks[v.index], indentFor(v.depth)
		if shown[v.index] {
			a.linef("%10s  %s%d %s (see above)", "", indent, b.Index, b.Type)
			continue
		}
		shown[v.index] = true
		a.linef("%10d  %s%s", b.Offset, indent, b.line())
		if b.Shape != nil {
			for _, role := range b.Shape.roles {
				a.linef("%10s  %s  %s: %s", "", indent, role, clip(b.Shape.Textures[role]))
			}
		}
		for _, child := range slices.Backward(b.Children) {
			stack = append(stack, visit{child, v.depth + 1})
		}
	}
}

func (b *blockView) line() string {
	parts := []string{fmt.Sprint(b.Index), b.Type}
	if b.Name != "" {
		parts = append(parts, `"`+clip(b.Name)+`"`)
	}
	if b.summary != "" {
		parts = append(parts, clip(b.summary))
	}
	if s := b.Shape; s != nil {
		facts := []string{fmt.Sprint(s.Vertices, " vertices"), text.Count(s.Triangles, "triangle")}
		if s.Geometry != "" {
			facts = append(facts, "in "+clip(s.Geometry))
		}
		if s.Bones > 0 {
			facts = append(facts, text.Count(s.Bones, "bone"))
		}
		parts = append(parts, strings.Join(append(facts, s.Flags...), ", "))
	}
	if b.Status != nif.Clean {
		parts = append(parts, fmt.Sprintf("[%v, %d bytes]", b.Status, b.Size))
	}
	return strings.Join(parts, " ")
}
