package scene

import "errors"

// errTooLarge stops the reading of models when a load's budget is spent.
var errTooLarge = errors.New("past the limit on the size of one load")

// budget is what one load has taken of its limits. It is spent while planning, cell by cell from the nearest, so that
// nothing far away can take the place of something near.
type budget struct {
	spent    int  // bytes
	reserved int  // entities
	full     bool // something did not fit
}

// exhausted reports whether the limit on bytes is passed.
func (job *load) exhausted() bool { return job.spent > maxLoadBytes }

// spend counts some bytes against the limit, and reports whether they fit.
func (job *load) spend(bytes int) bool {
	job.spent += bytes
	if bytes > 0 && job.exhausted() {
		job.noteFull()
		return false
	}
	return true
}

// reserve counts some entities, unless they would pass the limit.
func (job *load) reserve(entities int) bool {
	if job.reserved+entities > maxLoadEntities {
		job.noteFull()
		return false
	}
	job.reserved += entities
	return true
}

func (job *load) noteFull() {
	if !job.full {
		job.warnf(WarnTooLarge, "more than %d entities or %d MiB of geometry in one load is unsupported; "+
			"the nearest cells are loaded, and the rest is left out", maxLoadEntities, maxLoadBytes>>20)
	}
	job.full = true
}

// afford counts a model that was just made against the limit, and passes its warnings on.
func (job *load) afford(m *Model) bool {
	if !job.spend(m.footprint()) {
		return false
	}
	for _, warning := range m.Warnings {
		warning.Message = m.Name + ": " + warning.Message
		job.warnings.Add(warning)
	}
	return true
}

// admit counts one placement of a model against the limits, and reports whether it fits.
func (job *load) admit(m *Model) bool {
	if m.animated() && (job.exhausted() || !job.spend(m.animatorBytes())) {
		return false
	}
	return job.reserve(1 + len(m.Nodes))
}

// footprint estimates the bytes that a model keeps.
func (m *Model) footprint() int {
	const vertex, triangle, offset = 64, 12, 12
	bytes := nodeBytes * len(m.Nodes)
	seen := map[*Mesh]bool{nil: true}
	for i := range m.Nodes {
		if mesh := m.Nodes[i].Mesh; !seen[mesh] {
			seen[mesh] = true
			bytes += (vertex+offset*len(mesh.Morphs))*len(mesh.Positions) + triangle*len(mesh.Triangles)
		}
	}
	return bytes
}
