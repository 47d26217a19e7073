package constructs

import (
	"cmp"
	"maps"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/kubernetes/labels"
	"github.com/drydock/drydock/internal/providers/kubernetes/namespacev1"
	"github.com/drydock/drydock/internal/synth/tfblock"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// NamespaceOptions are an entry of `namespaces` in drydock.yaml.
type NamespaceOptions struct {
	// Labels are the namespace's Kubernetes labels.
	Labels map[string]string `yaml:"labels"`
	// Annotations are the namespace's annotations. An existing namespace takes none.
	Annotations map[string]string `yaml:"annotations"`
	// Existing says that something else creates and deletes the namespace, so that only
	// its labels are set. Setting it later hands the namespace over. Default: true for those of Kubernetes itself.
	Existing bool `yaml:"existing"`
}

// WithDefaults returns the options with every default filled in for the named namespace.
func (o NamespaceOptions) WithDefaults(name string) NamespaceOptions {
	o.Existing = o.Existing || slices.Contains(check.BuiltInNamespaces(), name)
	return o
}

// Validate reports what is wrong with the options for the named namespace.
func (o NamespaceOptions) Validate(name string) fault.List {
	var faults fault.List
	check.Namespace.Require(&faults, nil, name)
	check.Labels(&faults, fault.At("labels"), o.Labels)
	for _, key := range slices.Sorted(maps.Keys(o.Annotations)) {
		check.LabelKey.Require(&faults, fault.At("annotations", key), key)
	}
	if o.WithDefaults(name).Existing && len(o.Annotations) > 0 {
		faults.Add(fault.At("annotations"), "", "cannot be set on a namespace that Drydock does not create", "remove them")
	}
	return faults
}

// NamespaceProps configure a Namespace.
type NamespaceProps struct {
	NamespaceOptions
	// Name is the namespace's name. Default: the construct's id.
	Name string
	// Guard lets the construct take over a namespace that exists. Default: its creation would fail.
	Guard *Guard

	// Provider is a Kubernetes provider.
	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// Namespace is a Kubernetes namespace, or the labels of an existing one.
type Namespace struct {
	Construct cdk.Construct
	// Name makes whatever uses it wait for the namespace and its labels.
	Name string
	// Resource completes once the namespace has its labels. It is nil for an existing one with no labels.
	Resource cdktf.TerraformResource
}

// NewNamespace creates or labels a namespace.
func NewNamespace(scope cdk.Construct, id string, props NamespaceProps) (*Namespace, error) {
	name := cmp.Or(props.Name, id)
	return build(within(scope, props.Provider, props.DependsOn), id, props.Validate(name), func(s resourceScope) *Namespace {
		if props.Existing {
			tfblock.Forget(s.scope, "namespace", "kubernetes_namespace_v1")
		}
		return s.namespace(name, props.NamespaceOptions, props.Guard)
	})
}

// namespace keeps labels and annotations in resources of their own, which own only their keys.
// The namespace's resource would remove every key that somebody else has set.
func (s resourceScope) namespace(name string, options NamespaceOptions, guard *Guard) *Namespace {
	built := &Namespace{Construct: s.scope, Name: name}
	if !options.WithDefaults(name).Existing {
		created := namespacev1.NewNamespaceV1(s.scope, new("namespace"), &namespacev1.NamespaceV1Config{
			Provider: s.provider, DependsOn: s.after(), Metadata: &namespacev1.NamespaceV1Metadata{Name: &name},
			Lifecycle: ignoring(labelsPath, annotationsPath),
		})
		guard.takeOver(s, created, name)
		built.Name, built.Resource = *created.Metadata().Name(), created
	}
	if len(options.Annotations) > 0 {
		built.Resource = s.annotateNamespace(built.Name, options.Annotations)
		built.Name = *built.Resource.GetStringAttribute(new("metadata[0].name"))
	}
	if len(options.Labels) > 0 {
		labelled := labels.NewLabels(s.scope, new("labels"), &labels.LabelsConfig{
			Provider: s.provider, DependsOn: s.after(),
			ApiVersion: new("v1"), Kind: new("Namespace"), Metadata: &labels.LabelsMetadata{Name: &built.Name},
			Labels: tftext.Map(options.Labels), Force: true,
		})
		built.Name, built.Resource = *labelled.Metadata().Name(), labelled
	}
	return built
}

func (s resourceScope) annotateNamespace(name string, annotations map[string]string) cdktf.TerraformResource {
	annotated := cdktf.NewTerraformResource(s.scope, new("annotations"), &cdktf.TerraformResourceConfig{
		TerraformResourceType: new("kubernetes_annotations"), Provider: s.provider, DependsOn: s.after(),
	})
	annotated.AddOverride(new("api_version"), "v1")
	annotated.AddOverride(new("kind"), "Namespace")
	annotated.AddOverride(new("metadata.name"), name)
	annotated.AddOverride(new("annotations"), tftext.Map(annotations))
	// Under the labels' manager, each of the two would undo the other.
	annotated.AddOverride(new("field_manager"), "drydock-annotations")
	annotated.AddOverride(new("force"), true)
	return annotated
}

// Other people and their controllers write to these.
const (
	labelsPath      = "metadata[0].labels"
	annotationsPath = "metadata[0].annotations"
)

func ignoring(paths ...string) *cdktf.TerraformResourceLifecycle {
	return &cdktf.TerraformResourceLifecycle{IgnoreChanges: paths}
}
