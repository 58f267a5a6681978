package esm_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
)

var origin [3]float32

func newFile(data []byte) (*esm.File, error) {
	return esm.NewFile(bytes.NewReader(data), int64(len(data)))
}

func source(tb testing.TB, name string, data []byte) esm.Source {
	tb.Helper()
	f, err := newFile(data)
	if err != nil {
		tb.Fatal(err)
	}
	return esm.Source{Name: name, File: f}
}

func load(tb testing.TB, g game.Game, options esm.Options, sources ...esm.Source) *esm.LoadOrder {
	tb.Helper()
	o, err := esm.NewLoadOrder(tb.Context(), g, sources, options)
	if err != nil {
		tb.Fatal(err)
	}
	return o
}

func needs(masters ...string) et.Plugin { return et.Plugin{Masters: masters} }

func static(id uint32, editorID string) et.Node {
	return et.Record("STAT", id, et.Text("EDID", editorID))
}

func get[T esm.Decoded](tb testing.TB, o *esm.LoadOrder, id esm.FormID) T {
	tb.Helper()
	record, err := esm.Get[T](o, id)
	if err != nil {
		tb.Fatal(err)
	}
	return record
}

func equal[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if !reflect.DeepEqual(got, want) {
		tb.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func failsWith(tb testing.TB, err error, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			tb.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func ids(forms []esm.Form) (list []esm.FormID) {
	for _, f := range forms {
		list = append(list, f.ID)
	}
	return list
}
