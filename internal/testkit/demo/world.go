package demo

import (
	"math"

	"github.com/byrokit/byrokit/internal/testkit/esmtest"
)

// A cell's land is 32 steps of 128 units a side, and its heights count steps of 8 units. The world is the nine cells
// around 0,0; here x and y count steps from its south-west corner.
const (
	cellSteps  = 32
	stepSize   = 128
	heightStep = 8
)

func landscapeGroups() []esmtest.Node {
	var sets, layers []esmtest.Node
	for i, name := range []string{"Grass", "Dirt", "Rock"} {
		id := []uint32{idGrass, idDirt, idRock}[i]
		sets = append(sets, record("TXST", id+1, "Demo"+name+"Set", text("TX00", `demo\`+name+".dds"),
			text("TX01", `demo\flat_n.dds`)))
		layers = append(layers, record("LTEX", id, "Demo"+name, sub("TNAM", id+1)))
	}
	tree := func(id uint32, name string, radius, height int16) esmtest.Node {
		return record("TREE", id, "Demo"+name, sub("OBND", [6]int16{-radius, -radius, 0, radius, radius, height}),
			text("MODL", `\`+name+".spt"), text("ICON", name+".dds"))
	}
	return []esmtest.Node{
		esmtest.Top("TXST", sets...), esmtest.Top("LTEX", layers...),
		esmtest.Top("TREE", tree(idOak, "Oak", 400, 850), tree(idMaple, "Maple", 280, 680)),
	}
}

// height is the sum of some round hills.
func height(x, y int) int {
	sum := 0
	for _, hill := range []struct{ x, y, radius, top int }{
		{20, 76, 30, 230}, {58, 64, 19, 110}, {82, 80, 26, 170}, {78, 16, 24, 100}, {14, 18, 22, 80}, {36, 34, 12, 36},
	} {
		reach := hill.radius * hill.radius
		left := max(reach-(x-hill.x)*(x-hill.x)-(y-hill.y)*(y-hill.y), 0)
		sum += hill.top * left * left / (reach * reach)
	}
	return sum + noise(x+8, y+8, 8, 128)/10
}

// road and crag give the cover of those textures in percent.
func road(x, y int) int {
	centre := 440 + noise(x, 0, 16, 128)/2 - x*x/50
	return min(max(190-abs(10*y-centre)*8, 0), 100)
}

func crag(x, y int) int { return min(max((height(x, y)+noise(x, y, 4, 128)/3-115)*3, 0), 100) }

func world() esmtest.Node {
	var cells []esmtest.Node
	for i := range 9 {
		id, west, south := idWorld+uint32(i+1)*0x20, i%3*cellSteps, i/3*cellSteps
		cells = append(cells, esmtest.Exterior(id, i%3-1, i/3-1,
			append(scatter(id+2, west, south), land(id+1, west, south))...))
	}
	return esmtest.World(idWorld, []esmtest.Field{text("EDID", "DemoWorld"), text("FULL", "The Hills"),
		sub("DNAM", 0.0, -4096.0)}, cells...)
}

func scatter(id uint32, west, south int) []esmtest.Node {
	var refs []esmtest.Node
	for i := range 12 {
		x, y := west+2+i%4*8+random(5, int(id), i), south+2+i/4*10+random(8, i, int(id))
		base := []uint32{idOak, idOak, idMaple}[random(3, x, y)]
		if crag(x, y) > 0 {
			base = idBoulder
		}
		if road(x, y) == 0 {
			p := place(base, (x-cellSteps)*stepSize, (y-cellSteps)*stepSize, (height(x, y)-2)*heightStep, random(360, x, y))
			refs = append(refs, p.scaled(float32(6+random(5, y, x))/8).ref(id+uint32(i)))
		}
	}
	return refs
}

func land(id uint32, west, south int) esmtest.Node {
	var normals [cellSteps + 1][cellSteps + 1][3]int8
	for row := range normals {
		for column := range normals[row] {
			x, y := west+column, south+row
			n := vec{float64(height(x-1, y) - height(x+1, y)), float64(height(x, y-1) - height(x, y+1)),
				2 * stepSize / heightStep}
			for axis, v := range n.Normalize() {
				normals[row][column][axis] = int8(math.Round(v * 127))
			}
		}
	}
	const hasHeightsAndLayers = 0x5
	fields := []esmtest.Field{
		sub("DATA", hasHeightsAndLayers), sub("VNML", normals),
		esmtest.Heights(func(x, y int) int { return height(west+x, south+y) }),
	}
	for quadrant := range 4 {
		fields = append(fields, layers(quadrant, west+quadrant%2*cellSteps/2, south+quadrant/2*cellSteps/2)...)
	}
	return esmtest.Record("LAND", id, fields...).With(esmtest.Compressed)
}

func layers(quadrant, west, south int) []esmtest.Field {
	const side = cellSteps/2 + 1
	fields := []esmtest.Field{sub("BTXT", idGrass, uint16(quadrant), int16(-1))}
	for i, cover := range []func(x, y int) int{road, crag} {
		var points []byte
		for at := range side * side {
			if percent := cover(west+at%side, south+at/side); percent > 0 {
				points = append(points, esmtest.Pack(at, float32(percent)/100)...)
			}
		}
		if points != nil {
			fields = append(fields, sub("ATXT", []int{idDirt, idRock}[i], uint16(quadrant), int16(len(fields)/2)),
				sub("VTXT", points))
		}
	}
	return fields
}
