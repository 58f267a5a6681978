package gltf

// Ref returns a pointer to an index, for the fields that can be absent.
func Ref(index int) *int { return &index }

// Node is a place in the scene.
type Node struct {
	Name        string          `json:"name,omitempty"`
	Children    []int           `json:"children,omitempty"`
	Translation [3]float32      `json:"translation,omitzero"`
	Rotation    *[4]float32     `json:"rotation,omitempty"` // x, y, z, w
	Scale       *[3]float32     `json:"scale,omitempty"`
	Mesh        *int            `json:"mesh,omitempty"`
	Skin        *int            `json:"skin,omitempty"`
	Weights     []float32       `json:"weights,omitempty"`
	Extensions  *NodeExtensions `json:"extensions,omitempty"`
}

// NodeExtensions attaches a light to a node.
type NodeExtensions struct {
	Lights struct {
		Light int `json:"light"`
	} `json:"KHR_lights_punctual"`
}

// Light is a light of KHR_lights_punctual. It shines along its node's -Z.
type Light struct {
	Name      string     `json:"name,omitempty"`
	Type      string     `json:"type"` // "point", "spot" or "directional"
	Color     [3]float32 `json:"color"`
	Intensity float32    `json:"intensity"`
	Range     float32    `json:"range,omitempty"`
	Spot      *Spot      `json:"spot,omitempty"`
}

// Spot is the cone of a spot light.
type Spot struct {
	OuterConeAngle float32 `json:"outerConeAngle"`
}

// Mesh is geometry with its materials.
type Mesh struct {
	Name       string      `json:"name,omitempty"`
	Primitives []Primitive `json:"primitives"`
	Extras     MeshExtras  `json:"extras,omitzero"`
}

// MeshExtras names a mesh's morph targets where importers look for the names.
type MeshExtras struct {
	TargetNames []string `json:"targetNames"`
}

// Attributes maps names such as POSITION to accessors.
type Attributes map[string]int

// Primitive is a list of triangles.
type Primitive struct {
	Attributes Attributes   `json:"attributes"`
	Indices    int          `json:"indices"`
	Material   int          `json:"material"`
	Targets    []Attributes `json:"targets,omitempty"`
}

// Skin lists the nodes that a mesh follows.
type Skin struct {
	InverseBindMatrices int   `json:"inverseBindMatrices"`
	Joints              []int `json:"joints"`
}

// Material is a metal and roughness material. Its colours are linear.
type Material struct {
	Name            string             `json:"name,omitempty"`
	PBR             PBR                `json:"pbrMetallicRoughness"`
	NormalTexture   *TextureInfo       `json:"normalTexture,omitempty"`
	EmissiveTexture *TextureInfo       `json:"emissiveTexture,omitempty"`
	EmissiveFactor  [3]float32         `json:"emissiveFactor,omitzero"`
	AlphaMode       string             `json:"alphaMode,omitempty"` // "MASK" or "BLEND"
	AlphaCutoff     *float32           `json:"alphaCutoff,omitempty"`
	DoubleSided     bool               `json:"doubleSided,omitempty"`
	Extensions      MaterialExtensions `json:"extensions,omitzero"`
	Extras          map[string]string  `json:"extras,omitempty"`
}

// PBR is the core of a [Material].
type PBR struct {
	BaseColorFactor  [4]float32   `json:"baseColorFactor"`
	BaseColorTexture *TextureInfo `json:"baseColorTexture,omitempty"`
	MetallicFactor   float32      `json:"metallicFactor"`
	RoughnessFactor  float32      `json:"roughnessFactor"`

	MetallicRoughnessTexture *TextureInfo `json:"metallicRoughnessTexture,omitempty"`
}

// MaterialExtensions holds the extensions of a [Material], each absent when zero.
type MaterialExtensions struct {
	Unlit *struct{} `json:"KHR_materials_unlit,omitempty"`
	Glow  struct {
		Strength float32 `json:"emissiveStrength"`
	} `json:"KHR_materials_emissive_strength,omitzero"`
	Refraction struct {
		IOR float32 `json:"ior"`
	} `json:"KHR_materials_ior,omitzero"`
	Specular *Specular `json:"KHR_materials_specular,omitempty"`
}

// Specular scales and tints what a material that is not metal reflects.
type Specular struct {
	Factor float32    `json:"specularFactor"`
	Color  [3]float32 `json:"specularColorFactor"`
}

// TextureInfo is a material's use of a texture.
type TextureInfo struct {
	Index int `json:"index"`
}

// Animation is a set of channels that play together.
type Animation struct {
	Name     string             `json:"name,omitempty"`
	Channels []animationChannel `json:"channels"`
	Samplers []animationSampler `json:"samplers"`
}

// Path is the property of a node that a channel drives.
type Path string

// The paths.
const (
	Translation Path = "translation"
	Rotation    Path = "rotation"
	Scale       Path = "scale"
	Weights     Path = "weights"
)

type animationChannel struct {
	Sampler int             `json:"sampler"`
	Target  animationTarget `json:"target"`
}

type animationTarget struct {
	Node int  `json:"node"`
	Path Path `json:"path"`
}

type animationSampler struct {
	Input  int `json:"input"`
	Output int `json:"output"`
}

type texture struct {
	Source  int `json:"source"`
	Sampler int `json:"sampler"`
}

type sampler struct {
	MagFilter int `json:"magFilter"`
	MinFilter int `json:"minFilter"`
	WrapS     int `json:"wrapS"`
	WrapT     int `json:"wrapT"`
}

type image struct {
	Name       string `json:"name,omitempty"`
	MimeType   string `json:"mimeType"`
	BufferView int    `json:"bufferView"`
}

type accessor struct {
	BufferView    int       `json:"bufferView"`
	ComponentType int       `json:"componentType"`
	Normalized    bool      `json:"normalized,omitempty"`
	Count         int       `json:"count"`
	Type          string    `json:"type"`
	Min           []float32 `json:"min,omitempty"`
	Max           []float32 `json:"max,omitempty"`
}

type bufferView struct {
	Buffer     int    `json:"buffer"`
	ByteOffset int64  `json:"byteOffset"`
	ByteLength int    `json:"byteLength"`
	Target     Target `json:"target,omitempty"`
}

type buffer struct {
	ByteLength int64 `json:"byteLength"`
}

type scene struct {
	Nodes []int `json:"nodes,omitempty"`
}

type asset struct {
	Version   string `json:"version"`
	Generator string `json:"generator,omitempty"`
}

type lightList struct {
	Lights []Light `json:"lights"`
}

// root is the top object of a file, without the nodes and meshes, which Document.text adds.
type root struct {
	Asset          asset                `json:"asset"`
	ExtensionsUsed []string             `json:"extensionsUsed,omitempty"`
	Extensions     map[string]lightList `json:"extensions,omitempty"`
	Scene          int                  `json:"scene"`
	Scenes         []scene              `json:"scenes"`
	Skins          []Skin               `json:"skins,omitempty"`
	Animations     []Animation          `json:"animations,omitempty"`
	Materials      []Material           `json:"materials,omitempty"`
	Textures       []texture            `json:"textures,omitempty"`
	Samplers       []sampler            `json:"samplers,omitempty"`
	Images         []image              `json:"images,omitempty"`
	Accessors      []accessor           `json:"accessors,omitempty"`
	BufferViews    []bufferView         `json:"bufferViews,omitempty"`
	Buffers        []buffer             `json:"buffers,omitempty"`
}
