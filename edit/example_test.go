package edit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/edit"
)

func ExampleClean() {
	install, err := datadir.Open(datadir.Options{Data: "../testdata/Data", Mods: []string{"../testdata/Mods/Rival"}})
	if err != nil {
		log.Fatal(err)
	}
	defer install.Close()
	cleaning, err := edit.Clean(context.Background(), install, "Rival.esp", "cleaned/Rival.esp")
	if err != nil {
		fmt.Println(err)
		return
	}
	// Nothing is on disk until cleaning.Write is called.
	fmt.Println("removed:", cleaning.Removed)
	fmt.Println("undeleted:", cleaning.Undeleted)
	// Output:
	// removed: [STAT DemoCrate 000808:Base.esm]
	// undeleted: [REFR 000902:Base.esm]
}
