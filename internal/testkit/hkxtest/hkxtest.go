// Package hkxtest writes small Havok packfiles for tests. It shares no layout with package hkx.
package hkxtest

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/game"
)

// File describes a packfile.
type File struct {
	Game     game.Game // Skyrim gives 32 bits, Fallout 4 its own classes, and any other those of Special Edition
	Skeleton []Bone
	Clip     *Clip
	Others   []string // the classes of objects without content
}

// Bone is one bone of a skeleton.
type Bone struct {
	Name   string
	Parent int16
	Rest   Key
}

// Key is a transform. A zero rotation or scale stands for the identity.
type Key struct {
	Translation mgl32.Vec3
	Rotation    mgl32.Quat
	Scale       float32
}

// Clip is an animation of 30 frames a second.
type Clip struct {
	Frames      [][]Key // each has one key for each track
	TrackNames  []string
	Skeleton    string  // that the binding names; "" means "Root"
	Bones       []int16 // of the binding
	Additive    bool
	Annotations []Annotation
	// RotationBits is 40, 48 or 128 for a clip of linear splines, and 0 for an uncompressed one.
	RotationBits int
	BlockFrames  int // 0 means 256
}

// Annotation marks a moment of a clip.
type Annotation struct {
	Time float32
	Text string
}

func (k Key) rotation() mgl32.Vec4 {
	if k.Rotation == (mgl32.Quat{}) {
		return mgl32.Vec4{3: 1}
	}
	return k.Rotation.V.Vec4(k.Rotation.W)
}

func (k Key) scale() mgl32.Vec3 {
	if k.Scale == 0 {
		return mgl32.Vec3{1, 1, 1}
	}
	return mgl32.Vec3{k.Scale, k.Scale, k.Scale}
}

// Bytes returns the packfile.
func (f File) Bytes() []byte {
	w := &writer{pointerSize: 8, fallout: f.Game == game.Fallout4}
	if f.Game == game.Skyrim {
		w.pointerSize = 4
	}
	w.object("hkRootLevelContainer", func() { w.array(0, nil) })
	if f.Skeleton != nil {
		w.object("hkaSkeleton", func() { w.skeleton(f.Skeleton) })
	}
	if f.Clip != nil {
		w.clip(f.Clip)
	}
	for _, class := range f.Others {
		w.object(class, w.base)
	}
	return w.packfile()
}

func (w *writer) key(k Key) { w.put(k.Translation.Vec4(0), k.rotation(), k.scale().Vec4(0)) }

func (w *writer) skeleton(bones []Bone) {
	w.base()
	w.text(bones[0].Name)
	w.array(len(bones), func(i int) { w.put(bones[i].Parent) })
	w.array(len(bones), func(i int) {
		w.text(bones[i].Name)
		w.put(make([]byte, w.pointerSize))
	})
	w.array(len(bones), func(i int) { w.key(bones[i].Rest) })
	w.emptyArrays(3)
	if w.fallout {
		w.emptyArrays(1)
	}
}

func (w *writer) clip(c *Clip) {
	class, members := "hkaSplineCompressedAnimation", w.splines
	if c.RotationBits == 0 {
		class, members = "hkaInterleavedUncompressedAnimation", w.interleaved
	}
	tracks := len(c.Frames[0])
	animation := w.object(class, func() {
		w.base()
		w.put(int32(0), float32(len(c.Frames)-1)/30, int32(tracks), int32(0))
		w.pointer()
		w.array(tracks, func(i int) { w.annotationTrack(c, i) })
		members(c)
	})
	w.object("hkaAnimationBinding", func() {
		w.base()
		w.text(cmp.Or(c.Skeleton, "Root"))
		w.global = append(w.global, w.pointer(), dataSection, animation)
		w.array(len(c.Bones), func(i int) { w.put(c.Bones[i]) })
		w.emptyArrays(1)
		if w.fallout {
			w.emptyArrays(1)
		}
		w.put(c.Additive)
	})
}

func (w *writer) annotationTrack(c *Clip, track int) {
	if track < len(c.TrackNames) {
		w.text(c.TrackNames[track])
	} else {
		w.pointer()
	}
	if track > 0 {
		w.emptyArrays(1)
		return
	}
	w.array(len(c.Annotations), func(i int) {
		w.put(c.Annotations[i].Time)
		w.text(c.Annotations[i].Text)
	})
}

func (w *writer) interleaved(c *Clip) {
	tracks := len(c.Frames[0])
	w.array(len(c.Frames)*tracks, func(i int) { w.key(c.Frames[i/tracks][i%tracks]) })
	w.emptyArrays(1)
}

func (w *writer) splines(c *Clip) {
	perBlock := 256
	if c.BlockFrames > 0 {
		perBlock = c.BlockFrames
	}
	var blocks writer
	var starts []uint32
	for first := 0; first == 0 || first < len(c.Frames)-1; first += perBlock - 1 {
		starts = append(starts, uint32(len(blocks.data)))
		blocks.block(c.Frames[first:min(first+perBlock, len(c.Frames))], c.RotationBits)
	}
	seconds := float32(perBlock-1) / 30
	w.put(int32(len(c.Frames)), int32(len(starts)), int32(perBlock), int32(4*len(c.Frames[0])))
	w.put(seconds, 1/seconds, float32(1.0/30))
	w.array(len(starts), func(i int) { w.put(starts[i]) })
	w.emptyArrays(3)
	w.array(len(blocks.data), func(i int) { w.put(blocks.data[i]) })
	w.put(int32(0))
}

// block writes translations and rotations as splines through every frame, and the scales of the first frame.
func (w *writer) block(frames [][]Key, rotationBits int) {
	packing := map[int]struct{ code, alignment uint8 }{40: {1, 1}, 48: {2, 2}, 128: {5, 4}}[rotationBits]
	for range frames[0] {
		w.put([4]uint8{1 | packing.code<<2, 0x70, 0xF0, 0x07})
	}
	for track := range frames[0] {
		w.knots(len(frames), 4)
		w.translations(frames, track)
		w.knots(len(frames), int(packing.alignment))
		for _, frame := range frames {
			w.rotation(frame[track].rotation(), rotationBits)
		}
		w.pad(4, 0)
		w.put(frames[0][track].scale())
	}
	w.pad(16, 0)
}

func (w *writer) knots(points, alignment int) {
	w.put(uint16(points-1), uint8(1), uint8(0))
	for i := range points {
		w.put(uint8(i))
	}
	w.put(uint8(points - 1))
	w.pad(alignment, 0)
}

func (w *writer) translations(frames [][]Key, track int) {
	low, high := frames[0][track].Translation, frames[0][track].Translation
	for axis := range low {
		for _, frame := range frames {
			value := frame[track].Translation[axis]
			low[axis], high[axis] = min(low[axis], value), max(high[axis], value)
		}
		w.put(low[axis], high[axis])
	}
	for _, frame := range frames {
		for axis, value := range frame[track].Translation {
			w.put(uint16((value-low[axis])/max(high[axis]-low[axis], 1e-9)*0xFFFF + 0.5))
		}
	}
	w.pad(4, 0)
}

func (w *writer) rotation(v mgl32.Vec4, bits int) {
	if bits == 128 {
		w.put(v)
		return
	}
	var largest, negative uint64
	for i := range v {
		if mgl32.Abs(v[i]) > mgl32.Abs(v[largest]) {
			largest = uint64(i)
		}
	}
	if v[largest] < 0 {
		negative = 1
	}
	zero, step, packed := 2047.0, 12, largest<<36|negative<<38
	if bits == 48 {
		zero, step, packed = 16383, 16, largest&1<<15|largest>>1<<31|negative<<47
	}
	for i, value := range append(v[:largest:largest], v[largest+1:]...) {
		packed |= uint64(math.Round(zero+zero*math.Sqrt2*float64(value))) << (step * i)
	}
	w.put(binary.LittleEndian.AppendUint64(nil, packed)[:bits/8])
}
