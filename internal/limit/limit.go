// Package limit holds the limits that several packages share.
package limit

// WholeFile bounds, in bytes, a file or an archive's entry that is held in memory whole. The largest entry known in
// any game is one of Fallout 76. It has 325 MB packed, and is only known to unpack to less than this.
const WholeFile = 1 << 30
