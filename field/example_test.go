package field_test

import (
	"fmt"

	"github.com/byrokit/byrokit/field"
)

// sample is the tree of six bytes: a count and that many pairs of numbers.
func sample() field.Seq {
	file := []byte{2, 0, 7, 0xFF, 9, 3}
	leaf := func(name string, offset, size int64, stored field.Type) field.Field {
		return field.Field{Name: name, Offset: offset, Size: size, Type: stored, Data: file[offset : offset+size]}
	}
	pair := func(offset int64) field.Field {
		parts := []field.Field{leaf("x", offset, 1, field.U8), leaf("y", offset+1, 1, field.I8)}
		return field.Field{Offset: offset, Size: 2, Parts: field.Of(parts, nil)}
	}
	pairs := field.Of([]field.Field{pair(2), pair(4)}, nil)
	return field.Of([]field.Field{
		leaf("count", 0, 2, field.U16),
		{Name: "pairs", Offset: 2, Size: 4, Traits: field.List, Parts: pairs},
	}, nil)
}

func ExampleAt() {
	leaf, path, err := field.At(sample(), 3)
	fmt.Println(path, leaf.Type, leaf.Value(), err)
	// Output: pairs[0].y i8 -1 <nil>
}

func ExampleFind() {
	leaf, err := field.Find(sample(), field.ParsePath("pairs[1].x"))
	fmt.Println(leaf.Offset, leaf.Value(), err)
	// Output: 4 9 <nil>
}

func ExampleWalk() {
	err := field.Walk(sample(), func(path field.Path, f field.Field) error {
		if f.IsLeaf() {
			fmt.Println(path, f.Value())
		}
		return nil
	})
	fmt.Println(err)
	// Output:
	// count 2
	// pairs[0].x 7
	// pairs[0].y -1
	// pairs[1].x 9
	// pairs[1].y 3
	// <nil>
}
