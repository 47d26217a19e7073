package tfmodel

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Waits reports whether Terraform creates the block after another, and so destroys it before.
func (b *Block) Waits(earlier *Block) bool {
	if b.Stack != earlier.Stack {
		return b.Stack.Follows(earlier.Stack)
	}
	if b.awaits == nil {
		b.awaits = reachable(b, (*Block).Uses)
	}
	return b.awaits[earlier]
}

// MayWait is Waits, and true too if that cannot be told.
func (b *Block) MayWait(earlier *Block) bool { return b.Unsure() || b.Waits(earlier) }

// Uses returns the blocks of its stack that the block names, with its provider.
func (b *Block) Uses() []*Block {
	if b.uses != nil {
		return b.uses
	}
	b.uses = []*Block{}
	b.use(b.Provider())
	if b.instance != nil {
		for _, address := range b.instance.Waits {
			b.use(b.Stack.blocks[address])
		}
		return b.uses
	}
	for _, address := range slices.Concat(listOf(b.body["depends_on"]), listOf(object(b.body["lifecycle"])["replace_triggered_by"])) {
		if block := b.Stack.blocks[bareAddress(address)]; block != nil {
			b.use(block)
		} else if text := bareAddress(address); text != "" {
			b.scan("${" + text + "}")
		}
	}
	b.scan(b.body)
	return b.uses
}

func (b *Block) use(other *Block) {
	if other != nil && other != b && !slices.Contains(b.uses, other) {
		b.uses = append(b.uses, other)
	}
}

func (b *Block) scan(raw any) {
	switch raw := raw.(type) {
	case jsonObject:
		for _, key := range sortedKeys(raw) {
			b.scan(key)
			b.scan(raw[key])
		}
	case []any:
		for _, item := range raw {
			b.scan(item)
		}
	case string:
		if expression := parseTemplate(raw); expression != nil {
			for _, traversal := range expression.Variables() {
				block, _ := b.Stack.blockAt(steps(traversal))
				b.use(block)
			}
		}
	}
}

func isTemplate(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "%{")
}

// parseTemplate returns nil for plain text, and for a template that Terraform would refuse.
func parseTemplate(text string) hclsyntax.Expression {
	if !isTemplate(text) {
		return nil
	}
	expression, problems := hclsyntax.ParseTemplate([]byte(text), "", hcl.InitialPos)
	if problems.HasErrors() {
		return nil
	}
	return expression
}

// blockAt returns the block that a reference begins with, and the steps that follow.
func (s *Stack) blockAt(path []string) (*Block, []string) {
	length := 2
	if path[0] == "data" {
		length = 3
	}
	if len(path) < length {
		return nil, nil
	}
	return s.blocks[strings.Join(path[:length], ".")], path[length:]
}
