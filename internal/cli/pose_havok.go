package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/hkx"
	"github.com/byrokit/byrokit/scene"
)

// clipSource is a file of animations, and the mesh whose bones they are to move. Each is named as --anim is: on disk,
// or else in the Data folder.
type clipSource struct {
	name, skeleton string
	files          *datadir.FS
	page           codepage.CodePage
}

// read returns the clips of the file, of which there is at least one.
func (s clipSource) read() (clips scene.Clips, err error) {
	err = withAsset(s.name, s.files, func(data []byte) error {
		clips, _, err = s.parse(data)
		return err
	})
	return clips, err
}

// parse returns the clips in the file's bytes and, if they are Havok's, the skeleton that was found for them.
func (s clipSource) parse(data []byte) (clips scene.Clips, skeleton *hkx.Skeleton, err error) {
	if hkx.Sniff(data) == hkx.Packfile {
		skeleton, err = s.havokSkeleton()
		if err != nil {
			return clips, nil, err
		}
	}
	base := path.Base(strings.ReplaceAll(s.name, `\`, "/"))
	clips, err = scene.ParseClips(data, scene.ClipOptions{
		CodePage: s.page, Name: strings.TrimSuffix(base, path.Ext(base)), Skeleton: skeleton,
	})
	switch {
	case errors.Is(err, scene.ErrNeedsSkeleton) && s.skeleton == "":
		err = fmt.Errorf(`%w, and no "character assets" folder above the clip has it; name it with --skeleton`, err)
	case errors.Is(err, scene.ErrNeedsSkeleton):
		err = fmt.Errorf(`%w, and no skeleton.hkx lies beside %s or in a "character assets" folder above the clip, `+
			"on disk or in the install", err, s.skeleton)
	case err == nil && len(clips.Sequences)+len(clips.Ambient) == 0:
		err = errors.New("it holds no animation")
	}
	return clips, skeleton, err
}

// havokSkeleton returns the skeleton that lies beside the mesh or, failing that, above the clip. It is nil if there
// is none.
func (s clipSource) havokSkeleton() (*hkx.Skeleton, error) {
	skeleton, err := s.skeletonNear(s.skeleton, scene.HavokSkeletonBeside)
	if skeleton != nil || err != nil {
		return skeleton, err
	}
	return s.skeletonNear(s.name, scene.HavokSkeletonFor)
}

// skeletonNear looks from a file on disk, and then from the same place in the Data folder, since a mod often
// replaces a skeleton's mesh and leaves the .hkx file to the game.
func (s clipSource) skeletonNear(name string, find func(fs.FS, string) string) (*hkx.Skeleton, error) {
	if name == "" {
		return nil, nil
	}
	place, _ := s.files.Mesh(name)
	homes := []*datadir.FS{s.files}
	if onDisk, err := existing(name); err == nil {
		var own *datadir.FS
		own, place, err = openHome(onDisk, s.page)
		if err != nil {
			return nil, err
		}
		defer own.Close()
		homes = []*datadir.FS{own, s.files}
	}
	for _, home := range homes {
		if found := find(home, place); found != "" {
			return readHavokSkeleton(home, found)
		}
	}
	return nil, nil
}

// openHome returns the Data folder that a loose file belongs to, and the file's path in it.
func openHome(name string, page codepage.CodePage) (home *datadir.FS, place string, err error) {
	name, err = filepath.Abs(name)
	if err != nil {
		return nil, "", err
	}
	folder := datadir.FolderOf(name)
	place, err = filepath.Rel(folder, name)
	if err != nil {
		return nil, "", err
	}
	home, err = datadir.OpenFolder(folder, datadir.FolderOptions{CodePage: page})
	return home, filepath.ToSlash(place), err
}

func readHavokSkeleton(files fs.FS, name string) (skeleton *hkx.Skeleton, err error) {
	data, err := readAsset(files, name)
	if err == nil {
		skeleton, err = scene.ParseHavokSkeleton(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return skeleton, nil
}

// havokModel returns a Havok file as a model: a skeleton as its bones, and a clip on the bones that were found for it,
// unless the source names a skeleton.
func havokModel(data []byte, source clipSource, options scene.ModelOptions) (*scene.Model, error) {
	clips, skeleton, err := source.parse(data)
	if errors.Is(err, hkx.ErrNoClip) {
		skeleton, err = scene.ParseHavokSkeleton(data)
		if err != nil {
			return nil, errors.New("it holds neither a skeleton nor an animation; 'byrokit dump' lists its classes")
		}
	} else if err != nil {
		return nil, err
	} else if skeleton == nil || source.skeleton != "" {
		return scene.ModelFromClips(clips, options), nil
	}
	model, err := scene.ModelFromHavok(skeleton, options)
	if err != nil {
		return nil, err
	}
	return model.WithClips(clips), nil
}
