package mistakes

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

type object = map[string]any

// Output is a synthesized folder being edited. Blocks are chosen as "stack/type.name", with * for any text.
type Output struct {
	dir   string
	files map[string]object
	err   error
}

// Apply breaks the output in a folder. It fails if an edit finds nothing to change.
func (m Mistake) Apply(dir string) error {
	o := &Output{dir: dir, files: map[string]object{}}
	paths := map[string]string{"manifest": filepath.Join(dir, "manifest.json")}
	stacks, _ := filepath.Glob(filepath.Join(dir, "stacks", "*", "cdk.tf.json")) // the pattern is well formed
	for _, file := range stacks {
		paths[filepath.Base(filepath.Dir(file))] = file
	}
	for name, file := range paths {
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		o.files[name], _ = o.decode(string(content)).(object)
	}
	m.Break(o)
	for name, file := range paths {
		o.err = errors.Join(o.err, os.WriteFile(file, []byte(o.encode(o.files[name])), 0o644))
	}
	return o.err
}

// WriteFile adds a file to the folder.
func (o *Output) WriteFile(name, content string) {
	file := filepath.Join(o.dir, name)
	o.err = errors.Join(o.err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o644))
}

func (o *Output) decode(text string) (tree any) {
	if err := json.Unmarshal([]byte(text), &tree); err != nil {
		o.err = errors.Join(o.err, fmt.Errorf("%.80s: %w", text, err))
	}
	return tree
}

func (o *Output) encode(tree any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	o.err = errors.Join(o.err, encoder.Encode(tree))
	return text.String()
}

// found is a block in the map that holds it.
type found struct {
	parent        object
	name, address string
}

func (o *Output) find(pattern string) []found {
	stack, addresses, _ := strings.Cut(pattern, "/")
	var all []found
	add := func(prefix string, tree any) {
		parent, _ := tree.(object)
		for _, name := range slices.Sorted(maps.Keys(parent)) {
			if matches, _ := path.Match(addresses, prefix+name); matches {
				all = append(all, found{parent, name, prefix + name})
			}
		}
	}
	for section, prefix := range map[string]string{"resource": "", "data": "data."} {
		types, _ := o.files[stack][section].(object)
		for _, kind := range slices.Sorted(maps.Keys(types)) {
			add(prefix+kind+".", types[kind])
		}
	}
	for section, prefix := range map[string]string{"locals": "local.", "provider": "provider.", "output": "output."} {
		add(prefix, o.files[stack][section])
	}
	if len(all) == 0 {
		o.err = errors.Join(o.err, fmt.Errorf("nothing matches %s", pattern))
	}
	return all
}

// Address returns the address of the first block that matches.
func (o *Output) Address(pattern string) string {
	for _, block := range o.find(pattern) {
		return block.address
	}
	return ""
}

// Set gives a dotted path in each block a value in JSON; null removes it.
func (o *Output) Set(pattern, keys, value string) {
	for _, block := range o.find(pattern) {
		block.parent[block.name] = set(block.parent[block.name], strings.Split(keys, "."), o.decode(value))
	}
}

func set(tree any, keys []string, value any) any {
	if len(keys) == 0 {
		return value
	}
	if list, isList := tree.([]any); isList {
		position, _ := strconv.Atoi(keys[0])
		list[position] = set(list[position], keys[1:], value)
		return list
	}
	fields, _ := tree.(object)
	if fields == nil {
		fields = object{}
	}
	if fields[keys[0]] = set(fields[keys[0]], keys[1:], value); fields[keys[0]] == nil {
		delete(fields, keys[0])
	}
	return fields
}

// Replace changes a text wherever it is in the blocks.
func (o *Output) Replace(pattern, old, replacement string) {
	escape := func(text string) string {
		quoted := strings.TrimSpace(o.encode(text))
		return quoted[1 : len(quoted)-1]
	}
	changed := false
	for _, block := range o.find(pattern) {
		text := o.encode(block.parent[block.name])
		changed = changed || strings.Contains(text, escape(old))
		block.parent[block.name] = o.decode(strings.ReplaceAll(text, escape(old), escape(replacement)))
	}
	if !changed {
		o.err = errors.Join(o.err, fmt.Errorf("%s does not hold %q", pattern, old))
	}
}

// Add puts a resource or a data source, given as "stack/type.name", into a stack.
func (o *Output) Add(place, body string) {
	stack, address, _ := strings.Cut(place, "/")
	if !strings.HasPrefix(address, "data.") {
		address = "resource." + address
	}
	o.SetInStack(stack, address, body)
}

// SetInStack gives a dotted path in a stack's file a value in JSON.
func (o *Output) SetInStack(stack, keys, value string) {
	set(o.files[stack], strings.Split(keys, "."), o.decode(value))
}

// Remove deletes the blocks, and their mentions in depends_on.
func (o *Output) Remove(pattern string) {
	stack, addresses, _ := strings.Cut(pattern, "/")
	for _, block := range o.find(pattern) {
		delete(block.parent, block.name)
	}
	types, _ := o.files[stack]["resource"].(object)
	maps.DeleteFunc(types, func(_ string, blocks any) bool { return len(blocks.(object)) == 0 })
	o.Unorder(stack+"/*", addresses)
}

// Unorder takes the addresses that match out of the blocks' depends_on.
func (o *Output) Unorder(pattern, addresses string) {
	for _, block := range o.find(pattern) {
		body, _ := block.parent[block.name].(object)
		if earlier, ordered := body["depends_on"].([]any); ordered {
			body["depends_on"] = slices.DeleteFunc(earlier, func(address any) bool {
				matches, _ := path.Match(addresses, fmt.Sprint(address))
				return matches
			})
		}
	}
}
