package nomadjob

import (
	"path"
	"strings"
	"text/template/parse"
)

// unavailable lists the functions of templates that no client can answer.
var unavailable = []struct{ functions, why, remedy string }{
	{
		"caLeaf caRoots connect datacenters exportedServices node nodes partitions peerings service services",
		"which asks Consul, and the cluster has no Consul", "use nomadService or nomadServices",
	},
	{"key keyExists keyOrDefault ls safeLs safeTree tree", "which asks Consul, and the cluster has no Consul", useVariables},
	{"pkiCert secret secrets", "which asks Vault, and the cluster has no Vault", useVariables},
	{"executeTemplate plugin writeToFile", "which the clients deny", "write the template without it"},
}

func (r *review) checkTemplates(_, task block) {
	for _, template := range task.all("template") {
		called := calls(template)
		for _, row := range unavailable {
			for _, name := range strings.Fields(row.functions) {
				if called[name] {
					r.refuse(template.at("data"), "has a template that calls "+name+", "+row.why, row.remedy)
				}
			}
		}
		source := template.text("source", Computed)
		fetches := len(task.all("artifact"))+len(task.all("dispatch_payload")) > 0 || task.mayHaveMore("artifact")
		if source != Computed && source != "" && !fetches && !path.IsAbs(source) && !strings.Contains(source, "alloc/") {
			r.warn(template.at("source"), "reads its template from "+source+" on the client, where nothing puts it", "give the text as data, or fetch the file with an artifact block")
		}
	}
}

// calls returns the functions that a template names. One that does not parse names none.
func calls(template block) map[string]bool {
	left, right := template.text("left_delimiter", ""), template.text("right_delimiter", "")
	tree, trees, called := parse.New(""), map[string]*parse.Tree{}, map[string]bool{}
	tree.Mode = parse.SkipFuncCheck
	// What only Nomad can fill in is most often a part of a name, and parses as a number anywhere.
	if _, err := tree.Parse(strings.ReplaceAll(template.interpolated("data"), Computed, "0"), left, right, trees); err != nil || left == Computed || right == Computed {
		return nil
	}
	for _, each := range trees {
		collect(each.Root, called)
	}
	return called
}

func collect(node parse.Node, called map[string]bool) {
	var inside []parse.Node
	branch := func(b parse.BranchNode) []parse.Node { return []parse.Node{b.Pipe, b.List, b.ElseList} }
	switch node := node.(type) {
	case *parse.IdentifierNode:
		called[node.Ident] = true
	case *parse.ListNode:
		if node != nil {
			inside = node.Nodes
		}
	case *parse.PipeNode:
		if node != nil {
			for _, command := range node.Cmds {
				inside = append(inside, command.Args...)
			}
		}
	case *parse.ActionNode:
		inside = []parse.Node{node.Pipe}
	case *parse.TemplateNode:
		inside = []parse.Node{node.Pipe}
	case *parse.ChainNode:
		inside = []parse.Node{node.Node}
	case *parse.IfNode:
		inside = branch(node.BranchNode)
	case *parse.RangeNode:
		inside = branch(node.BranchNode)
	case *parse.WithNode:
		inside = branch(node.BranchNode)
	}
	for _, child := range inside {
		collect(child, called)
	}
}
