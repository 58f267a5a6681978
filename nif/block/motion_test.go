package block_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/nif/block"
)

var motionVersions = [9]block.Version{
	{File: 0x04000002},
	{File: 0x0A000100},
	{File: 0x0A01006A, User: 10, Stream: 5},
	{File: 0x14000005, User: 11, Stream: 11},
	{File: 0x14020007, User: 11, Stream: 34},
	{File: 0x14020007, User: 12, Stream: 83},
	{File: 0x14020007, User: 12, Stream: 100},
	{File: 0x14020007, User: 12, Stream: 130},
	{File: 0x14020007, User: 12, Stream: 155},
}

// decodeExactly checks that a block takes all of some bytes and is written back as them.
func decodeExactly(t *testing.T, name string, v block.Version, data []byte) block.Block {
	t.Helper()
	havok := strings.Contains(name[:3], "hk") && !strings.HasSuffix(name, "CollisionObject")
	if v.File >= 0x0A000100 && v.File < 0x0A010072 && !havok {
		data = append(make([]byte, 4), data...) // the group number
	}
	var d block.Decoder
	table := block.NewStringTable([]string{"first", "second"})
	d.Reset(v, data, table)
	got, err := d.Decode(name, 0)
	if err != nil || got.End != len(data) {
		t.Errorf("%s in %v: read %d of %d bytes: %v", name, v, got.End, len(data), err)
		return block.New(name)
	}
	e := block.NewEncoder(v, table)
	_, err = e.Encode(got.Block)
	if out, _ := e.Finish(); err != nil || !bytes.Equal(out, data) {
		t.Errorf("%s in %v is not written back as it was: %v", name, v, err)
	}
	return got.Block
}

func TestEmptyMotionBlockSizes(t *testing.T) {
	for name, sizes := range emptySizes {
		for i, size := range sizes {
			if size != never {
				decodeExactly(t, name, motionVersions[i], make([]byte, size))
			}
		}
	}
}

// spell builds bytes from words: b, h or i and a number give an integer of 1, 2 or 4 bytes, f and a number a float,
// z and a count that many zeros, and n and a count the floats 1, 2, 3 and so on.
func spell(t *testing.T, words string) []byte {
	t.Helper()
	var out []byte
	for word := range strings.FieldsSeq(words) {
		x, err := strconv.ParseFloat(word[1:], 64)
		if err != nil {
			t.Fatal(err)
		}
		switch le := binary.LittleEndian; word[0] {
		case 'f':
			out = le.AppendUint32(out, math.Float32bits(float32(x)))
		case 'z':
			out = append(out, make([]byte, int(x))...)
		case 'n':
			for i := range int(x) {
				out = le.AppendUint32(out, math.Float32bits(float32(i+1)))
			}
		default:
			out = le.AppendUint32(out, uint32(int64(x)))[:len(out)+1<<strings.IndexByte("bhi", word[0])]
		}
	}
	return out
}

var (
	asMorrowind, asEarly, as106 = motionVersions[0], motionVersions[1], motionVersions[2]
	asOblivion, asFallout3      = motionVersions[3], motionVersions[4]

	as101 = block.Version{File: 0x0A010000}
	as110 = block.Version{File: 0x0A01006E}
	as102 = block.Version{File: 0x0A020000, User: 10, Stream: 9}
)

// Recurring runs of fields.
const (
	aController = "i-1 h8 n4 i0 "   // 26 bytes
	aModifier   = "i1 i0 i0 b1 "    // 13 bytes
	twoBodies   = "i2 i0 i1 i1 "    // 16 bytes
	noLink      = "i-1 "            // 4 bytes
	oneVertex   = "h1 z2 b1 n3 z2 " // count, two flags, the vertex, data flags
)

func TestFilledMotionBlockSizes(t *testing.T) {
	for _, c := range []struct {
		name    string
		version block.Version
		size    int
		words   string
	}{
		{"BSAnimNote", asFallout3, 12, "i1 f0.5 i1"},
		{"BSAnimNote", asFallout3, 16, "i2 f0.5 f1 i3"},
		{"BSAnimNotes", asFallout3, 10, "h2 i1 i2"},
		{"BSPSysHavokUpdateModifier", asFallout3, 29, aModifier + "i2 i1 i2 i3"},
		{"NiPSysMeshUpdateModifier", asFallout3, 21, aModifier + "i1 i1"},
		{"BSTreadTransfInterpolator", asFallout3, 76, "i1 i0 n16 i2"},
		{"NiMorphWeightsController", asFallout3, 54, aController + "i2 i2 i1 i2 i2 i0 i1"},
		{"NiPSysEmitterCtlrData", as101, 38, "i1 i2 n4 i2 f0 b1 f1 b0"},
		{"NiFloatExtraDataController", as101, 40, aController + "b2 z7 b1 b2 i1"},
		{"NiBlendTransformInterpolator", asOblivion, 43, "b0 b1 f0 b1 b0 b-128 b-128 n4 i1 n2 b-1 f1"},
		{"NiBlendTransformInterpolator", as106, 77, "h1 h2 i1 n2 i-5 f1 b1 f0 b0 h1 h0 i3 i-9 n8 b1 b1 b1"},
		{"NiBlendFloatInterpolator", as110, 40, "b1 i1 n2 b3 f1 b1 f0 b0 b1 b0 i1 f0 b3 b-128 f7"},
		{"NiBSPArrayController", asMorrowind, 194,
			aController + "n16 b0 n3 b1 b0 n3 i0 h0 f0 h1 n2 h1 h1 n9 h0 h0 i-1 i1 i-1 b0"},
		{"NiParticlesData", asOblivion, 94, "i0 " + oneVertex + "b0 n4 b0 h0 i-1 b1 f1 h1 b1 f1 b1 n4 b1 f1 b1 n3"},
		{"NiParticlesData", asFallout3, 72, "i0 " + oneVertex + "b0 n4 b0 h0 i-1 b1 h1 b1 b1 b1 b1 b1 b1 n4"},
		{"NiMeshPSysData", as102, 113, "i0 " + oneVertex + "b0 n4 b0 h0 b0 h1 b0 b0 n9 h0 h0 z4 i5 b1 i2 i5 i5 i1"},
		{"NiMorphData", asMorrowind, 29, "i1 i1 b1 i0 i0 n3"},
		{"NiMorphData", as102, 30, "i1 i1 b1 i1 b65 f1 n3"},
		{"NiKeyframeData", asMorrowind, 56, "i3 i4 i0 i0 i1 i3 n5 i0 i0 i0"},
		{"NiBSBoneLODController", asEarly, 70, aController + "i0 i1 i1 i1 i0 i1 i1 i2 i3 i1 i2"},
		{"NiControllerSequence", asEarly, 26, "i0 i1 b65 i1 i1 i1 b66 i2"},
		{"NiControllerSequence", block.Version{File: 0x14020007, User: 11, Stream: 26}, 48,
			"i0 i0 i1 f1 i1 i0 n3 i-1 i1 i2"},
		{"bhkMeshShape", asEarly, 76, "z8 f1 z8 n4 i1 z12 z12 i2 i1 i2"},
		{"bhkMultiSphereShape", asOblivion, 52, "i0 z12 i2 n8"},
		{"bhkPoseArray", asFallout3, 100, "i2 i0 i1 i1 i2 n20"},
		{"bhkRagdollTemplate", asFallout3, 16, "i0 i2 i1 i2"},
		{"bhkRagdollTemplateData", asFallout3, 253, "i0 n4 i0 i2 i0 " + twoBodies + "n8 i7 " + twoBodies + "n38 b0"},
		{"bhkPrismaticConstraint", asFallout3, 182, twoBodies + "n35 b1 n6 b1"},
		{"bhkPrismaticConstraint", asFallout3, 175, twoBodies + "n35 b2 n4 b0 b1"},
		{"bhkPrismaticConstraint", asFallout3, 174, twoBodies + "n35 b3 n4 b1"},
		{"bhkMalleableConstraint", asOblivion, 124, twoBodies + "i1 " + twoBodies + "n20 n2"},
		{"bhkBreakableConstraint", asFallout3, 101,
			twoBodies + "i13 " + twoBodies + "i8 " + twoBodies + "n9 f1 f20 b1"},
		{"hkPackedNiTriStripsData", asFallout3, 49, "i1 h0 h1 h2 h0 i3 b1 z18 h1 i0 i3 i0"},
	} {
		data := spell(t, c.words)
		if len(data) != c.size {
			t.Errorf("%s: built %d bytes, not %d", c.name, len(data), c.size)
		}
		decodeExactly(t, c.name, c.version, data)
	}
}

func TestOblivionsJointsKeepTheirOrder(t *testing.T) {
	firsts := func(frames ...block.JointFrame) (x []float32) {
		for _, f := range frames {
			x = append(x, f.Axis[0], f.Second[0], f.Third[0], f.Pivot[0])
		}
		return x
	}
	hinge := block.As[block.BhkHingeConstraint](decodeExactly(t, "bhkHingeConstraint", asOblivion,
		spell(t, twoBodies+"n20"))).Joint
	slider := block.As[block.BhkPrismaticConstraint](decodeExactly(t, "bhkPrismaticConstraint", asOblivion,
		spell(t, twoBodies+"n35"))).Joint
	want := []float32{0, 5, 9, 1, 17, 0, 0, 13, 13, 5, 9, 1, 17, 25, 29, 21}
	if got := firsts(hinge.A, hinge.B, slider.A, slider.B); !slices.Equal(got, want) || slider.Friction != 35 {
		t.Errorf("vectors start with %v", got)
	}
}

func TestSpecialtyControllerFields(t *testing.T) {
	skyrim := motionVersions[6]
	lag := block.As[block.BSLagBoneController](decodeExactly(t, "BSLagBoneController", skyrim,
		spell(t, aController+"n3")))
	if lag.LinearVelocity != 1 || lag.LinearRotation != 2 || lag.MaxDistance != 3 {
		t.Errorf("%+v", lag)
	}
	data := spell(t, aController+strings.Repeat(noLink, 8)+"i7 h6 h5 h4 n5 b1 b0 b1 i9")
	bolt := block.As[block.BSProceduralLightningController](decodeExactly(t, "BSProceduralLightningController", skyrim,
		data))
	if bolt.Interpolators.ArcOffset.Index() != 7 || bolt.Branches != 5 || bolt.Width != 3 || bolt.FadeChildBolts ||
		bolt.Shader.Index() != 9 {
		t.Errorf("%+v", bolt)
	}
}

func TestJointsCannotNestForEver(t *testing.T) {
	var d block.Decoder
	d.Reset(asFallout3, append(spell(t, twoBodies), bytes.Repeat(spell(t, "i13 "+twoBodies), 100_000)...), nil)
	var corrupt *diag.CorruptError
	if _, err := d.Decode("bhkMalleableConstraint", 0); !errors.As(err, &corrupt) ||
		!strings.Contains(err.Error(), "deep") {
		t.Errorf("error %v", err)
	}
}
