// Package export turns a [scene.Model] into a binary glTF file or a picture.
//
// [GLB] writes the file and [Image] draws the picture, in software. Both take the same [Options], read the same
// textures and leave out the same nodes. To export a loaded cell, make a model of its world with
// [scene.World.Snapshot].
//
// The aim is to show whether data was read rightly, not to look like the games: there are no particles, water,
// environment maps or parallax.
package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/text"
)

// Options says what to export and how. The zero value gives a picture of 1280x720 from [Iso], without textures.
type Options struct {
	Files   *datadir.FS // where the textures are; with nil they are all missing
	Hidden  bool        // include hidden nodes and editor markers
	Workers int         // 0 means one per processor; the output does not depend on it

	// The rest is for pictures alone.
	Width, Height int // 1 to MaxSide
	View          View
	Interior      bool // cut away the ceilings and near walls that hide the contents
}

// Report says what went into an export.
type Report struct {
	Shapes          int            `json:"shapes"`    // nodes with a mesh
	Triangles       int            `json:"triangles"` // of all shapes
	Lights          int            `json:"lights"`
	Animations      int            `json:"animations"`       // in a glTF file
	Textures        int            `json:"textures"`         // files read
	MissingTextures []string       `json:"missing_textures"` // absent or damaged, and shown as grey; sorted
	Warnings        []diag.Warning `json:"warnings"`         // the model's, then the export's
}

// The codes of warnings.
const (
	WarnBadTexture         diag.Code = "export-bad-texture"         // a texture is there but cannot be decoded
	WarnUnsupportedTexture diag.Code = "export-unsupported-texture" // a texture is past a limit or of an unread kind
	WarnTexturesReduced    diag.Code = "export-textures-reduced"    // a glTF file holds smaller textures
	WarnDrawnSolid         diag.Code = "export-drawn-solid"         // a blank picture is drawn without materials
	WarnChannelsLeftOut    diag.Code = "export-channels-left-out"   // glTF animates only transforms and morphs
	WarnAnimationLimit     diag.Code = "export-animation-limit"     // animations past the limit are left out
	WarnNothingVisible     diag.Code = "export-nothing-visible"     // there is no shape to show
)

// View is the side from which a picture is taken.
type View uint8

// The views. Only Iso has perspective.
const (
	Iso   View = iota // from a corner: above the front right, unless another shows far more
	Front             // from +Y, which actors face
	Side              // from +X
	Top               // from above, with +Y at the top
)

var viewNames = []string{"iso", "front", "side", "top"}

// String returns a name that [ParseView] accepts.
func (v View) String() string {
	if int(v) >= len(viewNames) {
		return fmt.Sprintf("View(%d)", uint8(v))
	}
	return viewNames[v]
}

// ParseView returns the view with a name, in any letter case.
func ParseView(name string) (View, error) {
	plain := text.Fold(strings.TrimSpace(name))
	if i := slices.Index(viewNames, plain); i >= 0 {
		return View(i), nil
	}
	return Iso, fmt.Errorf("unknown view %q%s (the views are %s)",
		name, text.Suggest(plain, slices.Values(viewNames)), strings.Join(viewNames, ", "))
}
