package game_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/game"
)

func ExampleParse() {
	g, _ := game.Parse("SSE")
	fmt.Println(g, "is", g.Title(), "and loads", g.MainMaster())
	_, err := game.Parse("starfeild")
	advice, _, _ := strings.Cut(err.Error(), " (")
	fmt.Println(advice)
	// Output:
	// sse is Skyrim Special Edition and loads Skyrim.esm
	// unknown game "starfeild"; did you mean "starfield"?
}

func TestEveryGameSurvivesJSON(t *testing.T) {
	for _, g := range append(game.All(), game.Unknown) {
		back := game.Starfield - g
		encoded, err := json.Marshal(g)
		if err == nil {
			err = json.Unmarshal(encoded, &back)
		}
		if err != nil || back != g {
			t.Errorf("%v became %s and then %v: %v", g, encoded, back, err)
		}
	}
}
