package block_test

import (
	"fmt"
	"log"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

func ExampleAs() {
	b := block.New("BSBlastNode")
	fmt.Printf("%T %v %v\n", b, block.As[block.NiNode](b) != nil, block.As[block.BSTriShape](b) != nil)
	// Output: *block.BSRangeNode true false
}

func ExampleFields() {
	fields, err := block.Fields(&block.BSInvMarker{Zoom: 1.5}, nif.VersionOf(game.Skyrim))
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range fields {
		fmt.Printf("%d %s %#v\n", f.Offset, f.Name, f.Value())
	}
	// Output:
	// 0 Name ""
	// 4 Rotation [3]uint16{0x0, 0x0, 0x0}
	// 10 Zoom 1.5
}

func ExampleBSShaderProperty_Has() {
	shader := block.BSShaderProperty{Flags2: 1 << 25}
	for _, g := range []game.Game{game.Skyrim, game.Fallout4} {
		fmt.Println(g, shader.FlagNames(nif.VersionOf(g)), shader.Has(nif.VersionOf(g), block.FlagAlphaTest))
	}
	// Output:
	// skyrim [soft_lighting] false
	// fo4 [alpha_test] true
}
