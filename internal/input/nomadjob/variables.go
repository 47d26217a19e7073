package nomadjob

import (
	"encoding/json"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// functions are those of Nomad's that only reshape their arguments. A call of any other is Computed.
var functions = map[string]function.Function{
	"coalesce": stdlib.CoalesceFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "join": stdlib.JoinFunc, "keys": stdlib.KeysFunc,
	"length": stdlib.LengthFunc, "lookup": stdlib.LookupFunc, "lower": stdlib.LowerFunc, "max": stdlib.MaxFunc, "merge": stdlib.MergeFunc,
	"min": stdlib.MinFunc, "split": stdlib.SplitFunc, "trimspace": stdlib.TrimSpaceFunc, "upper": stdlib.UpperFunc, "values": stdlib.ValuesFunc,
}

// define gives a file its variables and locals. A variable that is given no value has its default.
func define(file block, given map[string]cty.Value) {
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
	maps.Copy(variables, given)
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

// With returns the job as it is with values for its variables, which come as a JSON object. Its faults are under their names.
func (j Job) With(values []byte) (Job, fault.List) {
	var faults fault.List
	var decoded map[string]ctyjson.SimpleJSONValue
	if err := json.Unmarshal(values, &decoded); err != nil {
		faults.Add(nil, "", "cannot be read: "+err.Error(), "give a map of names to values")
		return j, faults
	}
	declared, given := j.variableTypes(), map[string]cty.Value{}
	for _, name := range slices.Sorted(maps.Keys(decoded)) {
		kind, isDeclared := declared[name]
		if !isDeclared {
			faults.Add(fault.At(name), name, "is not a variable of the job", "declare it there, or "+check.Choose(name, slices.Sorted(maps.Keys(declared))))
			continue
		}
		value, err := convert.Convert(decoded[name].Value, kind)
		if given[name] = value; err != nil {
			faults.Add(fault.At(name), "", "is not of the variable's type: "+err.Error(), "give a value of the type "+typeexpr.TypeString(kind))
			given[name] = cty.DynamicVal
		}
	}
	with, _ := read(j.file.body, given) // it has been read once
	return with, faults
}

func (j Job) variableTypes() map[string]cty.Type {
	types := map[string]cty.Type{}
	for _, short := range j.file.all("variables") {
		for _, name := range short.attributeNames() {
			types[name] = cty.DynamicPseudoType
		}
	}
	for _, variable := range j.file.all("variable") {
		if types[variable.label] = cty.DynamicPseudoType; variable.has("type") {
			if kind, diagnostics := typeexpr.TypeConstraint(variable.body.Attributes["type"].Expr); !diagnostics.HasErrors() {
				types[variable.label] = kind
			}
		}
	}
	return types
}

func (r *review) checkVariables() {
	for _, variable := range r.file.all("variable") {
		if _, given := r.given[variable.label]; !given && !variable.has("default") {
			r.refuse(variable.line, "has the variable "+variable.label+" with no default and no value", "give it a default, or a value in jobVariables."+r.Name)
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
