package pex

import (
	"cmp"

	"github.com/byrokit/byrokit/field"
)

// orDefault gives a key to the state or the group of properties that has no name.
func orDefault(name string) string { return cmp.Or(name, "(default)") }

func (d *decoder) script() (s Script) {
	d.Struct("", func() {
		s.Name = d.indexed("name")
		d.enter("script", s.Name)
		start := d.Offset()
		size := int64(d.Framing("size").U32())
		d.scriptBody(&s)
		// Some compilers count the four bytes of the size itself, and others do not.
		if taken := d.Offset() - start; size != taken && size != taken-4 {
			d.warn(WarnSizeMismatch, start, "the script declares %d bytes and takes %d", size, taken)
		}
	})
	d.key(s.Name)
	d.explain(func() string {
		if s.Parent == "" {
			return s.Name
		}
		return s.Name + " extends " + s.Parent
	})
	return s
}

func (d *decoder) scriptBody(s *Script) {
	s.Parent = d.indexed("parent")
	if last := d.Last(); last != nil && s.Parent != "" {
		last.Asset = field.Script
	}
	s.Doc = d.indexed("doc")
	if d.dialect.structs {
		s.Const = d.boolean("const")
	}
	s.UserFlags = d.userFlags()
	s.AutoState = d.indexed("auto_state")
	if d.dialect.structs {
		s.Structs = list(d, "structs", d.count("struct"), (*decoder).structType)
	}
	s.Variables = list(d, "variables", d.count("variable"), (*decoder).variable)
	if d.dialect.guards {
		s.Guards = list(d, "guards", d.count("guard"), (*decoder).nameItem)
	}
	s.Properties = list(d, "properties", d.count("property"), (*decoder).property)
	s.States = list(d, "states", d.count("state"), (*decoder).state)
}

func (d *decoder) structType() (s Struct) {
	d.Struct("", func() {
		s.Name = d.indexed("name")
		s.Members = list(d, "members", d.count("member"), (*decoder).member)
	})
	d.key(s.Name)
	d.explain(func() string { return s.Name })
	return s
}

func (d *decoder) variable() Variable { return d.declaration(false) }

func (d *decoder) member() Variable { return d.declaration(true) }

func (d *decoder) declaration(hasDoc bool) (v Variable) {
	d.Struct("", func() {
		v.Name = d.indexed("name")
		v.Type = Type(d.indexed("type"))
		v.UserFlags = d.userFlags()
		v.Initial = d.value("initial")
		if d.dialect.structs {
			v.Const = d.boolean("const")
		}
		if hasDoc {
			v.Doc = d.indexed("doc")
		}
	})
	d.key(v.Name)
	d.explain(func() string { return Local{v.Name, v.Type}.String() + " = " + v.Initial.String() })
	return v
}

// The flags of a property.
const (
	readable = 1 << iota
	writable
	automatic
)

var propertyFlagNames = []string{"read", "write", "auto"}

func (d *decoder) property() (p Property) {
	outer := d.What
	d.Struct("", func() {
		p.Name = d.indexed("name")
		d.enter("property", p.Name)
		p.Type = Type(d.indexed("type"))
		p.Doc = d.indexed("doc")
		p.UserFlags = d.userFlags()
		flags := d.flags(propertyFlagNames)
		if flags&automatic != 0 {
			p.Variable = d.indexed("variable")
			return
		}
		if flags&readable != 0 {
			p.Get = d.accessor("get")
		}
		if flags&writable != 0 {
			p.Set = d.accessor("set")
		}
	})
	d.What = outer
	d.key(p.Name)
	d.explain(Local{p.Name, p.Type}.String)
	return p
}

func (d *decoder) state() (s State) {
	d.Struct("", func() {
		s.Name = d.indexed("name")
		s.Functions = list(d, "functions", d.count("function"), (*decoder).function)
	})
	d.key(orDefault(s.Name))
	d.explain(func() string { return orDefault(s.Name) })
	return s
}
