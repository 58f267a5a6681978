package hkx

import (
	"strings"

	"github.com/byrokit/byrokit/field"
)

// classes holds the layout of each class that is decoded.
var classes = map[string]func(*decoder){
	"hkRootLevelContainer":                (*decoder).rootContainer,
	"hkaAnimationContainer":               (*decoder).animationContainer,
	"hkaSkeleton":                         (*decoder).skeleton,
	"hkaAnimationBinding":                 (*decoder).binding,
	"hkaDefaultAnimatedReferenceFrame":    (*decoder).referenceFrame,
	"hkaInterleavedUncompressedAnimation": (*decoder).uncompressedClip,
	"hkaSplineCompressedAnimation":        (*decoder).splineClip,
}

// typesSection describes the classes themselves, in the few files that fill it.
const typesSection = "__types__"

func (d *decoder) objects() {
	h := &d.file.Header
	d.partitions = strings.HasPrefix(h.Havok, "hk_2014.")
	known := (d.partitions || strings.HasPrefix(h.Havok, "hk_2010.")) && !h.BigEndian && !d.reusesPadding
	if !known {
		d.warnings.Addf(WarnUnknownLayout, 0,
			"the classes of %q are not laid out as in the games for Windows, so its objects are only listed", h.Havok)
	}
	for _, s := range d.sections {
		if s.name != typesSection {
			d.file.Objects = append(d.file.Objects, s.objects...)
		}
	}
	d.clipAt = map[int64]*Clip{}
	for _, object := range d.file.Objects {
		if layout := classes[object.Class]; known && layout != nil {
			d.What = object.Class
			d.follow(object.Offset, func() { layout(d) })
		}
	}
	d.bindClips()
}

// referencedObject reads what most classes begin with, and a loader fills in.
func (d *decoder) referencedObject() {
	d.pointer("virtual_table", field.Unused)
	d.Unused("size_and_references", d.file.Header.PointerSize)
}

func (d *decoder) rootContainer() {
	d.structs("named_variants", func() {
		d.text("name")
		d.text("class_name")
		d.reference("variant")
	})
}

func (d *decoder) animationContainer() {
	d.referencedObject()
	for _, name := range []string{"skeletons", "animations", "bindings", "attachments", "skins"} {
		array(d, name, d.file.Header.PointerSize, func() int64 { return d.reference("") })
	}
}

func (d *decoder) skeleton() {
	d.referencedObject()
	s := &Skeleton{Name: d.text("name")}
	parents := d.indexes("parent_indices")
	d.structs("bones", func() {
		s.Bones = append(s.Bones, Bone{Name: d.text("name")})
		d.Field("lock_translation").U8()
	})
	pose := array(d, "reference_pose", transformSize, d.transform)
	d.floats("reference_floats")
	array(d, "float_slots", d.file.Header.PointerSize, func() string { return d.text("") })
	d.structs("local_frames", func() {
		d.reference("local_frame")
		d.Field("bone_index").I16()
	})
	if d.partitions {
		d.structs("partitions", func() {
			d.text("name")
			d.Field("start_bone_index").I16()
			d.Field("bone_count").I16()
		})
	}
	d.addSkeleton(s, parents, pose)
}

func (d *decoder) addSkeleton(s *Skeleton, parents []int, pose []Transform) {
	if len(parents) != len(s.Bones) || len(pose) != len(s.Bones) {
		d.corrupt(d.origin, "%d bones have %d parents and %d transforms", len(s.Bones), len(parents), len(pose))
		return
	}
	for i, parent := range parents {
		if parent < -1 || parent >= len(s.Bones) || parent == i {
			d.corrupt(d.origin, "bone %d of %d has the parent %d", i, len(s.Bones), parent)
			return
		}
		s.Bones[i].Parent, s.Bones[i].Rest = parent, pose[i]
	}
	d.file.Skeletons = append(d.file.Skeletons, s)
}

// boundClip is a binding whose clip may not have been read yet.
type boundClip struct {
	Binding
	offset, clip int64
}

func (d *decoder) binding() {
	b := boundClip{offset: d.origin}
	d.referencedObject()
	b.Skeleton = d.text("original_skeleton_name")
	b.clip = d.reference("animation")
	b.Bones = d.indexes("transform_track_to_bone_indices")
	d.indexes("float_track_to_float_slot_indices")
	if d.partitions {
		d.indexes("partition_indices")
	}
	b.Additive = d.Field("blend_hint").U8() != 0
	if b.Additive {
		d.Means(func() string { return "additive" })
	}
	d.bindings = append(d.bindings, b)
}

func (d *decoder) bindClips() {
	for _, b := range d.bindings {
		clip := d.clipAt[b.clip]
		if clip == nil {
			continue
		}
		clip.Binding = b.Binding
		if len(b.Bones) > 0 && len(b.Bones) != clip.Tracks {
			d.warnings.Addf(WarnBinding, b.offset, "a binding has %d bones for %d tracks", len(b.Bones), clip.Tracks)
		}
	}
}

// referenceFrame reads the movement over the ground that an exporter has taken out of a clip.
func (d *decoder) referenceFrame() {
	d.referencedObject()
	if d.partitions {
		d.Unused("frame_type", 1)
	}
	d.align("padding", 16)
	d.vector("up")
	d.vector("forward")
	d.finite("duration")
	array(d, "reference_frame_samples", 16, func() [4]float32 { return d.fourFloats("") })
}

// clip reads the members that every kind of animation begins with.
func (d *decoder) clip() *Clip {
	c := &Clip{Class: d.classAt[d.origin]}
	d.referencedObject()
	d.Field("type").I32()
	c.Duration = d.finite("duration")
	if c.Duration < 0 {
		d.corrupt(d.Offset()-4, "the duration is %v", c.Duration)
	}
	c.Tracks = d.count("transform_track_count")
	c.FloatTracks = d.count("float_track_count")
	d.reference("extracted_motion")
	d.annotationTracks(c)
	d.clipAt[d.origin] = c
	d.file.Clips = append(d.file.Clips, c)
	return c
}

func (d *decoder) annotationTracks(c *Clip) {
	var names []string
	d.structs("annotation_tracks", func() {
		track := len(names)
		names = append(names, d.text("track_name"))
		if names[track] != "" {
			c.TrackNames = names
		}
		d.structs("annotations", func() {
			annotation := Annotation{Track: track, Time: d.finite("time"), Text: d.text("text")}
			c.Annotations = append(c.Annotations, annotation)
		})
	})
	if c.TrackNames != nil {
		c.TrackNames = names
	}
}

func (d *decoder) uncompressedClip() {
	c := d.clip()
	c.transforms = array(d, "transforms", transformSize, d.transform)
	d.floats("floats")
	if c.Tracks > 0 {
		c.Frames = len(c.transforms) / c.Tracks
	}
	if c.Frames*c.Tracks != len(c.transforms) || c.Tracks > len(c.transforms) {
		d.corrupt(d.origin, "%d transforms are no whole frames of %d tracks", len(c.transforms), c.Tracks)
	}
}
