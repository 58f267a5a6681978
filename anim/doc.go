// Package anim samples and blends keyframe animation.
//
// It knows nothing of files or of entities: package scene builds clips from meshes and applies poses to a world.
// Coordinates are the games' own, with Z up, and times are in seconds.
//
//   - To describe a value over time, make a [Curve] with [Keyed], [Euler], [BSpline], [CompactBSpline] or [Fixed].
//   - To describe an animation, gather curves in a [Clip], and give it to a [Registry] for a [Handle].
//   - To play clips on a model, describe its bones with [NewRig] and make a [Stack]. Each tick, call [Stack.Advance],
//     then read [Stack.Sample], [Stack.Events] and [Stack.TakeRootMotion].
//   - To look at one moment without a stack, pass [Clip.TimeAt] to the curves.
//
// Curves, clips, rigs and registries can be shared between goroutines. A stack belongs to one at a time.
package anim
