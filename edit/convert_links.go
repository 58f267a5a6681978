package edit

import (
	"reflect"

	"github.com/byrokit/byrokit/nif/block"
)

// arrange gives the file its new blocks in their final order, and renumbers every link.
func (c *meshConverter) arrange() {
	c.keepLinked()
	var order []int
	for index := range c.file.Blocks {
		if !c.absorbed[index] {
			order = append(append(order, index), c.added[index]...)
		}
	}
	c.moved = make([]int, len(c.blocks))
	for index := range c.moved {
		c.moved[index] = -1
	}
	c.file.Blocks = make([]block.Block, len(order))
	for to, from := range order {
		c.moved[from], c.file.Blocks[to] = to, c.blocks[from]
	}
	for _, b := range c.file.Blocks {
		eachBlockLink(reflect.ValueOf(b), func(link blockLink) { link.Set(c.moved[link.Index()]) })
	}
	for i, root := range c.file.Roots {
		if root >= 0 {
			c.file.Roots[i] = c.moved[root]
		}
	}
}

// keepLinked keeps each absorbed block that something else still needs, as when collision shares a shape's data.
func (c *meshConverter) keepLinked() {
	var keep func(index int)
	keepTargets := func(b block.Block) {
		eachBlockLink(reflect.ValueOf(b), func(link blockLink) { keep(link.Index()) })
	}
	keep = func(index int) {
		if index >= 0 && c.absorbed[index] {
			delete(c.absorbed, index)
			keepTargets(c.blocks[index])
		}
	}
	for _, root := range c.file.Roots {
		keep(root)
	}
	for index, b := range c.blocks {
		if !c.absorbed[index] {
			keepTargets(b)
		}
	}
}

// blockLink is a pointer to a [block.Ref] of any type.
type blockLink interface {
	Index() int
	Set(index int)
}

// eachBlockLink visits the links within a value that lead to a block.
func eachBlockLink(value reflect.Value, visit func(blockLink)) {
	switch value.Kind() {
	case reflect.Pointer:
		eachBlockLink(value.Elem(), visit)
	case reflect.Slice, reflect.Array:
		if holdsOnlyNumbers(value.Type()) {
			return
		}
		for i := range value.Len() {
			eachBlockLink(value.Index(i), visit)
		}
	case reflect.Struct:
		if !value.CanInterface() {
			return
		}
		link, isLink := value.Addr().Interface().(blockLink)
		if isLink && link.Index() >= 0 {
			visit(link)
		}
		for i := 0; i < value.NumField() && !isLink; i++ {
			eachBlockLink(value.Field(i), visit)
		}
	}
}

func holdsOnlyNumbers(t reflect.Type) bool {
	for t.Kind() == reflect.Slice || t.Kind() == reflect.Array {
		t = t.Elem()
	}
	return t.Kind() != reflect.Struct && t.Kind() != reflect.Pointer
}
