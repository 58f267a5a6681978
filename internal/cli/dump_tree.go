package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/spt"
)

// treeView is what dump and sptwalk show of a tree.
type treeView struct {
	assetHead
	Error       string          `json:"error,omitempty"`
	Variant     spt.Variant     `json:"variant"`
	EntryCount  int             `json:"entry_count"`
	Stop        *spt.Stop       `json:"stop,omitempty"` // absent, like the engine's, if the magic is wrong
	Specified   *engineWalk     `json:"specified_engine,omitempty"`
	Published   *engineWalk     `json:"published_engine,omitempty"`
	Placeholder spt.Placeholder `json:"placeholder"`
	Entries     []treeEntry     `json:"entries,omitzero"`
}

// engineWalk is where a revision of the engine stops.
type engineWalk struct {
	EntryCount int      `json:"entry_count"`
	Stop       spt.Stop `json:"stop"`
	Inside     spt.Tag  `json:"inside_tag,omitempty"` // whose payload the stop lies in
}

type treeEntry struct {
	Offset      int64   `json:"offset"`
	Tag         spt.Tag `json:"tag"`
	Depth       uint8   `json:"depth"`
	Kind        string  `json:"kind"`
	Description string  `json:"description"`
	Value       any     `json:"value,omitempty"`
}

func (a *app) dumpTree(_ context.Context, in *input, flags dumpFlags) error {
	data, err := in.bytes()
	if err != nil {
		return err
	}
	view, err := viewTree(headOf(in), data, flags.page, true)
	return cmp.Or(a.print(view, func() { a.printTree(view) }), err)
}

// viewTree returns as much as could be read, even beside an error.
func viewTree(head assetHead, data []byte, page codepage.CodePage, withEntries bool) (treeView, error) {
	tree, err := spt.Parse(data)
	view := treeView{assetHead: head, Placeholder: spt.NewPlaceholder(tree, spt.Record{})}
	view.Format, view.Placeholder.Texture = format.Tree, page.Decode(view.Placeholder.Texture)
	if err != nil {
		view.Error = err.Error()
	}
	if withEntries {
		view.Entries = []treeEntry{}
	}
	if tree == nil {
		return view, err
	}
	view.Variant, view.EntryCount, view.Stop, view.Warnings = tree.Variant(), len(tree.Entries), new(tree.Stop),
		orEmpty(tree.Warnings)
	view.Specified, view.Published = walkAs(spt.Specified, data, tree), walkAs(spt.Published, data, tree)
	if withEntries {
		for _, e := range tree.Entries {
			view.Entries = append(view.Entries,
				treeEntry{e.Offset, e.Tag, e.Depth, e.Kind.String(), e.Tag.Description(), treeValue(e, page)})
		}
	}
	return view, err
}

func walkAs(d spt.Dictionary, data []byte, truth *spt.Tree) *engineWalk {
	theirs, _ := d.Parse(data) // the magic is right, and any other failure shows in the stop
	walk := &engineWalk{EntryCount: len(theirs.Entries), Stop: theirs.Stop}
	if e, ok := truth.EntryAt(walk.Stop.Offset); ok && e.Offset < walk.Stop.Offset {
		walk.Inside = e.Tag
	}
	return walk
}

func treeValue(e spt.Entry, page codepage.CodePage) any {
	switch e.Kind {
	case spt.KindU8, spt.KindU32, spt.KindI32:
		return e.Int()
	case spt.KindFloats:
		values := safeFloats(e.Floats()...)
		if len(values) == 1 {
			return values[0]
		}
		return values
	case spt.KindQuads:
		quads := [][4][]text.Float{}
		for _, q := range e.Quads() {
			quads = append(quads, [4][]text.Float{
				safeFloats(q[0][:]...), safeFloats(q[1][:]...), safeFloats(q[2][:]...), safeFloats(q[3][:]...),
			})
		}
		return quads
	case spt.KindCurve, spt.KindString:
		if curve, err := e.Curve(); err == nil {
			return curve
		}
		return page.Decode(e.Text())
	}
	return nil
}

func (a *app) printTree(view treeView) {
	a.linef("%s: SpeedTree, %s, %s variant, %d entries", view.title(), text.Count(view.Size, "byte"), view.Variant,
		view.EntryCount)
	if len(view.Entries) > 0 {
		a.linef("%8d  1000 core: __IdvSpt_02_", 0)
	}
	for _, e := range view.Entries {
		a.linef("%8d  %s%d %s%s", e.Offset, strings.Repeat("  ", int(e.Depth)), e.Tag, e.Description,
			treeValueText(e.Value))
	}
	if view.Stop != nil {
		a.linef("  walk:             %s", view.Stop)
		a.linef("  specified engine: %s", view.Specified)
		a.linef("  published engine: %s", view.Published)
	}
	a.linef("  placeholder:      %g x %g, texture %s", view.Placeholder.Width, view.Placeholder.Height,
		cmp.Or(view.Placeholder.Texture, "none"))
	a.printAssetWarnings(view.Warnings)
}

func (w engineWalk) String() string {
	line := fmt.Sprintf("%d entries; %s", w.EntryCount, w.Stop)
	if w.Inside != 0 {
		line += fmt.Sprintf("; it is inside the payload of tag %d", w.Inside)
	}
	return line
}

func treeValueText(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return `: "` + v + `"`
	case spt.Curve:
		var points strings.Builder
		for _, p := range v.Points {
			fmt.Fprintf(&points, " (%g, %g)", p.X, p.Y)
		}
		return fmt.Sprintf(": curve from %g to %g, variance %g, through%s", v.Low, v.High, v.Variance, &points)
	}
	return fmt.Sprint(": ", value)
}
