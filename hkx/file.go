package hkx

import (
	"errors"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/diag"
)

// File is a decoded packfile.
type File struct {
	Header Header
	// Objects lists every object in the file's order, whether or not its class is decoded.
	Objects []Object
	// Skeletons are in the file's order. An actor's file has the one that clips move, and then that of its ragdoll.
	Skeletons []*Skeleton
	Clips     []*Clip
	Warnings  []diag.Warning
}

// Header says what wrote a packfile, and for which kind of machine.
type Header struct {
	Version     int    // of the container: 8 in Skyrim, 11 in Fallout 4
	Havok       string // the release whose classes the file holds, such as "hk_2010.2.0-r1"
	PointerSize int    // in bytes: 4 in Skyrim, 8 in Special Edition and Fallout 4
	BigEndian   bool
}

// Object is one instance of a Havok class.
type Object struct {
	Class  string
	Offset int64
}

// Classes returns how many objects each class has.
func (f *File) Classes() map[string]int {
	counts := map[string]int{}
	for _, object := range f.Objects {
		counts[object.Class]++
	}
	return counts
}

// ErrNoClip is the error of [File.FirstClip] for a file without animations.
var ErrNoClip = errors.New("it holds no animation")

// FirstClip returns the first clip; the games' files have one at most. If the file's animation is of a class that is
// not decoded, the error matches [errors.ErrUnsupported].
func (f *File) FirstClip() (*Clip, error) {
	if len(f.Clips) > 0 {
		return f.Clips[0], nil
	}
	for _, object := range f.Objects {
		if strings.HasPrefix(object.Class, "hka") && strings.HasSuffix(object.Class, "Animation") {
			return nil, diag.Unsupportedf("an animation of the class %q in %q", object.Class, f.Header.Havok)
		}
	}
	return nil, ErrNoClip
}

// Skeleton is a hierarchy of bones, to which clips refer by number.
type Skeleton struct {
	Name  string
	Bones []Bone
}

// Bone is one joint of a skeleton.
type Bone struct {
	Name   string
	Parent int // the number of another bone, or -1
	Rest   Transform
}

// Transform places a bone relative to its parent: it scales, then rotates, then translates.
type Transform struct {
	Translation mgl32.Vec3
	Rotation    mgl32.Quat
	Scale       mgl32.Vec3
}

// Clip is one animation. It has a track for each bone that it moves, and frames that are evenly spread over its
// duration.
type Clip struct {
	Class    string  // such as "hkaSplineCompressedAnimation"
	Duration float32 // in seconds
	Frames   int
	Tracks   int
	// FloatTracks counts the tracks that drive a number instead of a bone. Their values are not decoded.
	FloatTracks int
	// Blocks counts the runs of frames that are compressed on their own. It is 0 in an uncompressed clip.
	Blocks int
	// TrackNames has the name of each track's bone, if the exporter kept any. It is nil otherwise.
	TrackNames  []string
	Annotations []Annotation
	// Binding is the zero value if the file has none for the clip.
	Binding Binding

	blocks      [][]track   // of a compressed clip
	blockFrames int         // from the first frame of one block to that of the next
	transforms  []Transform // of an uncompressed clip, frame after frame
}

// Annotation marks a moment of a clip, such as a footfall.
type Annotation struct {
	Track int
	Time  float32
	Text  string
}

// Binding ties a clip's tracks to the bones of a skeleton, which lies in another file as a rule.
type Binding struct {
	Skeleton string // the name of the skeleton that the clip was made for
	// Bones has the number of each track's bone. If it is empty, each track moves the bone of its own number.
	Bones []int
	// Additive says that the clip holds differences, to be laid over another pose.
	Additive bool
}

// Bone returns the number of the bone that a track moves, or a negative one if it moves none.
func (b *Binding) Bone(track int) int {
	switch {
	case len(b.Bones) == 0:
		return track
	case track < 0 || track >= len(b.Bones):
		return -1
	}
	return b.Bones[track]
}

// Time returns the moment of a frame, in seconds.
func (c *Clip) Time(frame int) float32 {
	if c.Frames < 2 {
		return 0
	}
	return float32(float64(c.Duration) * float64(frame) / float64(c.Frames-1))
}

// Pose returns the transform of each track at a frame, which counts from 0. It is nil if there is no such frame.
func (c *Clip) Pose(frame int) []Transform {
	if frame < 0 || frame >= c.Frames {
		return nil
	}
	pose := make([]Transform, c.Tracks)
	for track := range pose {
		pose[track] = c.At(track, frame)
	}
	return pose
}

// At returns the transform of one track at one frame. The clip must have both.
func (c *Clip) At(track, frame int) Transform {
	if len(c.blocks) == 0 {
		return c.transforms[frame*c.Tracks:][:c.Tracks][track]
	}
	// Neighbouring blocks share a frame: the last of one is the first of the next.
	block := min(frame/c.blockFrames, len(c.blocks)-1)
	return c.blocks[block][track].at(frame - block*c.blockFrames)
}
