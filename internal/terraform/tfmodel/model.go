// Package tfmodel reads a cdktf output folder, or an Evaluation of root modules, as one graph. It follows
// references inside stacks and across them, and marks what only an apply can know.
package tfmodel

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Model is every stack of an output folder.
type Model struct {
	// Stacks are sorted by name.
	Stacks []*Stack

	byType   map[string][]*Block
	unknowns []unknown
	interned map[unknown]Value
	// mark and partial are those of an Evaluation.
	mark    func(string) string
	partial bool
}

// Stack is one cdk.tf.json, or one root module.
type Stack struct {
	Name string
	// File is its path from the output folder, with slashes.
	File string
	// Dir is where its relative paths start.
	Dir string
	// DependsOn lists the stacks that are applied first: those of the manifest, and those whose state it reads.
	DependsOn []*Stack

	model   *Model
	content []byte
	tree    jsonObject
	blocks  map[string]*Block
}

// jsonObject is untyped because a stack may hold any provider's schema.
type jsonObject = map[string]any

type manifest struct {
	Stacks map[string]struct {
		SynthesizedStackPath string
		Dependencies         []string
	}
}

// Load reads the stacks that a folder's manifest lists, or the Evaluation in a file.
func Load(dir string) (*Model, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return loadEvaluation(dir)
	}
	const remedy = "give the folder that `cdktf synth` writes, such as cdktf.out"
	content, err := os.ReadFile(filepath.Join(dir, "manifest.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no manifest.json; %s", dir, remedy)
	}
	var listed manifest
	if err == nil {
		err = json.Unmarshal(content, &listed)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the manifest of %s: %w; %s", dir, err, remedy)
	}
	if len(listed.Stacks) == 0 {
		return nil, fmt.Errorf("the manifest of %s lists no stack; %s", dir, remedy)
	}
	m := &Model{byType: map[string][]*Block{}, interned: map[unknown]Value{}}
	byName := map[string]*Stack{}
	for _, name := range sortedKeys(listed.Stacks) {
		s := &Stack{model: m, Name: name, File: cmp.Or(listed.Stacks[name].SynthesizedStackPath, "stacks/"+name+"/cdk.tf.json")}
		if err := s.read(dir); err != nil {
			return nil, fmt.Errorf("cannot read the stack %s: %w; synthesize it again, as JSON", name, err)
		}
		m.Stacks, byName[name] = append(m.Stacks, s), s
	}
	for _, s := range m.Stacks {
		for _, name := range listed.Stacks[s.Name].Dependencies {
			s.follow(byName[name])
		}
	}
	for _, reader := range m.Of(remoteState) {
		reader.Stack.follow(m.writerOf(reader))
	}
	return m, nil
}

func (s *Stack) read(dir string) (err error) {
	if s.content, err = os.ReadFile(filepath.Join(dir, filepath.FromSlash(s.File))); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(s.content))
	decoder.UseNumber()
	if err := decoder.Decode(&s.tree); err != nil {
		return err
	}
	s.Dir, s.blocks = filepath.Join(dir, filepath.Dir(filepath.FromSlash(s.File))), map[string]*Block{}
	s.index()
	return nil
}

func (s *Stack) follow(earlier *Stack) {
	if earlier != nil && earlier != s && !slices.Contains(s.DependsOn, earlier) {
		s.DependsOn = append(s.DependsOn, earlier)
	}
}

// Follows reports whether the stack is applied after another.
func (s *Stack) Follows(earlier *Stack) bool {
	return reachable(s, func(s *Stack) []*Stack { return s.DependsOn })[earlier]
}

// Of returns the blocks of the given types in every stack. A data source's type begins with "data.".
func (m *Model) Of(types ...string) []*Block {
	var blocks []*Block
	for _, name := range types {
		blocks = append(blocks, m.byType[name]...)
	}
	return blocks
}

// Blocks returns those of every type.
func (m *Model) Blocks() []*Block { return m.Of(sortedKeys(m.byType)...) }

// Resources returns the stack's managed resources, sorted by address.
func (s *Stack) Resources() []*Block {
	var resources []*Block
	for _, address := range sortedKeys(s.blocks) {
		if s.blocks[address].managed {
			resources = append(resources, s.blocks[address])
		}
	}
	return resources
}

// StatePath returns where a local or S3 backend keeps the stack's state, as it is written.
func (s *Stack) StatePath() string {
	backends := object(object(s.tree["terraform"])["backend"])
	return cmp.Or(bareAddress(object(backends["local"])["path"]), bareAddress(object(backends["s3"])["key"]))
}

// Block returns the block at an address, or nil.
func (s *Stack) Block(address string) *Block { return s.blocks[address] }

// Bucket returns the bucket of an S3 backend and its region, or "" for any other backend.
func (s *Stack) Bucket() (name, region string) {
	backend := object(object(object(s.tree["terraform"])["backend"])["s3"])
	return bareAddress(backend["bucket"]), bareAddress(backend["region"])
}

// Forgets reports whether a removed block lets go of the address without destroying it.
func (s *Stack) Forgets(address string) bool {
	return slices.ContainsFunc(objects(s.tree["removed"]), func(removed jsonObject) bool {
		return bareAddress(removed["from"]) == address && object(removed["lifecycle"])["destroy"] == false
	})
}

// Moves returns the stack's moved blocks, from the old address to the new.
func (s *Stack) Moves() map[string]string {
	moves := map[string]string{}
	for _, move := range objects(s.tree["moved"]) {
		moves[bareAddress(move["from"])] = bareAddress(move["to"])
	}
	return moves
}

// reachable returns what can be reached from start by one step or more.
func reachable[T comparable](start T, next func(T) []T) map[T]bool {
	seen := map[T]bool{}
	for pending := slices.Clone(next(start)); len(pending) > 0; pending = pending[1:] {
		if node := pending[0]; !seen[node] {
			seen[node] = true
			pending = append(pending, next(node)...)
		}
	}
	return seen
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
