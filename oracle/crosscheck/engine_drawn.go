package crosscheck

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

const (
	drawnKey     = "drawn"
	materialsKey = "materials"
)

// drawnShapes describes the shapes that the engine shows, as lod_probe and material_dump number them. Read says
// which blocks a reader has decoded.
func drawnShapes(mesh *nif.File, scene *nif.Scene, read []bool, q *quirks) (bounds, materials object) {
	w := drawnWalk{mesh: mesh, scene: scene, read: read}
	for _, root := range rootsOf(mesh, q) {
		w.visit(root, 0)
	}
	bounds, materials = object{}, object{}
	described, count := map[int][]object{}, 0
	for _, shape := range w.shapes {
		both, seen := described[shape.Block]
		if !seen {
			both = describeDrawn(mesh, shape, q)
			described[shape.Block] = both
		}
		if both != nil {
			bounds[strconv.Itoa(count)], materials[strconv.Itoa(count)] = both[0], both[1]
			count++
		}
	}
	bounds["count"], materials["count"] = integer(count), integer(count)
	return bounds, materials
}

// describeDrawn returns a shape's bounds and its material, or nil if it is empty.
func describeDrawn(mesh *nif.File, shape nif.Shape, q *quirks) []object {
	g := shape.Geometry()
	triangles := len(g.Triangles) + len(g.Invalid)
	if mapped, ok := partitionTriangles(mesh, shape.Object, q); ok {
		triangles = len(mapped)
	}
	if len(g.Positions) == 0 || triangles == 0 {
		return nil
	}
	extent := boundsOf(shape, g, q)
	markShape(extent, mesh, shape)
	return []object{extent, materialOf(mesh, shape, g)}
}

func rootsOf(mesh *nif.File, q *quirks) []int {
	isNode := func(b block.Block) bool { return block.As[block.NiNode](b) != nil }
	first := []int{max(0, slices.IndexFunc(mesh.Blocks, isNode))}
	if !slices.Equal(first, mesh.Roots) && q.makes(causeFirstNode) {
		return first
	}
	return mesh.Roots
}

// drawnWalk lists a shape once for each way that leads to it.
type drawnWalk struct {
	mesh   *nif.File
	scene  *nif.Scene
	read   []bool
	visits int
	shapes []nif.Shape
}

func (w *drawnWalk) isRead(index int) bool { return index >= 0 && index < len(w.read) && w.read[index] }

func (w *drawnWalk) visit(index, depth int) {
	w.visits++
	node := w.scene.Node(index)
	if node == nil || !w.isRead(index) || depth > maxDrawnDepth || w.visits > maxDrawnVisits || isLeftOut(node) {
		return
	}
	if parent := block.As[block.NiNode](node.Object); parent != nil {
		for _, child := range parent.Children {
			w.visit(child.Index(), depth+1)
		}
	}
	older := block.As[block.NiTriBasedGeom](node.Object)
	if older != nil && w.isRead(older.Data.Index()) || block.As[block.BSShape](node.Object) != nil {
		w.shapes = append(w.shapes, nif.Shape{Node: node})
	}
}

// isLeftOut reports whether the engine chooses not to show an object. That is its policy, and no fault of reading.
func isLeftOut(node *nif.Node) bool {
	const alwaysCulled, cullsAll = 2, 3
	if bound := block.As[block.BSMultiBoundNode](node.Object); bound != nil {
		if bound.CullingMode == alwaysCulled || bound.CullingMode == cullsAll {
			return true
		}
	}
	name := text.Fold(node.Name)
	begins := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	isMarker := name == "markerx" ||
		slices.ContainsFunc([]string{"editormarker", "marker_", "marker:", "mapmarker"}, begins)
	return isMarker || node.OwnFlags&(nif.Hidden|nif.Collision|nif.Inactive) != 0
}

func yUp(v block.Vec3) block.Vec3 { return block.Vec3{v[0], v[2], -v[1]} }

// fromMetres gives a vertex of Starfield in the engine's units. Like nifly, the engine divides a negative 16-bit
// coordinate by 32,768 where we divide by 32,767.
func fromMetres(position block.Vec3) block.Vec3 {
	const unitsPerMetre = 69.969
	for axis, v := range position {
		wide := float64(v) * unitsPerMetre
		if v < 0 {
			wide *= 32767.0 / 32768
		}
		position[axis] = float32(wide)
	}
	return position
}

// boundsOf gives the box around a shape's vertices, moved by its own translation but neither turned nor scaled.
func boundsOf(shape nif.Shape, g *nif.Geometry, q *quirks) object {
	_, inMetres := shape.Object.(*block.BSGeometry)
	turns := !inMetres || !q.makes(causeStarfieldAxes)
	far := float32(math.Inf(1))
	move, least, most := yUp(shape.Local.Translation), block.Vec3{far, far, far}, block.Vec3{-far, -far, -far}
	for _, position := range g.Positions {
		if inMetres {
			position = fromMetres(position)
		}
		if turns {
			position = yUp(position)
		}
		for axis, v := range position {
			if moved := v + move[axis]; !math.IsNaN(float64(moved)) {
				least[axis], most[axis] = min(least[axis], moved), max(most[axis], moved)
			}
		}
	}
	return object{"vertices": integer(len(g.Positions)), engine.AsPrinted: object{
		"translation": measuredList(move[:]...), "min": measuredList(least[:]...), "max": measuredList(most[:]...),
	}}
}
