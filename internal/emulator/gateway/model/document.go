package model

import (
	"cmp"
	"fmt"
)

// document is a value in JSON or CBOR.
type document struct {
	tree any
	// renames is set in the REST protocol, the only one in which a member may have another name on the wire.
	renames bool
}

func (d document) member(name string, m member) value {
	if d.renames {
		name = cmp.Or(m.LocationName, name)
	}
	if object, _ := d.tree.(map[string]any); object[name] != nil {
		return document{object[name], d.renames}
	}
	return nil
}

func (d document) items(member, *shape) (items []value) {
	list, _ := d.tree.([]any)
	for _, item := range list {
		items = append(items, document{item, d.renames})
	}
	return items
}

func (d document) entries(member, *shape) map[string]value {
	object, _ := d.tree.(map[string]any)
	entries := map[string]value{}
	for key, item := range object {
		entries[key] = document{item, d.renames}
	}
	return entries
}

func (d document) text() string {
	if d.tree == nil {
		return ""
	}
	return fmt.Sprint(d.tree)
}
