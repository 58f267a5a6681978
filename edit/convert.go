package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// ConvertOptions says what [ConvertMesh] makes.
type ConvertOptions struct {
	// Game is the game that the result is for: [game.Skyrim] or [game.SkyrimSE], or else the mesh's own.
	Game game.Game
	// Output is the path of the result.
	Output string
	// Input is the file that the mesh came from, loose or an archive, which the plan then never replaces.
	Input string
	// HeadParts makes the shapes dynamic, as Special Edition needs for the hair, brows, eyes and other parts of a head
	// that it morphs. The shapes of a FaceGen head, and those with a face's shader, become dynamic without it.
	HeadParts bool
	// CodePage is that of the names in the report.
	CodePage codepage.CodePage
}

// Conversion is the report of [ConvertMesh].
type Conversion struct {
	From game.Game `json:"from"`
	To   game.Game `json:"to"`
	// Changes lists the shapes and particle systems in the order of their blocks.
	Changes []BlockChange `json:"changes"`
	// Kept counts the blocks that have the same bytes as before, but for the numbers in their links.
	Kept int `json:"kept"`
	// Warnings are those from reading the mesh.
	Warnings []diag.Warning `json:"warnings"`
	Plan
}

// BlockChange says what became of a block.
type BlockChange struct {
	Block     int    `json:"block"` // its index in the input
	Name      string `json:"name"`
	From      string `json:"from"` // its type in the input
	To        string `json:"to"`
	Vertices  int    `json:"vertices"`
	Triangles int    `json:"triangles"`
	// Notes say what was added, left out or changed by more than rounding.
	Notes []string `json:"notes"`
}

// ConvertMesh converts a NIF file of Skyrim for Special Edition, or the reverse. Shapes, skin partitions and particle
// systems get the other game's layout. All other blocks keep their bytes and their order. A mesh that is already of
// the game is copied.
//
// What cannot be converted gives an error that names the block and matches [errors.ErrUnsupported].
func ConvertMesh(data []byte, options ConvertOptions) (*Conversion, error) {
	file, err := nif.Parse(data)
	if err != nil {
		return nil, err
	}
	if err := file.Damage(); err != nil {
		return nil, err
	}
	warnings, fault := file.Check()
	report := &Conversion{
		From: file.Header.Game(), To: options.Game, Changes: []BlockChange{},
		Warnings: append([]diag.Warning{}, warnings...), Plan: newPlan(options.Input),
	}
	if report.From != game.Unknown && nif.VersionOf(report.From) == nif.VersionOf(report.To) {
		report.From, report.Kept = report.To, len(file.Blocks)
		return report, report.add(options.Output, data, nil)
	}
	if err := cmp.Or(fault, checkConvertible(file, options.Game, warnings)); err != nil {
		return nil, err
	}
	c := newMeshConverter(file, options)
	converted, err := c.convert()
	if err != nil {
		return nil, err
	}
	err = report.add(options.Output, converted, func(result []byte) error { return c.verify(data, result) })
	if err != nil {
		return nil, err
	}
	slices.SortFunc(c.changes, func(a, b BlockChange) int { return a.Block - b.Block })
	report.Changes, report.Kept = append(report.Changes, c.changes...), c.countKept()
	return report, nil
}

// checkConvertible refuses a mesh of another game, and one in which something cannot be followed or understood.
func checkConvertible(file *nif.File, to game.Game, warnings []diag.Warning) error {
	isSkyrim := func(g game.Game) bool { return g == game.Skyrim || g == game.SkyrimSE }
	from, version := file.Header.Game(), file.Header.Version
	if !isSkyrim(from) || !isSkyrim(to) || version.File != nif.VersionOf(from).File {
		return diag.Unsupportedf("converting a mesh of %v (version %v, stream %d) for %v; "+
			"meshes are converted only between skyrim and sse", from, version.File, version.Stream, to)
	}
	for _, warning := range warnings {
		switch warning.Code {
		case nif.WarnLinkRange, nif.WarnVertexIndex, nif.WarnBoneIndex:
			return diag.Unsupportedf("converting a mesh with this fault: %v", warning)
		}
	}
	for index, b := range file.Blocks {
		if err := checkBlock(b, to); err != nil {
			return refuseBlock(index, b, err)
		}
	}
	return nil
}

func checkBlock(b block.Block, to game.Game) error {
	if surplus := block.As[block.Object](b).Surplus; len(surplus) > 0 {
		return fmt.Errorf("%d bytes follow its fields, and might hold links that have to change", len(surplus))
	}
	switch b.(type) {
	case *block.Unknown:
		return errors.New("it cannot be decoded, and might hold links that have to change")
	case *block.BSMeshLODTriShape, *block.BSGeometry, *block.BSSkinInstance, *block.BSPackedCombinedGeomDataExtra:
		return errors.New("the type belongs to a later game")
	}
	if to == game.Skyrim && block.TypeOf(b) == "BSDistantObjectLargeRefExtraData" {
		return errors.New("the original Skyrim has no such type")
	}
	if to == game.SkyrimSE && block.As[block.BSTriShape](b) != nil {
		return errors.New("the type does not belong in a mesh of the original Skyrim")
	}
	if g := block.As[block.NiGeometry](b); g != nil && to == game.SkyrimSE && len(g.Materials.Names) > 0 {
		return fmt.Errorf("it names the Gamebryo material %q, for which Special Edition has no field",
			g.Materials.Names[0])
	}
	return nil
}

func refuseBlock(index int, b block.Block, reason error) error {
	return diag.Unsupportedf("converting %s: %v", blockLabel(index, b), reason)
}

func blockLabel(index int, b block.Block) string {
	if name := block.Name(b); name != "" {
		return fmt.Sprintf("block %d (%s %q)", index, block.TypeOf(b), name)
	}
	return fmt.Sprintf("block %d (%s)", index, block.TypeOf(b))
}

// meshConverter converts one file. Until the blocks are put in order, a link holds an index into blocks.
type meshConverter struct {
	ConvertOptions
	file *nif.File // its blocks stay as they were read until every shape is converted

	inFaceGen []bool       // for each node of the scene
	emitters  map[int]bool // the blocks that particles are emitted from
	checked   map[int]bool // the controllers that can work on a packed shape

	blocks   []block.Block // those of the file or what replaces them, and then the added ones
	replaced map[int]bool
	added    map[int][]int // for a shape's index, those of the new blocks that are to follow it
	absorbed map[int]bool  // the blocks whose content a shape now holds
	moved    []int         // for each of blocks, its index in the result, or -1

	shapes  map[int]*shapeContent // what each converted shape is meant to hold
	changes []BlockChange
}

func newMeshConverter(file *nif.File, options ConvertOptions) *meshConverter {
	return &meshConverter{
		ConvertOptions: options, file: file, blocks: slices.Clone(file.Blocks), replaced: map[int]bool{},
		added: map[int][]int{}, absorbed: map[int]bool{}, shapes: map[int]*shapeContent{}, checked: map[int]bool{},
	}
}

func (c *meshConverter) convert() ([]byte, error) {
	scene, err := c.file.Scene()
	if err != nil {
		return nil, err
	}
	c.inFaceGen, c.emitters = faceGenNodes(scene), emittingShapes(c.file)
	for _, shape := range scene.Shapes {
		if err := c.convertShape(shape); err != nil {
			return nil, refuseBlock(shape.Block, shape.Object, err)
		}
	}
	for index, b := range c.file.Blocks {
		switch b := b.(type) {
		case *block.NiParticleSystem:
			c.convertParticles(index, *b)
		case *block.NiSkinPartition:
			if err := c.convertLoosePartition(index, b); err != nil {
				return nil, refuseBlock(index, b, err)
			}
		}
	}
	c.arrange()
	c.file.Header.Version = nif.VersionOf(c.Game)
	return c.file.Bytes()
}

// replace puts b in the place of a block of the file.
func (c *meshConverter) replace(index int, b block.Block) {
	c.blocks[index], c.replaced[index] = b, true
}

// insert adds b after a shape and returns its index.
func (c *meshConverter) insert(shape int, b block.Block) int {
	index := len(c.blocks)
	c.blocks, c.added[shape] = append(c.blocks, b), append(c.added[shape], index)
	return index
}

// claim puts b in the place of a block that belongs to a shape, and returns its index. If there is no such block, or
// another shape shares it and has claimed it first, b is added.
func (c *meshConverter) claim(shape, index int, b block.Block) int {
	if index < 0 || c.replaced[index] {
		return c.insert(shape, b)
	}
	c.replace(index, b)
	return index
}

// report lists a block among the changes.
func (c *meshConverter) report(index int, change BlockChange) {
	old := c.file.Blocks[index]
	change.Block, change.Name = index, c.CodePage.Decode(block.Name(old))
	change.From, change.To = block.TypeOf(old), block.TypeOf(c.blocks[index])
	change.Notes = append([]string{}, change.Notes...)
	c.changes = append(c.changes, change)
}

func (c *meshConverter) countKept() (n int) {
	for index := range c.file.Spans {
		if c.moved[index] >= 0 && !c.replaced[index] {
			n++
		}
	}
	return n
}

// particleDesc is the vertex descriptor of Special Edition's particle systems, whose vertices the game makes.
const particleDesc block.VertexDesc = 0x0840_2000_0400_0051

// convertParticles needs to set only the fields that Special Edition adds; the version decides the rest.
func (c *meshConverter) convertParticles(index int, system block.NiParticleSystem) {
	var bound block.Sphere
	if data := nif.Get(c.file, system.Data); data != nil {
		bound = data.Bound
	}
	var change BlockChange
	if c.Game == game.SkyrimSE {
		system.Bound, system.VertexDesc = bound, particleDesc
	} else if system.Bound != bound {
		change.Notes = []string{"its own bounding sphere is left out, and that of its data applies"}
	}
	c.replace(index, &system)
	c.report(index, change)
}

// convertLoosePartition converts a partition that no converted shape uses, if it has the same content in both games.
func (c *meshConverter) convertLoosePartition(index int, partition *block.NiSkinPartition) error {
	if c.replaced[index] {
		return nil
	}
	hasStrips := func(p block.SkinPartition) bool { return len(p.Strips) > 0 }
	if partition.Vertices.Len() > 0 || slices.ContainsFunc(partition.Partitions, hasStrips) {
		return errors.New("it holds vertices or strips, and belongs to no shape that could take them")
	}
	c.replace(index, &block.NiSkinPartition{Partitions: partition.Partitions})
	c.report(index, BlockChange{})
	return nil
}
