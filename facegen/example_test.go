package facegen_test

import (
	"fmt"
	"log"
	"slices"

	"github.com/byrokit/byrokit/facegen"
	"github.com/byrokit/byrokit/internal/testkit/facegentest"
)

var headTRI = facegentest.TRI()

func ExampleMorph_Apply() {
	tri, err := facegen.ParseTRI(headTRI)
	if err != nil {
		log.Fatal(err)
	}
	positions := slices.Clone(tri.Positions)
	if smile := tri.Morph("Smile"); smile != nil {
		smile.Apply(positions, 0.5)
	}
	fmt.Println(tri.Positions[0], positions[0])
	// Output: [0 0 0] [0.5 -1 0]
}
