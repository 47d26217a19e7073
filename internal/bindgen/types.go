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
}

func parseTypes(list string) ([]blockType, error) {
	var types []blockType
	for i, line := range strings.Split(list, "\n") {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		name, data := strings.CutPrefix(line, "data.")
		prefix, _, _ := strings.Cut(name, "_")
		if !slices.ContainsFunc(providers, func(p provider) bool { return p.name == prefix }) {
			return nil, fmt.Errorf("types.txt:%d: %q belongs to no known provider; correct it, or add its provider to internal/bindgen/providers.go", i+1, line)
		}
		types = append(types, blockType{provider: prefix, name: name, data: data})
	}
	return types, nil
}
