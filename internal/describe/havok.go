package describe

import (
	"context"

	"github.com/byrokit/byrokit/hkx"
	"github.com/byrokit/byrokit/internal/source"
)

type havokBody struct {
	Havok       string         `json:"havok"`
	PointerSize int            `json:"pointer_size"`
	Classes     map[string]int `json:"classes"`
	Skeleton    *havokSkeleton `json:"skeleton,omitempty"`
	Animation   *havokClip     `json:"animation,omitempty"`
}

type havokSkeleton struct {
	Name    string   `json:"name"`
	Bones   []string `json:"bones"`
	Parents []int    `json:"parents"`
}

type havokClip struct {
	Duration     factFloat `json:"duration"`
	Frames       int       `json:"frames"`
	Tracks       int       `json:"tracks"`
	Blocks       int       `json:"blocks"`
	TrackNames   []string  `json:"track_names"`
	TrackToBone  []int     `json:"track_to_bone"`
	SkeletonName string    `json:"skeleton_name"`
	Additive     bool      `json:"additive"`
	Annotations  [][2]any  `json:"annotations"`
}

// Havok describes a Havok packfile, with its first skeleton and its first clip.
func Havok(_ context.Context, f *source.File) (any, error) {
	file, err := source.Parse(f, hkx.Parse)
	if err != nil {
		return nil, err
	}
	body := havokBody{Havok: Text(file.Header.Havok), PointerSize: file.Header.PointerSize, Classes: map[string]int{}}
	for class, count := range file.Classes() {
		body.Classes[Text(class)] = count
	}
	if len(file.Skeletons) > 0 {
		body.Skeleton = describeSkeleton(file.Skeletons[0])
	}
	if len(file.Clips) > 0 {
		body.Animation = describeClip(file.Clips[0])
	}
	return body, nil
}

func describeSkeleton(s *hkx.Skeleton) *havokSkeleton {
	facts := &havokSkeleton{Name: Text(s.Name), Bones: []string{}, Parents: []int{}}
	for _, bone := range s.Bones {
		facts.Bones = append(facts.Bones, Text(bone.Name))
		facts.Parents = append(facts.Parents, bone.Parent)
	}
	return facts
}

func describeClip(c *hkx.Clip) *havokClip {
	facts := &havokClip{
		Duration: factFloat(c.Duration), Frames: c.Frames, Tracks: c.Tracks, Blocks: c.Blocks,
		TrackNames:   scriptNames(c.TrackNames),
		TrackToBone:  append([]int{}, c.Binding.Bones...),
		SkeletonName: Text(c.Binding.Skeleton),
		Additive:     c.Binding.Additive,
		Annotations:  [][2]any{},
	}
	for _, annotation := range c.Annotations {
		facts.Annotations = append(facts.Annotations, [2]any{factFloat(annotation.Time), Text(annotation.Text)})
	}
	return facts
}
