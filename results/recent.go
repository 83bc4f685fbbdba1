package results

import (
	"slices"
	"sync"
)

// recentKept allows for concurrent readers, who are a little ahead of each other.
const recentKept = 3

// recentCache remembers the last few answers, for readers who go through things in order.
// The zero value is ready for concurrent use.
type recentCache[K comparable, V any] struct {
	mu      sync.Mutex
	entries []recentEntry[K, V]
}

type recentEntry[K comparable, V any] struct {
	key K
	get func() (V, error)
}

// Get returns what load gives, or gave for this key a short while ago.
func (c *recentCache[K, V]) Get(key K, load func() (V, error)) (V, error) {
	c.mu.Lock()
	i := slices.IndexFunc(c.entries, func(e recentEntry[K, V]) bool { return e.key == key })
	if i < 0 {
		c.entries = append(slices.Delete(c.entries, 0, max(0, len(c.entries)+1-recentKept)), recentEntry[K, V]{key, sync.OnceValues(load)})
		i = len(c.entries) - 1
	}
	get := c.entries[i].get
	c.mu.Unlock()
	return get()
}
