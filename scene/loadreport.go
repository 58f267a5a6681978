package scene

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/internal/limit"
)

// The codes of [LoadReport.Warnings], beside those of the models.
const (
	WarnBadPlacement       diag.Code = "cell-bad-placement"        // an unusable position, angle or scale is reset
	WarnTooLarge           diag.Code = "cell-too-large"            // a limit was reached; the rest is left out
	WarnMissingLandTexture diag.Code = "cell-missing-land-texture" // no plugin holds a land texture's record
	WarnNoLOD              diag.Code = "cell-no-lod"               // there are no distant quads
)

// LoadReport says what one [Loader.Load] added to the world.
type LoadReport struct {
	Cells int `json:"cells"`
	// References is the sum of the five counts that follow it.
	References   int `json:"references"`
	Placed       int `json:"placed"`        // with their model, disabled or not
	MissingBase  int `json:"missing_base"`  // no plugin holds their base, or either record is damaged
	MissingModel int `json:"missing_model"` // their model is absent or broken
	NoModel      int `json:"no_model"`      // their base names no model, like most lights and sounds
	Actors       int `json:"actors"`

	// LeftOut counts the references that are past a limit or otherwise unsupported. They are not among References.
	LeftOut int `json:"left_out"`
	// CellsLeftOut counts the cells within the radius that are not loaded, since nearer ones have used up the limits.
	CellsLeftOut int `json:"cells_left_out"`

	Persistent int `json:"persistent"` // references that stand here, and are kept in the worldspace's persistent cell
	Disabled   int `json:"disabled"`   // references that start disabled
	Entities   int `json:"entities"`
	Models     int `json:"models"` // that were parsed, and not found in the cache
	Lights     int `json:"lights"`
	Emitters   int `json:"emitters"`
	Trees      int `json:"trees"`     // placeholders of SpeedTree files
	Terrain    int `json:"terrain"`   // cells with land
	LODQuads   int `json:"lod_quads"` // .btr and .bto files

	MissingBases  []MissingRecord `json:"missing_bases"`
	MissingModels []FailedAsset   `json:"missing_models"` // absent
	MissingParts  []FailedAsset   `json:"missing_parts"`  // absent files of actors, who appear without them
	Broken        []FailedAsset   `json:"broken"`         // models and records that are there and cannot be read
	Warnings      []diag.Warning  `json:"-"`
}

// MissingRecord is a record that references name and no plugin holds.
type MissingRecord struct {
	ID         esm.FormID  `json:"id"`
	Key        esm.FormKey `json:"key"` // names the plugin that should hold it
	References int         `json:"references"`
}

// FailedAsset is a file or a record that could not be used.
type FailedAsset struct {
	Name       string `json:"name"` // a path in the Data folder, or a record's type and key
	Reason     string `json:"reason"`
	References int    `json:"references"` // that wanted it
}

// notes gathers a report's lists.
type notes struct {
	report          LoadReport
	absent          map[esm.FormID]int // references by missing base
	missing, broken map[string]*FailedAsset
	missingParts    map[string]*FailedAsset
	warnings        limit.Warnings
}

func (n *notes) warnf(code diag.Code, format string, args ...any) {
	n.warnings.Addf(code, diag.NoOffset, format, args...)
}

func noteFailure(list map[string]*FailedAsset, name string, cause error, references int) {
	if list[name] == nil {
		list[name] = &FailedAsset{Name: name, Reason: cause.Error()}
	}
	list[name].References += references
}

func (n *notes) damaged(form esm.Form, cause error, references int) {
	noteFailure(n.broken, fmt.Sprintf("%s %s", form.Type, form.Key()), cause, references)
}

func (job *load) finish() *LoadReport {
	listed := func(failures map[string]*FailedAsset) []FailedAsset {
		list := make([]FailedAsset, 0, len(failures))
		for _, failure := range failures {
			list = append(list, *failure)
		}
		slices.SortFunc(list, func(a, b FailedAsset) int { return cmp.Compare(a.Name, b.Name) })
		return list
	}
	report := job.report
	report.Warnings = job.warnings.List()
	report.MissingParts = listed(job.missingParts)
	report.MissingModels = listed(job.missing)
	report.Broken = listed(job.broken)
	report.MissingBases = []MissingRecord{}
	for _, id := range slices.Sorted(maps.Keys(job.absent)) {
		report.MissingBases = append(report.MissingBases, MissingRecord{id, job.order.Key(id), job.absent[id]})
	}
	return &report
}
