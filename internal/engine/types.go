package engine

import (
	"slices"
	"sync"
)

// sharedRows lists the block types that nif_stats counts under another name, that of the struct it reads them into.
var sharedRows = map[string][]string{
	"BSRangeNode":                {"BSBlastNode", "BSDamageStage", "BSDebrisNode"},
	"BSShaderPPLightingProperty": {"Lighting30ShaderProperty"},
	"NiExtraData": {
		"BSBoneLODExtraData", "BSXFlags", "BoneTranslations", "NiBinaryExtraData", "NiBooleanExtraData",
		"NiFloatExtraData", "NiFloatsExtraData", "NiIntegerExtraData", "NiIntegersExtraData", "NiStringExtraData",
		"NiStringsExtraData", "SkinAttach",
	},
	"NiNode": {
		"AvoidNode", "BSFaceGenNiNode", "BSFadeNode", "BSLeafAnimNode", "NiBSAnimationNode", "NiBSParticleNode",
		"RootCollisionNode",
	},
	"NiPSysBlock": {
		"BSMasterParticleSystem", "BSPSysHavokUpdateModifier", "BSPSysInheritVelocityModifier", "BSPSysLODModifier",
		"BSPSysMultiTargetEmitterCtlr", "BSPSysRecycleBoundModifier", "BSPSysScaleModifier",
		"BSPSysStripUpdateModifier", "BSPSysSubTexModifier", "BSParentVelocityModifier", "BSStripPSysData",
		"BSWindModifier", "NiMeshPSysData", "NiPSysAgeDeathModifier", "NiPSysAirFieldAirFrictionCtlr",
		"NiPSysAirFieldInheritVelocityCtlr", "NiPSysAirFieldSpreadCtlr", "NiPSysBombModifier",
		"NiPSysBoundUpdateModifier", "NiPSysColliderManager", "NiPSysData", "NiPSysDragModifier",
		"NiPSysEmitterDeclinationCtlr", "NiPSysEmitterDeclinationVarCtlr", "NiPSysEmitterInitialRadiusCtlr",
		"NiPSysEmitterLifeSpanCtlr", "NiPSysEmitterPlanarAngleCtlr", "NiPSysEmitterPlanarAngleVarCtlr",
		"NiPSysEmitterSpeedCtlr", "NiPSysFieldAttenuationCtlr", "NiPSysFieldMagnitudeCtlr",
		"NiPSysFieldMaxDistanceCtlr", "NiPSysGravityModifier", "NiPSysGravityStrengthCtlr", "NiPSysInitialRotAngleCtlr",
		"NiPSysInitialRotAngleVarCtlr", "NiPSysInitialRotSpeedCtlr", "NiPSysInitialRotSpeedVarCtlr",
		"NiPSysMeshUpdateModifier", "NiPSysModifierActiveCtlr", "NiPSysPartSpawnModifier", "NiPSysPlanarCollider",
		"NiPSysPositionModifier", "NiPSysResetOnLoopCtlr", "NiPSysRotDampeningCtlr", "NiPSysRotationModifier",
		"NiPSysSpawnModifier", "NiPSysSphericalCollider", "NiPSysUpdateCtlr", "NiParticlesData",
	},
	"NiPSysEmitter": {
		"BSPSysArrayEmitter", "NiPSysBoxEmitter", "NiPSysCylinderEmitter", "NiPSysMeshEmitter", "NiPSysSphereEmitter",
	},
	"NiParticleSystem": {"BSStripParticleSystem", "NiMeshParticleSystem", "NiParticles"},
	"NiSingleInterpController": {
		"BSFrustumFOVController", "BSMaterialEmittanceMultController", "BSRefractionStrengthController",
	},
	"NiTimeController":        {"NiMorphWeightsController"},
	"NiTransformData":         {"NiKeyframeData"},
	"NiTransformInterpolator": {"BSRotAccumTransfInterpolator"},
	"NiTriShape":              {"BSSegmentedTriShape", "NiTriStrips"},
	"bhkCollisionObject":      {"bhkBlendCollisionObject"},
	"bhkPCollisionObject":     {"bhkSPCollisionObject"},
	"bhkRigidBody":            {"bhkRigidBodyT"},
	"bhkTransformShape":       {"bhkConvexTransformShape"},
}

var rowOf = sync.OnceValue(func() map[string]string {
	rows := map[string]string{}
	for row, types := range sharedRows {
		for _, name := range types {
			rows[name] = row
		}
	}
	return rows
})

// TypeName returns the row in which nif_stats counts the blocks of a type that it has read.
func TypeName(blockType string) string {
	if row, ok := rowOf()[blockType]; ok {
		return row
	}
	return blockType
}

// CountAlike moves counts, which are by TypeName, into the rows that a table has for them. The stored baselines are
// from an engine that had no rows of their own for four controllers.
func (s Stats) CountAlike(counts map[string]int) {
	const shared = "NiSingleInterpController"
	later := []string{"NiAlphaController", "NiKeyframeController", "NiTransformController", "NiVisController"}
	if s.Parsed[shared] == 0 || slices.ContainsFunc(later, func(name string) bool { return s.Parsed[name] > 0 }) {
		return
	}
	for _, name := range later {
		counts[shared] += counts[name]
		delete(counts, name)
	}
}

// Lacks reports whether a block type is one that we read and the engine does not.
func Lacks(blockType string) bool {
	return slices.Contains([]string{
		"BSDistantObjectExtraData", "NiBone", "NiBoneLODController", "NiCollisionSwitch", "NiColorExtraData",
		"NiPalette",
		"NiScreenLODData", "NiSourceCubeMap", "NiVectorExtraData", "NiVertWeightsExtraData", "NiVisData",
	}, blockType)
}
