package nif

import (
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/limit"
)

// The codes of this package's warnings.
const (
	WarnBlockSize    diag.Code = "nif-block-size"     // a block does not take the bytes that the header gives it
	WarnDamagedBlock diag.Code = "nif-damaged-block"  // a block cannot be decoded and is kept raw
	WarnUnknownBlock diag.Code = "nif-unknown-block"  // a block's type is not known and it is kept raw
	WarnLinkRange    diag.Code = "nif-link-range"     // a link leads to no block
	WarnLinkType     diag.Code = "nif-link-type"      // a link leads to the wrong type of block
	WarnStringIndex  diag.Code = "nif-string-index"   // a string is not in the header's table
	WarnDataSize     diag.Code = "nif-data-size"      // a shape's data size disagrees with its counts
	WarnSharedNode   diag.Code = "nif-shared-node"    // an object is a child more than once; the scene has it once
	WarnDataType     diag.Code = "nif-data-type"      // a shape of strips has plain triangles, or the reverse
	WarnVertexIndex  diag.Code = "nif-vertex-index"   // triangles or weights name vertices that a shape lacks
	WarnBoneIndex    diag.Code = "nif-bone-index"     // weights name bones that a skin lacks
	WarnCount        diag.Code = "nif-count-mismatch" // counts of bones, partitions or vertices disagree
	WarnTrailing     diag.Code = "nif-trailing-bytes"
	WarnMore         diag.Code = "nif-more-warnings" // the rest of a flood of warnings
)

func newWarnings() limit.Warnings { return limit.Warnings{More: WarnMore} }
