package block

// spareBlocks hands the blocks of one outline on to the next. They are most of what an outline allocates.
type spareBlocks struct {
	free  [][]Block // zero blocks, by the index of their struct
	lent  []lentBlock
	bytes int // the size of all blocks, free or lent
}

type lentBlock struct {
	block Block
	info  *structInfo
}

// lend returns a zero block, which lasts until [spareBlocks.takeBack].
func (s *spareBlocks) lend(info *structInfo) Block {
	const keptBytes = 1 << 20
	if s.free == nil {
		s.free = make([][]Block, len(byStruct))
	}
	var b Block
	free := s.free[info.index]
	switch {
	case len(free) > 0:
		b, s.free[info.index] = free[len(free)-1], free[:len(free)-1]
	case s.bytes < keptBytes:
		b = info.make()
		s.bytes += info.size
	default:
		return info.make()
	}
	s.lent = append(s.lent, lentBlock{b, info})
	return b
}

func (s *spareBlocks) takeBack() {
	for _, l := range s.lent {
		l.info.clear(l.block)
		s.free[l.info.index] = append(s.free[l.info.index], l.block)
	}
	s.lent = s.lent[:0]
}
