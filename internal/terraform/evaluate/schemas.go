package evaluate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/sys/process"
	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// storedSchema leaves each type undecoded, since the code uses few of AWS's two thousand.
type storedSchema struct {
	Provider  *tfjson.Schema                       `json:"provider"`
	Resources map[string]json.RawMessage           `json:"resource_schemas"`
	Data      map[string]json.RawMessage           `json:"data_source_schemas"`
	Ephemeral map[string]json.RawMessage           `json:"ephemeral_resource_schemas"`
	Functions map[string]*tfjson.FunctionSignature `json:"functions"`
}

// schemas returns, by the engine's names for the providers, the schemas of the types that the code uses.
func (s *session) schemas(ctx context.Context, code *rootmodule.Copy, scratch string) (map[string]*tfjson.ProviderSchema, error) {
	used := map[string]bool{}
	for _, folder := range code.Folders {
		for _, resource := range folder.Resources() {
			used[resource.Labels[0]] = true
		}
	}
	supplies, cliConfig, err := s.Tools.Providers(ctx, code.Needs(), tools.ProviderSearch{CodeDir: code.Original, Engine: s.Engine, WorkDir: scratch})
	if err != nil {
		return nil, err
	}
	schemas := map[string]*tfjson.ProviderSchema{}
	s.providers = nil
	for _, supply := range supplies {
		stored, err := s.storedSchema(ctx, supply, cliConfig, scratch)
		if err != nil {
			return nil, fmt.Errorf("cannot read the schema of %s: %w", supply, err)
		}
		s.providers = append(s.providers, supply.Source+" "+supply.Version)
		schema := &tfjson.ProviderSchema{ConfigSchema: stored.Provider, Functions: stored.Functions}
		var errs [3]error
		schema.ResourceSchemas, errs[0] = decodeUsed(stored.Resources, used)
		schema.DataSourceSchemas, errs[1] = decodeUsed(stored.Data, used)
		schema.EphemeralResourceSchemas, errs[2] = decodeUsed(stored.Ephemeral, used)
		if err := errors.Join(errs[:]...); err != nil {
			return nil, fmt.Errorf("cannot read the schema of %s: %w", supply, err)
		}
		for _, source := range fullSources(supply.Source) {
			schemas[source] = schema
		}
	}
	return schemas, nil
}

// fullSources names a provider in both public registries, since code may name either to either engine.
func fullSources(source string) []string {
	if strings.Count(source, "/") > 1 {
		return []string{source}
	}
	return []string{"registry.terraform.io/" + source, "registry.opentofu.org/" + source}
}

func decodeUsed(stored map[string]json.RawMessage, used map[string]bool) (map[string]*tfjson.Schema, error) {
	schemas := map[string]*tfjson.Schema{}
	for name, raw := range stored {
		if used[name] {
			schemas[name] = &tfjson.Schema{}
			if err := json.Unmarshal(raw, schemas[name]); err != nil {
				return nil, err
			}
		}
	}
	return schemas, nil
}

// storedSchema asks a provider once, and keeps its answer among the tools.
func (s *session) storedSchema(ctx context.Context, supply tools.Supply, cliConfig, scratch string) (stored storedSchema, _ error) {
	file := filepath.Join(s.Tools.Root(), "schemas", filepath.FromSlash(supply.Source), supply.Version+".json")
	if content, err := os.ReadFile(file); err == nil && json.Unmarshal(content, &stored) == nil {
		return stored, nil
	}
	content, err := s.askForSchema(ctx, supply.Source, cliConfig, scratch)
	if err != nil {
		return stored, err
	}
	// One that is cut short, or cannot be written, is asked for again.
	if os.MkdirAll(filepath.Dir(file), 0o755) == nil {
		_ = os.WriteFile(file, content, 0o644)
	}
	return stored, json.Unmarshal(content, &stored)
}

func (s *session) askForSchema(ctx context.Context, source, cliConfig, scratch string) (json.RawMessage, error) {
	dir := filepath.Join(scratch, "schemas", filepath.FromSlash(source))
	code := fmt.Appendf(nil, "terraform {\n  required_providers {\n    %s = { source = %q }\n  }\n}\n", path.Base(source), source)
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "main.tf"), code, 0o600)); err != nil {
		return nil, err
	}
	var answer, complaints bytes.Buffer
	for _, arguments := range [][]string{{"init", "-input=false", "-no-color"}, {"providers", "schema", "-json"}} {
		answer.Reset()
		cmd := exec.Command(s.Engine, arguments...)
		cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, engineEnv(cliConfig), &answer, &complaints
		if err := process.Run(ctx, cmd); err != nil {
			return nil, fmt.Errorf("%w\n%s", err, bytes.TrimSpace(complaints.Bytes()))
		}
	}
	var all struct {
		Schemas map[string]json.RawMessage `json:"provider_schemas"`
	}
	err := json.Unmarshal(answer.Bytes(), &all)
	for _, schema := range all.Schemas {
		return schema, nil
	}
	return nil, errors.Join(err, errors.New("the engine printed none"))
}
