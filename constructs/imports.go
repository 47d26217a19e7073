package constructs

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/tfblock"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// ImportOptions describe one AWS resource exactly, in the AWS provider's own terms.
type ImportOptions struct {
	// ID is what Terraform imports the resource by. Default: none, so the resource is created.
	ID string `yaml:"id"`
	// After lists the addresses that this resource follows, and that outlive it.
	After []string `yaml:"after"`
	// IgnoreChanges lists arguments that Terraform leaves as it finds them.
	IgnoreChanges []string `yaml:"ignoreChanges"`
	// Arguments are the resource's arguments and blocks.
	Arguments Values `yaml:"arguments"`
}

// ImportSet holds resources by their Terraform address, such as aws_iam_role.nodes. No tokens in an address.
type ImportSet map[string]ImportOptions

var (
	resourceAddress = check.NewFormat(`aws_[a-z0-9_]+\.[A-Za-z_][\w-]*`, "the address of an AWS resource", "write it like aws_iam_role.nodes")
	argumentName    = check.NewFormat(`[a-z][a-z0-9_]*`, "the name of an argument", "write it as the AWS provider does, like role_arn")
	argumentPath    = check.NewFormat(`[a-z][a-z0-9_]*(\[\d+\]|\.[a-z][a-z0-9_]*)*`, "the path of an argument", "write it like scaling_config[0].desired_size")

	metaArguments = []string{"connection", "count", "depends_on", "dynamic", "for_each", "lifecycle", "provider", "provisioner"}
)

// Validate reports malformed entries, and an order that cannot be kept. The provider checks the arguments themselves.
func (set ImportSet) Validate() fault.List {
	var faults fault.List
	addresses, importer := set.addresses(), map[[2]string]string{}
	for _, address := range addresses {
		entry := set[address]
		resourceAddress.Require(&faults, fault.At(address), address)
		kind, _, _ := strings.Cut(address, ".")
		if first, taken := importer[[2]string{kind, entry.ID}]; taken && entry.ID != "" {
			faults.Add(fault.At(address, "id"), entry.ID, "is already imported by "+first, "remove one of the two ids")
		}
		importer[[2]string{kind, entry.ID}] = address
		check.Each(&faults, fault.At(address, "after"), entry.After, func(path fault.Path, earlier string) {
			if _, found := set[earlier]; !found {
				faults.Add(path, earlier, "is not a resource of this stack", "correct it, or remove it if that resource is gone")
			} else if set.follows(earlier, address, map[string]bool{}) {
				faults.Add(path, earlier, "must itself come after "+address, "remove one step of the circle")
			}
		})
		check.Each(&faults, fault.At(address, "ignoreChanges"), entry.IgnoreChanges, func(path fault.Path, argument string) {
			argumentPath.Check(&faults, path, argument)
		})
		for _, name := range slices.Sorted(maps.Keys(entry.Arguments)) {
			argumentName.Require(&faults, fault.At(address, "arguments", name), name)
			if slices.Contains(metaArguments, name) {
				faults.Add(fault.At(address, "arguments", name), name, "is Terraform's own, not the resource's", "remove it; after and ignoreChanges go beside arguments")
			}
		}
		if _, err := json.Marshal(entry.Arguments); err != nil {
			faults.Add(fault.At(address, "arguments"), "", "cannot be written out ("+err.Error()+")", "use only text, finite numbers, booleans, lists and maps")
		}
	}
	return faults
}

func (set ImportSet) addresses() []string { return slices.Sorted(maps.Keys(set)) }

// Of returns the addresses of the resources of one type, sorted.
func (set ImportSet) Of(resourceType string) []string {
	return slices.DeleteFunc(set.addresses(), func(address string) bool { return !strings.HasPrefix(address, resourceType+".") })
}

func (set ImportSet) follows(later, earlier string, seen map[string]bool) bool {
	if later == earlier || seen[later] {
		return later == earlier
	}
	seen[later] = true
	return slices.ContainsFunc(set[later].After, func(between string) bool { return set.follows(between, earlier, seen) })
}

// ImportsProps configure Imports.
type ImportsProps struct {
	Resources ImportSet
	// Protect makes each resource that has an ID refuse destroy and replacement. Default: true.
	Protect *bool

	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// Imports are AWS resources that exist, managed as they are: under their own
// names, with their own roles, and with nothing of Drydock's added.
type Imports struct {
	Construct cdk.Construct
	// Resources holds each resource by its address.
	Resources map[string]cdktf.TerraformResource
}

// NewImports creates the resources at exactly the given addresses, with an import
// block for each ID. Terraform passes over such a block once it has the resource.
func NewImports(scope cdk.Construct, id string, props ImportsProps) (*Imports, error) {
	var faults fault.List
	faults.Nest(fault.At("Resources"), props.Resources.Validate())
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *Imports {
		return &Imports{Construct: s.scope, Resources: s.imports(props.Resources, *cmp.Or(props.Protect, new(true)), nil)}
	})
}

// imports creates the set. Some of its resources may have more to wait for.
func (s resourceScope) imports(set ImportSet, protect bool, more map[string][]dependable) map[string]cdktf.TerraformResource {
	created := map[string]cdktf.TerraformResource{}
	var create func(address string) cdktf.TerraformResource
	create = func(address string) cdktf.TerraformResource {
		if created[address] == nil {
			earlier := slices.Clone(more[address])
			for _, other := range set[address].After {
				earlier = append(earlier, create(other))
			}
			created[address] = s.waitingFor(earlier...).exactResource(address, set[address], protect)
		}
		return created[address]
	}
	var blocks []tfblock.Block
	for _, address := range set.addresses() {
		if create(address); set[address].ID != "" {
			blocks = append(blocks, tfblock.Block{"to": address, "id": tftext.Escape(set[address].ID)})
		}
	}
	tfblock.Add(s.scope, "import", "import", blocks...)
	return created
}

func (s resourceScope) exactResource(address string, entry ImportOptions, protect bool) cdktf.TerraformResource {
	kind, name, _ := strings.Cut(address, ".")
	resource := cdktf.NewTerraformResource(s.scope, &address, &cdktf.TerraformResourceConfig{
		TerraformResourceType: &kind, Provider: s.provider, DependsOn: s.after(),
	})
	resource.OverrideLogicalId(&name)
	var arguments map[string]any
	text, _ := json.Marshal(entry.Arguments) // Validate has shown that they encode
	_ = json.Unmarshal(text, &arguments)
	for _, key := range slices.Sorted(maps.Keys(arguments)) {
		if arguments[key] != nil {
			resource.AddOverride(&key, tftext.Tree(arguments[key]))
		}
	}
	// This turns a description that differs from AWS into an error, where it would be a replacement.
	if protect && entry.ID != "" {
		resource.AddOverride(new("lifecycle.prevent_destroy"), true)
	}
	if len(entry.IgnoreChanges) > 0 {
		resource.AddOverride(new("lifecycle.ignore_changes"), entry.IgnoreChanges)
	}
	return resource
}
