package modrules_test

import (
	"fmt"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/modrules"
)

func Example() {
	for _, version := range []float32{1.7, 1.71} {
		header := &esm.Header{Version: version, Masters: []string{"Skyrim.esm"}}
		fmt.Println(version, "has room for", modrules.LightRange(game.SkyrimSE, header).Len())
	}
	voices, name := modrules.Voices("Inn.esp"), "innquest_hello_00012EB7_1.fuz"
	fmt.Println(voices.Path, name[voices.ObjectAt(name):], modrules.SEQPath("Inn.esp"))
	// Output:
	// 1.7 has room for 2048
	// 1.71 has room for 4096
	// sound/voice/Inn.esp 012EB7_1.fuz seq/Inn.seq
}
