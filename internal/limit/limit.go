// Package limit holds the limits that several packages share.
package limit

// WholeFile bounds, in bytes, a file or an archive's entry that is held in memory whole. The largest entry known in
// any game is one of Fallout 76, with 325 MB.
const WholeFile = 1 << 30
