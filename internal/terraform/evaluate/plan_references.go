package evaluate

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// moduleInstance is the root module, or one instance of a call.
type moduleInstance struct {
	// prefix begins the addresses inside it.
	prefix, key string
	config      *tfjson.ConfigModule
	call        *tfjson.ModuleCall
	parent      *moduleInstance
}

// moduleOf splits an address into its module and the rest.
func (r *planReader) moduleOf(address string) (*moduleInstance, string) {
	module := &moduleInstance{config: r.plan.Config.RootModule}
	for step := moduleStep.FindStringSubmatch(address); step != nil; step = moduleStep.FindStringSubmatch(address) {
		module, address = module.child(strings.TrimPrefix(step[1], "module."), step[2]), address[len(step[0]):]
	}
	return module, address
}

func (m *moduleInstance) child(name, key string) *moduleInstance {
	child := &moduleInstance{prefix: m.prefix + "module." + name + key + ".", key: key, config: &tfjson.ConfigModule{}, call: &tfjson.ModuleCall{}, parent: m}
	if call := m.config.ModuleCalls[name]; call != nil && call.Module != nil {
		child.config, child.call = call.Module, call
	}
	return child
}

func (m *moduleInstance) resource(address string) *tfjson.ConfigResource {
	if i := slices.IndexFunc(m.config.Resources, func(resource *tfjson.ConfigResource) bool { return resource != nil && resource.Address == address }); i >= 0 {
		return m.config.Resources[i]
	}
	return nil
}

// reference splits one into its object, that object's key, and the rest.
var reference = regexp.MustCompile(`^((?:data\.)?[\w-]+\.[\w-]+)(\[[^\]]*\])?\.?(.*)$`)

// longest leaves out the references that the plan lists only because they begin another.
func longest(expression *tfjson.Expression) (references []string) {
	if expression == nil || expression.ExpressionData == nil {
		return nil
	}
	for _, one := range expression.References {
		begins := func(other string) bool { return strings.HasPrefix(other, one+".") || strings.HasPrefix(other, one+"[") }
		if !slices.ContainsFunc(expression.References, begins) && !slices.Contains(references, one) {
			references = append(references, one)
		}
	}
	return references
}

var listIndex = regexp.MustCompile(`\[(\d+)\]`)

// follow returns the stand-ins for what an expression refers to. It is not sure if the expression may pick among them, or if a local hides some.
func (r *planReader) follow(module *moduleInstance, key string, expression *tfjson.Expression) (targets []any, sure bool) {
	references := longest(expression)
	indexed := slices.ContainsFunc(references, func(one string) bool { return one == "count.index" || one == "each.key" })
	for _, one := range references {
		parts := reference.FindStringSubmatch(one)
		if parts == nil {
			return nil, false
		}
		object, objectKey, rest := parts[1], parts[2], strings.Trim(listIndex.ReplaceAllString(parts[3], ".$1"), ".")
		var found []any
		switch kind, name, _ := strings.Cut(object, "."); {
		case one == "count.index" || one == "each.key":
			continue
		case kind == "var" && module.parent != nil && objectKey+rest == "" && !indexed:
			found, sure = r.follow(module.parent, module.key, module.call.Expressions[name])
		case kind == "module" && !indexed && module.child(name, objectKey).config.Outputs[rest] != nil:
			child := module.child(name, objectKey)
			found, sure = r.follow(child, "", child.config.Outputs[rest].Expression)
		default:
			instances := r.byResource[module.prefix+object]
			if objectKey == "" && indexed && len(instances) > 1 {
				objectKey = key
			}
			i := slices.IndexFunc(instances, func(p *planned) bool { return p.key == objectKey || objectKey == "" && len(instances) == 1 })
			if sure = i >= 0; sure {
				found = []any{r.attributeOf(instances[i], rest)}
			}
		}
		if targets = append(targets, found...); !sure {
			return nil, false
		}
	}
	return targets, true
}

// attributeOf takes the id for an attribute that the plan does not name, as after an index that is worked out.
func (r *planReader) attributeOf(p *planned, attribute string) any {
	if attribute == "" {
		attribute = "id"
	}
	if known := valueAt(p.values, strings.Split(attribute, ".")); known != nil {
		return r.known(known)
	}
	return r.tokenOf(p, attribute)
}

// waits lists what a resource names in its own module. What it reaches through other modules is left to Unsure.
func (r *planReader) waits(p *planned) (addresses []string) {
	names := slices.Clone(p.config.DependsOn)
	var collect func(map[string]*tfjson.Expression)
	collect = func(expressions map[string]*tfjson.Expression) {
		for _, name := range slices.Sorted(maps.Keys(expressions)) {
			if names = append(names, longest(expressions[name])...); expressions[name] != nil && expressions[name].ExpressionData != nil {
				for _, block := range expressions[name].NestedBlocks {
					collect(block)
				}
			}
		}
	}
	collect(p.config.Expressions)
	for _, name := range names {
		if parts := reference.FindStringSubmatch(name); parts != nil {
			for _, earlier := range r.byResource[p.module.prefix+parts[1]] {
				addresses = append(addresses, earlier.Address)
			}
		}
	}
	return addresses
}

func (r *planReader) providerOf(p *planned) (tfmodel.Instance, bool) {
	if provider := r.fromCode[p.Provider]; provider != nil {
		return *provider, true
	}
	config := r.plan.Config.ProviderConfigs[p.config.ProviderConfigKey]
	if config == nil {
		return tfmodel.Instance{}, false
	}
	module, _ := r.moduleOf(strings.TrimPrefix(config.ModuleAddress+".", "."))
	name := strings.TrimSuffix(config.Name+"."+config.Alias, ".")
	return tfmodel.Instance{
		Address: module.prefix + tfmodel.Provider + "." + name, Type: tfmodel.Provider, Name: name, Unsure: true, Arguments: r.settings(module, config.Expressions),
	}, true
}

// settings reads a provider block, of which a plan has the expressions and not the values.
func (r *planReader) settings(module *moduleInstance, expressions map[string]*tfjson.Expression) map[string]any {
	settings := map[string]any{}
	for name, expression := range expressions {
		if expression == nil || expression.ExpressionData == nil {
			continue
		}
		references := longest(expression)
		targets, sure := r.follow(module, "", expression)
		switch {
		case len(expression.NestedBlocks) > 0:
			settings[name] = r.settings(module, expression.NestedBlocks[0])
		case len(references) == 0 && expression.ConstantValue != tfjson.UnknownConstantValue:
			settings[name] = expression.ConstantValue
		case sure && len(targets) == 1:
			settings[name] = targets[0]
		default:
			settings[name] = r.ledger.Token()
		}
	}
	return settings
}
