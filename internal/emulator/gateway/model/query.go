package model

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
)

// parameter is a value in the query protocol, or in EC2's variant of it, whose dotted names make a tree.
type parameter struct {
	own      string
	children map[string]*parameter
	ec2      bool
}

func parseQuery(form url.Values, ec2 bool) *parameter {
	root := &parameter{children: map[string]*parameter{}, ec2: ec2}
	for name := range form {
		at := root
		for step := range strings.SplitSeq(name, ".") {
			if at.children[step] == nil {
				at.children[step] = &parameter{children: map[string]*parameter{}, ec2: ec2}
			}
			at = at.children[step]
		}
		at.own = form.Get(name)
	}
	return root
}

func (p *parameter) member(name string, m member) value {
	name = cmp.Or(m.LocationName, name)
	if p.ec2 {
		name = cmp.Or(m.QueryName, strings.ToUpper(name[:1])+name[1:])
	}
	if child := p.children[name]; child != nil {
		return child
	}
	return nil
}

// numbered returns the children 1, 2 and so on, which are under a wrapper unless they are flattened.
func (p *parameter) numbered(wrapper string, flattened bool) (all []*parameter) {
	if !p.ec2 && !flattened {
		p = p.children[wrapper]
	}
	for n := 1; p != nil && p.children[strconv.Itoa(n)] != nil; n++ {
		all = append(all, p.children[strconv.Itoa(n)])
	}
	return all
}

func (p *parameter) items(m member, list *shape) (items []value) {
	for _, item := range p.numbered(cmp.Or(list.Member.LocationName, "member"), m.Flattened || list.Flattened) {
		items = append(items, item)
	}
	return items
}

func (p *parameter) entries(m member, of *shape) map[string]value {
	entries := map[string]value{}
	for _, entry := range p.numbered("entry", m.Flattened || of.Flattened) {
		if key, item := entry.member("key", of.Key), entry.member("value", of.Value); key != nil && item != nil {
			entries[key.text()] = item
		}
	}
	return entries
}

func (p *parameter) text() string { return p.own }
