package esm

import "github.com/byrokit/byrokit/diag"

// ignoredGroupBit is what the editors set in the label of a group that is marked as ignored.
const ignoredGroupBit = 0x1000

// livesInCell reports whether records of a type are children of a cell.
func livesInCell(t Type) bool {
	switch t {
	case "REFR", "ACHR", "ACRE", "LAND", "NAVM", "PGRD",
		"PGRE", "PMIS", "PARW", "PBEA", "PFLA", "PCON", "PBAR", "PHZD", "PCBE":
		return true
	}
	return false
}

// belongs reports whether the groups around a record, outermost first, are ones that hold its type.
func belongs(t Type, parents []Group) bool {
	if len(parents) == 0 {
		return false
	}
	under := func(top Type) bool {
		return parents[0].Type == GroupTop && parents[0].Label|ignoredGroupBit == uint32(top.code())|ignoredGroupBit
	}
	switch parents[len(parents)-1].Type {
	case GroupTop:
		return under(t) && !livesInCell(t) && t != "INFO"
	case GroupWorldChildren:
		return (t == "CELL" || t == "ROAD") && under("WRLD")
	case GroupInteriorBlock, GroupInteriorSubBlock:
		return t == "CELL" && under("CELL")
	case GroupExteriorBlock, GroupExteriorSubBlock:
		return t == "CELL" && under("WRLD")
	case GroupTopicChildren:
		return t == "INFO"
	case GroupCellDistant:
		if under("QUST") {
			return t == "DIAL" || t == "DLBR" || t == "SCEN"
		}
	}
	return livesInCell(t) && (under("WRLD") || under("CELL"))
}

func misplacedWarning(h RecordHeader, parents []Group) diag.Warning {
	where := "outside every group"
	if len(parents) > 0 {
		where = "in the group " + parents[len(parents)-1].String()
	}
	return diag.Warnf(WarnMisplaced, h.Offset, "%s lies %s, where no %s belongs; the game may miss it or crash",
		h.what(), where, h.Type)
}
