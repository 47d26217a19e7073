package evaluate

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/terraform/standin"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// planned is an instance that exists once the plan is applied.
type planned struct {
	tfmodel.Instance
	module *moduleInstance
	config *tfjson.ConfigResource
	// key is as in its address, with the brackets.
	key             string
	values, unknown map[string]any
	// fromCode is the same instance as its code gives it, or nil.
	fromCode *tfmodel.Instance
}

// planReader turns a plan into instances, as the stand-ins would have noted them.
type planReader struct {
	plan   *tfjson.Plan
	ledger *standin.Ledger
	all    []*planned
	// byResource holds the instances of each resource, by its address in its module's instance.
	byResource map[string][]*planned
	fromCode   map[string]*tfmodel.Instance
	// owners gives the stand-in for each id that exists already.
	owners map[string]string
}

func newPlanReader(plan *tfjson.Plan, ledger *standin.Ledger, fromCode []tfmodel.Instance) *planReader {
	r := &planReader{plan: plan, ledger: ledger, byResource: map[string][]*planned{}, fromCode: map[string]*tfmodel.Instance{}, owners: map[string]string{}}
	for i, instance := range fromCode {
		r.fromCode[instance.Address] = &fromCode[i]
	}
	changed := map[string]bool{}
	for _, change := range plan.ResourceChanges {
		changed[change.Address] = true
		if after, stays := change.Change.After.(map[string]any); stays && change.DeposedKey == "" {
			unknown, _ := change.Change.AfterUnknown.(map[string]any)
			r.add(change.Address, after, unknown, change.Change.Importing != nil)
		}
	}
	// A data source that the plan has read is among no changes.
	var addRead func(*tfjson.StateModule)
	addRead = func(module *tfjson.StateModule) {
		for _, resource := range module.Resources {
			if resource.Mode == tfjson.DataResourceMode && !changed[resource.Address] {
				r.add(resource.Address, resource.AttributeValues, nil, false)
			}
		}
		for _, child := range module.ChildModules {
			addRead(child)
		}
	}
	if plan.PriorState != nil && plan.PriorState.Values != nil && plan.PriorState.Values.RootModule != nil {
		addRead(plan.PriorState.Values.RootModule)
	}
	return r
}

func (r *planReader) add(address string, values, unknown map[string]any, imported bool) {
	module, rest := r.moduleOf(address)
	key := lastKey.FindString(rest)
	rest = strings.TrimSuffix(rest, key)
	config := module.resource(rest)
	if config == nil {
		return
	}
	p := &planned{module: module, config: config, key: key, values: values, unknown: unknown, fromCode: r.fromCode[address]}
	if p.fromCode != nil {
		p.Instance = *p.fromCode
	}
	p.Address, p.Type, p.Name, p.Imported, p.Unsure = address, strings.TrimSuffix(rest, "."+config.Name), config.Name, imported, p.fromCode == nil
	if p.Computed == nil {
		p.Computed = map[string]string{}
	}
	r.all = append(r.all, p)
	r.byResource[module.prefix+rest] = append(r.byResource[module.prefix+rest], p)
	r.own(p)
}

// identifying are the attributes by which one resource names another.
var identifying = []string{"id", "arn", "issuer_arn", "endpoint", "token", "value", "insecure_value", "service_name", "vpc_config.0.cluster_security_group_id"}

// own notes the ids of an instance, so that a resource which holds one is known to point at it.
func (r *planReader) own(p *planned) {
	for _, attribute := range identifying {
		id, _ := valueAt(p.values, strings.Split(attribute, ".")).(string)
		// A name is matched as a name, and many resources take their id from their parent.
		_, given := p.config.Expressions[attribute]
		named := slices.ContainsFunc(slices.Collect(maps.Keys(p.values)), func(other string) bool {
			return !slices.Contains(identifying, other) && other != "image_id" && p.values[other] == id
		})
		if id != "" && !given && !named && (r.owners[id] == "" || p.config.Mode == tfjson.ManagedResourceMode) {
			r.owners[id] = r.tokenOf(p, attribute)
		}
	}
}

func valueAt(value any, path []string) any {
	for _, step := range path {
		position, err := strconv.Atoi(step)
		switch inner := value.(type) {
		case map[string]any:
			value = inner[step]
		case []any:
			if err != nil || position >= len(inner) {
				return nil
			}
			value = inner[position]
		default:
			return nil
		}
	}
	return value
}

// tokenOf returns the text that stands for an attribute of an instance.
func (r *planReader) tokenOf(p *planned, attribute string) string {
	for _, text := range slices.Sorted(maps.Keys(p.Computed)) {
		if p.Computed[text] == attribute {
			return text
		}
	}
	token := r.ledger.Token()
	p.Computed[token] = attribute
	return token
}

func (r *planReader) instances() (all []tfmodel.Instance) {
	providers := map[string]bool{}
	for _, p := range r.all {
		p.Arguments = r.arguments(p)
		if p.fromCode == nil {
			p.Waits = r.waits(p)
		}
		if provider, configured := r.providerOf(p); configured {
			if p.Provider = provider.Address; !providers[provider.Address] {
				providers[provider.Address], all = true, append(all, provider)
			}
		}
		all = append(all, p.Instance)
	}
	return all
}

// arguments leaves out what a provider has added: rules judge what the code says.
func (r *planReader) arguments(p *planned) map[string]any {
	at := spot{planned: p, expressions: p.config.Expressions}
	if p.fromCode != nil {
		at.fromCode = p.fromCode.Arguments
	}
	arguments := r.object(at, p.values, p.unknown)
	for name, value := range arguments {
		_, written := p.config.Expressions[name]
		_, mayBeDynamic := valueAt(value, []string{"0"}).(map[string]any)
		if !written && valueAt(at.fromCode, []string{name}) == nil && (p.fromCode != nil || !mayBeDynamic || p.config.Mode == tfjson.DataResourceMode) {
			delete(arguments, name)
		}
	}
	return arguments
}

// spot is an object among an instance's values.
type spot struct {
	*planned
	// expressions are nil in a dynamic block, and in an attribute's value.
	expressions map[string]*tfjson.Expression
	fromCode    any
}

func (r *planReader) object(at spot, values, unknown map[string]any) map[string]any {
	fields := map[string]any{}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(values)), slices.Collect(maps.Keys(unknown))) {
		if value := r.value(at, name, values[name], unknown[name]); value != nil && value != "" {
			fields[name] = value
		}
	}
	return fields
}

func (r *planReader) value(in spot, name string, value, unknown any) any {
	expression, fromCode := in.expressions[name], valueAt(in.fromCode, []string{name})
	items, isList := value.([]any)
	_, ofBlocks := valueAt(value, []string{"0"}).(map[string]any)
	fields, isObject := value.(map[string]any)
	switch {
	case ofBlocks:
		var blocks []any
		for i, item := range items {
			inner := spot{planned: in.planned}
			// The plan sorts a set of blocks in its own way, so only a lone one can be matched.
			if expression != nil && len(expression.NestedBlocks) == 1 && len(items) == 1 {
				inner.expressions = expression.NestedBlocks[0]
			}
			if others, _ := fromCode.([]any); len(others) == len(items) && len(items) == 1 {
				inner.fromCode = others[i]
			} else if len(others) == len(items) && holdsUnknown(unknown) {
				return others
			}
			innerValues, _ := item.(map[string]any)
			innerUnknown, _ := valueAt(unknown, []string{strconv.Itoa(i)}).(map[string]any)
			blocks = append(blocks, r.object(inner, innerValues, innerUnknown))
		}
		return blocks
	case isObject:
		innerUnknown, _ := unknown.(map[string]any)
		return r.object(spot{planned: in.planned, fromCode: fromCode}, fields, innerUnknown)
	case holdsUnknown(unknown):
		return r.unknownValue(in, expression, fromCode, len(items))
	case isList:
		var list []any
		for _, item := range items {
			list = append(list, r.known(item))
		}
		if list == nil {
			return nil
		}
		return list
	default:
		return r.known(value)
	}
}

func (r *planReader) known(value any) any {
	if id, isText := value.(string); isText && r.owners[id] != "" {
		return r.owners[id]
	}
	return value
}

// unknownValue is what the code gives, or else what the references say. One that the provider computes is nil.
func (r *planReader) unknownValue(in spot, expression *tfjson.Expression, fromCode any, length int) any {
	switch {
	case in.planned.fromCode != nil && (fromCode != nil || in.fromCode != nil):
		return fromCode
	case expression == nil && in.expressions != nil:
		return nil
	}
	targets, sure := r.follow(in.module, in.key, expression)
	switch {
	case !sure || len(targets) == 0 || length > 0 && length != len(targets):
		return r.ledger.Token()
	case len(targets) == 1:
		return targets[0]
	default:
		return targets
	}
}

func holdsUnknown(unknown any) bool {
	switch inner := unknown.(type) {
	case []any:
		return slices.ContainsFunc(inner, holdsUnknown)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(inner)), holdsUnknown)
	default:
		return unknown == true
	}
}
