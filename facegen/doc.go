// Package facegen reads the FaceGen files beside a head mesh, and applies their morphs.
//
//   - Named morphs, such as expressions and lip shapes (.tri): [ParseTRI], [TRI.Morph], [Morph.Apply].
//   - The modes that a character's shape sliders weigh (.egm): [ParseEGM], [EGM.Apply].
//   - The modes that its skin sliders weigh (.egt): [ParseEGT], [EGT.Apply].
//   - Tell the files apart: [Identify]; read any of them: [Parse], [ReadFile].
//   - See every field with its offset: [Tree].
//
// BodySlide's morph files share the extension .tri and nothing else. They are recognised, and not read.
//
// Parsed values borrow from the input and are safe for use by many goroutines.
// Damage gives a [*diag.CorruptError].
package facegen
