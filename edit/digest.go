package edit

import (
	"hash/maphash"

	"github.com/byrokit/byrokit/field"
)

// digest stands for what a tree of fields holds, without its counts and sizes. A job takes one before a change, with
// the values that it means to write, and one after. They are equal only if nothing else has changed.
type digest uint64

var digestSeed = maphash.MakeSeed()

// digestOf returns the digest of a tree. A leaf counts with its bytes, unless spell gives a text for it.
func digestOf(fields field.Seq, spell func(field.Path, field.Field) (text string, spelled bool)) (digest, error) {
	var hash maphash.Hash
	hash.SetSeed(digestSeed)
	err := field.Walk(fields, func(path field.Path, f field.Field) error {
		if f.Is(field.Framing) {
			return field.SkipParts
		}
		if !f.IsLeaf() {
			return nil
		}
		data := f.Data
		if text, spelled := spell(path, f); spelled {
			data = []byte(text)
		}
		maphash.WriteComparable(&hash, len(data))
		_, _ = hash.Write(data) // it never fails
		return nil
	})
	return digest(hash.Sum64()), err
}
