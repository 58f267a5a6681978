package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/facegen"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/hkx"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/scene"
)

// poseFlags are the flags that animate a model before it is written.
type poseFlags struct {
	skeleton, morphs string // of export alone
	anim, sequence   string
	time             *time.Duration
}

func timeFlag(command *cobra.Command, to **time.Duration) {
	typedFlag(command, to, "time", "show the pose after `SECONDS` of animation", parseSeconds)
}

func parseSeconds(given string) (*time.Duration, error) {
	const longest = 1e9
	seconds, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(given), "s"), 64)
	if err != nil || !(seconds >= 0 && seconds <= longest) {
		return nil, errors.New("want a number of seconds from 0 to a billion, such as 0.5")
	}
	return new(time.Duration(seconds * float64(time.Second))), nil
}

func (f *poseFlags) add(command *cobra.Command) {
	command.Flags().StringVar(&f.anim, "anim", "",
		"play the animation in `FILE`, a .kf or .hkx on disk or in the Data folder")
	command.Flags().StringVar(&f.sequence, "sequence", "",
		"pose by the sequence with this `NAME` (default: Idle, or else the first)")
	timeFlag(command, &f.time)
}

func (f *poseFlags) addMeshFlags(command *cobra.Command) {
	command.Flags().StringVar(&f.skeleton, "skeleton", "",
		"bind the mesh to the skeleton in `FILE`, a .nif or .hkx on disk or in the Data folder")
	command.Flags().StringVar(&f.morphs, "morphs", "",
		"add the morphs of the FaceGen `FILE` (default: the .tri beside the mesh)")
}

func (f *poseFlags) given() bool { return *f != poseFlags{} }

// withAsset calls use with the bytes of a file on disk or, failing that, in the Data folder. Errors name the file.
func withAsset(name string, files *datadir.FS, use func(data []byte) error) error {
	in, closer, err := openFile([]string{name}, format.Options{})
	var data []byte
	if err == nil {
		defer closer.Close()
		data, err = in.Bytes()
	} else if inData, found := files.Mesh(name); found {
		data, err = readAsset(files, inData)
	} else {
		return err
	}
	if err == nil {
		err = use(data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func readAsset(files fs.FS, name string) ([]byte, error) {
	if info, err := fs.Stat(files, name); err == nil && info.Size() > limit.WholeFile {
		return nil, diag.Unsupportedf("a file of more than %d MiB", limit.WholeFile>>20)
	}
	return fs.ReadFile(files, name)
}

// rigged returns a mesh with its morphs, on the skeleton that the flags name.
func (a *app) rigged(model *scene.Model, in *format.File, flags *exportFlags, files *datadir.FS) (*scene.Model, error) {
	f, page := &flags.pose, flags.install.opts.CodePage
	addMorphs := func(data []byte) error {
		tri, err := facegen.ParseTRI(data)
		if err != nil {
			return err
		}
		var shapes int
		model, shapes = model.WithMorphs(tri, scene.MorphOptions{CodePage: page})
		if shapes == 0 {
			return fmt.Errorf("it has %d vertices, and no shape has as many", len(tri.Positions))
		}
		return nil
	}
	if f.morphs != "" {
		if err := withAsset(f.morphs, files, addMorphs); err != nil {
			return nil, err
		}
	} else if beside := triBeside(in, files); beside != "" && flags.out.format() == asGLB {
		// BodySlide keeps its own kind of .tri beside clothes.
		if err := withAsset(beside, files, addMorphs); err != nil && !errors.Is(err, errors.ErrUnsupported) {
			a.notef("%v; going on without its morphs", err)
		}
	}
	if f.skeleton == "" {
		return model, nil
	}
	err := withAsset(f.skeleton, files, func(data []byte) error {
		skeleton, err := parseSkeleton(data, scene.ModelOptions{
			Name: filepath.Base(f.skeleton), Files: files, CodePage: page,
		})
		switch {
		case err != nil:
		case onlyClips(skeleton):
			return errors.New("it is an animation and not a skeleton; name it with --anim")
		case onlyClips(model):
			model = skeleton.WithClips(model.Clips)
		default:
			model = scene.Assemble(model.Name, skeleton, model)
			if hkx.Sniff(data) != "" && hasWarning(model, scene.WarnMissingBone) {
				a.notef("a Havok skeleton has only the bones that clips move, so an animation can tear the mesh; " +
					"name the skeleton's .nif, with the .hkx beside it")
			}
		}
		return err
	})
	return model, err
}

// parseSkeleton returns the model of a .nif or .hkx file.
func parseSkeleton(data []byte, options scene.ModelOptions) (*scene.Model, error) {
	if hkx.Sniff(data) != "" {
		skeleton, err := scene.ParseHavokSkeleton(data)
		if err != nil {
			return nil, err
		}
		return scene.ModelFromHavok(skeleton, options)
	}
	file, err := nif.Parse(data)
	if err != nil {
		return nil, err
	}
	return scene.ModelFromNIF(file, options)
}

// onlyClips reports whether a model is that of a .kf file, which has no nodes of its own.
func onlyClips(model *scene.Model) bool {
	return len(model.Clips.Sequences) > 0 && (len(model.Nodes) == 0 || model.Nodes[0].Block < 0)
}

// triBeside returns the name of the .tri file that has the input's name, if there is one.
func triBeside(in *format.File, files *datadir.FS) string {
	name := strings.TrimSuffix(in.Name(), path.Ext(in.Name())) + ".tri"
	if in.Entry == "" {
		if found, err := existing(name); err == nil {
			return found
		}
	} else if files.Has(name) {
		return name
	}
	return ""
}

// animated returns the model with the clips of --anim, posed if the flags ask for a pose or the picture needs one.
func (f *poseFlags) animated(model *scene.Model, source clipSource, picture bool) (*scene.Model, error) {
	chosen := model.Clips.Sequence(scene.IdleSequence)
	if f.anim != "" {
		clips, err := source.read()
		if err != nil {
			return nil, err
		}
		model, chosen = model.WithClips(clips), clips.Sequence(scene.IdleSequence)
	}
	if f.sequence != "" {
		chosen = model.Clips.Sequence(f.sequence)
		if chosen == nil {
			names := []string{}
			for _, clip := range model.Clips.Sequences {
				names = append(names, strconv.Quote(clip.Name))
			}
			return nil, usagef("no sequence is named %q; there are: %s", f.sequence, cmp.Or(joined(names), "none"))
		}
	} else if chosen == nil && len(model.Clips.Sequences) > 0 {
		chosen = model.Clips.Sequences[0]
	}
	if f.time != nil {
		return model.Posed(chosen, float32(f.time.Seconds())), nil
	}
	if f.sequence != "" || picture && f.anim != "" {
		return model.Posed(chosen, 0), nil
	}
	return model, nil
}

// posedMesh applies the flags of export to its input.
func (a *app) posedMesh(
	model *scene.Model, in *format.File, flags *exportFlags, files *datadir.FS,
) (*scene.Model, error) {
	picture := flags.out.format() == asPNG
	havok := in.Format == format.Havok
	if picture && (onlyClips(model) || havok && len(model.Clips.Sequences) > 0) {
		flags.pose.time = cmp.Or(flags.pose.time, new(time.Duration))
	}
	if picture && onlyClips(model) && flags.pose.skeleton == "" {
		a.notef("an animation has no shapes; name its skeleton with --skeleton")
	}
	model, err := a.rigged(model, in, flags, files)
	if err == nil {
		skeleton := cmp.Or(flags.pose.skeleton, in.Name())
		source := clipSource{flags.pose.anim, skeleton, files, flags.install.opts.CodePage}
		model, err = flags.pose.animated(model, source, picture)
	}
	if err != nil {
		return nil, err
	}
	if flags.pose.skeleton == "" {
		a.noteLackOfSkeleton(model)
	}
	if flags.pose.time != nil && len(model.Clips.Sequences)+len(model.Clips.Ambient) == 0 {
		a.notef("the mesh has no animation, so --time changes nothing; name one with --anim")
	}
	bare := !slices.ContainsFunc(model.Nodes, func(n scene.Node) bool { return n.Mesh != nil })
	if picture && (flags.pose.given() || havok) && (bare || onlyHidden(model)) {
		return model.WithBoneShapes(), nil
	}
	if picture && bare {
		return a.drawnIfSkeleton(model), nil
	}
	return model, nil
}

// drawnIfSkeleton gives shapes to the nodes of a model that has none, if they are bones. A light or an effect has only
// a few nodes, and a Starfield mesh whose geometry is missing has shapes that were left out.
func (a *app) drawnIfSkeleton(model *scene.Model) *scene.Model {
	const fewestBones = 8
	drawn := model.WithBoneShapes()
	if len(drawn.Nodes)-len(model.Nodes) < fewestBones || hasWarning(model, scene.WarnExternalGeometry) {
		return model
	}
	a.notef("the mesh has no shapes, so its nodes are drawn as bones")
	return drawn
}

func hasWarning(model *scene.Model, code diag.Code) bool {
	return slices.ContainsFunc(model.Warnings, func(w diag.Warning) bool { return w.Code == code })
}

// noteLackOfSkeleton says so if a skinned mesh would look better on a skeleton.
func (a *app) noteLackOfSkeleton(model *scene.Model) {
	var skinned, onlyNamed bool
	for _, node := range model.Nodes {
		if node.Skin != nil {
			skinned = true
			onlyNamed = onlyNamed || model.Nodes[node.Skin.Bones[0].Node].Block < 0
		}
	}
	if skinned && hasWarning(model, scene.WarnClipUnbound) {
		a.notef("a mesh without its whole skeleton is torn apart by an animation; name one with --skeleton")
	} else if onlyNamed {
		a.notef("the mesh only names its bones, so it may lie on its side; name a skeleton with --skeleton")
	}
}
