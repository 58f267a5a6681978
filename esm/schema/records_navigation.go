package schema

// This file holds the maps by which actors find their way.

func navmeshFlags() *node {
	return headerFlags("11=initially-disabled 26=generated 31=generation-cell")
}

var _ = define("NAVM", "navmesh", fallouts, func() members {
	return members{
		navmeshFlags(),
		editorID(),
		sub("NVER", u32("version")),
		subOf("DATA", "data",
			link("cell", "CELL"),
			u32("vertex_count").counts("vertices"),
			u32("triangle_count").counts("triangles"),
			u32("edge_link_count").counts("edge_links"),
			u32("cover_count").counts("cover_triangles"),
			mayEnd(),
			u32("door_count").counts("doors"),
		),
		sub("NVVX", list("vertices", vector("vertex"))),
		sub("NVTR", list("triangles", navmeshTriangle())),
		sub("NVCA", list("cover_triangles", u16("triangle"))),
		sub("NVDP", list("doors", tuple("door", placedForm("reference"), u16("triangle"), unused(2)))),
		sub("NVGD", navmeshGrid(2)),
		sub("NVEX", list("edge_links", navmeshEdgeLink())),
	}
})

var _ = define("NAVM", "navmesh", since(skyrim), func() members {
	return members{
		navmeshFlags(),
		editorID(),
		inline(papyrus(), components()).in(starfield),
		navmeshGeometry(),
		sub("ONAM", list("base_objects", link("object", ""))),
		sub("PNAM", list("preferred_connectors", u16("vertex"))),
		sub("NNAM", list("non_connectors", u16("vertex"))),
		sub("MNAM", list("precuts", tuple("precut",
			link("reference", ""),
			list("triangles", u16("triangle")).prefixed(2),
		))).in(since(fo4)),
	}
})

// navmeshGeometry is a whole navmesh in one subrecord. From Fallout 4 on, an object can carry one too.
func navmeshGeometry() *node {
	return subOf("NVNM", "navmesh",
		u32("version"),
		navmeshParent(),
		list("vertices", tuple("vertex", floats("x y z"), unknown(4).in(starfield))).prefixed(4),
		list("triangles", navmeshTriangle()).prefixed(4),
		list("edge_links", navmeshEdgeLink()).prefixed(4),
		list("doors", tuple("door", i16("triangle"), u32("class_hash"), placedForm("reference"))).prefixed(4),
		list("cover_triangles", i16("triangle")).prefixed(4).in(skyrims),
		inline(
			list("covers", tuple("cover",
				array("vertices", 2, u16("vertex")),
				u32("shape"),
				unknown(4).in(starfield),
			)).prefixed(4),
			list("cover_triangles", tuple("entry", u16("cover"), i16("triangle"))).prefixed(4),
			list("waypoints", tuple("waypoint", vector("position"), i16("triangle"), u32("flags"))).prefixed(4),
		).in(since(fo4)),
		navmeshGrid(4),
		inline(mayEnd(), unknown(rest)).in(starfield),
	)
}

// navmeshParent is the cell that a navmesh lies in: an interior by its link, an exterior by its place.
func navmeshParent() *node {
	return tuple("parent",
		u32("class_hash"),
		link("worldspace", "WRLD"),
		oneOf(link("cell", "CELL").when(is("worldspace", 0)), gridPlace("grid")),
	)
}

// navmeshTriangle has a neighbor for each edge: a triangle or, where the edge's flag is set, an edge link.
func navmeshTriangle() *node {
	return tuple("triangle",
		array("vertices", 3, u16("vertex")),
		array("neighbors", 3, i16("neighbor")),
		inline(f32("height"), u8("extra_flags")).in(since(fo4)),
		u16("flags").flags(`first-edge-links second-edge-links third-edge-links deleted no-large-creatures
			overlapping preferred 9=water door found`),
		u16("cover"),
	)
}

func navmeshEdgeLink() *node {
	return tuple("link",
		u32("kind").enum("portal ledge-up ledge-down switchable-portal"),
		link("navmesh", "NAVM"),
		i16("triangle"),
		u8("edge").in(since(fo4)),
	)
}

// navmeshGrid lists the triangles in each square of a grid. Each list begins with a count of some width.
func navmeshGrid(countWidth int) *node {
	const maxDivisions = 12
	squares := func(s scope) int {
		divisions := int(s.get("divisions").Int())
		if divisions > maxDivisions {
			return 0
		}
		return divisions * divisions
	}
	square := list("square", i16("triangle")).prefixed(countWidth)
	return tuple("grid",
		u32("divisions"),
		mayEnd(),
		tuple("square_size", f32("x"), f32("y")),
		vector("min"),
		vector("max"),
		list("squares", square).in(before(starfield)),
		list("squares", square).countedWith(squares).in(starfield),
	)
}

const navmeshIsIsland = 1 << 5

var _ = define("NAVI", "navmesh index", fallouts, func() members {
	return members{
		editorID(),
		sub("NVER", u32("version")),
		repeat("navmeshes", subOf("NVMI", "entry",
			u32("flags").flags("4=initially-disabled island"),
			link("navmesh", "NAVM"),
			link("place", "CELL WRLD"),
			gridPlace("grid"),
			mayEnd(),
			vector("center"),
			tuple("island",
				vector("min"),
				vector("max"),
				u16("vertex_count").counts("vertices"),
				u16("triangle_count").counts("triangles"),
				list("vertices", vector("vertex")).countedBy("vertex_count"),
				list("triangles", array("triangle", 3, u16("vertex"))).countedBy("triangle_count"),
			).when(has("flags", navmeshIsIsland)),
			f32("preferred_share"),
		)).keyedBy("navmesh"),
		repeat("connections", subOf("NVCI", "connection",
			link("navmesh", "NAVM"),
			navmeshLinks("neighbors"),
			navmeshLinks("preferred_neighbors"),
			list("doors", placedForm("reference")).prefixed(4),
		)).keyedBy("navmesh"),
	}
})

var _ = define("NAVI", "navmesh index", since(skyrim), func() members {
	return members{
		editorID(),
		sub("NVER", u32("version")),
		repeat("navmeshes", subOf("NVMI", "entry",
			link("navmesh", "NAVM"),
			u32("flags").flags("5=island not-edited"),
			vector("center"),
			f32("preferred_share"),
			navmeshLinks("neighbors"),
			navmeshLinks("preferred_neighbors"),
			list("doors", tuple("door", u32("class_hash"), placedForm("reference"))).prefixed(4),
			list("traversals", navmeshTraversal()).prefixed(4).in(starfield),
			u8("has_island").yesNo(),
			tuple("island",
				vector("min"),
				vector("max"),
				list("triangles", array("triangle", 3, u16("vertex"))).prefixed(4),
				list("vertices", vector("vertex")).prefixed(4),
			).when(atLeast("has_island", 1)),
			navmeshParent(),
			inline(mayEnd(), unknown(1), list("traversal_types", u32("type")).prefixed(4)).in(starfield),
		)).keyedBy("navmesh"),
		subOf("NVPP", "roads",
			list("paths", navmeshLinks("path")).prefixed(4),
			list("markers", tuple("marker", link("navmesh", "NAVM"), u32("index"))).prefixed(4),
		),
		sub("NVSI", list("deleted_navmeshes", link("navmesh", "NAVM")).keyedBy("")),
	}
})

// navmeshTraversal is a jump or a climb from one navmesh to another.
func navmeshTraversal() *node {
	return tuple("traversal",
		u32("type"),
		link("place", ""),
		link("form", ""),
		vector("from"),
		vector("to"),
		vector("direction"),
		u32("flags"),
		link("from_navmesh", "NAVM"),
		link("to_navmesh", "NAVM"),
	)
}

func navmeshLinks(name string) *node { return list(name, link("navmesh", "NAVM")).prefixed(4) }

var _ = define("PGRD", "path grid", oblivion, func() members {
	return members{
		sub("DATA", u16("point_count").counts("points")),
		pathPoints(),
		sub("PGAG", list("generated_points", u8("bits"))),
		sub("PGRR", list("connections", i16("point"))),
		sub("PGRI", list("exits", tuple("exit", u16("point"), unused(2), vector("position")))),
		repeat("switched_points", subOf("PGRL", "entry", placedForm("reference"), list("points", u32("point")))),
	}
})

var _ = define("ROAD", "road", oblivion, func() members {
	return members{
		pathPoints(),
		sub("PGRR", list("connections", vector("position"))),
	}
})

// pathPoints take their connections in turn from one list, each as many as it says.
func pathPoints() *node {
	return sub("PGRP", list("points", tuple("point", vector("position"), u8("connections"), unused(3))))
}

var _ = define("NOCM", "navmesh obstacle manager", fo4, func() members {
	return members{
		editorID(),
		repeat("obstacles", group("obstacle",
			sub("INDX", u32("index")),
			repeat("covers", sub("DATA", unknown(rest).named("cover"))),
			sub("INTV", unknown(rest)),
			sub("NAM1", meshPath("model")),
		)),
	}
})
