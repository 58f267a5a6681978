package limit

import (
	"fmt"
	"testing"

	"github.com/byrokit/byrokit/diag"
)

func TestAFloodHidesNoOtherKind(t *testing.T) {
	for more, want := range map[diag.Code]string{
		"":     "[offset 0: 0 [a] offset 1: 1 [a] offset 9: late [b] and 3 more of this kind [a]]",
		"rest": "[offset 0: 0 [a] offset 1: 1 [a] offset 9: late [b] and 3 more of the kind a [rest]]",
	} {
		w := Warnings{PerCode: 2, More: more}
		for i := range int64(5) {
			w.Addf("a", i, "%d", i)
		}
		late := diag.Warnf("b", 9, "late")
		w.Add(late)
		got := fmt.Sprint(w.List())
		if got != want || !w.Full("a") || w.Full("b") || !w.Has(late) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
