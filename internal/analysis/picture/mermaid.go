package picture

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// label quotes lines for Mermaid, in which a name's own punctuation would be syntax or HTML.
func label(lines ...string) string {
	var escaped []string
	for _, line := range slices.DeleteFunc(lines, func(line string) bool { return line == "" }) {
		var text strings.Builder
		for _, r := range line {
			if strings.ContainsRune("\"#&<>`\\|%", r) || unicode.IsControl(r) {
				fmt.Fprintf(&text, "#%d;", r)
			} else {
				text.WriteRune(r)
			}
		}
		escaped = append(escaped, text.String())
	}
	return `"` + strings.Join(escaped, "<br>") + `"`
}

// Mermaid writes the picture as one flowchart.
func (p *Picture) Mermaid() string {
	var text strings.Builder
	line := func(depth int, format string, arguments ...any) {
		fmt.Fprintf(&text, strings.Repeat("  ", depth)+format+"\n", arguments...)
	}
	line(0, "flowchart TB")
	for i, n := range p.networks {
		id := func(of *part) string { return fmt.Sprintf("part%d_%d", i, slices.Index(n.parts, of)) }
		line(1, "subgraph vpc%d[%s]", i, label(n.title))
		line(2, "direction LR")
		for j, t := range n.tiers {
			line(2, "subgraph tier%d_%d[%s]", i, j, label(t.name))
			var subnets []string
			for _, zone := range n.zones {
				if ranges := t.subnets[zone]; len(ranges) > 0 {
					subnets = append(subnets, zone+": "+strings.Join(ranges, ", "))
				}
			}
			if len(subnets) > 0 {
				line(3, "subnets%d_%d[%s]:::subnets", i, j, label(subnets...))
			}
			for _, part := range t.parts {
				line(3, "%s(%s):::%s", id(part), label(part.name, part.detail, strings.Join(part.zones, ", ")), part.kind)
			}
			line(2, "end")
		}
		for j, from := range n.parts {
			for k, to := range n.parts {
				ports, mutual := from.reaches[to], from.reaches[to] == to.reaches[from]
				if ports != "" && mutual && j < k {
					line(2, "%s <-->|%s| %s", id(from), label(ports), id(to))
				} else if ports != "" && !mutual {
					line(2, "%s -->|%s| %s", id(from), label(ports), id(to))
				}
			}
		}
		line(1, "end")
	}
	stacks := slices.Concat(p.steps...)
	line(1, "subgraph order[%s]", label("Order of stacks"))
	line(2, "direction LR")
	for i, s := range stacks {
		line(2, "stack%d(%s)", i, label(s.name))
		for _, earlier := range s.after {
			line(2, "stack%d --> stack%d", slices.IndexFunc(stacks, func(other stack) bool { return other.name == earlier }), i)
		}
	}
	line(1, "end")
	for i := range p.networks {
		line(1, "vpc%d ~~~ order", i)
	}
	line(1, "classDef subnets fill:none,stroke-dasharray:4")
	for _, kind := range []kind{controlPlane, compute, storage, gateway} {
		line(1, "classDef %s fill:%s,stroke:%s,color:%s", kind, colours[kind].fill, colours[kind].line, ink)
	}
	return text.String()
}
