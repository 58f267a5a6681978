package scene

import (
	"errors"
	"testing"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

func TestTooManyShapesAreRefused(t *testing.T) {
	file := nif.New(nif.VersionOf(game.SkyrimSE))
	for range maxShapes {
		file.Add(&block.BSTriShape{})
	}
	if _, err := ModelFromNIF(file, ModelOptions{}); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	file.Add(&block.BSTriShape{})
	if _, err := ModelFromNIF(file, ModelOptions{}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("past the limit: %v", err)
	}
}
