package rehearsal

import (
	"maps"
	"slices"
)

// deadlockWatch tells a deletion that waits for its holder to go from one that would wait until its timeout.
type deadlockWatch struct {
	// since holds the tries of each resource at the time when nothing else was under way any more.
	since map[string]int
}

// stuck takes the ids of the resources that the engine is working on, and the
// refused tries of those in use. Once all are in use, and have been refused
// again since, nothing is left that could free them.
func (w *deadlockWatch) stuck(underWay []string, tries map[string]int) []string {
	now := map[string]int{}
	for _, id := range underWay {
		if now[id] = tries[id]; now[id] == 0 {
			w.since = nil
			return nil
		}
	}
	if !maps.EqualFunc(w.since, now, func(int, int) bool { return true }) {
		w.since = now
	}
	if slices.ContainsFunc(underWay, func(id string) bool { return now[id] <= w.since[id] }) {
		return nil
	}
	return underWay
}
