package oracle_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"strings"

	"github.com/byrokit/byrokit/oracle"
)

func ExampleCheck() {
	report, err := oracle.Check(context.Background(), []string{"../testdata/Data/Mod.esp", "../testdata/Data/trees/oak.spt"}, oracle.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range report.Findings {
		fmt.Println(finding)
	}
	fmt.Println(report.Files, "files,", report.Errors, "errors")
	// Output: 2 files, 0 errors
}

func ExampleGather() {
	err := oracle.Gather(context.Background(), []string{"../testdata/Data/Mod.esp"}, oracle.Options{}, func(facts oracle.Facts) error {
		line, err := json.Marshal(facts)
		if err != nil {
			return err
		}
		var plugin struct{ Masters []string }
		if err := json.Unmarshal(line, &plugin); err != nil {
			return err
		}
		fmt.Println(facts.File(), "needs", plugin.Masters)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: Mod.esp needs [Base.esm]
}

func ExampleCrosscheck() {
	theirs, err := oracle.ReadFacts(strings.NewReader(`{"file": "meshes/demo/crate.nif", "version": "20.2.0.7", "bs_version": 83}`))
	if err != nil {
		log.Fatal(err)
	}
	result, err := oracle.Crosscheck(context.Background(), "../testdata/Data", theirs, oracle.CrosscheckOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range result.Differences {
		fmt.Printf("%s %s: ours %s, theirs %s\n", d.File, d.Field, d.Ours, d.Theirs)
	}
	fmt.Println(result.OK())
	// Output:
	// meshes/demo/crate.nif /bs_version: ours 100, theirs 83
	// false
}
