package yamlfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
)

const (
	extendsKey = "extends"
	maxFiles   = 50
)

// layer is one file, expanded.
type layer struct {
	file string
	// info tells a file that is reached by two paths. It is nil for content that came from no file.
	info os.FileInfo
	root *node
}

// collect adds the files that a layer extends, and then the layer. A file that several
// extend counts once, at its first place, so that it does not undo what was laid over it.
func (r *reader) collect(own layer, extending []layer) (complete bool) {
	extending = append(slices.Clip(extending), own)
	complete = true
	for _, base := range r.takeBases(own.root) {
		complete = !base.faulty && r.collectBase(base, extending) && complete
	}
	r.layers = append(r.layers, own)
	return complete
}

func (r *reader) collectBase(named *node, extending []layer) (complete bool) {
	path, file := fault.At(extendsKey), named.text
	if !filepath.IsAbs(file) {
		file = filepath.Join(filepath.Dir(named.at.file), file)
	}
	content, refusal := load(file)
	if refusal != nil {
		r.reject(named, path, "leads to "+file+", and "+refusal.problem, refusal.remedy+"; it starts from the folder of this file")
		return false
	}
	info, _ := os.Stat(file) // it has just been read
	same := func(other layer) bool { return os.SameFile(other.info, info) }
	switch first := slices.IndexFunc(extending, same); {
	case first >= 0:
		var cycle []string
		for _, link := range extending[first:] {
			cycle = append(cycle, link.file)
		}
		r.reject(named, path, "makes a cycle: "+strings.Join(append(cycle, file), " -> "), "remove one of its links")
		return false
	case slices.ContainsFunc(r.layers, same):
		return true
	case len(r.layers)+len(extending) >= maxFiles:
		r.reject(named, path, "makes more than 50 files", "join some of them")
		return false
	}
	root := r.expandFile(file, content)
	if root != nil && root.kind != mapping {
		r.reject(root, nil, notAConfiguration, writeTopKeys)
	}
	return root != nil && root.kind == mapping && r.collect(layer{file, info, root}, extending)
}

// takeBases removes `extends` from a file's root, and returns its items.
func (r *reader) takeBases(root *node) []*node {
	named := root.entries[extendsKey]
	if named == nil || r.verbatim {
		return nil
	}
	root.remove(extendsKey)
	items := named.items
	if named.kind != list {
		items = []*node{named}
	}
	for _, item := range items {
		if item.kind != scalar || item.text == "" {
			r.mismatch(item, fault.At(extendsKey), "the path of a file", "name a file, or list several, or remove the key")
		}
	}
	return items
}

// expandFile returns nil for a file that cannot be parsed.
func (r *reader) expandFile(file string, content []byte) *node {
	text, refusal := toText(content)
	if refusal != nil {
		r.faults = append(r.faults, refusal.in(file)...)
		return nil
	}
	parsed, refusal := parse(text)
	if refusal != nil {
		r.faults = append(r.faults, refusal.in(file)...)
		return nil
	}
	r.file, r.source = file, newSource(text)
	root := r.expand(parsed, nil)
	root.setFile(file)
	return root
}

func (n *node) setFile(file string) {
	if n == nil {
		return
	}
	n.at.file = file
	n.mergedOver.setFile(file)
	for _, item := range n.items {
		item.setFile(file)
	}
	for i, k := range n.keys {
		n.keys[i].at.file = file
		n.entries[k.name].setFile(file)
	}
}
