package nomadjob

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// functions are those of Nomad's that only reshape their arguments. A call of any other is Computed.
var functions = map[string]function.Function{
	"coalesce": stdlib.CoalesceFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "join": stdlib.JoinFunc, "keys": stdlib.KeysFunc,
	"length": stdlib.LengthFunc, "lookup": stdlib.LookupFunc, "lower": stdlib.LowerFunc, "max": stdlib.MaxFunc, "merge": stdlib.MergeFunc,
	"min": stdlib.MinFunc, "split": stdlib.SplitFunc, "trimspace": stdlib.TrimSpaceFunc, "upper": stdlib.UpperFunc, "values": stdlib.ValuesFunc,
}

// define gives a file its variables and locals. No value is passed with a job, so a variable has its default.
func define(file block) {
	variables, locals := map[string]cty.Value{}, map[string]cty.Value{}
	for _, variable := range file.all("variable") {
		if variables[variable.label] = cty.DynamicVal; variable.has("default") {
			variables[variable.label] = variable.value("default")
		}
	}
	for _, short := range file.all("variables") {
		for _, name := range short.attributeNames() {
			variables[name] = short.value(name)
		}
	}
	file.scope.Variables = map[string]cty.Value{"var": cty.ObjectVal(variables)}
	const deepestChain = 4 // locals may refer to each other, in any order
	for range deepestChain {
		for _, some := range file.all("locals") {
			for _, name := range some.attributeNames() {
				locals[name] = some.value(name)
			}
		}
		file.scope.Variables["local"] = cty.ObjectVal(locals)
	}
}

func (r *review) checkVariables() {
	for _, variable := range r.file.all("variable") {
		if !variable.has("default") {
			r.refuse(variable.line, "has the variable "+variable.label+" with no default, and the job is submitted with no values", "give it a default")
		}
	}
}

// checkFiles finds a call that reads a file beside the job's own. A server reads the job, and has only that.
func (r *review) checkFiles() {
	var guards []hcl.Range
	_ = hclsyntax.VisitAll(r.file.body, func(node hclsyntax.Node) hcl.Diagnostics { // which returns only what this does
		call, isCall := node.(*hclsyntax.FunctionCallExpr)
		_, isConditional := node.(*hclsyntax.ConditionalExpr)
		switch {
		case isConditional || isCall && (call.Name == "try" || call.Name == "can"):
			guards = append(guards, node.Range())
		case !isCall || call.Name != "file" && call.Name != "filebase64" || len(call.Args) != 1 || slices.ContainsFunc(guards, call.Range().Overlaps):
		default:
			if name := asText(evaluate(call.Args[0], r.file.scope)); name != Computed && !path.IsAbs(name) {
				r.refuse(call.NameRange.Start.Line, "reads the file "+name+", and only the job's own file reaches the servers", "put its text into the job, as a heredoc")
			}
		}
		return nil
	})
}
