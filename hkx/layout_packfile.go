package hkx

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
)

// The parts of a section, in their order. A fixup says what a loader must fill in.
const (
	content       = iota
	localFixups   // pointers within the section
	globalFixups  // pointers to objects, in any section
	virtualFixups // the class of each object
	exports
	imports
	sectionParts
)

type section struct {
	name    string
	start   int64
	ends    [sectionParts]int64 // of each part, in the file
	objects []Object
}

func (s *section) contentEnd() int64 { return s.ends[content] }
func (s *section) end() int64        { return s.ends[imports] }

// directory is what the header says of the sections.
type directory struct {
	sections, classNames int // how many there are, and which holds the names
	offset               int64
}

// predicatesVersion is the first version whose header lists predicates, and whose section headers are padded.
const predicatesVersion = 11

func (d *decoder) packfile() {
	dir := d.header()
	d.sectionHeaders(dir)
	if d.Err() != nil {
		return
	}
	d.readClassNames(&d.sections[dir.classNames])
	d.checkSize()
	d.targets, d.classAt = map[int64]int64{}, map[int64]string{}
	for i := range d.sections {
		d.fixups(&d.sections[i])
	}
	d.objects()
}

func (d *decoder) header() (dir directory) {
	const byteOrderAt = 17
	kind := Sniff(d.data[:min(len(d.data), HeaderSize)])
	if kind == Tagfile || kind == XML {
		d.stop(diag.Unsupportedf("a Havok %s; only packfiles, which the games load, are read", kind))
	} else if !strings.HasPrefix(magic, string(d.data[:min(len(d.data), len(magic))])) {
		d.corrupt(0, "not a Havok file: it begins with %q", d.data[:min(len(d.data), len(magic))])
	}
	d.file.Header.BigEndian = len(d.data) > byteOrderAt && d.data[byteOrderAt] == 0
	d.stretch(0, HeaderSize, func() { d.Struct("header", func() { dir = d.headerFields(&d.file.Header) }) })
	return dir
}

func (d *decoder) headerFields(h *Header) (dir directory) {
	d.Field("magic").Bytes(len(magic))
	d.Field("user_tag").I32()
	h.Version = int(d.Field("version").I32())
	if h.Version < 1 || h.Version > predicatesVersion {
		d.stop(diag.Unsupportedf("version %d of Havok's packfile", h.Version))
	}
	h.PointerSize = int(d.Field("pointer_size").U8())
	if h.PointerSize != 4 && h.PointerSize != 8 {
		d.corrupt(d.Offset()-1, "a pointer has %d bytes", h.PointerSize)
	}
	d.Field("little_endian").U8()
	d.reusesPadding = d.Field("reuses_padding").U8() != 0
	d.Field("empty_base_classes").U8()
	dir.sections = d.count("section_count")
	if dir.sections > maxSections {
		d.unsupported("sections", maxSections)
	}
	d.Framing("root_section").I32()
	d.Framing("root_offset").I32()
	dir.classNames = d.count("root_class_section")
	if dir.classNames >= dir.sections {
		d.corrupt(d.Offset()-4, "the class names are in section %d of %d", dir.classNames, dir.sections)
	}
	d.Framing("root_class_offset").I32()
	h.Havok = string(d.Field("havok").Text(15))
	d.Unused("havok_padding", 1)
	d.Field("flags").U32()
	if h.Version < predicatesVersion {
		d.Unused("padding", 4)
		dir.offset = HeaderSize
		return dir
	}
	d.Field("max_predicate").I16()
	dir.offset = HeaderSize + int64(d.Framing("predicates_size").U16())
	return dir
}

func (d *decoder) sectionHeaders(dir directory) {
	d.What = "section headers"
	d.stretch(HeaderSize, int64(len(d.data)), func() {
		if dir.offset > HeaderSize {
			d.Field("predicates").Bytes(int(dir.offset - HeaderSize))
		}
		d.List("section_headers", dir.sections, func(int) { d.Struct("", d.sectionHeader) })
		d.mark(field.Framing)
	})
}

var partEndNames = [sectionParts]string{
	"local_fixups_offset", "global_fixups_offset", "virtual_fixups_offset", "exports_offset", "imports_offset", "size",
}

func (d *decoder) sectionHeader() {
	s := section{name: string(d.Field("name").Text(19))}
	d.Unused("name_padding", 1)
	s.start = int64(d.Framing("offset").U32())
	if s.start < d.Offset() || len(d.sections) > 0 && s.start < d.sections[len(d.sections)-1].end() {
		d.corrupt(d.Offset()-4, "section %q begins at %d, inside what comes before it", s.name, s.start)
	}
	previous := s.start
	for part, name := range partEndNames {
		s.ends[part] = s.start + int64(d.Framing(name).U32())
		if s.ends[part] < previous {
			d.corrupt(d.Offset()-4, "the parts of section %q are out of order", s.name)
		}
		previous = s.ends[part]
	}
	if d.file.Header.Version >= predicatesVersion {
		d.Unused("padding", 16)
	}
	if d.Err() == nil {
		d.sections = append(d.sections, s)
	}
}

func (d *decoder) checkSize() {
	last, size := &d.sections[len(d.sections)-1], int64(len(d.data))
	d.What = "sections"
	if last.end() > size {
		d.corrupt(size, "%w: they end at offset %d", io.ErrUnexpectedEOF, last.end())
	} else if last.end() < size {
		d.warnings.Addf(WarnTrailingBytes, last.end(), "%d bytes follow the last section", size-last.end())
	}
}

// table reads items of at least a size, up to the filler that pads a part of a section.
func (d *decoder) table(name string, from, to int64, size int, members func()) {
	if from == to {
		return
	}
	d.stretch(from, to, func() {
		d.Tree.Open(name, from, field.List|field.Framing)
		for d.Len() >= size && !bytes.HasPrefix(d.data[d.Offset():], []byte("\xff\xff\xff\xff")) && d.charge(1) > 0 {
			d.Struct("", members)
		}
		d.Tree.Close()
	})
}

func (d *decoder) readClassNames(s *section) {
	d.What, d.classNames = "class names", map[int64]string{}
	d.table("class_names", s.start, s.contentEnd(), 6, func() {
		d.Field("signature").U32()
		d.Framing("separator").U8()
		offset := d.Offset()
		d.classNames[offset] = string(d.Field("name").CString())
		if len(d.classNames[offset]) > maxClassName {
			d.unsupported("bytes in a class name", maxClassName)
		}
	})
}

func (d *decoder) fixups(s *section) {
	d.What = "fixups"
	d.table("local_fixups", s.ends[content], s.ends[localFixups], 8, func() {
		pointer := d.place("pointer", s)
		d.targets[pointer] = d.place("target", s)
	})
	d.table("global_fixups", s.ends[localFixups], s.ends[globalFixups], 12, func() {
		pointer := d.place("pointer", s)
		d.targets[pointer] = d.place("target", d.sectionNumber(s))
	})
	d.table("virtual_fixups", s.ends[globalFixups], s.ends[virtualFixups], 12, func() { d.virtualFixup(s) })
	slices.SortFunc(s.objects, func(a, b Object) int { return cmp.Compare(a.Offset, b.Offset) })
}

func (d *decoder) virtualFixup(s *section) {
	object := d.place("object", s)
	class, named := d.classNames[d.place("class_name", d.sectionNumber(s))]
	d.Means(func() string { return d.CodePage.Decode(class) })
	_, repeated := d.classAt[object]
	switch {
	case !named:
		d.corrupt(d.Offset()-4, "no class name lies where that of the object at offset %d should", object)
	case repeated:
		d.corrupt(d.Offset()-12, "two objects lie at offset %d", object)
	case d.Err() == nil:
		d.classAt[object] = class
		s.objects = append(s.objects, Object{Class: class, Offset: object})
	}
}

// place reads an offset into the content of a section, and returns it as one in the file.
func (d *decoder) place(name string, s *section) int64 {
	offset := s.start + int64(d.Framing(name).U32())
	if offset > s.contentEnd() {
		d.corrupt(d.Offset()-4, "the %s at offset %d lies outside section %q", name, offset, s.name)
	}
	return offset
}

// sectionNumber reads the number of a section, and returns that section or, on failure, the one being read.
func (d *decoder) sectionNumber(own *section) *section {
	number := d.Framing("section").U32()
	if number >= uint32(len(d.sections)) {
		d.corrupt(d.Offset()-4, "there is no section %d", number)
		return own
	}
	return &d.sections[number]
}
