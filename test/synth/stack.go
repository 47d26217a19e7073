package synth

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/synth/tftext"
)

// Stack is a synthesized stack.
type Stack struct {
	t testing.TB
	Block
	// blocks holds resources, data sources and locals by address.
	blocks map[string]Block
}

// Block is a resource, or any other part of a stack's JSON.
type Block struct {
	Address string
	value   any
}

// Stack reads one of the output's stacks.
func (o Output) Stack(name string) Stack {
	o.t.Helper()
	content, err := os.ReadFile(filepath.Join(o.Dir, "stacks", name, "cdk.tf.json"))
	Must(o.t, err)
	s := Stack{t: o.t, blocks: map[string]Block{}}
	Must(o.t, json.Unmarshal(content, &s.value))
	add := func(prefix string, group Block) {
		for _, name := range group.Keys() {
			s.blocks[prefix+name] = Block{prefix + name, group.At(name).value}
		}
	}
	for section, prefix := range map[string]string{"resource": "", "data": "data."} {
		for _, kind := range s.At(section).Keys() {
			add(prefix+kind+".", s.At(section, kind))
		}
	}
	add("local.", s.At("locals"))
	return s
}

// All returns the blocks whose address matches the pattern, in which * stands for anything.
func (s Stack) All(pattern string) []Block {
	matches := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
	var found []Block
	for _, address := range slices.Sorted(maps.Keys(s.blocks)) {
		if matches.MatchString(address) {
			found = append(found, s.blocks[address])
		}
	}
	return found
}

// One is All for a pattern that must match exactly one block.
func (s Stack) One(pattern string) Block {
	s.t.Helper()
	found := s.All(pattern)
	if len(found) != 1 {
		s.t.Fatalf("%s matches %d of %v", pattern, len(found), slices.Sorted(maps.Keys(s.blocks)))
	}
	return found[0]
}

// Waits reports whether Terraform creates later after earlier, by references or depends_on.
func (s Stack) Waits(later, earlier Block) bool {
	seen, pending := map[string]bool{}, []Block{later}
	for len(pending) > 0 {
		text := pending[0].JSON()
		pending = pending[1:]
		for address, block := range s.blocks {
			if !seen[address] && strings.Contains(text, address) {
				seen[address] = true
				pending = append(pending, block)
			}
		}
	}
	return seen[earlier.Address]
}

// RequireOrder fails unless every match of later waits for every match of earlier, and both have matches.
func (s Stack) RequireOrder(earlier, later string) {
	s.t.Helper()
	if len(s.All(earlier)) == 0 || len(s.All(later)) == 0 {
		s.t.Fatalf("nothing matches %s or %s", earlier, later)
	}
	for _, second := range s.All(later) {
		for _, first := range s.All(earlier) {
			if !s.Waits(second, first) {
				s.t.Errorf("%s does not wait for %s", second.Address, first.Address)
			}
		}
	}
}

// Expect fails unless each dotted path in the one matching block has the JSON, or the text, given for it.
func (s Stack) Expect(pattern string, want map[string]string) {
	s.t.Helper()
	block := s.One(pattern)
	for path, value := range want {
		if got := block.At(strings.Split(path, ".")...).Text(); got != value {
			s.t.Errorf("%s.%s = %s, want %s", block.Address, path, got, value)
		}
	}
}

// At descends by keys and list positions. What is not there is null.
func (b Block) At(keys ...string) Block {
	for _, key := range keys {
		list, _ := b.value.([]any)
		object, _ := b.value.(map[string]any)
		b.value = object[key]
		if i, err := strconv.Atoi(key); err == nil && i < len(list) {
			b.value = list[i]
		}
	}
	return b
}

// Keys returns an object's keys, sorted.
func (b Block) Keys() []string {
	object, _ := b.value.(map[string]any)
	return slices.Sorted(maps.Keys(object))
}

// JSON returns the block in compact form.
func (b Block) JSON() string {
	text, _ := json.Marshal(b.value) // it came from JSON
	return string(text)
}

// Text returns a string unescaped, and anything else as JSON.
func (b Block) Text() string {
	if text, ok := b.value.(string); ok {
		return tftext.Unescape(text)
	}
	return b.JSON()
}
