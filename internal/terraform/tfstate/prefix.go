package tfstate

import (
	"context"
	"strings"
)

// Under returns the part of a store whose keys begin with a prefix, with that prefix taken off them.
func Under(store Store, prefix string) Store {
	if prefix == "" {
		return store
	}
	return prefixed{store, prefix}
}

type prefixed struct {
	whole  Store
	prefix string
}

func (p prefixed) Read(ctx context.Context, key string) (State, error) {
	return p.whole.Read(ctx, p.prefix+key)
}

func (p prefixed) List(ctx context.Context, prefix string) ([]string, error) {
	keys, err := p.whole.List(ctx, p.prefix+prefix)
	for i, key := range keys {
		keys[i] = strings.TrimPrefix(key, p.prefix)
	}
	return keys, err
}

func (p prefixed) Where(key string) string { return p.whole.Where(p.prefix + key) }
