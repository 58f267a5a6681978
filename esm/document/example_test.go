package document_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/document"
)

func Example() {
	plugin, err := document.ReadFile("../../testdata/Data/Mod.esp", esm.DecodeOptions{})
	if err != nil {
		log.Fatal(err)
	}
	crate, err := plugin.Find("DemoCrate")
	if err != nil {
		log.Fatal(err)
	}
	model, _ := crate.Get("model.path")
	fmt.Println(crate.Key(), model)

	pan, err := plugin.Add("MISC", document.AddOptions{})
	if err != nil {
		log.Fatal(err)
	}
	err = errors.Join(
		crate.Set("model.path", `demo\BigCrate.nif`),
		plugin.AddMaster("Kitchen.esm"),
		pan.Set("editor_id", "DemoPan"),
		pan.Set("data.weight", "2.5"),
		pan.Set("keywords[+]", "000D62:Kitchen.esm"),
	)
	if err != nil {
		log.Fatal(err)
	}
	keywords, _ := pan.Get("keyword_count")
	fmt.Println(pan.Key(), "has", keywords, "keyword; masters:", plugin.Masters())

	// plugin.Save(ctx, "Mod2.esp", false) writes the same bytes to a file.
	data, err := plugin.Bytes()
	fmt.Println(string(data[:4]), err)
	// Output:
	// 000808:Base.esm demo\Crate.nif
	// 000801:Mod.esp has 1 keyword; masters: [Base.esm Kitchen.esm]
	// TES4 <nil>
}

func ExampleParseYAML() {
	ctx := context.Background()
	plugin, err := document.ParseYAML(ctx, []byte(`
byrokit_plugin: 1
game: sse
name: Pan.esp
records:
- type: MISC
  key: 000800:Pan.esp
  fields: {editor_id: CookPan, data: {weight: 2.5}}
`))
	if err != nil {
		log.Fatal(err)
	}
	text, err := plugin.YAML(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(text))
	// Output:
	// byrokit_plugin: 1
	// game: sse
	// name: Pan.esp
	// encoding: windows-1252
	// header:
	//   fields:
	//     summary:
	//       version: 1.7
	//       record_count: auto
	//       next_object: 2049
	//     author: DEFAULT
	// records:
	// - group: MISC
	// - type: MISC
	//   key: 000800:Pan.esp
	//   fields:
	//     editor_id: CookPan
	//     data:
	//       value: 0
	//       weight: 2.5
}
