package spt_test

import (
	"fmt"
	"log"

	"github.com/byrokit/byrokit/spt"
)

func ExampleParse() {
	// The wood section with a seed of 7, and then a tag that nobody knows.
	data := spt.Magic + "\xea\x03\x00\x00" + "\xd5\x07\x00\x00\x07\x00\x00\x00" +
		"\x39\x30\x00\x00" + "\xeb\x03\x00\x00"
	tree, err := spt.Parse([]byte(data))
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range tree.Entries {
		fmt.Println(e.Offset, e.Tag, e.Tag.Description(), e.Kind, e.Int())
	}
	fmt.Println(tree.Stop)
	// Output:
	// 20 1002 wood bare 0
	// 24 2005 seed u32 7
	// stops at offset 32 on unknown tag 12345 (0x00003039) after tag 2005; a shift of +4 bytes resyncs it
}

func ExampleNewPlaceholder() {
	p := spt.NewPlaceholder(nil, spt.Record{Icon: "oak.dds", BoundRadius: 300})
	fmt.Println(p.Width, p.Height, p.SizeSource, p.Texture)
	// Output: 300 600 MODB oak.dds
}
