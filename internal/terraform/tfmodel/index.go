package tfmodel

import (
	"encoding/json"
	"path"
	"strings"
)

// The types of the blocks that are not resources.
const (
	// Module is a call of a module, whose contents are not read.
	Module = "module"
	// Provider is a provider's configuration, named as in "aws" or "aws.west".
	Provider = "provider"

	local       = "local"
	output      = "output"
	remoteState = "data.terraform_remote_state"
)

func (s *Stack) index() {
	for _, section := range []struct{ key, prefix string }{{"resource", ""}, {"data", "data."}} {
		types := object(s.tree[section.key])
		for _, kind := range sortedKeys(types) {
			bodies := object(types[kind])
			for _, name := range sortedKeys(bodies) {
				if body := object(bodies[name]); body["count"] != json.Number("0") {
					s.add(section.prefix+kind, name, body).managed = section.prefix == ""
				}
			}
		}
	}
	for _, kind := range []string{Module, output} {
		bodies := object(s.tree[kind])
		for _, name := range sortedKeys(bodies) {
			s.add(kind, name, object(bodies[name]))
		}
	}
	for name, value := range object(s.tree["locals"]) {
		s.add(local, name, jsonObject{"value": value})
	}
	providers := object(s.tree["provider"])
	for _, name := range sortedKeys(providers) {
		for _, body := range objects(providers[name]) {
			alias, _ := body["alias"].(string)
			s.add(Provider, strings.TrimSuffix(name+"."+alias, "."), body)
		}
	}
	for _, imported := range objects(s.tree["import"]) {
		if block := s.blocks[bareAddress(imported["to"])]; block != nil && imported["for_each"] == nil {
			block.Imported = true
		}
	}
}

func (s *Stack) add(kind, name string, body jsonObject) *Block {
	b := &Block{Stack: s, Type: kind, Name: name, body: body, values: map[string]Value{}}
	s.blocks[b.Address()] = b
	s.model.byType[kind] = append(s.model.byType[kind], b)
	return b
}

// writerOf returns the stack whose state a terraform_remote_state reads, if it is in this output.
func (m *Model) writerOf(reader *Block) *Stack {
	backend, _ := reader.body["backend"].(string)
	wanted := reader.Stack.statePlace(backend, object(reader.body["config"]))
	for _, s := range m.Stacks {
		config, declared := object(object(s.tree["terraform"])["backend"])[backend]
		if declared && s != reader.Stack && s.statePlace(backend, object(config)) == wanted {
			return s
		}
	}
	return nil
}

// statePlace names a state by the settings that locate it in any of Terraform's backends.
func (s *Stack) statePlace(backend string, config jsonObject) string {
	if file, _ := config["path"].(string); backend == "local" && !path.IsAbs(file) {
		return path.Join(path.Dir(s.File), file)
	}
	place := jsonObject{}
	for _, key := range []string{"path", "bucket", "key", "prefix", "container_name", "address", "organization", "workspaces", "schema_name", "secret_suffix"} {
		place[key] = config[key]
	}
	text, _ := json.Marshal(place) // it came from JSON
	return string(text)
}

// object reads a block, which JSON may give bare or as a list of one.
func object(raw any) jsonObject {
	if all := objects(raw); len(all) > 0 {
		return all[0]
	}
	return nil
}

func objects(raw any) []jsonObject {
	var found []jsonObject
	for _, item := range listOf(raw) {
		if fields, ok := item.(jsonObject); ok {
			found = append(found, fields)
		}
	}
	return found
}

func listOf(raw any) []any {
	if items, ok := raw.([]any); ok {
		return items
	}
	return []any{raw}
}

// bareAddress reads an address, which cdktf may wrap as an expression.
func bareAddress(raw any) string {
	text, _ := raw.(string)
	return strings.TrimSuffix(strings.TrimPrefix(text, "${"), "}")
}
