// Package scene turns the games' meshes and cells into things that can be shown, and keeps them in an ECS world.
//
// A [Model] is what one file becomes: an immutable tree of nodes with meshes, materials, lights and emitters. A [World]
// holds any number of placed models as entities, and a [Loader] fills it from an install's cells.
//
//	Make a model from a file         ModelFromNIF, ModelFromTree, ModelFromGeometry, ModelFromHavok
//	Read its animations              Model.Clips, Model.Rig, ParseClips, and package anim
//	Read a Havok clip                ParseClips, HavokSkeletonBeside, HavokSkeletonFor, ParseHavokSkeleton
//	Pose it, or play a clip on it    Model.Posed, Model.WithClips, Model.WithMorphs
//	Dress a skeleton or an actor     Assemble, ModelFromActor
//	Play clips in a world            Animator, World.Animate, TextKeys, RootMotion
//	Place a model                    NewWorld, World.Spawn
//	Load and unload cells            NewLoader, Loader.Load, Loader.Unload
//	Run a frame                      World.Step, World.AddSystems, World.Time, ClearEachFrame
//	Walk and change the hierarchy    World.Subtree, World.SetParent, World.Despawn, NameIndex
//	Turn billboards, bend trees      Camera, Wind
//	Export or draw a world           World.Snapshot, and package export
//
// Everything is in the games' own space: Z up, in game units. The package draws nothing, reads no texture, and has no
// physics, water, grass, weather or scripts.
package scene
