package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"reflect"
	"slices"
	"testing"
)

// decoded is the JSON of a file, read back.
type decoded struct {
	root
	Nodes []Node
}

func encode(t *testing.T, d *Document) (r decoded, data []byte) {
	t.Helper()
	var out bytes.Buffer
	if err := d.Encode(&out); err != nil {
		t.Fatal(err)
	}
	file := out.Bytes()
	length := binary.LittleEndian.Uint32(file[12:])
	if string(file[:8]) != "glTF\x02\x00\x00\x00" ||
		int(binary.LittleEndian.Uint32(file[8:])) != len(file) || length%4 != 0 {
		t.Fatalf("header % x of %d bytes", file[:20], len(file))
	}
	if err := json.Unmarshal(file[20:20+length], &r); err != nil {
		t.Fatal(err)
	}
	return r, file[20+length:]
}

func TestLayout(t *testing.T) {
	var d Document
	d.Indices([][3]uint32{{0, 1, 65534}}, 65535)
	d.Indices([][3]uint32{{0, 1, 65535}}, 65536)
	d.Bounded([]float32{1, -2, -1, 2}, 2, Vertices)
	r, data := encode(t, &d)
	want := "\x24\x00\x00\x00BIN\x00" + "\x00\x00\x01\x00\xfe\xff\x00\x00" +
		"\x00\x00\x00\x00\x01\x00\x00\x00\xff\xff\x00\x00" +
		"\x00\x00\x80\x3f\x00\x00\x00\xc0\x00\x00\x80\xbf\x00\x00\x00\x40"
	if string(data) != want {
		t.Errorf("binary chunk % x", data)
	}
	views := []bufferView{{0, 0, 6, indices}, {0, 8, 12, indices}, {0, 20, 16, Vertices}}
	if !slices.Equal(r.BufferViews, views) {
		t.Errorf("views %v", r.BufferViews)
	}
	a := (accessor{2, glFloat, false, 2, "VEC2", []float32{-1, -2}, []float32{1, 2}})
	if !reflect.DeepEqual(r.Accessors[2], a) {
		t.Errorf("accessor %v", r.Accessors[2])
	}
}

func TestRootsAndExtensions(t *testing.T) {
	d := Document{Nodes: []Node{{Name: "\"}\x1b", Children: []int{1}}, {}, {}}, Materials: make([]Material, 2)}
	d.AddLight(1, Light{Type: "point"})
	d.Materials[1].Extensions.Refraction.IOR = 1.4
	r, data := encode(t, &d)
	if len(data) != 0 || r.Buffers != nil || !slices.Equal(r.Scenes[0].Nodes, []int{0, 2}) ||
		r.Nodes[0].Name != d.Nodes[0].Name {
		t.Errorf("%+v and %d bytes", r, len(data))
	}
	if !slices.Equal(r.ExtensionsUsed, []string{"KHR_lights_punctual", "KHR_materials_ior"}) {
		t.Errorf("extensions %v", r.ExtensionsUsed)
	}
}

func TestTexturesAndChannels(t *testing.T) {
	d := Document{Nodes: make([]Node, 1), Animations: make([]Animation, 1)}
	picture := d.Image("a", []byte("png"))
	if a, b, c := d.Texture(picture, false, true), d.Texture(picture, false,
		false), d.Texture(picture, false, true); *a != *c || *a == *b {
		t.Errorf("textures %v %v %v", a, b, c)
	}
	d.AddChannel(&d.Animations[0], 0, Rotation, d.Bounded([]float32{0, 1}, 1, Other), []float32{0, 0, 0, 1, 1, 0, 0, 0})
	r, _ := encode(t, &d)
	out := r.Accessors[r.Animations[0].Samplers[0].Output]
	if out.Type != "VEC4" || out.Count != 2 || r.Samplers[0].WrapT != glClamp {
		t.Errorf("output %+v, samplers %v", out, r.Samplers)
	}
}
