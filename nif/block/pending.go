package block

// NiDynamicEffect is the start of lights and projected textures.
type NiDynamicEffect struct{ NiAVObject }

// NiSkinInstance binds a shape to bones.
type NiSkinInstance struct{ Object }

// BSShaderProperty is the start of Bethesda's shaders.
type BSShaderProperty struct{ NiProperty }

// NiAlphaProperty sets blending and alpha testing.
type NiAlphaProperty struct{ NiProperty }

// NiSourceTexture names a texture.
type NiSourceTexture struct{ NiObjectNET }

// VertexDesc describes packed vertices.
type VertexDesc uint64
