package spt

import (
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/limit"
)

// The codes of [Tree.Warnings].
const (
	WarnUnknownTag diag.Code = "spt-unknown-tag" // the walk stopped before the end; see [Tree.Stop]
	WarnCutTag     diag.Code = "spt-cut-tag"     // the file ends inside a tag
	WarnNesting    diag.Code = "spt-nesting"     // a section is not closed, or a closer has no section
	WarnCurve      diag.Code = "spt-curve"       // a curve's text does not parse
	WarnLimit      diag.Code = "spt-limit"       // entries, levels of nesting or warnings were left out
)

// Node is an entry and, if it opens a section, the entries within. A section's closer is the node that follows it.
type Node struct {
	Entry
	Children []Node
}

// Nodes returns the entries nested by section. The first node is the magic entry, which opens the core section.
func (t *Tree) Nodes() []Node {
	core := Node{Entry: Entry{Tag: tagMagic, Kind: KindString, Payload: []byte(Magic[wordSize:])}}
	rest := t.Entries
	core.Children = takeNodes(&rest, 1)
	return append([]Node{core}, takeNodes(&rest, 0)...)
}

// takeNodes consumes the entries at the front of rest that lie at depth or deeper.
func takeNodes(rest *[]Entry, depth int) []Node {
	var nodes []Node
	for len(*rest) > 0 && int((*rest)[0].Depth) >= depth {
		node := Node{Entry: (*rest)[0]}
		*rest = (*rest)[1:]
		node.Children = takeNodes(rest, int(node.Depth)+1)
		nodes = append(nodes, node)
	}
	return nodes
}

// nester follows the sections of a walk and collects what is odd about them.
type nester struct {
	open     []Entry // the openers, outermost first
	warnings limit.Warnings
}

// nest sets the depth of each entry and returns the tree's warnings.
func (t *Tree) nest() []diag.Warning {
	n := nester{open: append(make([]Entry, 0, 8), Entry{Tag: tagMagic})}
	n.warnings.More = WarnLimit
	for i := range t.Entries {
		n.add(&t.Entries[i])
	}
	if t.Stop.Reason == StopEnd && len(n.open) > 0 {
		last := n.open[len(n.open)-1]
		n.warn(WarnNesting, last, "opens a section that the file does not close, so the file may be cut", nil)
	}
	codes := map[StopReason]diag.Code{StopUnknownTag: WarnUnknownTag, StopCutTag: WarnCutTag, StopLimit: WarnLimit}
	if code, ok := codes[t.Stop.Reason]; ok {
		return append(n.warnings.List(), diag.Warnf(code, t.Stop.Offset, "the walk %s", t.Stop))
	}
	return n.warnings.List()
}

func (n *nester) add(e *Entry) {
	d := definitions[e.Tag]
	if d.closes {
		n.close(*e)
	}
	e.Depth = uint8(len(n.open))
	switch {
	case d.closer != 0 && len(n.open) == maxDepth:
		n.warn(WarnLimit, *e, "opens a section that is nested too deeply, and is listed flat", nil)
	case d.closer != 0:
		n.open = append(n.open, *e)
	case e.Kind == KindCurve:
		if _, err := e.Curve(); err != nil {
			n.warn(WarnCurve, *e, "does not parse", err)
		}
	}
}

func (n *nester) close(closer Entry) {
	for i, opener := range slices.Backward(n.open) {
		if definitions[opener.Tag].closer != closer.Tag {
			continue
		}
		for _, inner := range n.open[i+1:] {
			n.warn(WarnNesting, inner, "opens a section that is not closed", nil)
		}
		n.open = n.open[:i]
		return
	}
	n.warn(WarnNesting, closer, "closes a section that is not open", nil)
}

func (n *nester) warn(code diag.Code, e Entry, problem string, cause error) {
	if cause != nil {
		problem += ": " + cause.Error()
	}
	n.warnings.Addf(code, e.Offset, "tag %d (%s) %s", e.Tag, e.Tag.Description(), problem)
}
