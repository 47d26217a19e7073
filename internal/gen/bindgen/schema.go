package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// schemas is the output of `terraform providers schema -json`. Unlike
// `cdktf get` we add no provider_versions: the constructs would emit those exact
// versions in place of our constraints.
type schemas struct {
	Providers map[string]providerSchema `json:"provider_schemas"`
}

type providerSchema struct {
	Provider    json.RawMessage            `json:"provider"`
	Resources   map[string]json.RawMessage `json:"resource_schemas"`
	DataSources map[string]json.RawMessage `json:"data_source_schemas"`
}

// readSchemas asks the providers themselves, with dir as Terraform's working directory.
func readSchemas(ctx context.Context, dir string) (schemas, error) {
	var config strings.Builder
	for _, p := range providers {
		fmt.Fprintf(&config, "%s = { source = %q, version = %q }\n", p.name, p.source(), p.constraint)
	}
	text := "terraform {\nrequired_providers {\n" + config.String() + "}\n}\n"
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(text), 0o600); err != nil {
		return schemas{}, err
	}
	if _, err := command(ctx, dir, "terraform", "init", "-input=false", "-no-color"); err != nil {
		return schemas{}, err
	}
	output, err := command(ctx, dir, "terraform", "providers", "schema", "-json")
	if err != nil {
		return schemas{}, err
	}
	var all schemas
	if err := json.Unmarshal(output, &all); err != nil {
		return schemas{}, fmt.Errorf("reading the providers' schemas: %w", err)
	}
	return all, nil
}

// only returns the schema of one provider, cut down to the listed types.
func (s schemas) only(p provider, types []blockType) (schemas, error) {
	for address, whole := range s.Providers {
		if !strings.HasSuffix(address, "/"+p.source()) {
			continue
		}
		cut := providerSchema{
			Provider:    whole.Provider,
			Resources:   map[string]json.RawMessage{},
			DataSources: map[string]json.RawMessage{},
		}
		for _, t := range types {
			if t.provider != p.name {
				continue
			}
			kind, from, to := "resource", whole.Resources, cut.Resources
			if t.data {
				kind, from, to = "data source", whole.DataSources, cut.DataSources
			}
			if from[t.name] == nil {
				return schemas{}, fmt.Errorf("%s has no %s %s; correct it in types.txt", p.source(), kind, t.name)
			}
			var err error
			if to[t.name], err = withBlocks(from[t.name], t.blocks); err != nil {
				return schemas{}, fmt.Errorf("reading the schema of %s: %w", t.name, err)
			}
		}
		return schemas{Providers: map[string]providerSchema{address: cut}}, nil
	}
	return schemas{}, fmt.Errorf("terraform gave no schema for %s; check that the provider mirror has it", p.source())
}

// withBlocks returns a type's schema with only the named nested blocks, or whole if names is nil.
func withBlocks(whole json.RawMessage, names []string) (json.RawMessage, error) {
	if names == nil {
		return whole, nil
	}
	var schema tfjson.Schema
	if err := json.Unmarshal(whole, &schema); err != nil {
		return nil, err
	}
	keepBlocks(schema.Block, names)
	return json.Marshal(schema)
}

func keepBlocks(block *tfjson.SchemaBlock, names []string) {
	for name, nested := range block.NestedBlocks {
		if slices.Contains(names, name) {
			keepBlocks(nested.Block, names)
		} else {
			delete(block.NestedBlocks, name)
		}
	}
}
