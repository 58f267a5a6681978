package compare

import "slices"

// pair is the positions of one item in the old list and in the new.
type pair struct {
	old, new int
	moved    bool
}

// none is the position of an item in the list that lacks it.
const none = -1

// align matches the items of two lists so that one inserted or removed item leaves the others paired. Every item is in
// exactly one pair. Equal items are matched first: those in the same order, and then those that moved. Between them,
// the rest are matched by how alike they are.
//
// If inPlace is set, lists of one length are matched by position unless alignment finds fewer changes.
func align(olds, news []item, inPlace bool) []pair {
	a := aligner{olds: olds, news: news, pairs: make([]pair, len(news)), taken: make([]bool, len(olds))}
	for j := range news {
		a.pairs[j] = pair{old: none, new: j}
	}
	a.matchGaps(byContent)
	if inPlace && a.positionsSuffice() {
		for j := range news {
			a.pairs[j].old = j
		}
		return a.pairs
	}
	a.matchMoved()
	a.matchGaps(bySummary)
	a.matchGaps(byName)
	return a.withRemoved()
}

type aligner struct {
	olds, news []item
	pairs      []pair // one for each of news
	taken      []bool // for each of olds
}

func (a *aligner) match(i, j int) { a.pairs[j].old, a.taken[i] = i, true }

// positionsSuffice reports whether no more items differ in place than alignment removes and adds.
func (a *aligner) positionsSuffice() bool {
	if len(a.olds) != len(a.news) {
		return false
	}
	inPlace, unmatched := 0, 0
	for j := range a.news {
		if a.olds[j].digests[byContent] != a.news[j].digests[byContent] {
			inPlace++
		}
		if a.pairs[j].old == none {
			unmatched++
		}
	}
	return inPlace <= 2*unmatched
}

// matchMoved pairs the equal items that are left, wherever they are.
func (a *aligner) matchMoved() {
	free := map[uint64][]int{}
	for i, it := range a.olds {
		if !a.taken[i] {
			free[it.digests[byContent]] = append(free[it.digests[byContent]], i)
		}
	}
	for j, it := range a.news {
		if queue := free[it.digests[byContent]]; a.pairs[j].old == none && len(queue) > 0 {
			a.match(queue[0], j)
			a.pairs[j].moved, free[it.digests[byContent]] = true, queue[1:]
		}
	}
}

// candidate is an unmatched item: its position, and its digest for one likeness.
type candidate struct {
	at     int
	digest uint64
}

// matchGaps matches alike items within each stretch between two pairs that are in order.
func (a *aligner) matchGaps(likeness int) {
	var olds, news []candidate
	next := 0
	for j := 0; j <= len(a.news); j++ {
		end := len(a.olds)
		if j < len(a.news) {
			end = a.pairs[j].old
			if end == none {
				news = append(news, candidate{j, a.news[j].digests[likeness]})
			}
			if end == none || a.pairs[j].moved {
				continue
			}
		}
		for ; next < end; next++ {
			if !a.taken[next] {
				olds = append(olds, candidate{next, a.olds[next].digests[likeness]})
			}
		}
		a.matchInOrder(olds, news, true)
		olds, news = olds[:0], news[:0]
	}
}

// matchInOrder matches a common subsequence: the longest one where the stretches are short. Long ones are cut once at
// the items that each has exactly once.
func (a *aligner) matchInOrder(olds, news []candidate, mayCut bool) {
	for len(olds) > 0 && len(news) > 0 && olds[0].digest == news[0].digest {
		a.match(olds[0].at, news[0].at)
		olds, news = olds[1:], news[1:]
	}
	for m, n := len(olds)-1, len(news)-1; m >= 0 && n >= 0 && olds[m].digest == news[n].digest; m, n = m-1, n-1 {
		a.match(olds[m].at, news[n].at)
		olds, news = olds[:m], news[:n]
	}
	switch {
	case len(olds) == 0 || len(news) == 0:
	case len(olds) <= maxTableCells/len(news):
		a.matchLongest(olds, news)
	case mayCut:
		i, j := 0, 0
		for _, anchor := range uniqueInOrder(olds, news) {
			a.matchInOrder(olds[i:anchor.old], news[j:anchor.new], false)
			a.match(olds[anchor.old].at, news[anchor.new].at)
			i, j = anchor.old+1, anchor.new+1
		}
		a.matchInOrder(olds[i:], news[j:], false)
	}
}

// matchLongest fills the usual table of the longest common subsequence of each two tails, and follows it.
func (a *aligner) matchLongest(olds, news []candidate) {
	width := len(news) + 1
	longest := make([]uint16, (len(olds)+1)*width)
	for i := len(olds) - 1; i >= 0; i-- {
		for j := len(news) - 1; j >= 0; j-- {
			at := i*width + j
			longest[at] = max(longest[at+width], longest[at+1])
			if olds[i].digest == news[j].digest {
				longest[at] = longest[at+width+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(olds) && j < len(news); {
		switch at := i*width + j; {
		case olds[i].digest == news[j].digest:
			a.match(olds[i].at, news[j].at)
			i, j = i+1, j+1
		case longest[at+width] >= longest[at+1]:
			i++
		default:
			j++
		}
	}
}

// uniqueInOrder returns the longest chain, rising on both sides, of the candidates that each side has exactly once.
func uniqueInOrder(olds, news []candidate) []pair {
	type seen struct{ olds, news, at int }
	counts := make(map[uint64]seen, len(olds))
	for i, c := range olds {
		counts[c.digest] = seen{olds: counts[c.digest].olds + 1, at: i}
	}
	for _, c := range news {
		s := counts[c.digest]
		s.news++
		counts[c.digest] = s
	}
	type link struct {
		pair
		before *link
	}
	var ends []*link // for each length, the chain of that length that ends lowest
	for j, c := range news {
		s := counts[c.digest]
		if s.olds != 1 || s.news != 1 {
			continue
		}
		length, _ := slices.BinarySearchFunc(ends, s.at, func(l *link, at int) int { return l.old - at })
		if length == len(ends) {
			ends = append(ends, nil)
		}
		ends[length] = &link{pair: pair{old: s.at, new: j}}
		if length > 0 {
			ends[length].before = ends[length-1]
		}
	}
	chain := make([]pair, len(ends))
	for i := len(ends) - 1; i >= 0; i-- {
		chain[i] = ends[i].pair
		if i > 0 {
			ends[i-1] = ends[i].before
		}
	}
	return chain
}

// withRemoved returns the pairs in the order of the new list, with each removed item where it stood.
func (a *aligner) withRemoved() []pair {
	all := make([]pair, 0, len(a.pairs))
	next := 0
	removeUpTo := func(end int) {
		for ; next < end; next++ {
			if !a.taken[next] {
				all = append(all, pair{old: next, new: none})
			}
		}
	}
	for _, p := range a.pairs {
		if !p.moved {
			removeUpTo(p.old)
		}
		all = append(all, p)
	}
	removeUpTo(len(a.olds))
	return all
}
