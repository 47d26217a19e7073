package main

import (
	"fmt"
	"slices"
	"strings"
)

// blockType is one line of types.txt.
type blockType struct {
	provider string
	name     string
	data     bool
	// blocks are the nested blocks to keep, at any depth. Nil keeps all.
	blocks []string
}

func parseTypes(list string) ([]blockType, error) {
	var types []blockType
	for i, line := range strings.Split(list, "\n") {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		name, blocks, limited := strings.Cut(line, ":")
		name, data := strings.CutPrefix(name, "data.")
		prefix, _, _ := strings.Cut(name, "_")
		if !slices.ContainsFunc(providers, func(p provider) bool { return p.name == prefix }) {
			return nil, fmt.Errorf("types.txt:%d: %q belongs to no known provider; correct it, or add its provider to internal/gen/bindgen/providers.go", i+1, line)
		}
		t := blockType{provider: prefix, name: name, data: data}
		if limited {
			t.blocks = append([]string{}, strings.Fields(blocks)...)
		}
		types = append(types, t)
	}
	return types, nil
}
