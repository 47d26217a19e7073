package model

import (
	"cmp"

	"github.com/beevik/etree"
)

// elements is a value in XML: one element, or those of a flattened list.
type elements []*etree.Element

func (e elements) member(name string, m member) value {
	name = cmp.Or(m.LocationName, name)
	if attribute := e[0].SelectAttr(name); m.XMLAttribute && attribute != nil {
		return texts{attribute.Value}
	}
	if found := e[0].SelectElements(name); len(found) > 0 {
		return elements(found)
	}
	return nil
}

func (e elements) items(m member, list *shape) (items []value) {
	if !m.Flattened && !list.Flattened {
		e = e[0].SelectElements(cmp.Or(list.Member.LocationName, "member"))
	}
	for _, item := range e {
		items = append(items, elements{item})
	}
	return items
}

func (e elements) entries(_ member, of *shape) map[string]value {
	entries := map[string]value{}
	for _, entry := range e[0].SelectElements("entry") {
		if key, item := (elements{entry}).member("key", of.Key), (elements{entry}).member("value", of.Value); key != nil && item != nil {
			entries[key.text()] = item
		}
	}
	return entries
}

func (e elements) text() string { return e[0].Text() }
