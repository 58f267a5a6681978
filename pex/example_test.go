package pex_test

import (
	"fmt"
	"log"

	"github.com/byrokit/byrokit/pex"
)

func Example() {
	file, err := pex.ReadFile("../testdata/Samples/Lever.pex")
	if err != nil {
		log.Fatal(err)
	}
	script := file.Script()
	fmt.Println(script.Name, "extends", script.Parent)
	for _, property := range script.Properties {
		fmt.Println(property.Type, property.Name)
	}
	for i, line := range script.States[0].Functions[0].Listing() {
		fmt.Println(i, line)
	}
	// Output:
	// Lever extends ObjectReference
	// ObjectReference Door
	// Key[] Keys
	// Int Pulls
	// 0 iadd count = count + 1
	// 1 cmp_lt ::temp0 = count < 3
	// 2 jmpf to [4] unless ::temp0
	// 3 callmethod ::NoneVar = ::Door_var.Activate(who, true)
	// 4 callstatic ::NoneVar = Debug.Trace("Pulled")
}

func ExamplePath() {
	fmt.Println(pex.Path("Mod:Quests:Main"))
	// Output: scripts/Mod/Quests/Main.pex
}
