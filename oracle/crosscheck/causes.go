package crosscheck

import (
	"slices"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/oracle/trace"
)

// Cause names a reason for a difference, such as "lossy-names". It is one of the ByroRedux engine's known
// mistakes, which docs/faults.md lists, or the word that a list of known differences gives.
type Cause string

const (
	causePartitionIndices Cause = "sse-partition-indices"
	causeLossyNames       Cause = "lossy-names"
	causeDeletedReference Cause = "deleted-reference"
	causeStarfieldScales  Cause = "starfield-scales"
	causeMasterIndex      Cause = "master-index"
	causeSizeBit31        Cause = "size-bit-31"
	causeRecordChecksum   Cause = "record-checksum"
	causeTreeDictionary   Cause = "spt-dictionary"
	causeMorrowindArchive Cause = "morrowind-archive"
	causeNamelessArchive  Cause = "nameless-archive"
	causeMorrowindBlocks  Cause = "morrowind-blocks"
	causeMissingBlockType Cause = "missing-block-type"
	causeRigidBody        Cause = "fo4-rigid-body"
	causeKeyType          Cause = "key-type-zero"
	causeHeaderBlockSize  Cause = "header-block-size"
	causeOutfitItems      Cause = "outfit-items"
	causeUnflaggedSkin    Cause = "unflagged-skin"
	causeBoneIndices      Cause = "sse-bone-indices"
	causeRotationOrder    Cause = "rotation-order"
	causeDistantFlag      Cause = "distant-flag"
	causeLevelledFlags    Cause = "levelled-flags"
	causeTreeWind         Cause = "tree-wind"
	causeBillboardNaN     Cause = "billboard-nan"
	causeUnmappedLinks    Cause = "unmapped-links"
	causeLightByFlag      Cause = "light-by-flag"
	causeRoomLinks        Cause = "room-links"
	causeContainerData    Cause = "container-data"
	causeShortSubrecords  Cause = "short-subrecords"
	causeStarfieldAxes    Cause = "starfield-axes"
	causeFirstNode        Cause = "first-node-root"
	causeDynamicTangents  Cause = "dynamic-tangents"
	causeRepeatedRead     Cause = trace.CauseRepeatedRead
	causeRefusedLock      Cause = trace.CauseRefusedLock
)

var explanations = map[Cause]string{
	causePartitionIndices: "The engine maps a Skyrim SE partition's triangles through its vertex map, which " +
		"scrambles some and drops others; they already index the whole shape.",
	causeLossyNames: "The engine reads names as UTF-8, so it loses bytes above 127, and entries that differ only " +
		"in those collapse into one; names are bytes in a Windows code page.",
	causeDeletedReference: "The engine keeps a reference in the master's cell when a plugin deletes it or moves it " +
		"to another; the last version wins, even a deletion.",
	causeStarfieldScales: "The engine gives Starfield's small and medium masters full slots and takes flag 0x200 " +
		"for light; light is 0x100, medium is 0x400, and each scale is counted apart.",
	causeMasterIndex: "The engine passes a FormID through when its index lies past the master list; such an " +
		"ID belongs to the plugin itself.",
	causeSizeBit31: "The engine takes bit 31 of an entry's size to switch the embedded name on or off; the " +
		"bit changes nothing.",
	causeRecordChecksum: "The engine drops a compressed record whose Adler-32 is wrong, and what follows it in a " +
		"top group; the record inflates to its stated size, and its data is sound.",
	causeTreeDictionary: "The engine sizes some SpeedTree tags wrongly and knows none above 13999, so it stops " +
		"early; the file is entries to its last byte.",
	causeMorrowindArchive: "The engine refuses Morrowind's archives for their magic; 00 01 00 00 is that " +
		"format's magic.",
	causeNamelessArchive: "The engine reads a BA2's names from offset 0 when it has no name table; an offset of 0 " +
		"means that the entries have hashes only.",
	causeMorrowindBlocks: "The engine reads too few bytes of a Morrowind texture slot, texture effect or particle " +
		"controller, and loses the rest of the file; the blocks are sound.",
	causeMissingBlockType: "The engine has no reader for this block type, and where the header gives no sizes it " +
		"loses the rest of the file; the block is sound.",
	causeRigidBody: "The engine misreads Fallout 4's bhkRigidBody and counts it as unknown; the block takes " +
		"exactly the bytes that the header gives it.",
	causeKeyType: "The engine refuses keys of type 0 and counts their block as unknown; they are laid out " +
		"as linear keys and fill the block exactly.",
	causeHeaderBlockSize: "The engine trusts a wrong block size in the header, and reads the later blocks from " +
		"the wrong place; the blocks are sound when read one after another.",
	causeOutfitItems: "The engine keeps only the first item of an outfit's INAM; the subrecord is a list.",
	causeUnflaggedSkin: "The engine loses a shape's weights when its vertex descriptor lacks the skinned bit; the " +
		"skin's data and partitions still hold them.",
	causeBoneIndices: "The engine maps a Skyrim SE vertex's bone indices through its partition's list of bones; " +
		"they already index the skin's bones.",
	causeRotationOrder: "The engine turns a reference about X first and Z last; the games turn it about Z first and" +
		" X last.",
	causeDistantFlag: "The engine takes record flag 0x10000 for visible-when-distant; that flag is 0x8000.",
	causeLevelledFlags: "The engine gives every entry of a levelled list with flag 0x02; that flag draws anew for " +
		"each item of a count, and 0x04 means all.",
	causeTreeWind: "The engine takes the first two floats of a tree's CNAM for its response to wind and its " +
		"stiffness; they are the curvature and least angle of its leaves.",
	causeBillboardNaN: "The engine lets a billboard size that is not a number reach the quad; such a size is " +
		"passed over for the next source.",
	causeUnmappedLinks: "The engine leaves some links as their plugin stores them, so that under a load order they " +
		"name another plugin's records; every link is remapped.",
	causeLightByFlag: "The engine takes a plugin for light by flag 0x200 alone; the extension .esl also makes it " +
		"light, and older games have no light plugins.",
	causeRoomLinks: "The engine looks for a reference's linked rooms inside XRMR, and finds none; XRMR counts " +
		"them, and each has an XLRM.",
	causeContainerData: "The engine reads a container's DATA as a weight and then flags; the byte of flags comes " +
		"first.",
	causeShortSubrecords: "The engine drops a levelled entry, a faction, a linked reference or an NPC's ACBS that " +
		"is shorter than in Skyrim; other games store them with fewer fields.",
	causeStarfieldAxes: "The engine takes Starfield's vertices for Y up and does not turn them, although it turns " +
		"their nodes; they are Z up, as in every game.",
	causeFirstNode: "The engine takes the first node of a mesh for its only root, and loses what lies outside " +
		"it; the footer lists the roots.",
	causeDynamicTangents: "The engine drops the tangents of a BSDynamicTriShape without a skin, and computes " +
		"others; each bitangent's x is the fourth component of its dynamic vertex.",
	causeRepeatedRead: "The engine skips the lock-order check when a thread reads a storage that it already reads;" +
		" that can deadlock behind a waiting writer.",
	causeRefusedLock: "The engine keeps a lock that it refused in the thread's list of held locks, so that a " +
		"retry gets the wrong verdict; a refused lock is not held.",
}

// Explanation says in a sentence what the engine does and what is right. It is empty for a cause that came from a
// list of known differences and is not one of ours.
func (c Cause) Explanation() string { return explanations[c] }

// quirks is a choice of the engine's mistakes for a reading to make on purpose. A nil *quirks makes none.
type quirks struct {
	all     bool
	allowed []Cause

	mutex sync.Mutex
	made  []Cause
	// refusals holds, by field, words of the message with which the engine would fail there.
	refusals map[string]string
}

// makes reports whether to make a mistake. It is asked only where the file's content would provoke that mistake.
func (q *quirks) makes(c Cause) bool {
	if q == nil || !q.all && !slices.Contains(q.allowed, c) {
		return false
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if !slices.Contains(q.made, c) {
		q.made = append(q.made, c)
	}
	return true
}

// refuse predicts that the engine fails at a field with a message that holds words.
func (q *quirks) refuse(words string, keys ...string) {
	if q.refusals == nil {
		q.refusals = map[string]string{}
	}
	q.refusals[fieldName(keys)] = words
}

// refuseAll predicts that wherever one of the engine's programs failed in a line, its message holds words.
func (q *quirks) refuseAll(words string, theirs object, keys ...string) {
	for key := range theirs {
		if len(keys) > 0 && keys[len(keys)-1] == failuresKey {
			q.refuse(words, append(keys, key)...)
		} else {
			q.refuseAll(words, keysAt(theirs, key), append(keys, key)...)
		}
	}
}

// reading returns our facts of one file, in the terms of the other reader's line, with the given mistakes made.
type reading func(*quirks) (object, error)

// explain gives each difference the fewest causes whose mistakes, made together, reproduce the other reader's value.
func explain(read reading, differences []difference) {
	every := &quirks{all: true}
	withAll, err := read(every)
	if err != nil || len(every.made) == 0 {
		return
	}
	slices.Sort(every.made)
	unexplained := func(d difference) bool { return d.Causes == nil }
	promising := func(d difference) bool { return d.Causes == nil && every.reproduces(withAll, d) }
	for _, causes := range subsets(every.made) {
		// Each try reads the file again, so larger choices are tried only for what all mistakes together reproduce.
		worthTrying := unexplained
		if len(causes) > 2 {
			worthTrying = promising
		}
		if !slices.ContainsFunc(differences, worthTrying) {
			return
		}
		q := &quirks{allowed: causes}
		predicted, err := read(q)
		for i, d := range differences {
			if err == nil && d.Causes == nil && q.reproduces(predicted, d) {
				differences[i].Causes = causes
			}
		}
	}
}

func (q *quirks) reproduces(predicted object, d difference) bool {
	if words, ok := q.refusals[d.Field]; ok {
		message, _ := d.theirs.(string)
		return strings.Contains(message, words)
	}
	c := comparer{tally: map[topic]int{}}
	c.value(place{}, slices.Clone(d.keys), lookup(predicted, d.keys...), d.theirs)
	return len(c.found) == 0
}

// subsets returns every choice of one or more causes, the smallest first.
func subsets(causes []Cause) [][]Cause {
	all := [][]Cause{nil}
	for _, cause := range causes {
		for _, smaller := range all {
			all = append(all, append(slices.Clip(smaller), cause))
		}
	}
	slices.SortStableFunc(all, func(a, b []Cause) int { return len(a) - len(b) })
	return all[1:]
}
