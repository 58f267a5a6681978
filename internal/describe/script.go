package describe

import (
	"context"
	"fmt"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/source"
	"github.com/byrokit/byrokit/pex"
)

type scriptBody struct {
	Game       game.Game           `json:"game"`
	ByteOrder  string              `json:"byte_order"`
	Version    string              `json:"version"`
	Name       string              `json:"name"`
	Parent     string              `json:"parent"`
	Properties []string            `json:"properties"`
	Functions  map[string][]string `json:"functions"`
	Structs    []string            `json:"structs"`
	Guards     []string            `json:"guards"`
}

// Script describes a compiled Papyrus script.
func Script(_ context.Context, f *source.File) (any, error) {
	file, err := source.Parse(f, pex.Parse)
	if err != nil {
		return nil, err
	}
	header, script := file.Header, file.Script()
	body := scriptBody{
		Game:       header.Game,
		ByteOrder:  "little",
		Version:    fmt.Sprintf("%d.%d", header.Major, header.Minor),
		Name:       Text(script.Name),
		Parent:     Text(script.Parent),
		Properties: scriptNames(script.PropertyNames()),
		Functions:  map[string][]string{},
		Structs:    []string{},
		Guards:     scriptNames(script.Guards),
	}
	if header.BigEndian {
		body.ByteOrder = "big"
	}
	for state, names := range script.FunctionNames() {
		body.Functions[Text(state)] = scriptNames(names)
	}
	for _, declared := range script.Structs {
		body.Structs = append(body.Structs, Text(declared.Name))
	}
	return body, nil
}

func scriptNames(raw []string) []string {
	names := make([]string, len(raw))
	for i, name := range raw {
		names[i] = Text(name)
	}
	return names
}
