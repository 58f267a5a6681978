package anim

import (
	"strings"
	"sync"

	"github.com/byrokit/byrokit/internal/text"
)

// Handle stands for a clip in a [Registry]. No handle is given out twice, so one that outlives its clip can never
// come to mean another. The zero handle means no clip.
type Handle uint64

// Registry holds one copy of each clip. The zero value is empty and ready, and is safe for concurrent use.
type Registry struct {
	mu     sync.RWMutex
	clips  map[Handle]registered
	byPath map[string]Handle
	last   Handle
}

type registered struct {
	clip *Clip
	path string
}

func pathKey(path string) string { return text.Fold(strings.ReplaceAll(path, `\`, "/")) }

// Add registers a clip under a path, which matches in any letter case and with either slash. If the path is taken,
// the clip that is there stays and its handle is returned. A clip with an empty path is always added; nil never is.
func (r *Registry) Add(path string, clip *Clip) Handle {
	path = pathKey(path)
	r.mu.Lock()
	defer r.mu.Unlock()
	if h := r.byPath[path]; h != 0 || clip == nil {
		return h
	}
	if r.clips == nil {
		r.clips, r.byPath = map[Handle]registered{}, map[string]Handle{}
	}
	r.last++
	r.clips[r.last] = registered{clip, path}
	if path != "" {
		r.byPath[path] = r.last
	}
	return r.last
}

// Find returns the handle of the clip with a path.
func (r *Registry) Find(path string) (Handle, bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	h, ok := r.byPath[pathKey(path)]
	return h, ok
}

// Clip returns the clip of a handle, or nil if it was released or never given out.
func (r *Registry) Clip(h Handle) *Clip {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.clips[h].clip
}

// Release forgets a clip; layers that play it end. Releasing it again does nothing.
func (r *Registry) Release(h Handle) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.byPath, r.clips[h].path)
	delete(r.clips, h)
}

// Len returns the number of clips.
func (r *Registry) Len() int {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return len(r.clips)
}
