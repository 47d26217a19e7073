package stacks

import (
	"maps"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
)

// addonsStack is filled in tiers, each of which waits for those before it. A
// destroy runs them backwards, so a namespace's volumes go while their driver lives.
type addonsStack struct {
	*stack
	cluster constructs.Cluster
	// ready is what the next tier waits for.
	ready []cdktf.ITerraformDependable
}

func fillAddons(s *stack) (err error) {
	s.follow(config.NodesStack)
	a := &addonsStack{stack: s}
	if a.cluster, err = s.connect(); err != nil {
		return err
	}
	if a.ready, err = s.gate(a.cluster); err != nil {
		return err
	}
	for _, tier := range []func() error{a.coredns, a.storage, a.workloads} {
		if err := tier(); err != nil {
			return err
		}
	}
	return nil
}

func (a *addonsStack) coredns() error {
	if !a.Needs(config.NodesStack) {
		return nil
	}
	coredns, err := constructs.NewEksAddon(a.scope, "coredns", constructs.EksAddonProps{AddonOptions: a.Addons.Coredns, Cluster: a.cluster, DependsOn: a.ready})
	if err == nil {
		a.ready = append(a.ready, coredns.Resource)
	}
	return err
}

func (a *addonsStack) storage() error {
	if a.Addons.EbsCsi == nil {
		return nil
	}
	ebs, err := constructs.NewEbsCsi(a.scope, "ebs-csi", constructs.EbsCsiProps{EbsCsiOptions: *a.Addons.EbsCsi, Cluster: a.cluster, DependsOn: a.ready})
	if err == nil {
		a.ready = append(a.ready, ebs.StorageClass)
	}
	return err
}

// workloads are the user's namespaces and charts.
func (a *addonsStack) workloads() error {
	namespaces, charts := map[string]*constructs.Namespace{}, map[string]*constructs.Chart{}
	parent := cdk.NewConstruct(a.scope, new("namespaces"))
	for _, name := range slices.Sorted(maps.Keys(a.Namespaces)) {
		namespace, err := constructs.NewNamespace(parent, name, constructs.NamespaceProps{NamespaceOptions: a.Namespaces[name], DependsOn: a.ready})
		if err != nil {
			return err
		}
		namespaces[name] = namespace
	}
	parent = cdk.NewConstruct(a.scope, new("charts"))
	for _, name := range a.ChartOrder() {
		props := constructs.ChartProps{ChartOptions: a.Charts[name].WithDefaults(), DependsOn: slices.Clone(a.ready)}
		if namespace := namespaces[props.Namespace]; namespace != nil {
			props.Namespace = namespace.Name
		}
		for _, predecessor := range a.Charts[name].After {
			if chart := charts[predecessor]; chart != nil {
				props.DependsOn = append(props.DependsOn, chart.Resource)
			}
		}
		chart, err := constructs.NewChart(parent, name, props)
		if err != nil {
			return err
		}
		charts[name] = chart
	}
	return nil
}
