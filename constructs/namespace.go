package constructs

import (
	"cmp"
	"maps"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/check"
	"github.com/drydock/drydock/internal/providers/kubernetes/labels"
	"github.com/drydock/drydock/internal/providers/kubernetes/namespacev1"
	"github.com/drydock/drydock/internal/tftext"
)

// NamespaceOptions are an entry of `namespaces` in drydock.yaml.
type NamespaceOptions struct {
	// Labels are the namespace's Kubernetes labels.
	Labels map[string]string `yaml:"labels"`
	// Annotations are its annotations. An existing namespace takes none.
	Annotations map[string]string `yaml:"annotations"`
	// Existing says that something else creates and deletes the namespace, so
	// that only its labels are set. Default: true for those of Kubernetes itself.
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

	// Provider is a Kubernetes provider.
	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// Namespace is a Kubernetes namespace, or the labels of an existing one.
type Namespace struct {
	Construct cdk.Construct
	// Name makes whatever uses it wait for the namespace and its labels.
	Name string
	// Resource is nil for an existing namespace with no labels.
	Resource cdktf.TerraformResource
}

// NewNamespace creates or labels a namespace.
func NewNamespace(scope cdk.Construct, id string, props NamespaceProps) (*Namespace, error) {
	name := cmp.Or(props.Name, id)
	return build(within(scope, props.Provider, props.DependsOn), id, props.Validate(name), func(s site) *Namespace {
		return s.namespace(name, props.NamespaceOptions)
	})
}

func (s site) namespace(name string, options NamespaceOptions) *Namespace {
	switch {
	case !options.WithDefaults(name).Existing:
		created := namespacev1.NewNamespaceV1(s.scope, new("namespace"), &namespacev1.NamespaceV1Config{
			Provider: s.provider, DependsOn: s.after(),
			Metadata: &namespacev1.NamespaceV1Metadata{Name: &name, Labels: tftext.Map(options.Labels), Annotations: tftext.Map(options.Annotations)},
		})
		return &Namespace{Construct: s.scope, Name: *created.Metadata().Name(), Resource: created}
	case len(options.Labels) > 0:
		labelled := labels.NewLabels(s.scope, new("labels"), &labels.LabelsConfig{
			Provider: s.provider, DependsOn: s.after(),
			ApiVersion: new("v1"), Kind: new("Namespace"), Metadata: &labels.LabelsMetadata{Name: &name},
			Labels: tftext.Map(options.Labels),
		})
		return &Namespace{Construct: s.scope, Name: *labelled.Metadata().Name(), Resource: labelled}
	default:
		return &Namespace{Construct: s.scope, Name: name}
	}
}
