package bsa

import "strings"

var contentByFolder = map[string]Content{
	"meshes": ContentMeshes, "textures": ContentTextures, "sound": ContentSounds | ContentVoices,
}

var contentByExtension = map[string]Content{
	".nif": ContentMeshes, ".kf": ContentMeshes, ".kfm": ContentMeshes, ".hkx": ContentMeshes,
	".bto": ContentMeshes, ".btr": ContentMeshes, ".btt": ContentMeshes, ".lod": ContentMeshes, ".dtl": ContentMeshes,
	".dds": ContentTextures,
	".xml": ContentMenus | ContentMisc,
	".wav": ContentSounds, ".xwm": ContentSounds, ".wem": ContentSounds, ".fuz": ContentSounds | ContentVoices,
	".lip": ContentVoices, ".mp3": ContentVoices, ".ogg": ContentVoices,
	".sdp": ContentShaders, ".txt": ContentShaders, ".htm": ContentShaders, ".bat": ContentShaders,
	".scc": ContentShaders,
	".spt": ContentTrees,
	".fnt": ContentFonts, ".tex": ContentFonts,
}

func (f *source) content() Content {
	if top, _, ok := strings.Cut(f.key, `\`); ok && contentByFolder[top] != 0 {
		return contentByFolder[top]
	}
	if _, extension := splitExtension(f.key); contentByExtension[extension] != 0 {
		return contentByExtension[extension]
	}
	return ContentMisc
}

// isAudio reports whether the game streams the file, which it cannot do from compressed data.
func (f *source) isAudio() bool {
	_, extension := splitExtension(f.key)
	return (f.content()|contentByExtension[extension])&(ContentSounds|ContentVoices) != 0
}

// isStringTable reports whether the file holds a plugin's text, which the games cannot read from compressed data.
func (f *source) isStringTable() bool {
	_, extension := splitExtension(f.key)
	return extension == ".strings" || extension == ".dlstrings" || extension == ".ilstrings"
}
