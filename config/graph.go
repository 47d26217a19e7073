package config

import "slices"

// graph gives, for each name, those that must come first.
type graph map[string][]string

// order puts each of the names after those that it waits for, and otherwise leaves them as they are.
// It passes over a name that the graph lacks, and over the link that closes a cycle. It returns the first cycle too.
func (g graph) order(names []string) (order, cycle []string) {
	var place func(name string, waiting []string)
	place = func(name string, waiting []string) {
		if start := slices.Index(waiting, name); start >= 0 {
			if cycle == nil {
				cycle = append(slices.Clone(waiting[start:]), name)
			}
			return
		}
		if earlier, known := g[name]; known && !slices.Contains(order, name) {
			for _, predecessor := range earlier {
				place(predecessor, append(waiting, name))
			}
			order = append(order, name)
		}
	}
	for _, name := range names {
		place(name, nil)
	}
	return order, cycle
}

// reaches reports whether one name waits for another, directly or not.
func (g graph) reaches(later, earlier string) bool {
	before, _ := g.order([]string{later})
	return slices.ContainsFunc(before, func(name string) bool { return slices.Contains(g[name], earlier) })
}
