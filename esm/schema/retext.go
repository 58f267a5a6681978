package schema

import (
	"fmt"
	"slices"

	"github.com/byrokit/byrokit/esm/internal/subrecord"
)

// WithTexts returns a copy of the record's data in which the texts at some offsets, as [Value.Offset] gives them,
// are others. The lengths around them follow, and every other byte stays as it is.
func (r *Record) WithTexts(texts map[int]string) ([]byte, error) {
	var changed []Value
	r.Root().eachText(func(v Value) {
		if _, wanted := texts[v.Offset()]; wanted {
			changed = append(changed, v)
		}
	})
	if len(changed) != len(texts) {
		return nil, fmt.Errorf("%d of %d offsets are those of texts", len(changed), len(texts))
	}
	slices.SortFunc(changed, func(a, b Value) int { return a.Offset() - b.Offset() })
	var out []byte
	for at := 0; at < len(r.data); {
		start, end := subrecord.Bounds(r.data, at)
		if end < 0 {
			return nil, fmt.Errorf("the subrecord at byte %d does not fit in the record", at)
		}
		inside := 0
		for inside < len(changed) && changed[inside].Offset() <= end {
			inside++
		}
		content, err := r.spliceTexts(start, end, changed[:inside], texts)
		if err != nil {
			return nil, err
		}
		if inside == 0 {
			out = append(out, r.data[at:start]...)
		} else {
			out = subrecord.AppendFrame(out, string(r.data[start-subrecord.HeaderSize:][:4]), len(content))
		}
		out, changed, at = append(out, content...), changed[inside:], end
	}
	return out, nil
}

func (v Value) eachText(visit func(Value)) {
	if v.node.kind == kindText {
		visit(v)
	}
	if v.node.isLeaf() {
		return
	}
	for part := range v.Parts() {
		part.eachText(visit)
	}
}

// spliceTexts returns the data of one subrecord, with other texts for some of its values.
func (r *Record) spliceTexts(start, end int, values []Value, texts map[int]string) ([]byte, error) {
	var out []byte
	for _, v := range values {
		stored, err := r.context.appendText(nil, v.node, texts[v.Offset()])
		width := v.node.prefix
		if err == nil && width > 0 && uint64(len(stored))>>(8*width) != 0 {
			err = fmt.Errorf("a text of %d bytes is too long", len(stored))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", v.Name(), err)
		}
		out = append(out, r.data[start:v.Offset()-width]...)
		out = append(appendBits(out, uint64(len(stored)), width), stored...)
		start = v.Offset() + len(v.Bytes())
	}
	return append(out, r.data[start:end]...), nil
}
